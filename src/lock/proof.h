/*
 * A table proves itself, with no search. It is right if and only if a live start is 0, every other
 * reached code is one more than its least reached neighbour, and no live unreached code has a
 * reached neighbour.
 *
 * No entry is below its free distance, and a move changes that by at most one. So for a direct
 * code, one at its free distance, the rule only asks for a direct neighbour nearer to the start,
 * which is checked on bitsets. Only the other live codes are checked one by one.
 */
#ifndef LOCK_PROOF_H
#define LOCK_PROOF_H

#include "lock/lock.h"

/* Working memory for a possible lock, kept from one table to the next. NULL if out of memory. */
struct proof *proof_new(const lockdb_lock *spec);
void proof_free(struct proof *proof);

/* The entries of `count` codes from `first` on, which is a multiple of 8, as places after it. */
struct block_lists {
    lockdb_code first;
    uint32_t count, dead_count, indirect_count;
    const uint16_t *dead, *indirect;
    const uint32_t *detour; /* of each of `indirect`, below MAX_CODES; 0 if it is unreached */
};

/* Enter every code before any part is checked. Different threads may enter different codes. */
void proof_enter(struct proof *proof, const struct block_lists *lists);

/* The proof falls into this many independent parts, which may run on different threads. */
uint32_t proof_parts(const struct proof *proof);

/* On false, `fault` breaks a rule. Raises `farthest` to any greater distance in the part. */
bool proof_holds(const struct proof *proof, uint32_t part, int32_t *farthest, lockdb_code *fault);

#endif
