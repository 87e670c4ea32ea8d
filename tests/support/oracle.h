/* The puzzle solved the slow way, sharing no code with the library, and sets to try it on. */
#ifndef SUPPORT_ORACLE_H
#define SUPPORT_ORACLE_H

#include "support/test.h"

struct puzzle {
    lockdb_set set;
    uint32_t codes;
    int32_t *entries; /* as lockdb_entries has them */
    lockdb_code *deadends;
};

struct puzzle puzzle_of(lockdb_lock lock, const lockdb_code *deadends, size_t count);

/* `count` draws, so with repeats; never the start. */
struct puzzle puzzle_random(lockdb_lock lock, size_t count);

/* Each code but the start is dead with this chance. */
struct puzzle puzzle_dense(lockdb_lock lock, uint32_t percent);

/* A maze that branches and has no loop, until so many of its deadends are dropped. */
struct puzzle puzzle_branching(lockdb_lock lock, uint32_t holes);

enum { MAZES = 3 };
struct puzzle puzzle_maze(size_t number);

/* One corridor through a lock of ten slots: 31,248 moves long on six wheels, 156,248 on seven. */
struct puzzle puzzle_snake(uint32_t wheels);

void puzzle_free(struct puzzle *puzzle);

lockdb_lock random_lock(uint32_t max_codes);
lockdb_answer puzzle_answer(const struct puzzle *puzzle, lockdb_code target);
lockdb_code puzzle_farthest(const struct puzzle *puzzle);

/* Each once, in room for 16. */
size_t list_neighbours(lockdb_lock lock, lockdb_code code, lockdb_code *out);
bool is_one_move(lockdb_lock lock, lockdb_code from, lockdb_code to);

/* How many shortest routes there are to each code. Free them. */
double *puzzle_count_routes(const struct puzzle *puzzle);

/* Checks the distance, the reason, and that the route is legal, alive and that long. */
void assert_answer(const struct puzzle *puzzle, lockdb_code target, lockdb_answer answer,
                   const lockdb_code *route);

#endif
