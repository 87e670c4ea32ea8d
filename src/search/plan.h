/*
 * How the bitset kernels see a lock. A row is all the codes that differ only in the last few
 * wheels, as many as fit in 1,024 bits: the standard lock is 10 rows of 1,000. Turning one of
 * those inner wheels shifts a row; turning an outer wheel leads to the same bit of another row.
 */
#ifndef SEARCH_PLAN_H
#define SEARCH_PLAN_H

#include "search/moves.h"

enum {
    ROW_WORDS = 16,
    ROW_BITS = 64 * ROW_WORDS,
    MAX_SHIFTS = 4 * MAX_WHEELS, /* up and down, each with and without wrapping */
    MAX_RINGS = 16,              /* three wheels of ten slots are at most 15 moves from the start */
};

struct row {
    uint64_t words[ROW_WORDS];
};

/* The codes in `mask` are one move from the codes `offset` bits further on. */
struct shift {
    struct row mask;
    int32_t offset;
};

struct plan {
    struct row whole;           /* the bits of a row that are codes */
    struct row ring[MAX_RINGS]; /* those whose inner wheels are this many moves from the start */
    struct row showing[MAX_WHEELS][MAX_SLOTS]; /* those with this digit on an inner wheel */
    struct shift shifts[MOVE_COSTS][MAX_SHIFTS];
    uint32_t shift_count[MOVE_COSTS];
    uint32_t rings, inner_wheels, row_codes, rows;
    uint8_t outward[MAX_WHEELS][MAX_SLOTS]; /* each wheel's digits, nearest to the start first */
    struct moves moves;
};

/* The first is needed once for locks of one size, and the second then for each start. */
void plan_for_size(struct plan *plan, const struct lock *lock);
void plan_for_start(struct plan *plan, const struct lock *lock);

#endif
