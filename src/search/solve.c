/*
 * One question, searched from both ends, with no database.
 *
 * Nearly every target can be reached by turning each wheel the short way round and never back, and
 * no route is shorter than that. Most often a plain walk finds such a way. Else the two ends search
 * with those moves alone, which keeps them in the small box between them; only if they do not meet
 * do they search with every move.
 *
 * In either pass, a side has marked exactly the codes within its depth, and no code has both marks.
 * So every route is longer than the two depths together, and the first move that joins the sides
 * gives a shortest one: the rest of that level need not be tried.
 *
 * Code by code is a hundred times slower than a sweep. So on a large lock, a search that has not
 * ended within a small share of the codes makes way for that of the whole table.
 */

#include "base/memory.h"
#include "search/state.h"

enum { SHARE_OF_CODES = 512, LEAST_BUDGET = 20000 };

/* A code's mark is 0 while unseen, else one of these, with the move that led there below. */
enum mark { MOVE_BITS = 0x0f, FROM_START = 0x10, FROM_TARGET = 0x20, DEAD = 0x40 };

struct frontier {
    packed_code *items;
    size_t count, capacity;
};

struct side {
    struct frontier frontier;
    struct moves moves; /* one that it may not make has a step of 0 */
    enum mark mark;
    int32_t depth;
    lockdb_code meeting; /* this side's end of the move that joins the two */
};

struct solver {
    const struct lock *lock;
    const uint64_t *dead;
    uint8_t *marks; /* on a large lock, only the pages that the search touches are ever backed */
    struct side from_start, from_target;
    struct frontier next;
    size_t budget; /* codes that may yet be expanded; at 0 the answer means nothing */
};

static lockdb_status dead_or_not(void *solver, lockdb_code code, int32_t *entry,
                                 lockdb_error *error)
{
    (void)error;
    *entry =
        bits_has(((const struct solver *)solver)->dead, code) ? LOCKDB_DEADEND : LOCKDB_UNREACHED;
    return LOCKDB_OK;
}

static void choose_moves(struct solver *solver, lockdb_code target, bool only_direct)
{
    const struct lock *lock = solver->lock;
    struct moves *forth = &solver->from_start.moves;
    struct moves *back = &solver->from_target.moves;
    moves_init(forth, lock);
    *back = *forth;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        const uint32_t home = lock_digit(lock, lock->start, wheel);
        const uint32_t goal = lock_digit(lock, target, wheel);
        const uint32_t short_way = (home + lock->turns[wheel][goal]) % lock->slots != goal;
        if (!only_direct && lock->slots > 2) /* with two slots, up and down are one move */
            continue;
        for (uint32_t digit = 0; digit < lock->slots; digit++)
            forth->of[wheel][digit][!short_way].step = back->of[wheel][digit][short_way].step = 0;
        if (only_direct)
            forth->of[wheel][goal][short_way].step = back->of[wheel][home][!short_way].step = 0;
    }
}

static bool begin_side(struct solver *solver, struct side *side, enum mark mark, lockdb_code code)
{
    side->frontier.count = 0;
    if (!ARRAY_RESERVE(&side->frontier, 1))
        return false;
    side->frontier.items[side->frontier.count++] = pack_code(solver->lock, code);
    side->mark = mark;
    side->depth = 0;
    solver->marks[code] = (uint8_t)mark;
    return true;
}

/* Adds the unseen neighbours of `at` to the next frontier. Returns all their marks, ORed. */
static ALWAYS_INLINE uint32_t expand(struct solver *solver, const struct side *side,
                                     uint32_t wheels, packed_code at)
{
    /* Where a store goes depends on the marks, so all are loaded before any is stored. */
    uint8_t *marks = solver->marks;
    packed_code next[MAX_NEIGHBOURS];
    uint32_t old[MAX_NEIGHBOURS];
    for (uint32_t move = 0; move < 2 * wheels; move++) {
        next[move] = at + move_from(&side->moves, at, move)->step;
        old[move] = marks[unpack_code(next[move])] |
                    DEAD * (uint32_t)bits_has(solver->dead, unpack_code(next[move]));
    }
    const uint32_t mark = side->mark;
    packed_code *out = solver->next.items + solver->next.count;
    uint32_t seen = 0;
    for (uint32_t move = 0; move < 2 * wheels; move++) {
        /* Whether a code is new cannot be foreseen, so nothing here branches on it. */
        const uint32_t is_new = old[move] == 0;
        marks[unpack_code(next[move])] = (uint8_t)(old[move] | (-is_new & (mark | move)));
        *out = next[move];
        out += is_new;
        seen |= old[move];
    }
    solver->next.count = (size_t)(out - solver->next.items);
    return seen;
}

static void note_meeting(const struct solver *solver, lockdb_code code, struct side *side,
                         struct side *other)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    side->meeting = code;
    for (uint32_t i = lock_neighbours(solver->lock, code, neighbours); i-- > 0;) {
        if (solver->marks[neighbours[i]] & other->mark)
            other->meeting = neighbours[i];
    }
}

/* Grows the smaller frontier, a level at a time, until the sides meet or one runs out. */
static lockdb_status meet(struct solver *solver, lockdb_code target, bool only_direct, bool *met,
                          lockdb_error *error)
{
    struct side *side = &solver->from_start;
    struct side *other = &solver->from_target;
    const uint32_t wheels = solver->lock->wheels;
    choose_moves(solver, target, only_direct);
    free(solver->marks);
    solver->marks = allocate_zeroed(solver->lock->codes, 1);
    if (!solver->marks || !begin_side(solver, side, FROM_START, solver->lock->start) ||
        !begin_side(solver, other, FROM_TARGET, target))
        return FAIL_NO_MEMORY(error);
    *met = false;
    while (side->frontier.count > 0) {
        if (other->frontier.count < side->frontier.count) {
            struct side *const smaller = other;
            other = side;
            side = smaller;
        }
        solver->budget -= MIN(solver->budget, side->frontier.count);
        if (solver->budget == 0)
            break;
        solver->next.count = 0;

        for (size_t i = 0; i < side->frontier.count; i++) {
            if (!ARRAY_RESERVE(&solver->next, MAX_NEIGHBOURS))
                return FAIL_NO_MEMORY(error);
            /* A constant unrolls the loops over the standard lock's moves. */
            const packed_code at = side->frontier.items[i];
            *met = (wheels == 4 ? expand(solver, side, 4, at) : expand(solver, side, wheels, at)) &
                   other->mark;
            if (*met) {
                note_meeting(solver, unpack_code(at), side, other);
                return LOCKDB_OK;
            }
        }
        const struct frontier spent = side->frontier;
        side->frontier = solver->next;
        solver->next = spent;
        side->depth++;
    }
    return LOCKDB_OK;
}

/* Writes the codes from a side's meeting place back to its origin, `step` apart. */
static void trace_back(const struct solver *solver, const struct side *side, lockdb_code *out,
                       ptrdiff_t step)
{
    *out = side->meeting;
    for (int32_t left = side->depth; left > 0; left--, out += step) {
        lockdb_code neighbours[MAX_NEIGHBOURS];
        lock_neighbours(solver->lock, *out, neighbours);
        out[step] = neighbours[(solver->marks[*out] & MOVE_BITS) ^ 1];
    }
}

static lockdb_status find_distance(struct solver *solver, lockdb_code target, bool wants_route,
                                   lockdb_answer *answer, lockdb_error *error)
{
    const struct lock *lock = solver->lock;
    const struct table_view view = {lock, dead_or_not, solver, NULL};
    answer->distance = -1;
    TRY(explain_reason(&view, target, &answer->reason, error));
    if (target == lock->start && answer->reason != LOCKDB_START_DEAD) {
        *answer = (lockdb_answer){0, LOCKDB_REACHED};
        return LOCKDB_OK;
    }
    if (answer->reason != LOCKDB_CUT_OFF)
        return LOCKDB_OK;
    bool met = false;
    if (!wants_route)
        TRY(walk_straight(view, target, &met, error));
    if (met) {
        *answer = (lockdb_answer){(int32_t)lock_free_distance(lock, target), LOCKDB_REACHED};
        return LOCKDB_OK;
    }

    TRY(meet(solver, target, true, &met, error));
    if (!met && solver->budget > 0)
        TRY(meet(solver, target, false, &met, error));
    if (met)
        *answer = (lockdb_answer){solver->from_start.depth + 1 + solver->from_target.depth,
                                  LOCKDB_REACHED};
    return LOCKDB_OK;
}

static lockdb_status find_route(const struct solver *solver, int32_t distance, lockdb_code **route,
                                lockdb_error *error)
{
    *route = allocate((size_t)distance + 1, sizeof **route);
    if (!*route)
        return FAIL_NO_MEMORY(error);
    **route = solver->lock->start;
    if (distance > 0) {
        trace_back(solver, &solver->from_start, *route + solver->from_start.depth, -1);
        trace_back(solver, &solver->from_target, *route + solver->from_start.depth + 1, 1);
    }
    return LOCKDB_OK;
}

lockdb_status solve_within(const struct lock *lock, const uint64_t *dead, size_t *budget,
                           lockdb_code target, lockdb_answer *answer, lockdb_code **route,
                           lockdb_error *error)
{
    struct solver solver = {.lock = lock, .dead = dead, .budget = *budget};
    lockdb_status status = find_distance(&solver, target, route != NULL, answer, error);
    if (status == LOCKDB_OK && route && answer->distance >= 0)
        status = find_route(&solver, answer->distance, route, error);
    free(solver.from_start.frontier.items);
    free(solver.from_target.frontier.items);
    free(solver.next.items);
    free(solver.marks);
    *budget = solver.budget;
    return status;
}

struct searched {
    const struct lock *lock;
    const uint64_t *dead;
    const struct detours *detours;
};

static lockdb_status searched_entry(void *context, lockdb_code code, int32_t *entry,
                                    lockdb_error *error)
{
    (void)error;
    const struct searched *table = context;
    const uint32_t detour =
        bits_has(table->detours->indirect, code) ? get_detour(table->detours, code) : 0;
    *entry = bits_has(table->dead, code) ? LOCKDB_DEADEND
             : bits_has(table->detours->unreached, code)
                 ? LOCKDB_UNREACHED
                 : (int32_t)(lock_free_distance(table->lock, code) + detour);
    return LOCKDB_OK;
}

lockdb_status solve(const struct lock *lock, struct deadends deadends, lockdb_code target,
                    lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    size_t budget = MAX(lock->codes / SHARE_OF_CODES, LEAST_BUDGET);
    TRY(solve_within(lock, deadends.bits, &budget, target, answer, route, error));
    if (budget > 0)
        return LOCKDB_OK;
    struct search *search = NULL;
    struct searched table = {lock, deadends.bits, NULL};
    deadends_count(&deadends, &lock->spec);
    TRY(search_prepare(&search, error));
    lockdb_status status =
        search_table(search, &lock->spec, &deadends, NULL, &table.detours, error);
    if (status == LOCKDB_OK)
        status = explain_target(&(struct table_view){lock, searched_entry, &table, NULL}, target,
                                answer, route, error);
    search_free(search);
    return status;
}

lockdb_status lockdb_solve(const lockdb_set *set, lockdb_code target, lockdb_answer *answer,
                           lockdb_code **route, lockdb_error *error)
{
    if (route)
        *route = NULL;
    struct lock lock;
    TRY(lock_init(&lock, &set->lock, error));
    TRY(lock_check_codes(lock.codes, &target, 1, error));
    struct deadends deadends;
    TRY(deadends_from(&deadends, set, error));
    const lockdb_status status = solve(&lock, deadends, target, answer, route, error);
    free(deadends.bits);
    return status;
}
