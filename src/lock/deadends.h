/* A set of deadends in its one canonical form, a bit for each code; and its SHA-256. */
#ifndef LOCK_DEADENDS_H
#define LOCK_DEADENDS_H

#include "lock/lock.h"

#include <nettle/sha2.h>

/* A set's SHA-256, and the id that is its beginning. */

enum { DIGEST_TAIL_BYTES = 24 };

/* The id is the first 8 bytes, and the tail tells sets with one id apart. */
struct digest {
    char id[LOCKDB_ID_SIZE];
    uint8_t tail[DIGEST_TAIL_BYTES];
};

/* `first` below is a multiple of this, so that decimal codes differ in their last four digits. */
enum { DIGEST_STRETCH = 10000 };

struct digester {
    lockdb_lock lock;
    struct sha256_ctx hash;
};

/* Add the deadends in ascending order, each as its place in the stretch from `first` on. */
void digest_begin(struct digester *digester, const lockdb_lock *lock);
void digest_add(struct digester *digester, lockdb_code first, const uint16_t *places, size_t count);
struct digest digest_end(struct digester *digester);

struct deadends {
    uint64_t *bits; /* bits_words(codes) words, which are the caller's */
    uint32_t count;
    struct digest digest;
    uint16_t *listed; /* NULL, or room for deadends_identify to leave them in as a list */
};

/* The largest lock whose deadends can be `listed`. They take LIST_SLACK places more. */
enum { MOST_LISTED = DIGEST_STRETCH };

/* Fills in `bits` from a set whose codes fit its lock. */
void deadends_fill(struct deadends *deadends, const lockdb_set *set);

/* The same for bits that are zero already, of which a large lock then touches few. */
void deadends_add(struct deadends *deadends, const lockdb_set *set);

/* Fills in `count` from `bits`. */
void deadends_count(struct deadends *deadends, const lockdb_lock *lock);

/* Fills in `count` and `digest` from `bits`. */
void deadends_identify(struct deadends *deadends, const lockdb_lock *lock);

/* For a set whose deadends are not needed afterwards. */
lockdb_status digest_of(const lockdb_set *set, struct digest *digest, lockdb_error *error);

/* Checks the set, and fills in new `bits`. On success, free `bits`. */
lockdb_status deadends_from(struct deadends *deadends, const lockdb_set *set, lockdb_error *error);

#endif
