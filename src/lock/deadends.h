/* A set of deadends in its one canonical form, and the id that follows from it. */
#ifndef LOCK_DEADENDS_H
#define LOCK_DEADENDS_H

#include "lock/lock.h"

enum {
    ID_DIGITS = LOCKDB_ID_SIZE - 1,
    MIN_PREFIX_DIGITS = 6,
    DIGEST_TAIL_BYTES = 24,
    SORT_SLACK = 8, /* deadends_sort writes up to this many codes past the last */
};

/* Two views of one set. The memory is the caller's. */
struct deadends {
    uint64_t *bits;     /* bits_words(lock->codes) words */
    lockdb_code *codes; /* ascending and distinct */
    uint32_t count;
};

/* The SHA-256 of a set: the id is its first 8 bytes, and the tail tells sets with one id apart. */
struct digest {
    char id[LOCKDB_ID_SIZE];
    uint8_t tail[DIGEST_TAIL_BYTES];
};

/* Fills in `bits` from codes that fit the lock, in any order. */
void deadends_mark(struct deadends *set, const struct lock *lock, const lockdb_code *codes,
                   size_t count);

/* Fills in `codes` and `count` from `bits`. */
void deadends_sort(struct deadends *set, const struct lock *lock);

/* Both of the above, into new memory. On success, call deadends_free. */
lockdb_status deadends_copy(struct deadends *set, const struct lock *lock, const lockdb_code *codes,
                            size_t count, lockdb_error *error);
void deadends_free(struct deadends *set);

void deadends_digest(const struct lock *lock, const lockdb_code *sorted, uint32_t count,
                     struct digest *digest);

/* Whether `name` could be an id or a prefix of one. */
bool is_id_prefix(const char *name, size_t length);

#endif
