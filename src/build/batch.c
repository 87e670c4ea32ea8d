/*
 * Adding sets. Small ones travel in chunks round a ring, in order:
 *
 *     add (caller) -> identify (pool) -> look up (caller) -> build (pool) -> queue (caller)
 *
 * A look-up only spares the search: the stored copy takes the place of the record that would have
 * been built. The commit queue writes behind. While it has the database, sets are not looked up:
 * new ones have been coming, and writing a set that is stored after all does no harm. A large set
 * goes alone, with all the threads.
 */
#include "build/builder.h"
#include "build/commit_queue.h"

#include <stdlib.h>
#include <string.h>

/* A run of small sets, which go through the stages of a batch together. */

enum {
    CHUNK_SETS = 64,
    CHUNK_WORDS = 16384, /* 128 KiB of bitsets: enough for one set on six wheels */
    CHUNK_PLACES = 1 << 15,
};

struct job {
    uint64_t tag;
    lockdb_lock lock;
    struct deadends deadends; /* its bits are among the chunk's words */
    bool was_stored;
    struct record *record;
    struct byte_array names; /* one after the other, each with its terminator */
};

struct chunk {
    struct task task;
    struct builder *builder;
    uint32_t count; /* a failure cuts it back to the sets before the one that failed */
    lockdb_status status;
    lockdb_error error;
    struct job jobs[CHUNK_SETS];
    size_t words_used, places_used;
    uint64_t words[CHUNK_WORDS];
    uint16_t places[CHUNK_PLACES]; /* lists of deadends that serve both the id and the encoding */
};

/* Copies the set in, and leaves the job's tag and names to the caller. NULL if there is no room. */
static struct job *chunk_add(struct chunk *chunk, const lockdb_set *set, uint32_t lock_codes)
{
    if (chunk->count == CHUNK_SETS || chunk->words_used + bits_words(lock_codes) > CHUNK_WORDS)
        return NULL;
    struct job *job = &chunk->jobs[chunk->count++];
    *job = (struct job){
        .lock = set->lock, .deadends.bits = chunk->words + chunk->words_used, .names = job->names};
    deadends_fill(&job->deadends, set);
    chunk->words_used += bits_words(lock_codes);
    const size_t places = MIN(set->count, lock_codes) + LIST_SLACK;
    if (lock_codes <= MOST_LISTED && chunk->places_used + places <= CHUNK_PLACES) {
        job->deadends.listed = chunk->places + chunk->places_used;
        chunk->places_used += places;
    }
    return job;
}

static void note_outcome(struct chunk *chunk, uint32_t job, lockdb_status status)
{
    if (status != LOCKDB_OK) {
        chunk->status = status;
        chunk->count = job;
    }
}

/* The stages, in order. The first and last are tasks; the database is the owner's alone. */
static void chunk_identify(struct task *task, uint32_t worker)
{
    (void)worker;
    struct chunk *chunk = (struct chunk *)task;
    for (struct job *job = chunk->jobs; job < chunk->jobs + chunk->count; job++)
        deadends_identify(&job->deadends, &job->lock);
}

static lockdb_status look_up(struct job *job, struct store *store, lockdb_error *error)
{
    const struct digest *digest = &job->deadends.digest;
    TRY(sets_read_copy(store, digest->id, digest->tail, &job->record, error));
    job->was_stored = job->record != NULL;
    return LOCKDB_OK;
}

static void chunk_look_up(struct chunk *chunk, struct store *store)
{
    note_outcome(chunk, 0, store_begin_read(store, &chunk->error));
    if (chunk->status != LOCKDB_OK)
        return;
    for (uint32_t i = 0; i < chunk->count; i++)
        note_outcome(chunk, i, look_up(&chunk->jobs[i], store, &chunk->error));
    store_end_read(store);
}

static void chunk_build(struct task *task, uint32_t worker)
{
    struct chunk *chunk = (struct chunk *)task;
    for (uint32_t i = 0; i < chunk->count; i++) {
        struct job *job = &chunk->jobs[i];
        if (!job->was_stored)
            note_outcome(chunk, i,
                         build_record(chunk->builder, worker, NULL, NULL, &job->lock,
                                      &job->deadends, &job->record, &chunk->error));
    }
}

/* Frees any records that it still has, and makes it ready for chunk_add. */
static void chunk_empty(struct chunk *chunk)
{
    /* A failure may have cut `count` back, past jobs that were looked up. */
    for (struct job *job = chunk->jobs; job < chunk->jobs + CHUNK_SETS; job++) {
        record_free(job->record);
        job->record = NULL;
    }
    chunk->count = 0;
    chunk->words_used = chunk->places_used = 0;
}

static void chunk_free(struct chunk *chunk)
{
    chunk_empty(chunk);
    for (size_t i = 0; i < CHUNK_SETS; i++)
        free(chunk->jobs[i].names.items);
}

/* So that the others have work while a worker has lost its processor to the writer. */
enum { EXTRA_DEPTH = 6 };

/* So many deadends take much memory while they are a list. */
enum { CROWD = 1 << 20 };

struct lockdb_batch {
    lockdb *db;
    struct pool *pool;
    struct builder builder;
    struct commit_queue queue;
    lockdb_status status; /* a failure is final */
    lockdb_error error;

    struct chunk *ring;
    uint32_t ring_size;
    uint32_t depth;                        /* chunks that may be in each of the pool's stages */
    uint64_t filled, looked_up, collected; /* chunks that have come so far */

    struct job large; /* waits to be built, unless its bits are NULL */
};

static struct chunk *chunk_at(const lockdb_batch *batch, uint64_t number)
{
    return &batch->ring[number % batch->ring_size];
}

static lockdb_status set_up(lockdb_batch *batch, lockdb_error *error)
{
    TRY(kernel_choose(&batch->builder.kernel, error));
    TRY(database_prepare_to_write(batch->db, error));
    batch->pool = pool_new(batch->db->files.options.jobs);
    if (!batch->pool)
        return FAIL_NO_MEMORY(error);
    batch->queue.is_alone = pool_workers(batch->pool) == 1;
    batch->depth = pool_workers(batch->pool) + EXTRA_DEPTH;
    batch->ring = allocate_zeroed(2 * (size_t)batch->depth + 1, sizeof *batch->ring);
    if (!batch->ring)
        return FAIL_NO_MEMORY(error);
    batch->ring_size = 2 * batch->depth + 1;
    return LOCKDB_OK;
}

lockdb_status lockdb_batch_open(lockdb *db, lockdb_receipts_fn *committed, void *context,
                                lockdb_batch **batch, lockdb_error *error)
{
    *batch = allocate_zeroed(1, sizeof **batch);
    if (!*batch)
        return FAIL_NO_MEMORY(error);
    (*batch)->db = db;
    (*batch)->queue = (struct commit_queue){.db = db, .committed = committed, .context = context};
    const lockdb_status status = set_up(*batch, error);
    if (status != LOCKDB_OK) {
        lockdb_batch_close(*batch);
        *batch = NULL;
    }
    return status;
}

void lockdb_batch_close(lockdb_batch *batch)
{
    if (!batch)
        return;
    pool_free(batch->pool);
    for (uint32_t i = 0; i < batch->ring_size; i++)
        chunk_free(&batch->ring[i]);
    free(batch->ring);
    free(batch->large.deadends.bits);
    free(batch->large.names.items);
    commit_queue_free(&batch->queue);
    builder_free(&batch->builder);
    free(batch);
}

static lockdb_status enqueue(lockdb_batch *batch, struct job *job)
{
    const struct arrival set = {.record = job->record,
                                .was_stored = job->was_stored,
                                .tag = job->tag,
                                .names = job->names.items,
                                .names_bytes = job->names.count};
    job->record = NULL;
    return commit_queue_add(&batch->queue, &set, &batch->error);
}

static lockdb_status collect(lockdb_batch *batch, struct chunk *chunk)
{
    pool_wait(batch->pool, &chunk->task);
    for (struct job *job = chunk->jobs; job < chunk->jobs + chunk->count; job++)
        TRY(enqueue(batch, job));
    chunk_empty(chunk);
    return error_pass_on(chunk->status, &chunk->error, &batch->error);
}

/* Sends off the chunk being filled, and moves others on until each stage has at most `depth`. */
static lockdb_status advance(lockdb_batch *batch, uint32_t depth)
{
    struct chunk *chunk = chunk_at(batch, batch->filled);
    if (chunk->count > 0) {
        chunk->builder = &batch->builder;
        chunk->task.run = chunk_identify;
        pool_submit(batch->pool, &chunk->task);
        batch->filled++;
    }
    lockdb_status status = LOCKDB_OK;
    while (status == LOCKDB_OK && batch->filled - batch->looked_up > depth) {
        chunk = chunk_at(batch, batch->looked_up++);
        pool_wait(batch->pool, &chunk->task);
        struct store *store = commit_queue_store(&batch->queue);
        if (store)
            chunk_look_up(chunk, store);
        status = chunk->status;
        chunk->task.run = chunk_build;
        pool_submit(batch->pool, &chunk->task);
    }
    /* After a failed look-up, collecting runs on to that chunk and reports it. */
    while (batch->looked_up - batch->collected > (status == LOCKDB_OK ? depth : 0))
        TRY(collect(batch, chunk_at(batch, batch->collected++)));
    return LOCKDB_OK;
}

static lockdb_status finish_large(lockdb_batch *batch)
{
    struct job *job = &batch->large;
    lockdb_error *error = &batch->error;
    if (!job->deadends.bits)
        return LOCKDB_OK;
    deadends_identify(&job->deadends, &job->lock);
    TRY(commit_queue_wait(&batch->queue, error));
    TRY(look_up(job, database_store(batch->db), error));
    if (!job->was_stored)
        TRY(build_record(&batch->builder, 0, batch->pool, &batch->db->files.options, &job->lock,
                         &job->deadends, &job->record, error));
    free(job->deadends.bits);
    job->deadends.bits = NULL;
    return enqueue(batch, job);
}

/* Makes a job of the set, all but its names and its tag. */
static lockdb_status take_set(lockdb_batch *batch, const lockdb_set *set, uint32_t codes,
                              struct job **job)
{
    if (bits_words(codes) <= CHUNK_WORDS) {
        while (!(*job = chunk_add(chunk_at(batch, batch->filled), set, codes)))
            TRY(advance(batch, batch->depth));
        return LOCKDB_OK;
    }
    TRY(advance(batch, 0));
    struct job *large = *job = &batch->large;
    large->lock = set->lock;
    if (!(large->deadends.bits = allocate_zeroed(bits_words(codes), sizeof(uint64_t))))
        return FAIL_NO_MEMORY(&batch->error);
    deadends_add(&large->deadends, set);
    return LOCKDB_OK;
}

static lockdb_status flush(lockdb_batch *batch)
{
    TRY(finish_large(batch));
    TRY(advance(batch, 0));
    return commit_queue_flush(&batch->queue, &batch->error);
}

/* Ends the batch on a failure, first saving the sets that came before it. */
static lockdb_status conclude(lockdb_batch *batch, lockdb_status status, lockdb_error *error)
{
    if (status != LOCKDB_OK && batch->status == LOCKDB_OK) {
        batch->status = status;
        if (status != LOCKDB_BUSY) /* one wait is enough */
            commit_queue_flush(&batch->queue, NULL);
    }
    return error_pass_on(batch->status, &batch->error, error);
}

static lockdb_status add(lockdb_batch *batch, const lockdb_set *set, uint32_t codes,
                         const char *const *names, size_t count, uint64_t tag)
{
    struct job *job;
    TRY(finish_large(batch));
    TRY(take_set(batch, set, codes, &job));
    job->tag = tag;
    job->names.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!byte_array_append(&job->names, names[i], strlen(names[i]) + 1))
            return FAIL_NO_MEMORY(&batch->error);
    }
    /* A crowd waits for the next call, by which the caller may have freed its list. */
    if (set->count < CROWD)
        TRY(finish_large(batch));
    return commit_queue_is_late(&batch->queue) ? flush(batch)
                                               : commit_queue_tend(&batch->queue, &batch->error);
}

lockdb_status lockdb_batch_add_names(lockdb_batch *batch, const lockdb_set *set,
                                     const char *const *names, size_t count, uint64_t tag,
                                     lockdb_error *error)
{
    uint32_t codes;
    TRY(conclude(batch, LOCKDB_OK, error));
    TRY(lock_check_set(set, &codes, error));
    TRY(names_are_possible(names, count, error));
    return conclude(batch, add(batch, set, codes, names, count, tag), error);
}

lockdb_status lockdb_batch_add_named(lockdb_batch *batch, const lockdb_set *set, const char *name,
                                     uint64_t tag, lockdb_error *error)
{
    return lockdb_batch_add_names(batch, set, &name, name != NULL, tag, error);
}

lockdb_status lockdb_batch_add(lockdb_batch *batch, const lockdb_set *set, uint64_t tag,
                               lockdb_error *error)
{
    return lockdb_batch_add_names(batch, set, NULL, 0, tag, error);
}

lockdb_status lockdb_batch_flush(lockdb_batch *batch, lockdb_error *error)
{
    TRY(conclude(batch, LOCKDB_OK, error));
    return conclude(batch, flush(batch), error);
}

static void keep_id(void *id, const lockdb_receipt *receipts, size_t count)
{
    memcpy(id, receipts[count - 1].id, LOCKDB_ID_SIZE);
}

lockdb_status lockdb_add(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                         lockdb_error *error)
{
    lockdb_batch *batch;
    TRY(lockdb_batch_open(db, keep_id, id, &batch, error));
    lockdb_status status = lockdb_batch_add(batch, set, 0, error);
    if (status == LOCKDB_OK)
        status = lockdb_batch_flush(batch, error);
    lockdb_batch_close(batch);
    return status;
}
