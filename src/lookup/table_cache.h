/*
 * Loaded tables, for `lockdb_cache` and for the SQL extension. They are kept under their ids, which
 * are hashes of their content, so none can be stale. What names mean is kept apart, in a name map,
 * which its owner clears when that may have changed.
 */
#ifndef LOOKUP_TABLE_CACHE_H
#define LOOKUP_TABLE_CACHE_H

#include "lookup/table.h"
#include "store/name_map.h"

/* As database_look_up. */
typedef lockdb_status look_up_fn(void *context, struct resolver *resolver, lockdb_error *error);

/* Fill in the first four; the rest starts zeroed. */
struct table_cache {
    struct block_cache *blocks;
    look_up_fn *look_up;
    void *context;
    size_t budget; /* for all the memory of its tables; beyond it, they make way in turn */

    struct dictionary ids;
    ARRAY_OF(lockdb_table *) tables; /* NULL where it has made way */
    size_t next_to_go, held;
};

void table_cache_clear(struct table_cache *cache);

/* The table that `names` has for that name, if it is loaded; else NULL. */
static inline lockdb_table *table_cache_find(const struct table_cache *cache,
                                             const struct name_map *names, const char *name,
                                             size_t length)
{
    const char *id = name_map_find(names, name, length);
    const uint32_t number = id ? dictionary_find(&cache->ids, id, ID_DIGITS) : NO_ENTRY;
    return number == NO_ENTRY ? NULL : cache->tables.items[number];
}

/* Finds, or else loads and keeps. The table lasts until the next call. */
lockdb_status table_cache_get(struct table_cache *cache, struct name_map *names, const char *name,
                              size_t length, lockdb_table **table, lockdb_error *error);

struct lockdb_cache {
    lockdb *db;
    struct table_cache tables;
    struct name_map names;
    uint64_t version; /* of the database, when the names were looked up */
};

/* Inside a read of the database. Forgets the names, unless they still mean what they did. */
lockdb_status cache_refresh(lockdb_cache *cache, lockdb_error *error);

#endif
