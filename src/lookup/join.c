#include "lookup/join.h"

/* A counting sort of the rows that are left. */
static lockdb_status group_by_set(struct join *join)
{
    const lockdb_questions all = *join->all;
    uint32_t *ends = join->ends = allocate_zeroed((size_t)all.key_count + 1, sizeof *ends);
    if (!ends)
        return FAIL_NO_MEMORY(join->error);
    for (uint32_t row = 0; row < all.count; row++) {
        if (all.distances[row] == LOCKDB_UNANSWERED)
            ends[(all.sets ? all.sets[row] : 0) + 1]++;
    }
    for (uint32_t key = 0; key < all.key_count; key++)
        ends[key + 1] += ends[key];
    if (!(join->rows = allocate(ends[all.key_count], sizeof *join->rows)))
        return FAIL_NO_MEMORY(join->error);
    for (uint32_t row = 0; ends[all.key_count] > 0 && row < all.count; row++) {
        if (all.distances[row] == LOCKDB_UNANSWERED)
            join->rows[ends[all.sets ? all.sets[row] : 0]++] = row;
    }
    return LOCKDB_OK;
}

static struct at_hand hold(lockdb_table *table)
{
    return (struct at_hand){table, table->lock, *table->blocks};
}

static void stop_reading(struct join *join)
{
    if (join->is_reading)
        database_end_read(join->cache->db);
    join->is_reading = false;
}

/* Sorts the keys into those that are at hand and the misses. */
static lockdb_status find_cached(struct join *join)
{
    const lockdb_cache *cache = join->cache;
    const lockdb_questions *all = join->all;
    join->misses.count = 0;
    for (uint32_t key = 0; key < all->key_count; key++) {
        lockdb_table *table = table_cache_find(&cache->tables, &cache->names, all->keys[key].name,
                                               all->keys[key].length);
        if (table)
            join->at_hand[key] = hold(table);
        else if (ARRAY_RESERVE(&join->misses, 1))
            join->misses.items[join->misses.count++].key = key;
        else
            return FAIL_NO_MEMORY(join->error);
    }
    return LOCKDB_OK;
}

/* Brings the tables into the cache if they fit. Leaves a read open if any are still missing. */
static lockdb_status gather_tables(struct join *join)
{
    lockdb_cache *cache = join->cache;
    const lockdb_questions *all = join->all;
    /* Only a lone id that is at hand needs no look at the database, which may well be busy. */
    if (all->key_count != 1 || !is_whole_id(all->keys->name, all->keys->length) ||
        !table_cache_find(&cache->tables, &cache->names, all->keys->name, ID_DIGITS)) {
        TRY(database_begin_read(cache->db, join->error));
        join->is_reading = true;
        TRY(cache_refresh(cache, join->error));
    }
    TRY(find_cached(join));
    if (misses_fit_cache(join)) {
        TRY(cache_misses(join));
        /* Some that were at hand may have made way. */
        memset(join->at_hand, 0, all->key_count * sizeof *join->at_hand);
        TRY(find_cached(join));
    }
    if (join->misses.count == 0)
        stop_reading(join);
    return LOCKDB_OK;
}

/* `table` is NULL unless it is the only one. */
static lockdb_status answer_all(struct join *join, lockdb_table *table)
{
    const lockdb_questions *all = join->all;
    uint32_t highest = 0;
    for (uint32_t row = 0; all->sets && row < all->count; row++)
        highest = MAX(highest, all->sets[row]);
    if (all->count > 0 && highest >= all->key_count)
        return FAIL(join->error, LOCKDB_INVALID, "a question is about a set that has no key");
    if (!(join->at_hand = allocate_zeroed(all->key_count, sizeof *join->at_hand)))
        return FAIL_NO_MEMORY(join->error);
    if (join->cache)
        TRY(gather_tables(join));
    else if (table)
        *join->at_hand = hold(table);
    if (all->sets && !all->starts && !all->routes && join->misses.count < all->key_count)
        look_by_set(*all, join->at_hand);
    if (all->key_count == 1 && all->starts && !all->routes && join->at_hand->table)
        look_by_start(*all, join->at_hand->table);
    TRY(group_by_set(join));
    for (uint32_t key = 0; key < all->key_count; key++) {
        if (join->at_hand[key].table)
            TRY(answer_group(join, key, join->at_hand[key].table));
    }
    return join->misses.count > 0 ? answer_misses(join) : LOCKDB_OK;
}

static lockdb_status join_with(lockdb_cache *cache, lockdb_table *table,
                               lockdb_questions *questions, lockdb_error *error)
{
    for (size_t row = 0, count = questions->count; row < count; row++)
        questions->distances[row] = LOCKDB_UNANSWERED;
    if (questions->reasons)
        memset(questions->reasons, LOCKDB_REACHED, questions->count);
    for (uint32_t row = 0; questions->routes && row < questions->count; row++)
        questions->routes[row] = NULL;
    for (lockdb_key *key = questions->keys; key < questions->keys + questions->key_count; key++)
        *key = (lockdb_key){key->name, key->length, .status = LOCKDB_OK};
    if (table && questions->key_count != 1)
        return FAIL(error, LOCKDB_INVALID, "questions about one table need one key");

    struct join join = {cache, questions, .failed_row = questions->count, .error = error};
    const lockdb_status status = answer_all(&join, table);
    stop_reading(&join);
    free(join.at_hand);
    free(join.rows);
    free(join.ends);
    free(join.group.items);
    free(join.misses.items);
    return status == LOCKDB_OK ? join.failure : status;
}

lockdb_status lockdb_cache_answer(lockdb_cache *cache, lockdb_questions *questions,
                                  lockdb_error *error)
{
    return join_with(cache, NULL, questions, error);
}

lockdb_status lockdb_table_answer(lockdb_table *table, lockdb_questions *questions,
                                  lockdb_error *error)
{
    return join_with(NULL, table, questions, error);
}
