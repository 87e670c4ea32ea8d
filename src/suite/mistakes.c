#include "suite/mistakes.h"

struct mistake {
    const char *name, *description;
    enum kind kind;
    solver_fn *solve;
    uint32_t variant;
};

#define MOVE_MISTAKES(wheel, way, from, to, beyond, move)                                         \
    {"wheel-" #wheel "-never-" way, "never turns wheel " #wheel " " way, KIND_WHEELS, lack_move,  \
     move},                                                                                       \
        {"wheel-" #wheel "-stops-at-" from,                                                       \
         "does not turn wheel " #wheel " on from " from " to " to, KIND_WHEELS, lack_wrap, move}, \
    {                                                                                             \
        "wheel-" #wheel "-wraps-to-" beyond,                                                      \
            "turns wheel " #wheel " from " from " to " beyond ", not to " to, KIND_WHEELS,        \
            wrap_too_far, move                                                                    \
    }

#define WHEEL_MISTAKES(wheel)                                 \
    MOVE_MISTAKES(wheel, "up", "9", "0", "1", 2 * (wheel)-2), \
        MOVE_MISTAKES(wheel, "down", "0", "9", "8", 2 * (wheel)-1)

#define CLOSES_EARLY(name, ties, variant)                                                         \
    {                                                                                             \
        "astar-closes-early-" name, "A* that never improves on the first route to a code; " ties, \
            KIND_TRAP, search_best_first, CLOSING_ON_PUSH | (variant)                             \
    }

static const struct mistake mistakes[] = {
    {"dead-start-missed", "sets out from 0000 even if that is a deadend", KIND_DEAD_START,
     miss_dead_start, 0},
    {"start-as-target-missed", "looks for the target only after a move, so never answers 0",
     KIND_START_IS_TARGET, miss_start_as_target, 0},
    {"codes-counted", "counts a move for each code that it visits, not for each level", KIND_OPEN,
     count_codes, 0},
    WHEEL_MISTAKES(1),
    WHEEL_MISTAKES(2),
    WHEEL_MISTAKES(3),
    WHEEL_MISTAKES(4),
    {"wheels-carry", "adds to the code as a number, so that 0009 turns into 0010", KIND_WHEELS,
     carry_over, 0},
    {"formula", "adds up each wheel's turns, and ignores deadends on the way", KIND_DETOUR,
     use_formula, false},
    {"formula-with-check",
     "adds up each wheel's turns, unless the start or the target is walled in", KIND_DETOUR,
     use_formula, true},
    {"far-wall-missed", "answers -1 only if a wall touches the start or the target", KIND_WALL,
     miss_far_wall, 0},
    {"only-toward", "turns wheels only toward the target", KIND_DETOUR, limit_detour, 0},
    {"depth-first", "searches depth first, and takes the first route that it finds", KIND_OPEN,
     search_best_first, BY_TIE_ALONE | NEWEST},
    {"greedy", "always goes on from the code that looks nearest to the target", KIND_TRAP,
     search_best_first, BY_ESTIMATE | LOW_CODE},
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
    {"astar-forgets-wrap", "A* whose estimate takes 0 and 9 to be nine turns apart", KIND_DETOUR,
     search_best_first, STRAIGHT_TURNS | SHALLOWEST | CLOSING_ON_POP},
    {"two-ends-pass-each-other",
     "searches from both ends, and stops only where both have made as many moves", KIND_OPEN,
     search_from_both_ends, MEETS_HALFWAY},
    {"two-ends-adds-levels",
     "searches from both ends, and takes the meeting to be on both their current levels",
     KIND_MEETING, search_from_both_ends, ADDS_LEVELS},
    {"two-ends-one-short", "searches from both ends, and forgets the move that joins them",
     KIND_OPEN, search_from_both_ends, DROPS_JOINING_MOVE},
    {"two-ends-counts-rounds", "searches from both ends, and counts two moves for every round",
     KIND_OPEN, search_from_both_ends, COUNTS_ROUNDS},
    {"depth-limit-20", "gives up after 20 moves, the most that a lock without deadends needs",
     KIND_DEEP, limit_depth, 20},
    {"depth-limit-40", "gives up after 40 moves", KIND_DEEP, limit_depth, 40},
    {"depth-limit-100", "gives up after 100 moves", KIND_DEEP, limit_depth, 100},
    {"detour-limit-2", "allows for only one move away from the target", KIND_DETOUR, limit_detour,
     2},
    {"detour-limit-10", "allows for only five moves away from the target", KIND_DEEP, limit_detour,
     10},
    {"visit-limit", "gives up after visiting 9,950 codes", KIND_FAR, limit_visits, 9950},
    {"queue-limit", "gives up when over 1,000 codes wait in its queue", KIND_FAR, limit_queue,
     1000},
    {"distance-in-a-byte", "keeps a distance in a signed byte, which ends at 127", KIND_DEEP,
     keep_in_byte, 0},
    {"list-assumed-sorted", "looks for deadends by binary search, without sorting them", KIND_LIST,
     assume_sorted, 0},
    {"list-assumed-distinct", "flips a mark for each deadend, so that a repeat undoes it",
     KIND_LIST, assume_no_repeats, 0},
    {"list-first-lost", "skips the first deadend", KIND_LIST, lose_first, 0},
    {"list-last-lost", "skips the last deadend", KIND_LIST, lose_last, 0},
    {"list-cut-short", "has room for only 256 deadends", KIND_LONG_LIST, read_only, 256},
};

_Static_assert(COUNT_OF(mistakes) <= MAX_MISTAKES, "a mask has a bit for each mistake");

const char *kind_name(enum kind kind)
{
    static const char *const names[] = {
        "dead-start", "start-is-target", "open", "far",  "wheels",    "detour", "wall",
        "trap",       "meeting",         "deep", "list", "long-list", "crowd"};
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

uint64_t mistakes_of_kind(enum kind kind)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        mask |= (uint64_t)(mistakes[i].kind == kind) << i;
    return mask;
}

int32_t mistake_answer(struct trial *trial, size_t mistake)
{
    return mistakes[mistake].solve(trial, mistakes[mistake].variant);
}

uint64_t mistakes_caught(struct trial *trial, uint64_t tried)
{
    uint64_t caught = 0;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (tried >> i & 1 && mistake_answer(trial, i) != trial->right.distance)
            caught |= UINT64_C(1) << i;
    }
    return caught;
}
