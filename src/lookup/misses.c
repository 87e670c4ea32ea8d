/*
 * Loading the tables of a join. They are read in order of file and name, so that each file is
 * locked once and each index is read from front to back. Only the caller's thread reads. Decoding
 * takes longer than reading, so small tables are decoded and used in parcels, on the pool.
 */
#include "base/pool.h"
#include "base/progress.h"
#include "lookup/join.h"

enum {
    LOADS_PER_REPORT = 4096,
    ROOM_PER_TABLE = 2048, /* with less, tables would only push one another out of the cache */
    PARCEL_SETS = 128,
    MOST_THREADS = 4, /* more would only wait for the one that reads */
    RING = 2 * MOST_THREADS,
};

typedef lockdb_status load_fn(struct join *join, uint32_t key, void *context);

static uint64_t prefix_of(const lockdb_key *key)
{
    uint64_t prefix = 0;
    for (size_t at = 0; at < sizeof prefix; at++)
        prefix = prefix << 8 | (at < key->length ? (uint8_t)key->name[at] : 0);
    return prefix;
}

static int compare_misses(const void *first, const void *second)
{
    const struct miss *a = first;
    const struct miss *b = second;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->prefix > b->prefix) - (a->prefix < b->prefix);
}

static lockdb_status sort_misses(struct join *join)
{
    lockdb *db = join->cache->db;
    struct miss *const misses = join->misses.items;
    const size_t count = join->misses.count;
    TRY(bloom_expect(&db->bloom, &db->files, count - 1, join->error));
    for (struct miss *miss = misses; miss < misses + count; miss++) {
        const lockdb_key *key = &join->all->keys[miss->key];
        const uint32_t file = bloom_next(&db->bloom, key->name, key->length, 0);
        miss->file = file < db->files.count ? file : 0; /* any can say that it is unknown */
        miss->prefix = prefix_of(key);
    }
    qsort(misses, count, sizeof *misses, compare_misses);
    return LOCKDB_OK;
}

/* Takes the misses from `done` on that are in the same file, under one lock. */
static lockdb_status load_from_file(struct join *join, size_t *done, load_fn *load, void *context)
{
    lockdb *db = join->cache->db;
    const struct miss *misses = join->misses.items;
    const uint32_t file = misses[*done].file;
    lockdb_status status = LOCKDB_OK;
    TRY(store_begin_read(files_store(&db->files, file), join->error));
    while (status == LOCKDB_OK && *done < join->misses.count && misses[*done].file == file) {
        status = load(join, misses[(*done)++].key, context);
        if (status == LOCKDB_OK && *done % LOADS_PER_REPORT == 0)
            status = progress_report(&db->files.options, "loading", *done, join->misses.count,
                                     join->error);
    }
    store_end_read(files_store(&db->files, file));
    return status;
}

static lockdb_status load_all(struct join *join, load_fn *load, void *context)
{
    TRY(sort_misses(join));
    for (size_t done = 0; done < join->misses.count;)
        TRY(load_from_file(join, &done, load, context));
    return LOCKDB_OK;
}

bool misses_fit_cache(const struct join *join)
{
    return join->misses.count > 0 &&
           join->misses.count <= join->cache->tables.budget / ROOM_PER_TABLE;
}

static lockdb_status load_into_cache(struct join *join, uint32_t key, void *context)
{
    (void)context;
    const lockdb_key *set = &join->all->keys[key];
    lockdb_table *table;
    lockdb_error cause;
    const lockdb_status status = table_cache_get(&join->cache->tables, &join->cache->names,
                                                 set->name, set->length, &table, &cause);
    return is_system_failure(status) ? error_pass_on(status, &cause, join->error) : LOCKDB_OK;
}

lockdb_status cache_misses(struct join *join)
{
    return load_all(join, load_into_cache, NULL);
}

/* A set as it was read. */
struct fetched {
    uint32_t key;
    struct store *store;
    struct set_row row;
    struct blob first_block;
};

struct parcel {
    struct task task;
    struct join join; /* a copy, with a group and a failure of its own */
    struct block_cache *blocks;
    lockdb_status status;
    lockdb_error error;
    uint32_t count;
    struct fetched sets[PARCEL_SETS];
};

struct loader {
    struct pool *pool;
    size_t filling;
    struct parcel ring[RING];
};

static lockdb_status fail_group(struct join *join, uint32_t key, lockdb_status status,
                                const lockdb_error *cause)
{
    join->all->keys[key].status = status;
    return note_failure(join, join->rows[first_of(join, key)], status, cause);
}

static lockdb_status answer_fetched(struct join *join, const struct fetched *set,
                                    struct block_cache *blocks)
{
    const uint32_t first = first_of(join, set->key);
    for (uint32_t at = first; at < MIN(join->ends[set->key], first + AHEAD); at++)
        prefetch_row(join->all, join->rows[at]); /* these come while the block is decoded */
    lockdb_table *table;
    lockdb_error cause;
    lockdb_status status = table_new(set->store, &set->row, blocks, &table, &cause);
    if (status == LOCKDB_OK && table->lock->codes <= BLOCK_CODES)
        status = table_put_block(table, 0, &set->first_block, &cause);
    status = status == LOCKDB_OK ? answer_group(join, set->key, table)
                                 : fail_group(join, set->key, status, &cause);
    lockdb_unload(table);
    return status;
}

static void answer_parcel(struct task *task, uint32_t worker)
{
    (void)worker;
    struct parcel *parcel = (struct parcel *)task;
    for (uint32_t i = 0; i < parcel->count && parcel->status == LOCKDB_OK; i++)
        parcel->status = answer_fetched(&parcel->join, &parcel->sets[i], parcel->blocks);
}

static void empty(struct parcel *parcel)
{
    while (parcel->count > 0)
        free(parcel->sets[--parcel->count].first_block.bytes);
}

/* Waits for a parcel, empties it, and takes its failure over. */
static lockdb_status collect(struct join *join, struct loader *loader, struct parcel *parcel)
{
    pool_wait(loader->pool, &parcel->task);
    empty(parcel);
    TRY(error_pass_on(parcel->status, &parcel->error, join->error));
    return note_failure(join, parcel->join.failed_row, parcel->join.failure, &parcel->error);
}

/* Sends off the parcel that is being filled, and makes the next ready. */
static lockdb_status send(struct join *join, struct loader *loader)
{
    pool_submit(loader->pool, &loader->ring[loader->filling++ % RING].task);
    return collect(join, loader, &loader->ring[loader->filling % RING]);
}

static lockdb_status load_and_answer(struct join *join, uint32_t key, void *context)
{
    struct loader *loader = context;
    lockdb *db = join->cache->db;
    const lockdb_key *name = &join->all->keys[key];
    struct fetched set = {.key = key};
    struct resolver resolver = {name->name, name->length, .wants_row = true,
                                .first_block = &set.first_block};
    lockdb_error cause;
    lockdb_status status = database_look_up(db, &resolver, &cause);
    set.store = resolver.store;
    set.row = resolver.row;
    /* Other blocks, and the deadends for other starts, would have to be read. */
    if (status != LOCKDB_OK || join->all->starts || code_count(&set.row.info.lock) > BLOCK_CODES) {
        status = status == LOCKDB_OK ? answer_fetched(join, &set, db->blocks)
                                     : fail_group(join, key, status, &cause);
        free(set.first_block.bytes);
        return status;
    }
    struct parcel *parcel = &loader->ring[loader->filling % RING];
    parcel->sets[parcel->count++] = set;
    return parcel->count == PARCEL_SETS ? send(join, loader) : LOCKDB_OK;
}

static lockdb_status load_in_parcels(struct join *join, struct loader *loader)
{
    const uint32_t jobs = pool_jobs(join->cache->db->files.options.jobs);
    if (!(loader->pool = pool_new(MIN(jobs, MOST_THREADS))))
        return FAIL_NO_MEMORY(join->error);
    for (struct parcel *parcel = loader->ring; parcel < loader->ring + RING; parcel++) {
        parcel->task.run = answer_parcel;
        parcel->join = (struct join){.all = join->all,
                                     .rows = join->rows,
                                     .ends = join->ends,
                                     .failed_row = join->all->count,
                                     .error = &parcel->error};
        if (!(parcel->blocks = block_cache_new(NULL)))
            return FAIL_NO_MEMORY(join->error);
    }
    TRY(load_all(join, load_and_answer, loader));
    TRY(send(join, loader));
    for (size_t i = 0; i < RING; i++)
        TRY(collect(join, loader, &loader->ring[i]));
    return LOCKDB_OK;
}

static void keep_misses_with_rows(struct join *join)
{
    size_t kept = 0;
    for (size_t i = 0; i < join->misses.count; i++) {
        const struct miss miss = join->misses.items[i];
        if (join->ends[miss.key] > first_of(join, miss.key))
            join->misses.items[kept++] = miss;
    }
    join->misses.count = kept;
}

lockdb_status answer_misses(struct join *join)
{
    keep_misses_with_rows(join);
    if (join->misses.count == 0)
        return LOCKDB_OK;
    struct loader *loader = allocate_zeroed(1, sizeof *loader);
    if (!loader)
        return FAIL_NO_MEMORY(join->error);
    const lockdb_status status = load_in_parcels(join, loader);
    pool_free(loader->pool);
    for (struct parcel *parcel = loader->ring; parcel < loader->ring + RING; parcel++) {
        empty(parcel);
        free(parcel->join.group.items);
        free(parcel->blocks);
    }
    free(loader);
    return status;
}
