/*
 * Many lookups, each in a set of its own, in two passes over a round of pairs. First all threads
 * answer the pairs whose blocks are in memory. They change nothing, so they need no lock. The rest
 * are the misses, for which tables have to be loaded.
 */
#include "lookup/misses.h"

enum { SLICE_PAIRS = 1024, MIN_THREADED_SLICES = 8 };

/* It reads nothing of the table itself, which may still be on its way from memory. */
static inline struct lookup aim(const struct named_table *named, const lockdb_pair *pair)
{
    static const struct cached_block absent;
    lockdb_code code;
    if (named && code_read(&named->lock->spec, pair->target, pair->target_length, &code))
        return table_aim(named->table, named->lock, code);
    return (struct lookup){.block = &absent};
}

static lockdb_status answer_at_hand(void *context, uint32_t slice, uint32_t worker,
                                    lockdb_error *error)
{
    (void)worker;
    (void)error;
    struct round *round = context;
    const lockdb_cache cache = *round->cache; /* a copy can stay in registers */
    const size_t end = MIN(((size_t)slice + 1) * SLICE_PAIRS, round->count);
    for (size_t at = (size_t)slice * SLICE_PAIRS; at < end; at += LOOKUP_GROUP) {
        struct lookup lookups[LOOKUP_GROUP];
        const size_t count = MIN(end - at, LOOKUP_GROUP);
        const lockdb_pair *pairs = round->pairs + at;
        struct hashed *firsts[LOOKUP_GROUP];
        for (size_t i = 0; i < count; i++) {
            firsts[i] = hash_first(&cache.by_name, pairs[i].name, pairs[i].name_length);
            __builtin_prefetch(firsts[i]);
        }
        for (size_t i = 0; i < count; i++) {
            lookups[i] =
                aim(table_cache_match(&cache, firsts[i], pairs[i].name, pairs[i].name_length),
                    &pairs[i]);
            __builtin_prefetch(lookups[i].block);
        }
        if (!look_up_group(lookups, count, round->distances + at))
            round->has_misses = true;
    }
    return LOCKDB_OK;
}

/* Leaves `count` at the pairs before a failure. */
static lockdb_status answer_round(struct round *round, lockdb_error *error)
{
    lockdb_cache *cache = round->cache;
    const uint32_t slices = (uint32_t)((round->count + SLICE_PAIRS - 1) / SLICE_PAIRS);
    const bool is_worth_threads = slices >= MIN_THREADED_SLICES;
    if (is_worth_threads && !cache->pool)
        cache->pool = pool_new(cache->db->files.options.jobs); /* else this thread does it all */
    round->pool = is_worth_threads ? cache->pool : NULL;
    pool_loop(round->pool,
              &(struct loop){.step = answer_at_hand, .context = round, .count = slices}, NULL);
    return round->has_misses ? answer_misses(round, error) : LOCKDB_OK;
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        struct round round = {cache, pairs + at, NULL, MIN(count - at, ROUND_PAIRS),
                              .goes_on = false};
        round.distances = distances + at;
        status = answer_round(&round, error);
        at += round.count;
    }
    if (done)
        *done = at;
    return status;
}

size_t lockdb_cache_try(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                        int32_t *distances)
{
    const size_t loads = cache->loads;
    for (size_t at = 0; at < count; at += ROUND_PAIRS) {
        struct round round = {cache, pairs + at, NULL, MIN(count - at, ROUND_PAIRS),
                              .goes_on = true};
        round.distances = distances + at;
        answer_round(&round, NULL);
    }
    return cache->loads - loads;
}
