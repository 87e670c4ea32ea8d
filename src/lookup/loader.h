/*
 * Loads the small tables of many names. The caller's thread reads each one from the database, and
 * the pool decodes it and answers its pairs. It only saves time: a pair that it cannot answer, for
 * whatever reason, stays NOT_AT_HAND, and is then asked alone.
 */
#ifndef LOOKUP_LOADER_H
#define LOOKUP_LOADER_H

#include "lookup/table_cache.h"

/* The low bits of a key are the place of its pair. */
enum { PLACE_BITS = 20, ROUND_PAIRS = 1 << PLACE_BITS };

struct loader;

/* NULL if out of memory. `pool` may be NULL. Finish it, and release it with free(). */
struct loader *loader_new(lockdb_cache *cache, struct pool *pool, const lockdb_pair *pairs,
                          int32_t *distances);

/*
 * For the pairs of these keys that have the first one's name. A failure is that of locating the
 * name.
 */
lockdb_status loader_add(struct loader *loader, const uint64_t *keys, size_t count,
                         lockdb_error *error);

/* Waits for all that was added, and says whether every pair since the last call is answered. */
bool loader_finish(struct loader *loader);

#endif
