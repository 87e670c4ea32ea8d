/* Every move of a lock, worked out ahead, so that a search needs no division. */
#ifndef SEARCH_MOVES_H
#define SEARCH_MOVES_H

#include "lock/lock.h"

/*
 * A move adds 0 to the detour if it leads away from the start and 2 if it leads back. With an odd
 * number of slots, the move between a wheel's two farthest digits adds 1.
 */
enum { MOVE_COSTS = 3 };

/* A code in the low half, and its digits, four bits each, in the high half. */
typedef uint64_t packed_code;

struct move {
    packed_code step; /* add it to make the move */
    uint32_t cost;
};

struct moves {
    struct move of[MAX_WHEELS][MAX_SLOTS][2]; /* by wheel, digit and way */
};

void moves_init(struct moves *moves, const struct lock *lock);
packed_code pack_code(const struct lock *lock, lockdb_code code);

static inline lockdb_code unpack_code(packed_code at)
{
    return (lockdb_code)at;
}

static inline uint32_t packed_digit(packed_code at, uint32_t wheel)
{
    return (uint32_t)(at >> (32 + 4 * wheel)) & 15;
}

/* Moves are numbered as lock_neighbours lists them. */
static inline const struct move *move_from(const struct moves *moves, packed_code at,
                                           uint32_t number)
{
    return &moves->of[number / 2][packed_digit(at, number / 2)][number % 2];
}

#endif
