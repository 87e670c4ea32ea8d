/* A set of deadends in its one canonical form: a bit for each code. */
#ifndef LOCK_DEADENDS_H
#define LOCK_DEADENDS_H

#include "lock/digest.h"
#include "lock/lock.h"

struct deadends {
    uint64_t *bits; /* bits_words(codes) words, which are the caller's */
    uint32_t count;
    struct digest digest;
    uint16_t *listed; /* NULL, or room for deadends_identify to leave them in as a list */
};

/* The largest lock whose deadends can be `listed`. They take LIST_SLACK places more. */
enum { MOST_LISTED = DIGEST_STRETCH };

/* Fills in `bits` from a set whose codes fit its lock. */
void deadends_mark(struct deadends *deadends, const lockdb_set *set);

/* The same for bits that are zero already, of which a large lock then touches few. */
void deadends_add(struct deadends *deadends, const lockdb_set *set);

/* Fills in `count` from `bits`. */
void deadends_count(struct deadends *deadends, const lockdb_lock *lock);

/* Fills in `count` and `digest` from `bits`. */
void deadends_identify(struct deadends *deadends, const lockdb_lock *lock);

/* Checks the set, and fills in new `bits`. On success, free `bits`. */
lockdb_status deadends_from(struct deadends *deadends, const lockdb_set *set, lockdb_error *error);

#endif
