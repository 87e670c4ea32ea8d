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

/* Makes `named` one more owner of the table. Its bytes count once, however many names it has. */
static void replace_table(lockdb_cache *cache, struct named_table *named, lockdb_table *table)
{
    const size_t own_bytes = BYTES_PER_NAME + named->name.length;
    lockdb_table *old = named->table;
    if (table) {
        table->sharers++;
        cache->bytes += own_bytes + (table->names++ == 0 ? table_bytes(table) : 0);
    }
    if (old)
        cache->bytes -= own_bytes + (--old->names == 0 ? table_bytes(old) : 0);
    lockdb_unload(old);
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

/* NULL if out of memory. */
static struct named_table *give_name(lockdb_cache *cache, const char *name, size_t length,
                                     lockdb_table *table)
{
    struct named_table *named = HASH_FIND(&cache->by_name, name, length, struct named_table);
    if (!named && (named = HASH_ADD(&cache->by_name, name, length, struct named_table))) {
        *(cache->oldest ? &cache->newest->newer : &cache->oldest) = named;
        cache->newest = named;
    }
    if (named && named->table != table) {
        replace_table(cache, named, table);
        named->epoch = cache->epoch - 1;
    }
    return named;
}

lockdb_status table_cache_open(lockdb_cache *cache, const struct table_source *source,
                               lockdb_table **table, lockdb_error *error)
{
    const struct named_table *by_id =
        HASH_FIND(&cache->by_name, source->row.info.id, ID_DIGITS, struct named_table);
    if (!by_id || !row_is_same(&by_id->table->source.row, &source->row)) {
        cache->loads++;
        return table_new(source, cache->blocks, table, error);
    }
    *table = by_id->table; /* with the blocks that it has */
    (*table)->source = *source;
    (*table)->sharers++;
    return LOCKDB_OK;
}

bool table_cache_keep(lockdb_cache *cache, const char *name, size_t length, lockdb_table *table)
{
    while (cache->oldest && table_cache_is_full(cache))
        drop_oldest(cache);
    /* Under its id, other names find it. The id itself has yet to be located: it may be in doubt.
     */
    struct named_table *named = give_name(cache, table->source.row.info.id, ID_DIGITS, table)
                                    ? give_name(cache, name, length, table)
                                    : NULL;
    if (named)
        named->epoch = cache->epoch;
    return named != NULL;
}

static lockdb_status locate_afresh(lockdb_cache *cache, const char *name, size_t length,
                                   lockdb_table **table, lockdb_error *error)
{
    struct table_source source;
    lockdb_table *opened;
    TRY(cache->locate(cache->context, name, length, &source, error));
    TRY(table_cache_open(cache, &source, &opened, error));
    *table = table_cache_keep(cache, name, length, opened) ? opened : NULL;
    lockdb_unload(opened);
    return *table ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                               lockdb_table **table, lockdb_error *error)
{
    *table = table_cache_find(cache, name, length);
    return *table ? LOCKDB_OK : locate_afresh(cache, name, length, table, error);
}
