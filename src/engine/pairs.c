/* Many lookups, each in a set of its own. */
#include "engine/cache.h"

/* All four digits at once: check them, then fold pairs and fours. */
static inline bool read_standard_code(const char *text, lockdb_code *code)
{
    const uint32_t digits = (uint32_t)load_little(text, 4) ^ 0x30303030U;
    const uint32_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ffU;
    *code = pairs * (100 << 16 | 1) >> 16;
    return (((digits + 0x76767676U) | digits) & 0x80808080U) == 0;
}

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
    if (lock_parse_code(&lockdb_table_info(table)->lock, pair->target, pair->target_length, &code,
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
        if (entry->is_standard && pair->target_length == 4 &&
            read_standard_code(pair->target, &code))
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
    TRY(lock_parse_code(&lockdb_table_info(table)->lock, pair->target, pair->target_length, &code,
                        error));
    return lockdb_distance(table, code, distance, error);
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    if (cache->standard_free_distances[1] == 0)
        prepare_standard_lock(cache);
    lockdb_status status = LOCKDB_OK;
    bool is_reading = false; /* all that has to be loaded shares one lock */
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        const size_t group = MIN(count - at, LOOKUP_GROUP);
        const size_t answered = answer_at_hand(cache, pairs + at, group, distances + at);
        at += answered;
        if (answered < group) {
            is_reading = is_reading || store_begin_read(cache->store, NULL) == LOCKDB_OK;
            status = answer_one(cache, &pairs[at], &distances[at], error);
            at += status == LOCKDB_OK;
        }
    }
    if (is_reading)
        store_end_read(cache->store);
    if (done)
        *done = at;
    return status;
}
