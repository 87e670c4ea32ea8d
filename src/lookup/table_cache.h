/*
 * Loaded tables by name, for `lockdb_cache` and for the SQL extension. All names of a set share one
 * table. When the cache is full, the oldest names make way one at a time.
 */
#ifndef LOOKUP_TABLE_CACHE_H
#define LOOKUP_TABLE_CACHE_H

#include "base/hash.h"
#include "base/pool.h"
#include "lookup/table.h"

struct named_table {
    struct named_table *newer;
    lockdb_table *table;
    const struct lock *lock; /* the table's */
    uint64_t epoch;          /* when the name was last located */
    struct hashed name;      /* its bytes follow */
};

struct lockdb_cache {
    struct hash_table by_name;
    struct named_table *oldest, *newest;
    struct block_cache *blocks;
    size_t bytes, budget; /* the budget is for these bytes and those of `blocks` */
    uint64_t epoch;
    size_t loads; /* how many tables it has made */
    locate_fn *locate;
    void *context;
    lockdb *db;        /* NULL in the extension */
    struct pool *pool; /* made when first needed */
};

/* NULL if out of memory, as `blocks` may be. */
lockdb_cache *table_cache_new(struct block_cache *blocks, locate_fn *locate, void *context);

static inline bool table_cache_is_full(const lockdb_cache *cache)
{
    return cache->bytes + cache->blocks->bytes > cache->budget;
}

/* The table that the cache has for that set, or else a new one. Either way, unload it. */
lockdb_status table_cache_open(lockdb_cache *cache, const struct table_source *source,
                               lockdb_table **table, lockdb_error *error);

/* Keeps such a table under a name that has just been located. False if out of memory. */
bool table_cache_keep(lockdb_cache *cache, const char *name, size_t length, lockdb_table *table);

/* From now on, each name is located once more before its table is handed out. */
static inline void table_cache_distrust(lockdb_cache *cache)
{
    cache->epoch++;
}

/* NULL if the name has yet to be located. `first` is from hash_first. */
static inline const struct named_table *
table_cache_match(const lockdb_cache *cache, struct hashed *first, const char *name, size_t length)
{
    const struct named_table *named =
        hash_match(first, name, length, offsetof(struct named_table, name));
    return named && named->epoch == cache->epoch ? named : NULL;
}

static inline lockdb_table *table_cache_find(const lockdb_cache *cache, const char *name,
                                             size_t length)
{
    const struct named_table *named =
        table_cache_match(cache, hash_first(&cache->by_name, name, length), name, length);
    return named ? named->table : NULL;
}

#endif
