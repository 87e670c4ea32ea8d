/*
 * The pairs of a round whose tables are not in memory. They are taken in order of file and name, so
 * that each table is loaded once a round however little the cache holds, and each index is read
 * from front to back.
 *
 * Failures are thus met out of order. That of the earliest pair is kept, and the pairs before it
 * are still answered, so the outcome is that of answering one by one.
 */
#ifndef LOOKUP_MISSES_H
#define LOOKUP_MISSES_H

#include "lookup/loader.h"

#include <stdatomic.h>

struct round {
    lockdb_cache *cache;
    const lockdb_pair *pairs;
    int32_t *distances;
    size_t count; /* a failure cuts it back to the pairs before */
    bool goes_on; /* unless this is set */
    atomic_bool has_misses;
    struct pool *pool; /* NULL for this thread alone */
};

/* Answers the pairs whose distance is NOT_AT_HAND. There is at least one. */
lockdb_status answer_misses(struct round *round, lockdb_error *error);

#endif
