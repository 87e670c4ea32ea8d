/* The known mistakes: their names, and which wrong solver makes each. */
#include "suite/solvers.h"

struct mistake {
    const char *name, *description;
    solver_fn *solve;
    uint32_t variant;
    enum kind kind;
};

/* clang-format off */
#define MOVE_MISTAKES(wheel, way, from, to, beyond, move) \
    {"wheel-" #wheel "-never-" way, "never turns wheel " #wheel " " way, \
     lack_moves, 1 << (move), KIND_WHEELS}, \
    {"wheel-" #wheel "-stops-at-" from, "does not turn wheel " #wheel " on from " from " to " to, \
     lack_wraps, 1 << (move), KIND_WHEELS}, \
    {"wheel-" #wheel "-wraps-to-" beyond, "turns wheel " #wheel " from " from " to " beyond, \
     wrap_too_far, 1 << (move), KIND_WHEELS}

#define WHEEL_MISTAKES(wheel) \
    MOVE_MISTAKES(wheel, "up", "9", "0", "1", 2 * (wheel) - 2), \
    MOVE_MISTAKES(wheel, "down", "0", "9", "8", 2 * (wheel) - 1)

#define CLOSES_EARLY(name, ties, variant) \
    {"astar-closes-early-" name, "A* that never improves on the first route to a code; " ties, \
     search_best_first, CLOSING_ON_PUSH | (variant), KIND_TRAP}

#define REPEAT_MISTAKES(end, at) \
    {"repeats-shut-" end, "takes the " end " for walled in at eight dead neighbours, repeats included", \
     count_repeats, SHUTS | (at), KIND_REPEATS}, \
    {"repeats-block-" end, "counts the deadends on the direct ways at the " end ", repeats included", \
     count_repeats, BLOCKS | (at), KIND_REPEATS}, \
    {"repeats-open-" end, "misses a wall round the " end " unless it counts exactly eight deadends", \
     count_repeats, OPENS | (at), KIND_REPEATS}
/* clang-format on */

static const struct mistake mistakes[] = {
    {"dead-start-missed", "sets out from 0000 even if that is a deadend", miss_dead_start, 0,
     KIND_DEAD_START},
    {"start-as-target-missed", "looks for the target only after a move, so never answers 0",
     miss_start_as_target, false, KIND_START_IS_TARGET},
    {"start-found-again", "looks for the target only after a move, so comes back to 0000 in two",
     miss_start_as_target, true, KIND_START_IS_TARGET},
    {"one-too-many", "counts the codes of a route, and not the moves between them", count_one_more,
     0, KIND_OPEN},
    {"one-too-many-but-0", "counts one move too many, except where the target is 0000",
     count_one_more, 1, KIND_OPEN},
    {"one-too-few", "stops when a move reaches the target, and does not count that move",
     count_one_less, 0, KIND_OPEN},
    {"codes-taken-counted",
     "counts a move for each code that it takes from its queue before the target",
     count_codes_taken, 0, KIND_OPEN},
    {"no-route-as-0", "answers 0 in place of -1", misreport_failure, ALWAYS_ZERO, KIND_WALL},
    {"empty-queue-as-0", "answers 0 when its queue runs empty", misreport_failure, ZERO_AT_END,
     KIND_WALL},
    {"empty-queue-as-moves", "answers with its count of moves when its queue runs empty",
     misreport_failure, LEVELS_AT_END, KIND_WALL},
    {"codes-counted", "counts a move for each code that it visits, not for each level", count_codes,
     0, KIND_OPEN},
    WHEEL_MISTAKES(1),
    WHEEL_MISTAKES(2),
    WHEEL_MISTAKES(3),
    WHEEL_MISTAKES(4),
    {"wheels-never-up", "turns every wheel only down", lack_moves, UP_MOVES, KIND_WHEELS},
    {"wheels-never-down", "turns every wheel only up", lack_moves, DOWN_MOVES, KIND_WHEELS},
    {"wheel-1-skipped", "never turns the first wheel", lack_moves, FIRST_WHEEL, KIND_WHEELS},
    {"wheel-4-skipped", "never turns the last wheel", lack_moves, LAST_WHEEL, KIND_WHEELS},
    {"wheels-never-wrap", "turns no wheel from 9 to 0, or from 0 to 9", lack_wraps, ALL_MOVES,
     KIND_WHEELS},
    {"wheels-stop-at-9", "turns no wheel on from 9 to 0", lack_wraps, UP_MOVES, KIND_WHEELS},
    {"wheels-stop-at-0", "turns no wheel back from 0 to 9", lack_wraps, DOWN_MOVES, KIND_WHEELS},
    {"wheels-modulo-9", "wraps each wheel modulo 9, so that none ever shows 9", wrap_at_nine, 0,
     KIND_WHEELS},
    {"wheels-left-down", "leaves each wheel turned down when it goes on to try the next",
     leave_turned, DOWN_MOVES, KIND_WHEELS},
    {"wheels-left-up", "leaves each wheel turned up when it goes on to try the next", leave_turned,
     UP_MOVES, KIND_WHEELS},
    {"wheels-carry", "adds to the code as a number, so that 0009 turns into 0010", carry_over, 0,
     KIND_WHEELS},
    {"deadends-ignored",
     "never finds a code among the deadends, as when it compares numbers with text", read_only, 0,
     KIND_DETOUR},
    {"formula", "adds up each wheel's turns, and ignores deadends on the way", use_formula, false,
     KIND_DETOUR},
    {"formula-with-check",
     "adds up each wheel's turns, unless the start or the target is walled in", use_formula, true,
     KIND_DETOUR},
    {"far-wall-missed", "answers -1 only if a wall touches the start or the target", miss_far_wall,
     0, KIND_WALL},
    {"only-toward", "turns wheels only toward the target", limit_detour, 0, KIND_DETOUR},
    {"depth-first", "searches depth first, and takes the first route that it finds",
     search_best_first, BY_TIE_ALONE | NEWEST, KIND_OPEN},
    {"greedy", "always goes on from the code that looks nearest to the target", search_best_first,
     BY_ESTIMATE | LOW_CODE, KIND_TRAP},
    CLOSES_EARLY("low-code", "ties go to the lowest code", LOW_CODE),
    CLOSES_EARLY("high-code", "ties go to the highest code", HIGH_CODE),
    CLOSES_EARLY("deepest", "ties go to the most moves made", DEEPEST),
    CLOSES_EARLY("oldest", "ties go to the code pushed first", OLDEST),
    CLOSES_EARLY("newest", "ties go to the code pushed last", NEWEST),
    CLOSES_EARLY("wrong-wheels", "it estimates by counting wrong wheels", WRONG_WHEELS | LOW_CODE),
    CLOSES_EARLY("wrong-wheels-high", "it counts wrong wheels, and ties go to the highest code",
                 WRONG_WHEELS | HIGH_CODE),
    CLOSES_EARLY("wrong-wheels-newest",
                 "it counts wrong wheels, and ties go to the code pushed last",
                 WRONG_WHEELS | NEWEST),
    CLOSES_EARLY("oldest-backward",
                 "it tries the last wheel first, and ties go to the code pushed first",
                 OLDEST | LAST_MOVE_FIRST),
    CLOSES_EARLY("newest-backward",
                 "it tries the last wheel first, and ties go to the code pushed last",
                 NEWEST | LAST_MOVE_FIRST),
    CLOSES_EARLY("any", "ties are left to its heap", ANY_TIE),
    CLOSES_EARLY("any-backward", "it tries the last wheel first, and ties are left to its heap",
                 ANY_TIE | LAST_MOVE_FIRST),
    {"astar-forgets-wrap", "A* whose estimate takes 0 and 9 to be nine turns apart",
     search_best_first, STRAIGHT_TURNS | SHALLOWEST | CLOSING_ON_POP, KIND_WHEELS},
    {"two-ends-pass-each-other",
     "searches from both ends, and stops only where both have made as many moves",
     search_from_both_ends, MEETS_HALFWAY, KIND_OPEN},
    {"two-ends-adds-levels",
     "searches from both ends, and takes the meeting to be on both their current levels",
     search_from_both_ends, ADDS_LEVELS, KIND_MEETING},
    {"two-ends-one-short", "searches from both ends, and forgets the move that joins them",
     search_from_both_ends, DROPS_JOINING_MOVE, KIND_OPEN},
    {"two-ends-counts-rounds", "searches from both ends, and counts two moves for every round",
     search_from_both_ends, COUNTS_ROUNDS, KIND_OPEN},
    {"depth-limit-20", "gives up after 20 moves, the most that a lock without deadends needs",
     limit_depth, 20, KIND_DEEP},
    {"depth-limit-40", "gives up after 40 moves", limit_depth, 40, KIND_DEEP},
    {"depth-limit-100", "gives up after 100 moves", limit_depth, 100, KIND_DEEP},
    {"detour-limit-2", "allows for only one move away from the target", limit_detour, 2,
     KIND_DETOUR},
    {"detour-limit-10", "allows for only five moves away from the target", limit_detour, 10,
     KIND_DEEP},
    {"visit-limit", "gives up after visiting 9,950 codes", limit_visits, 9950, KIND_FAR},
    {"queue-limit", "gives up when over 1,000 codes wait in its queue", limit_queue, 1000,
     KIND_FAR},
    {"distance-in-a-byte", "keeps a distance in a signed byte, which ends at 127", keep_in_byte, 0,
     KIND_DEEP},
    {"list-assumed-sorted", "looks for deadends by binary search, without sorting them",
     assume_sorted, 0, KIND_LIST},
    {"list-assumed-distinct", "flips a mark for each deadend, so that a repeat undoes it",
     assume_no_repeats, 0, KIND_LIST},
    {"list-first-lost", "skips the first deadend", lose_first, 0, KIND_LIST},
    {"list-last-lost", "skips the last deadend", lose_last, 0, KIND_LIST},
    {"list-cut-short", "has room for only 256 deadends", read_only, 256, KIND_LONG_LIST},
    REPEAT_MISTAKES("start", AT_START),
    REPEAT_MISTAKES("target", AT_TARGET),
};

_Static_assert(COUNT_OF(mistakes) <= MAX_MISTAKES, "raise MAX_MISTAKES");

const char *kind_name(enum kind kind)
{
    static const char *const names[] = {
        "dead-start", "start-is-target", "open", "far",  "wheels",  "detour",    "wall",
        "trap",       "meeting",         "deep", "list", "repeats", "long-list", "crowd"};
    return names[kind];
}

size_t lockdb_mistake_count(void)
{
    return COUNT_OF(mistakes);
}

lockdb_mistake lockdb_mistake_at(size_t index)
{
    if (index >= COUNT_OF(mistakes))
        return (lockdb_mistake){0};
    return (lockdb_mistake){mistakes[index].name, mistakes[index].description,
                            kind_name(mistakes[index].kind)};
}

enum kind mistake_kind(size_t mistake)
{
    return mistakes[mistake].kind;
}

struct mistakes all_mistakes(void)
{
    struct mistakes all = {{0}};
    for (uint32_t i = 0; i < COUNT_OF(mistakes); i++)
        bits_add(all.bits, i);
    return all;
}

struct mistakes mistakes_of_kind(enum kind kind)
{
    struct mistakes kin = {{0}};
    for (uint32_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (mistakes[i].kind == kind)
            bits_add(kin.bits, i);
    }
    return kin;
}

int32_t mistake_answer(struct trial *trial, size_t mistake)
{
    return mistakes[mistake].solve(trial, mistakes[mistake].variant);
}

struct mistakes mistakes_caught(struct trial *trial, struct mistakes tried)
{
    for (uint32_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (bits_has(tried.bits, i) && mistake_answer(trial, i) == trial->right.distance)
            bits_remove(tried.bits, i);
    }
    return tried;
}

bool is_of_kind(struct trial *trial, enum kind kind)
{
    if (kind == KIND_CROWD || kind == KIND_WALL)
        return kind == KIND_CROWD || (trial->right.distance < 0 && !trial->dead[0]);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (mistakes[i].kind == kind && mistake_answer(trial, i) != trial->right.distance)
            return true;
    }
    return false;
}
