/*
 * Making one puzzle. It begins as a corridor of the right length with every neighbour dead, which
 * has just one route. Then every deadend goes that it can do without.
 */
#ifndef SUITE_PUZZLE_H
#define SUITE_PUZZLE_H

#include "lock/lock.h"

enum {
    SHORTEST_PUZZLE = 4,
    LONGEST_PUZZLE = 60,
    MAX_PUZZLE_CODES = 1000000,
    MAX_PUZZLE_WALLS = LONGEST_PUZZLE * MAX_NEIGHBOURS
};

struct puzzle_order {
    struct lock lock; /* with the start 0 */
    uint32_t distance, max_deadends;
    bool is_unique;
};

struct drawn_puzzle {
    lockdb_code deadends[MAX_PUZZLE_WALLS];
    uint32_t count; /* 0 if this attempt has found none */
    lockdb_code target;
    uint32_t work; /* the codes that it took from a queue */
};

/* Room for the searches of one thread. */
struct workshop;

/* NULL if out of memory. `order` must outlive it. */
struct workshop *workshop_new(const struct puzzle_order *order);
void workshop_free(struct workshop *shop);

void draw_puzzle(struct workshop *shop, uint64_t random, struct drawn_puzzle *puzzle);

#endif
