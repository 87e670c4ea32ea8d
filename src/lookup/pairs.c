/* Many lookups, each in a set of its own. */
#include "lookup/table_cache.h"

enum { SLICE_PAIRS = 1024, ROUND_SLICES = 64, MIN_THREADED_SLICES = 8 };

static void prepare_standard_lock(lockdb_cache *cache)
{
    struct lock lock;
    lock_init(&lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK, NULL);
    for (lockdb_code code = 0; code < lock.codes; code++)
        cache->standard_free_distances[code] = (uint8_t)lock_free_distance(&lock, code);
}

static NEVER_INLINE bool aim_at_any_lock(const lockdb_table *table, const lockdb_pair *pair,
                                         struct lookup *lookup)
{
    lockdb_code code;
    if (code_parse(&lockdb_table_info(table)->lock, pair->target, pair->target_length, &code,
                   NULL) != LOCKDB_OK)
        return false;
    *lookup = table_aim(table, code);
    return true;
}

/* Answers the leading pairs that are sound and whose blocks are in memory. */
static size_t answer_at_hand(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                             int32_t *distances)
{
    struct lookup lookups[LOOKUP_GROUP];
    struct lookup *lookup = lookups;
    for (const lockdb_pair *pair = pairs; pair < pairs + count; pair++, lookup++) {
        const struct cache_entry *entry = cache_find(cache, pair->name, pair->name_length);
        lockdb_code code;
        if (!entry)
            break;
        if (entry->is_standard &&
            code_read(&(lockdb_lock)LOCKDB_STANDARD_LOCK, pair->target, pair->target_length, &code))
            *lookup = (struct lookup){&entry->slot, code, cache->standard_free_distances[code]};
        else if (!aim_at_any_lock(entry->table, pair, lookup))
            break;
    }
    return shelf_look_up(lookups, (size_t)(lookup - lookups), distances);
}

static lockdb_status answer_one(lockdb_cache *cache, const lockdb_pair *pair, int32_t *distance,
                                lockdb_error *error)
{
    lockdb_table *table;
    lockdb_code code;
    TRY(lockdb_cache_get(cache, pair->name, pair->name_length, &table, error));
    TRY(code_parse(&lockdb_table_info(table)->lock, pair->target, pair->target_length, &code,
                   error));
    return lockdb_distance(table, code, distance, error);
}

/* Pairs that workers answer a slice each. They only read the cache, and leave any miss to its
 * owner. */
struct round {
    lockdb_cache *cache;
    const lockdb_pair *pairs;
    int32_t *distances;
    size_t count;
    size_t reached[ROUND_SLICES]; /* in each slice, the first pair that has no answer yet */
};

static size_t slice_end(const struct round *round, size_t slice)
{
    return MIN((slice + 1) * SLICE_PAIRS, round->count);
}

/* Returns where it had to stop. */
static size_t answer_from(const struct round *round, size_t at, size_t end)
{
    for (size_t answered = LOOKUP_GROUP; at < end && answered == LOOKUP_GROUP; at += answered)
        answered = answer_at_hand(round->cache, round->pairs + at, MIN(end - at, LOOKUP_GROUP),
                                  round->distances + at);
    return at;
}

static lockdb_status begin_slice(void *context, uint32_t slice, uint32_t worker,
                                 lockdb_error *error)
{
    (void)worker;
    (void)error;
    struct round *round = context;
    round->reached[slice] =
        answer_from(round, (size_t)slice * SLICE_PAIRS, slice_end(round, slice));
    return LOCKDB_OK;
}

static lockdb_status finish_slice(const struct round *round, size_t *at, size_t end,
                                  lockdb_error *error)
{
    struct store *store = round->cache->store;
    lockdb_status status = LOCKDB_OK;
    if (*at == end)
        return status;
    TRY(store_begin_read(store, error)); /* all that has to be loaded shares one lock */
    while (*at < end && (status = answer_one(round->cache, &round->pairs[*at],
                                             &round->distances[*at], error)) == LOCKDB_OK)
        *at = answer_from(round, *at + 1, end);
    store_end_read(store);
    return status;
}

static lockdb_status answer_round(struct round *round, size_t *done, lockdb_error *error)
{
    lockdb_cache *cache = round->cache;
    const uint32_t slices = (uint32_t)((round->count + SLICE_PAIRS - 1) / SLICE_PAIRS);
    const bool is_worth_threads = slices >= MIN_THREADED_SLICES;
    if (is_worth_threads && !cache->pool)
        cache->pool = pool_new(cache->jobs); /* without one, this thread does it all */
    *done = 0;
    TRY(pool_loop(is_worth_threads ? cache->pool : NULL,
                  &(struct loop){.step = begin_slice, .context = round, .count = slices}, error));
    for (size_t slice = 0; slice < slices; slice++) {
        *done = round->reached[slice];
        TRY(finish_slice(round, done, slice_end(round, slice), error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    if (cache->standard_free_distances[1] == 0)
        prepare_standard_lock(cache);
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    for (size_t answered; at < count && status == LOCKDB_OK; at += answered) {
        struct round round = {.cache = cache,
                              .pairs = pairs + at,
                              .count = MIN(count - at, (size_t)ROUND_SLICES * SLICE_PAIRS)};
        round.distances = distances + at;
        status = answer_round(&round, &answered, error);
    }
    if (done)
        *done = at;
    return status;
}
