/* One case on the standard lock, and the room that a small solver needs to answer it. */
#ifndef SUITE_TRIAL_H
#define SUITE_TRIAL_H

#include "base/pool.h"
#include "lock/lock.h"

/* Move m turns wheel m / 2, counted from the left: up if m is even, else down. */
enum { CODES = 10000, WHEELS = 4, MOVES = 2 * WHEELS, CODE_WORDS = (CODES + 63) / 64 };

/* What a breadth-first search found, and what that took. */
struct outcome {
    int32_t distance;
    uint32_t visits;  /* codes taken from the queue */
    int32_t levels;   /* that it took codes from */
    uint32_t backlog; /* the most that waited in it at the end of a level */
};

struct trial {
    uint16_t next[CODES][MOVES];
    const lockdb_code *list;
    size_t count;
    lockdb_code target;
    bool dead[CODES + 1]; /* the last is no code, and so a target that is never found */
    struct outcome right;

    bool blocked[CODES + 1];
    uint16_t queue[2][CODES + 1];
    int16_t depth[2][CODES];
    uint64_t heap[CODES * MOVES];
};

/* A trial for each worker, made when it first needs one. Starts zeroed. */
struct trials {
    struct trial *of[MAX_WORKERS];
};

/* NULL if out of memory. */
struct trial *trials_get(struct trials *trials, uint32_t worker);
void trials_free(struct trials *trials);

/* Finds the right answer. `list` must last as long as the case is tried. */
void trial_begin(struct trial *trial, const lockdb_code *list, size_t count, lockdb_code target);

struct farthest {
    lockdb_code code;
    int32_t distance;
};

/* The last code that a search reaches, with these deadends. The start must not be one. */
struct farthest trial_farthest(struct trial *trial, const lockdb_code *list, size_t count);

static inline uint32_t wheel_unit(uint32_t wheel)
{
    static const uint32_t units[WHEELS] = {1000, 100, 10, 1};
    return units[wheel];
}

static inline uint32_t wheel_digit(lockdb_code code, uint32_t wheel)
{
    return code / wheel_unit(wheel) % 10;
}

/* The distance without deadends. */
uint32_t turns_between(lockdb_code from, lockdb_code to);

/* Where a faulty move leads from `code`; `right` is where it should. */
typedef uint32_t turn_fn(uint32_t move, lockdb_code code, lockdb_code right);

/* Searches the codes that are not `blocked`. The moves with a bit in `faulty` go through `turn`. */
struct outcome search_breadth_first(struct trial *trial, uint32_t faulty, turn_fn *turn);

#endif
