#include "build/chunk.h"

#include "base/error.h"
#include "store/set_rows.h"

#include <string.h>

bool chunk_could_hold(uint32_t lock_codes, size_t deadends)
{
    return bits_words(lock_codes) <= CHUNK_WORDS && deadends <= CHUNK_CODES - SORT_SLACK;
}

bool chunk_add(struct chunk *chunk, const lockdb_set *set, uint32_t lock_codes, uint64_t tag)
{
    const size_t words_used = chunk->words_used + bits_words(lock_codes);
    const size_t codes_used = chunk->codes_used + set->count + SORT_SLACK;
    if (chunk->count == CHUNK_SETS || words_used > CHUNK_WORDS || codes_used > CHUNK_CODES)
        return false;
    struct job *job = &chunk->jobs[chunk->count++];
    *job = (struct job){
        .tag = tag,
        .lock = set->lock,
        .deadends = {chunk->words + chunk->words_used, chunk->codes + chunk->codes_used,
                     (uint32_t)set->count},
    };
    if (set->count > 0)
        memcpy(job->deadends.codes, set->deadends, set->count * sizeof *set->deadends);
    chunk->words_used = words_used;
    chunk->codes_used = codes_used;
    return true;
}

/* A job's lock was checked when it was added, and is usually that of the job before. */
static void switch_lock(struct lock *lock, const struct job *job)
{
    if (!lock_is(lock, &job->lock))
        lock_init(lock, &job->lock, NULL);
}

static void note_outcome(struct chunk *chunk, uint32_t job, lockdb_status status)
{
    if (status != LOCKDB_OK) {
        chunk->status = status;
        chunk->count = job;
    }
}

void chunk_identify(struct task *task, uint32_t worker)
{
    (void)worker;
    struct chunk *chunk = (struct chunk *)task;
    struct lock lock = {0};
    for (struct job *job = chunk->jobs; job < chunk->jobs + chunk->count; job++) {
        switch_lock(&lock, job);
        deadends_mark(&job->deadends, &lock, job->deadends.codes, job->deadends.count);
        deadends_sort(&job->deadends, &lock);
        deadends_digest(&lock, job->deadends.codes, job->deadends.count, &job->digest);
    }
}

void chunk_look_up(struct chunk *chunk, struct store *store)
{
    note_outcome(chunk, 0, store_begin_read(store, &chunk->error));
    if (chunk->status != LOCKDB_OK)
        return;
    for (uint32_t i = 0; i < chunk->count; i++) {
        struct job *job = &chunk->jobs[i];
        note_outcome(
            chunk, i,
            sets_contain(store, job->digest.id, job->digest.tail, &job->is_stored, &chunk->error));
    }
    store_end_read(store);
}

void chunk_build(struct task *task, uint32_t worker)
{
    struct chunk *chunk = (struct chunk *)task;
    struct lock lock = {0};
    for (uint32_t i = 0; i < chunk->count; i++) {
        struct job *job = &chunk->jobs[i];
        if (job->is_stored)
            continue;
        switch_lock(&lock, job);
        const struct order order = {&lock, &job->deadends, &job->digest};
        note_outcome(chunk, i,
                     build_alone(chunk->builder, worker, &order, &job->record, &chunk->error));
    }
}

void chunk_empty(struct chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->count; i++)
        record_free(chunk->jobs[i].record);
    chunk->count = 0;
    chunk->words_used = 0;
    chunk->codes_used = 0;
}
