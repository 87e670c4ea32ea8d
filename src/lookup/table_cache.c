#include "lookup/table_cache.h"

#include "base/memory.h"

enum {
    BUDGET_BYTES = 168 << 20, /* about 105,000 scattered sets */
    BYTES_PER_NAME = 176,     /* its record and buckets, and malloc's share of all its parts */
};

lockdb_cache *table_cache_new(struct block_cache *blocks, locate_fn *locate, void *context)
{
    lockdb_cache *cache = blocks ? allocate(1, sizeof *cache) : NULL;
    if (cache)
        *cache = (lockdb_cache){
            .blocks = blocks, .budget = BUDGET_BYTES, .locate = locate, .context = context};
    return cache;
}

lockdb_status lockdb_cache_open(lockdb *db, lockdb_cache **cache, lockdb_error *error)
{
    *cache = table_cache_new(database_blocks(db), table_locate, db);
    if (!*cache)
        return FAIL_NO_MEMORY(error);
    (*cache)->db = db;
    return LOCKDB_OK;
}

static void replace_table(lockdb_cache *cache, struct named_table *named, lockdb_table *table)
{
    const size_t own_bytes = BYTES_PER_NAME + named->name.length;
    cache->bytes += table ? own_bytes + table_bytes(table) : 0;
    cache->bytes -= named->table ? own_bytes + table_bytes(named->table) : 0;
    lockdb_unload(named->table);
    named->table = table;
    named->lock = table ? table->lock : NULL;
}

static void drop_oldest(lockdb_cache *cache)
{
    struct named_table *named = cache->oldest;
    cache->oldest = named->newer;
    replace_table(cache, named, NULL);
    hash_remove(&cache->by_name, &named->name);
    free(named);
}

void lockdb_cache_close(lockdb_cache *cache)
{
    if (!cache)
        return;
    while (cache->oldest)
        drop_oldest(cache);
    hash_free(&cache->by_name);
    pool_free(cache->pool);
    free(cache);
}

static struct named_table *add_name(lockdb_cache *cache, const char *name, size_t length)
{
    while (cache->oldest && cache->bytes + cache->blocks->bytes > cache->budget)
        drop_oldest(cache);
    struct named_table *named = HASH_ADD(&cache->by_name, name, length, struct named_table);
    if (named) {
        *(cache->oldest ? &cache->newest->newer : &cache->oldest) = named;
        cache->newest = named;
    }
    return named;
}

static lockdb_status locate_afresh(lockdb_cache *cache, const char *name, size_t length,
                                   lockdb_table **table, lockdb_error *error)
{
    struct table_source source;
    TRY(cache->locate(cache->context, name, length, &source, error));
    struct named_table *named = HASH_FIND(&cache->by_name, name, length, struct named_table);
    if (!named && !(named = add_name(cache, name, length)))
        return FAIL_NO_MEMORY(error);
    if (named->table && row_is_same(&named->table->source.row, &source.row)) {
        *table = named->table; /* with the blocks that it has */
        (*table)->source = source;
    } else {
        TRY(table_new(&source, cache->blocks, table, error));
        replace_table(cache, named, *table);
        cache->loads++;
    }
    named->epoch = cache->epoch;
    return LOCKDB_OK;
}

lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                               lockdb_table **table, lockdb_error *error)
{
    *table = table_cache_find(cache, name, length);
    return *table ? LOCKDB_OK : locate_afresh(cache, name, length, table, error);
}
