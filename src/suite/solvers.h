/* Small wrong solvers. Each answers the trial's case; `variant` is explained beside it. */
#ifndef SUITE_SOLVERS_H
#define SUITE_SOLVERS_H

#include "suite/suite.h"

typedef int32_t solver_fn(struct trial *trial, uint32_t variant);

/* Searches in breadth first, each with one slip. */
solver_fn miss_dead_start, count_codes, count_codes_taken, count_one_less;
solver_fn miss_start_as_target; /* whether it may come back to the start */
solver_fn count_one_more;       /* the least distance that it gets wrong */
solver_fn limit_depth, limit_detour, limit_visits, limit_queue; /* the limit */
solver_fn keep_in_byte, miss_far_wall;
solver_fn use_formula; /* whether it sees an enclosed end */
solver_fn assume_sorted, assume_no_repeats, lose_first, lose_last;
solver_fn read_only; /* so many deadends */

/* The variant has a bit for each move that goes wrong. */
enum {
    UP_MOVES = 0x55,
    DOWN_MOVES = 0xaa,
    ALL_MOVES = 0xff,
    FIRST_WHEEL = 0x03,
    LAST_WHEEL = 0xc0
};
solver_fn lack_moves, lack_wraps, wrap_too_far;
solver_fn leave_turned; /* the moves that it does not take back */
solver_fn carry_over, wrap_at_nine;

/* The variant is what it answers where there is no route. */
enum { ALWAYS_ZERO, ZERO_AT_END, LEVELS_AT_END };
solver_fn misreport_failure;

enum { AT_START = 0, AT_TARGET = 4 };
solver_fn count_repeats;

/* For search_best_first, the variant is one choice from each of these. */
enum { BY_SUM = 0, BY_ESTIMATE = 1, BY_TIE_ALONE = 2, ORDERS = 3 };
enum {
    ROUND_TURNS = 0,
    STRAIGHT_TURNS = 1 << 2,
    WRONG_WHEELS = 2 << 2,

    ESTIMATES = 3 << 2
};
enum {
    LOW_CODE = 0,
    HIGH_CODE = 1 << 4,
    DEEPEST = 2 << 4,
    SHALLOWEST = 3 << 4,
    OLDEST = 4 << 4,
    NEWEST = 5 << 4,
    ANY_TIE = 6 << 4,
    TIES = 7 << 4
};
enum { CLOSING_ON_PUSH = 0, CLOSING_ON_POP = 1 << 7 };
enum { FIRST_MOVE_FIRST = 0, LAST_MOVE_FIRST = 1 << 8 };
solver_fn search_best_first;

/* The variant is what goes wrong where the two ends meet. */
enum { MEETS_HALFWAY, ADDS_LEVELS, DROPS_JOINING_MOVE, COUNTS_ROUNDS };
solver_fn search_from_both_ends;

#endif
