/* Loaded tables by name, for `lockdb_cache` and for the SQL extension. */
#ifndef ENGINE_CACHE_H
#define ENGINE_CACHE_H

#include "engine/table.h"

/* Finds where the set called `name` is stored now. */
typedef lockdb_status locate_fn(void *context, const char *name, size_t length,
                                struct table_source *source, lockdb_error *error);

lockdb_status cache_new(struct shelf *shelf, locate_fn *locate, void *context, lockdb_cache **cache,
                        lockdb_error *error);

/* From now on, each name is located once more before its table is handed out. */
void cache_distrust(lockdb_cache *cache);

#endif
