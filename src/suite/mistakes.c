/* The known mistakes: small wrong solvers, each of which answers the case of a trial. */
#include "suite/suite.h"

/* Small wrong solvers. Each answers the trial's case; `variant` is explained beside it. */

typedef int32_t solver_fn(struct trial *trial, uint32_t variant);

/* Searches in breadth first, each with one slip. */
solver_fn miss_dead_start, miss_start_as_target, count_codes, carry_over;
solver_fn lack_move, lack_wrap, wrap_too_far;                   /* the move */
solver_fn limit_depth, limit_detour, limit_visits, limit_queue; /* the limit */
solver_fn keep_in_byte, miss_far_wall;
solver_fn use_formula; /* whether it sees an enclosed end */
solver_fn assume_sorted, assume_no_repeats, lose_first, lose_last;
solver_fn read_only; /* so many deadends */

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

/* A*, greedy and depth-first search, which differ only in what they take from a heap first. */

struct best_first {
    struct trial *trial;
    uint32_t variant;
    uint32_t size, pushes;
    uint8_t estimate[2][100]; /* of the left two wheels, and of the right two */
};

static uint32_t estimate_wheel(uint32_t variant, uint32_t from, uint32_t to)
{
    const uint32_t straight = MAX(from, to) - MIN(from, to);
    if ((variant & ESTIMATES) == WRONG_WHEELS)
        return straight > 0;
    return (variant & ESTIMATES) == STRAIGHT_TURNS ? straight : MIN(straight, 10 - straight);
}

static uint32_t break_tie(const struct best_first *search, lockdb_code code, uint32_t depth)
{
    const uint32_t ties[] = {code,  CODES - code,   CODES - depth,
                             depth, search->pushes, CODES * MOVES - search->pushes,
                             0};
    return ties[(search->variant & TIES) / HIGH_CODE];
}

/* A key is a rank, a tie-break and a code. The code does not count. */
static bool comes_first(uint64_t key, uint64_t other)
{
    return key >> 16 < other >> 16;
}

static void sift_up(uint64_t *heap, uint32_t at, uint64_t key)
{
    for (; at > 0 && comes_first(key, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = key;
}

static void push(struct best_first *search, lockdb_code code, uint32_t depth)
{
    const uint32_t order = search->variant & ORDERS;
    const uint32_t estimate =
        (uint32_t)search->estimate[0][code / 100] + search->estimate[1][code % 100];
    const uint64_t rank = (order == BY_SUM ? depth : 0) + (order == BY_TIE_ALONE ? 0 : estimate);
    const uint64_t key = rank << 48 | (uint64_t)break_tie(search, code, depth) << 16 | code;
    sift_up(search->trial->heap, search->size++, key);
    search->pushes++;
    search->trial->depth[0][code] = (int16_t)depth;
    search->trial->blocked[code] = !(search->variant & CLOSING_ON_POP);
}

/* Down to a leaf and back up, as the heaps of Python and C++ do, so that ties fall as theirs. */
static lockdb_code pop(struct best_first *search)
{
    uint64_t *heap = search->trial->heap;
    const uint16_t code = (uint16_t)heap[0];
    const uint64_t last = heap[--search->size];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < search->size; at = child) {
        child += child + 1 < search->size && !comes_first(heap[child], heap[child + 1]);
        heap[at] = heap[child];
    }
    sift_up(heap, at, last);
    return code;
}

int32_t search_best_first(struct trial *trial, uint32_t variant)
{
    struct best_first search = {.trial = trial, .variant = variant};
    const bool may_improve = variant & CLOSING_ON_POP;
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t goal = half ? trial->target % 100 : trial->target / 100;
        for (uint32_t pair = 0; pair < 100; pair++)
            search.estimate[half][pair] = (uint8_t)(estimate_wheel(variant, pair / 10, goal / 10) +
                                                    estimate_wheel(variant, pair % 10, goal % 10));
    }
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    if (may_improve)
        memset(trial->depth[0], INT8_MAX, sizeof trial->depth[0]);
    /* Whatever its order, it would see all that can be reached, and not the target. */
    if (trial->right.distance >= 0)
        push(&search, 0, 0);
    while (search.size > 0) {
        const lockdb_code code = pop(&search);
        const int32_t depth = trial->depth[0][code];
        if (code == trial->target)
            return depth;
        if (may_improve && trial->blocked[code])
            continue;
        trial->blocked[code] = true;
        for (uint32_t move = 0; move < MOVES; move++) {
            const lockdb_code next =
                trial->next[code][variant & LAST_MOVE_FIRST ? MOVES - 1 - move : move];
            if (!trial->blocked[next] && (!may_improve || depth + 1 < trial->depth[0][next]))
                push(&search, next, (uint32_t)depth + 1);
        }
    }
    return -1;
}

/*
 * Searches with one fault each. Where the fault changes nothing about the search, but only
 * when it is given up or how it is reported, the solver takes the trial's own run of it.
 */

static int32_t search_with(struct trial *trial, uint32_t faulty, turn_fn *turn)
{
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    return search_breadth_first(trial, faulty, turn).distance;
}

/* For a solver that has filled in `blocked` its own way. */
static int32_t search_as_read(struct trial *trial)
{
    if (memcmp(trial->blocked, trial->dead, sizeof trial->dead) == 0)
        return trial->right.distance;
    return search_breadth_first(trial, 0, NULL).distance;
}

int32_t miss_dead_start(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    trial->blocked[0] = false;
    return search_as_read(trial);
}

int32_t miss_start_as_target(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.visits > 0 ? trial->right.distance : -1;
}

int32_t count_codes(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.distance < 0 ? -1 : (int32_t)trial->right.visits;
}

static bool wraps(uint32_t move, lockdb_code code, lockdb_code right)
{
    return move % 2 ? right > code : right < code;
}

static uint32_t stay(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)move;
    (void)right;
    return code;
}

static uint32_t stop_at_end(uint32_t move, lockdb_code code, lockdb_code right)
{
    return wraps(move, code, right) ? code : right;
}

static uint32_t skip_a_slot(uint32_t move, lockdb_code code, lockdb_code right)
{
    const uint32_t skipped = wraps(move, code, right) ? wheel_unit(move / 2) : 0;
    return move % 2 ? right - skipped : right + skipped;
}

static uint32_t add_unit(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)right;
    return (code + (move % 2 ? CODES - wheel_unit(move / 2) : wheel_unit(move / 2))) % CODES;
}

int32_t lack_move(struct trial *trial, uint32_t variant)
{
    return search_with(trial, 1U << variant, stay);
}

int32_t lack_wrap(struct trial *trial, uint32_t variant)
{
    return search_with(trial, 1U << variant, stop_at_end);
}

int32_t wrap_too_far(struct trial *trial, uint32_t variant)
{
    return search_with(trial, 1U << variant, skip_a_slot);
}

int32_t carry_over(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return search_with(trial, (1U << MOVES) - 1, add_unit);
}

int32_t limit_depth(struct trial *trial, uint32_t variant)
{
    return trial->right.distance > (int32_t)variant ? -1 : trial->right.distance;
}

int32_t limit_detour(struct trial *trial, uint32_t variant)
{
    return limit_depth(trial, turns_between(0, trial->target) + variant);
}

int32_t limit_visits(struct trial *trial, uint32_t variant)
{
    return trial->right.visits > variant ? -1 : trial->right.distance;
}

int32_t limit_queue(struct trial *trial, uint32_t variant)
{
    return trial->right.backlog > variant ? -1 : trial->right.distance;
}

int32_t keep_in_byte(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return (trial->right.distance + 128) % 256 - 128;
}

static bool is_enclosed(const struct trial *trial, lockdb_code code)
{
    bool is_shut = true;
    for (uint32_t move = 0; move < MOVES; move++)
        is_shut &= trial->dead[trial->next[code][move]];
    return is_shut;
}

int32_t use_formula(struct trial *trial, uint32_t variant)
{
    const lockdb_code target = trial->target;
    const bool is_shut =
        variant && target != 0 && (is_enclosed(trial, 0) || is_enclosed(trial, target));
    return trial->dead[0] || trial->dead[target] || is_shut ? -1
                                                            : (int32_t)turns_between(0, target);
}

int32_t miss_far_wall(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.distance < 0 ? use_formula(trial, true) : trial->right.distance;
}

int32_t assume_sorted(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = 0; i < trial->count; i++) {
        size_t low = 0;
        for (size_t high = trial->count - 1; low < high;) {
            const size_t middle = (low + high) / 2;
            if (trial->list[middle] < trial->list[i])
                low = middle + 1;
            else
                high = middle;
        }
        trial->blocked[trial->list[i]] = trial->list[low] == trial->list[i];
    }
    return search_as_read(trial);
}

int32_t assume_no_repeats(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = 0; i < trial->count; i++)
        trial->blocked[trial->list[i]] ^= true;
    return search_as_read(trial);
}

static int32_t read_part(struct trial *trial, size_t first, size_t end)
{
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = first; i < MIN(end, trial->count); i++)
        trial->blocked[trial->list[i]] = true;
    return search_as_read(trial);
}

int32_t lose_first(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return read_part(trial, 1, trial->count);
}

int32_t lose_last(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return read_part(trial, 0, MAX(trial->count, 1) - 1);
}

int32_t read_only(struct trial *trial, uint32_t variant)
{
    return read_part(trial, 0, variant);
}

/* Solvers that count the entries of the list around one end, and so count a repeat twice. */

int32_t count_repeats(struct trial *trial, uint32_t variant)
{
    const lockdb_code end = variant & AT_TARGET ? trial->target : 0;
    const lockdb_code other = variant & AT_TARGET ? 0 : trial->target;
    const enum tipping tipping = variant % AT_TARGET;
    const uint32_t turns = turns_between(end, other);
    const int32_t right = trial->right.distance;
    uint32_t ways = 0;
    uint32_t dead = 0;
    uint32_t entries = 0;
    for (uint32_t move = 0; move < MOVES; move++) {
        const lockdb_code next = trial->next[end][move];
        if (tipping == BLOCKS && turns_between(next, other) > turns)
            continue;
        ways++;
        dead += trial->dead[next];
        for (size_t i = 0; trial->dead[next] && i < trial->count; i++)
            entries += trial->list[i] == next;
    }
    if (entries == dead || turns == 0 || trial->dead[0])
        return right;
    if (tipping == OPENS)
        return dead == ways ? (int32_t)turns : right;
    if (entries < ways || right < 0)
        return right;
    return tipping == SHUTS ? -1 : MAX(right, (int32_t)turns + 2);
}

/* Searches from both ends, a code from each in turn, that go wrong where the two meet. */

struct end {
    uint16_t *queue;
    int16_t *depth; /* -1 while unseen */
    uint32_t head, tail;
};

/* A code that `near` takes from its queue is known to `far`. */
static int32_t report(const struct end *near, const struct end *far, lockdb_code code,
                      uint32_t variant)
{
    const int32_t distance = near->depth[code] + far->depth[code];
    switch (variant) {
    case ADDS_LEVELS:
        return near->depth[code] + far->depth[far->queue[MIN(far->head, far->tail - 1)]];
    case DROPS_JOINING_MOVE:
        return MAX(distance - 1, 0);
    case COUNTS_ROUNDS:
        return distance + distance % 2;
    default:
        return distance;
    }
}

int32_t search_from_both_ends(struct trial *trial, uint32_t variant)
{
    if (trial->dead[0] || trial->dead[trial->target])
        return -1;
    struct end ends[2];
    memset(trial->depth, -1, sizeof trial->depth);
    for (uint32_t side = 0; side < 2; side++) {
        ends[side] = (struct end){trial->queue[side], trial->depth[side], 0, 1};
        ends[side].queue[0] = (uint16_t)(side ? trial->target : 0);
        ends[side].depth[ends[side].queue[0]] = 0;
    }
    for (uint32_t side = 0; ends[side].head < ends[side].tail; side = !side) {
        struct end *near = &ends[side];
        const lockdb_code code = near->queue[near->head++];
        if (variant == MEETS_HALFWAY ? ends[!side].depth[code] == near->depth[code]
                                     : ends[!side].depth[code] >= 0)
            return report(near, &ends[!side], code, variant);
        for (const uint16_t *next = trial->next[code]; next < trial->next[code] + MOVES; next++) {
            if (!trial->dead[*next] && near->depth[*next] < 0) {
                near->depth[*next] = (int16_t)(near->depth[code] + 1);
                near->queue[near->tail++] = *next;
            }
        }
    }
    return -1;
}

struct mistake {
    const char *name, *description;
    solver_fn *solve;
    uint32_t variant;
    enum kind kind;
};

/* clang-format off */
#define MOVE_MISTAKES(wheel, way, from, to, beyond, move) \
    {"wheel-" #wheel "-never-" way, "never turns wheel " #wheel " " way, \
     lack_move, move, KIND_WHEELS}, \
    {"wheel-" #wheel "-stops-at-" from, "does not turn wheel " #wheel " on from " from " to " to, \
     lack_wrap, move, KIND_WHEELS}, \
    {"wheel-" #wheel "-wraps-to-" beyond, "turns wheel " #wheel " from " from " to " beyond, \
     wrap_too_far, move, KIND_WHEELS}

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
     miss_start_as_target, 0, KIND_START_IS_TARGET},
    {"codes-counted", "counts a move for each code that it visits, not for each level", count_codes,
     0, KIND_OPEN},
    WHEEL_MISTAKES(1),
    WHEEL_MISTAKES(2),
    WHEEL_MISTAKES(3),
    WHEEL_MISTAKES(4),
    {"wheels-carry", "adds to the code as a number, so that 0009 turns into 0010", carry_over, 0,
     KIND_WHEELS},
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
        "trap",       "meeting",         "deep", "list", "repeats", "long-list", "crowd",
        "puzzle"};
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
