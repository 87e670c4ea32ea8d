/*
 * A batch of questions is a join with the stored tables: group its rows by set, get each group's
 * table once, and answer the group. starts.c does the same within a group, by start.
 *
 * If the tables fit in the cache they are all brought there first, and a row that is just a look
 * into one is answered where it stands. Else each is loaded, used for its group and dropped.
 * Failures are thus met out of order, and that of the earliest row is kept.
 */
#ifndef LOOKUP_JOIN_H
#define LOOKUP_JOIN_H

#include "lookup/table_cache.h"

enum { AHEAD = 16 }; /* rows, so that no look waits for memory */

/* A set whose table is not in the cache. */
struct miss {
    uint64_t prefix; /* the first bytes of its name, as a number that sorts as they do */
    uint32_t file;   /* the first that may have it */
    uint32_t key;
};

/* A copy of what a look needs, since the tables themselves lie all over memory. */
struct at_hand {
    lockdb_table *table; /* NULL if it is not */
    const struct lock *lock;
    struct cached_block first;
};

struct join {
    lockdb_cache *cache; /* NULL if the one table is given */
    lockdb_questions *all;
    struct at_hand *at_hand; /* for each key */
    uint32_t *rows;          /* in order of key, and then of row */
    uint32_t *ends;          /* of each key's rows among those */
    ARRAY_OF(struct question) group;
    ARRAY_OF(struct miss) misses;

    bool is_reading;     /* so all names mean what they did at one moment */
    uint32_t failed_row; /* the earliest so far, or the count */
    lockdb_status failure;
    lockdb_error *error;
};

static inline uint32_t first_of(const struct join *join, uint32_t key)
{
    return key > 0 ? join->ends[key - 1] : 0;
}

static inline void prefetch_row(const lockdb_questions *all, uint32_t row)
{
    __builtin_prefetch(&all->targets[row]);
    __builtin_prefetch(&all->distances[row], 1);
}

/* looks.c. Both leave any row that they are not sure of. */

void look_by_set(lockdb_questions all, const struct at_hand *at_hand);

/* From the tables that `table` has kept for other starts. */
void look_by_start(lockdb_questions all, const lockdb_table *table);

/* group.c */

/* Notes a failure that is one row's own. Any other comes back, and ends the call. */
lockdb_status note_failure(struct join *join, uint32_t row, lockdb_status status,
                           const lockdb_error *cause);
lockdb_status answer_group(struct join *join, uint32_t key, lockdb_table *table);

/* misses.c */

bool misses_fit_cache(const struct join *join);

/* A set that cannot be loaded stays a miss, and answer_misses says why. */
lockdb_status cache_misses(struct join *join);
lockdb_status answer_misses(struct join *join);

#endif
