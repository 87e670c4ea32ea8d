/* One question, searched from both ends. */
#ifndef SEARCH_BIDIRECTIONAL_H
#define SEARCH_BIDIRECTIONAL_H

#include "lock/lock.h"

/* As lockdb_solve, for codes that are known to fit the lock. */
lockdb_status bidirectional_search(const struct lock *lock, const lockdb_code *deadends,
                                   size_t count, lockdb_code target, lockdb_answer *answer,
                                   lockdb_code **route, lockdb_error *error);

#endif
