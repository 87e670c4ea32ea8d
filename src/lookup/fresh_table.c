#include "lookup/fresh_table.h"

#include "base/memory.h"

static NEVER_INLINE lockdb_status read_blocks(lockdb_table *table, lockdb_error *error)
{
    struct deadends *deadends = &table->starts->deadends;
    for (uint32_t block = 0; block < block_count(table->lock->codes); block++) {
        struct decoded_block decoded;
        TRY(table_decode(table, block, &decoded, error));
        for (uint32_t i = 0; i < decoded.dead_count; i++)
            bits_add(deadends->bits, block * BLOCK_CODES + decoded.dead[i]);
        deadends->count += decoded.dead_count;
    }
    return LOCKDB_OK;
}

lockdb_status table_read_deadends(lockdb_table *table, lockdb_error *error)
{
    if (table->starts)
        return LOCKDB_OK;
    TRY(starts_new(table->cache, &table->lock->spec, &table->starts, error));
    const lockdb_status status = read_blocks(table, error);
    if (status != LOCKDB_OK)
        starts_free(table->starts);
    return status;
}

lockdb_status lockdb_deadends(lockdb_table *table, lockdb_code **deadends, size_t *count,
                              lockdb_error *error)
{
    *deadends = NULL;
    TRY(table_finish(table, table_read_deadends(table, error)));
    const struct deadends *dead = &table->starts->deadends;
    lockdb_code *out = *deadends = allocate(dead->count, sizeof *out);
    if (!out)
        return FAIL_NO_MEMORY(error);
    for (uint32_t word = 0; word < bits_words(table->lock->codes); word++) {
        for (uint64_t left = dead->bits[word]; left; left &= left - 1)
            *out++ = 64 * word + lowest_bit(left);
    }
    *count = dead->count;
    return LOCKDB_OK;
}

/* A table of a possible lock, with room for its deadends. */
static lockdb_status begin_table(const lockdb_lock *lock, lockdb_table **table, lockdb_error *error)
{
    struct block_cache *cache = block_cache_new();
    if (!cache)
        return FAIL_NO_MEMORY(error);
    const lockdb_status status =
        table_new(&(struct table_source){.row.info.lock = *lock}, cache, table, error);
    if (!*table) {
        free(cache);
        return FAIL_NO_MEMORY(error);
    }
    TRY(status);
    return starts_new(cache, lock, &(*table)->starts, error);
}

static lockdb_status search_table_of(lockdb_table *table, struct block_cache *helper,
                                     lockdb_error *error)
{
    struct set_row *row = &table->source.row;
    struct deadends *deadends = &table->starts->deadends;
    deadends_identify(deadends, &row->info.lock);
    memcpy(row->info.id, deadends->digest.id, LOCKDB_ID_SIZE);
    row->info.deadends = deadends->count;
    return starts_search_into(table->starts, helper, table->blocks, 0, &row->info, error);
}

static lockdb_status keep_if_made(lockdb_table **table, lockdb_status status)
{
    if (status != LOCKDB_OK) {
        lockdb_unload(*table);
        *table = NULL;
    }
    return status;
}

lockdb_status lockdb_table_of(const lockdb_set *set, lockdb_table **table, lockdb_error *error)
{
    uint32_t codes;
    *table = NULL;
    TRY(lock_check_set(set, &codes, error));
    TRY(keep_if_made(table, begin_table(&set->lock, table, error)));
    deadends_add(&(*table)->starts->deadends, set);
    /* A helper without tables keeps no working memory, which most tables would never use again. */
    return keep_if_made(table, search_table_of(*table, &(struct block_cache){0}, error));
}

lockdb_status lockdb_table_from(lockdb_table *table, lockdb_code start, lockdb_table **other,
                                lockdb_error *error)
{
    const struct lock *lock = table->lock;
    *other = NULL;
    TRY(lock_check_codes(lock->codes, &start, 1, error));
    TRY(table_finish(table, table_read_deadends(table, error)));
    TRY(keep_if_made(other,
                     begin_table(&(lockdb_lock){lock->wheels, lock->slots, start}, other, error)));
    memcpy((*other)->starts->deadends.bits, table->starts->deadends.bits,
           bits_words(lock->codes) * sizeof(uint64_t));
    return keep_if_made(other, search_table_of(*other, table->cache, error));
}
