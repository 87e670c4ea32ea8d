#include "lookup/loader.h"

#include "base/memory.h"

enum {
    PARCEL_LOADS = 32,
    PARCELS = 8,
};

struct load {
    const uint64_t *keys;
    size_t count;
    lockdb_table *table;
    lockdb_info set; /* a copy, since another name may locate the table meanwhile */
    bool is_kept;    /* in the cache */
    struct blob stored;
    struct cached_block block;
};

struct parcel {
    struct task task;
    const lockdb_pair *pairs;
    int32_t *distances;
    bool has_leftovers;
    size_t count;
    struct load loads[PARCEL_LOADS];
};

struct loader {
    lockdb_cache *cache;
    struct pool *pool;
    size_t replaced;
    bool has_leftovers;
    size_t sent, settled;
    struct parcel parcels[PARCELS];
};

static bool answer_load(const struct parcel *parcel, struct load *load)
{
    struct decoded_block decoded;
    if (decode_block(&load->set, 0, &load->stored, &decoded, NULL) != LOCKDB_OK ||
        !block_make(&load->block, &decoded))
        return false;
    const struct lock *lock = load->table->lock;
    const lockdb_pair *first = &parcel->pairs[load->keys[0] % ROUND_PAIRS];
    for (size_t i = 0; i < load->count; i++) {
        const size_t at = load->keys[i] % ROUND_PAIRS;
        const lockdb_pair *pair = &parcel->pairs[at];
        lockdb_code code;
        if (pair->name_length != first->name_length ||
            memcmp(pair->name, first->name, pair->name_length) != 0 ||
            !code_read(&lock->spec, pair->target, pair->target_length, &code))
            return false;
        const int32_t entry = block_entry(&load->block, code, lock_free_distance(lock, code));
        parcel->distances[at] = MAX(entry, -1);
    }
    return true;
}

static void answer_parcel(struct task *task, uint32_t worker)
{
    (void)worker;
    struct parcel *parcel = (struct parcel *)task;
    parcel->has_leftovers = false;
    for (struct load *load = parcel->loads; load < parcel->loads + parcel->count; load++) {
        parcel->has_leftovers |= !answer_load(parcel, load);
        if (!load->is_kept)
            block_free(&load->block);
    }
}

struct loader *loader_new(lockdb_cache *cache, struct pool *pool, const lockdb_pair *pairs,
                          int32_t *distances)
{
    struct loader *loader = allocate_zeroed(1, sizeof *loader);
    if (!loader)
        return NULL;
    loader->cache = cache;
    loader->pool = pool;
    for (struct parcel *parcel = loader->parcels; parcel < loader->parcels + PARCELS; parcel++) {
        parcel->task.run = answer_parcel;
        parcel->pairs = pairs;
        parcel->distances = distances;
    }
    return loader;
}

static void settle_oldest(struct loader *loader)
{
    struct parcel *parcel = &loader->parcels[loader->settled++ % PARCELS];
    if (loader->pool)
        pool_wait(loader->pool, &parcel->task);
    else
        answer_parcel(&parcel->task, 0);
    loader->has_leftovers |= parcel->has_leftovers;
    for (struct load *load = parcel->loads; load < parcel->loads + parcel->count; load++) {
        lockdb_table *table = load->table;
        if (load->block.cells && !table->blocks->cells)
            block_cache_copy(table->cache, table->blocks, &load->block);
        block_free(&load->block);
        free(load->stored.bytes);
        lockdb_unload(table);
    }
    parcel->count = 0;
}

static void send(struct loader *loader)
{
    struct parcel *parcel = &loader->parcels[loader->sent++ % PARCELS];
    if (loader->pool)
        pool_submit(loader->pool, &parcel->task);
    if (loader->sent - loader->settled == PARCELS)
        settle_oldest(loader);
}

/*
 * Once the cache is full, a round replaces only an eighth of it. Pushing out more would cost time,
 * and gain nothing: those tables would be gone again before they were next asked for.
 */
static bool takes_another(struct loader *loader)
{
    const lockdb_cache *cache = loader->cache;
    return !table_cache_is_full(cache) || loader->replaced++ <= cache->by_name.count / 8;
}

static lockdb_status open_table(struct loader *loader, const lockdb_pair *pair, struct load *load,
                                lockdb_error *error)
{
    lockdb_cache *cache = loader->cache;
    struct meaning meaning = {pair->name, pair->name_length, true, .first_block = &load->stored};
    TRY(database_look_up(cache->db, &meaning, error));
    TRY(table_cache_open(cache, &(struct table_source){meaning.store, meaning.row}, &load->table,
                         error));
    load->set = meaning.row.info;
    const bool is_for_pool = load->table->lock->codes <= BLOCK_CODES && !load->table->blocks->cells;
    if (!is_for_pool || takes_another(loader))
        load->is_kept = table_cache_keep(cache, pair->name, pair->name_length, load->table);
    if (!is_for_pool) {
        lockdb_unload(load->table);
        load->table = NULL;
    }
    return LOCKDB_OK;
}

lockdb_status loader_add(struct loader *loader, const uint64_t *keys, size_t count,
                         lockdb_error *error)
{
    struct parcel *parcel = &loader->parcels[loader->sent % PARCELS];
    const lockdb_pair *pair = &parcel->pairs[keys[0] % ROUND_PAIRS];
    struct load load = {.keys = keys, .count = count};
    const lockdb_status status = table_cache_find(loader->cache, pair->name, pair->name_length)
                                     ? LOCKDB_OK
                                     : open_table(loader, pair, &load, error);
    if (!load.table) {
        free(load.stored.bytes);
        loader->has_leftovers = true;
        return status;
    }
    parcel->loads[parcel->count++] = load;
    if (parcel->count == PARCEL_LOADS)
        send(loader);
    return LOCKDB_OK;
}

bool loader_finish(struct loader *loader)
{
    if (loader->parcels[loader->sent % PARCELS].count > 0)
        send(loader);
    while (loader->settled < loader->sent)
        settle_oldest(loader);
    const bool has_all = !loader->has_leftovers;
    loader->has_leftovers = false;
    return has_all;
}
