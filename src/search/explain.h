/* Reasons and routes, read off a table wherever it is kept. */
#ifndef SEARCH_EXPLAIN_H
#define SEARCH_EXPLAIN_H

#include "lock/lock.h"

struct table_view {
    const struct lock *lock;
    /* Gives a distance, LOCKDB_UNREACHED or LOCKDB_DEADEND. */
    lockdb_status (*entry)(void *table, lockdb_code code, int32_t *entry, lockdb_error *error);
    void *table;
    lockdb_code *previous; /* NULL, or for each code 0 or one more than the code before it */
};

/* Why `target` has no route, supposing that it has none. Looks only at which codes are dead. */
lockdb_status explain_reason(const struct table_view *view, lockdb_code target,
                             lockdb_reason *reason, lockdb_error *error);

/* As lockdb_explain. */
lockdb_status explain_target(const struct table_view *view, lockdb_code target,
                             lockdb_answer *answer, lockdb_code **route, lockdb_error *error);

#endif
