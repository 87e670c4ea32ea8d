#include "lookup/table_cache.h"

#include "base/memory.h"

#include <string.h>

enum { BLOCKS_PER_WEIGHT = 128 }; /* a large table's slots take room too */

lockdb_status cache_new(struct shelf *shelf, locate_fn *locate, void *context, lockdb_cache **cache,
                        lockdb_error *error)
{
    *cache = allocate_zeroed(1, sizeof **cache);
    if (!*cache)
        return FAIL_NO_MEMORY(error);
    (*cache)->shelf = shelf;
    (*cache)->locate = locate;
    (*cache)->context = context;
    (*cache)->epoch = 1;
    (*cache)->index_bits = MIN_INDEX_BITS;
    return LOCKDB_OK;
}

void cache_distrust(lockdb_cache *cache)
{
    cache->epoch++;
}

static void empty(lockdb_cache *cache)
{
    for (; cache->count > 0; cache->count--)
        lockdb_unload(cache->entries[cache->count].table);
    cache->weight = 0;
}

/* Makes room for one more entry. The index is kept small, so that it stays in the nearest cache. */
static void make_room(lockdb_cache *cache)
{
    if (cache->weight >= MAX_CACHE_WEIGHT)
        empty(cache);
    else if (4 * cache->count < 1U << cache->index_bits)
        return;
    else
        cache->index_bits++;
    memset(cache->index, 0, sizeof *cache->index << cache->index_bits);
    for (uint32_t number = 1; number <= cache->count; number++)
        *cache_probe(cache, cache->entries[number].key) = (uint16_t)number;
}

void lockdb_cache_close(lockdb_cache *cache)
{
    if (!cache)
        return;
    empty(cache);
    pool_free(cache->pool);
    free(cache);
}

struct cache_key cache_key_for_prefix(const char *name, size_t length)
{
    struct cache_key key = {{0}};
    if (is_id_prefix(name, length))
        memcpy(key.words, name, length);
    return key;
}

static bool is_same_set(const struct set_row *a, const struct set_row *b)
{
    return strcmp(a->info.id, b->info.id) == 0 &&
           row_check_same(a, b->digest_tail, NULL) == LOCKDB_OK;
}

static lockdb_status locate_afresh(lockdb_cache *cache, const char *name, size_t length,
                                   lockdb_table **table, lockdb_error *error)
{
    struct table_source source;
    TRY(cache->locate(cache->context, name, length, &source, error));
    const struct cache_key key = cache_key_for(name, length);
    make_room(cache);
    uint16_t *number = cache_probe(cache, key);
    struct cache_entry *entry = &cache->entries[*number];
    if (entry->table && is_same_set(&entry->table->source.row, &source.row)) {
        entry->table->source = source;
        entry->epoch = cache->epoch;
        *table = entry->table;
        return LOCKDB_OK;
    }

    TRY(table_new(&source, cache->shelf, table, error));
    lockdb_unload(entry->table);
    cache->weight += 1 + block_count((*table)->lock.codes) / BLOCKS_PER_WEIGHT;
    if (*number == 0)
        *number = (uint16_t)++cache->count;
    entry = &cache->entries[*number];
    *entry = (struct cache_entry){.key = key, .table = *table, .epoch = cache->epoch};
    entry->is_standard = lock_is(&(*table)->lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK);
    if (entry->is_standard)
        (*table)->slots = &entry->slot;
    return LOCKDB_OK;
}

lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                               lockdb_table **table, lockdb_error *error)
{
    const struct cache_entry *entry = cache_find(cache, name, length);
    *table = entry ? entry->table : NULL;
    return entry ? LOCKDB_OK : locate_afresh(cache, name, length, table, error);
}
