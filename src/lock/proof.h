/*
 * A table proves itself, with no search. It is right if and only if a live start is 0, every other
 * reached code is one more than its least reached neighbour, and no live unreached code has a
 * reached neighbour.
 */
#ifndef LOCK_PROOF_H
#define LOCK_PROOF_H

#include "lock/lock.h"

/* The proof falls into this many independent parts, which may run on different threads. */
uint32_t proof_parts(const struct lock *lock);

/* `entries` is the whole table, as lockdb_entries has it. On false, `fault` breaks a rule. */
bool proof_holds(const struct lock *lock, const int32_t *entries, uint32_t part,
                 lockdb_code *fault);

#endif
