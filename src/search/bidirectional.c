#include "search/bidirectional.h"

#include "lock/array.h"
#include "lock/error.h"
#include "lock/memory.h"
#include "search/explain.h"
#include "search/moves.h"

/* A code's mark: 0 while unseen, else one of these, with the move that led there in the low bits.
 */
enum mark { MOVE_BITS = 0x0f, FROM_START = 0x10, FROM_TARGET = 0x20, DEAD = 0x40 };

struct frontier {
    spot *items;
    size_t count, capacity;
};

struct side {
    struct frontier frontier;
    enum mark mark;
    int32_t depth;
    lockdb_code meeting; /* this side's end of the move that joins the two */
};

struct solver {
    const struct lock *lock;
    struct moves moves;
    uint8_t *marks; /* on a large lock, only the pages that the search touches are ever backed */
    struct side from_start, from_target;
    struct frontier next;
};

static lockdb_status dead_or_not(void *marks, lockdb_code code, int32_t *entry, lockdb_error *error)
{
    (void)error;
    *entry = ((const uint8_t *)marks)[code] == DEAD ? LOCKDB_DEADEND : LOCKDB_UNREACHED;
    return LOCKDB_OK;
}

static bool begin_side(struct solver *solver, struct side *side, enum mark mark, lockdb_code code)
{
    if (!ARRAY_RESERVE(&side->frontier, 1))
        return false;
    side->frontier.items[side->frontier.count++] = spot_of(solver->lock, code);
    side->mark = mark;
    solver->marks[code] = (uint8_t)mark;
    return true;
}

/* Adds the unseen neighbours of `at` to the next frontier. Returns all their marks, ORed. */
static inline uint32_t expand(struct solver *solver, spot at, uint32_t mark)
{
    uint8_t *marks = solver->marks;
    spot *out = solver->next.items + solver->next.count;
    uint32_t seen = 0;
    for (uint32_t wheel = 0, wheels = solver->lock->wheels; wheel < wheels; wheel++) {
        for (uint32_t way = 0; way < 2; way++) {
            /* Whether a code is new cannot be predicted, so nothing here branches on it. */
            const spot next = at + solver->moves.of[wheel][spot_digit(at, wheel)][way].step;
            const uint32_t old = marks[spot_code(next)];
            const uint32_t is_new = old == 0;
            marks[spot_code(next)] = (uint8_t)(old | (-is_new & (mark | (2 * wheel + way))));
            *out = next;
            out += is_new;
            seen |= old;
        }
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
static lockdb_status meet(struct solver *solver, bool *met, lockdb_error *error)
{
    struct side *side = &solver->from_start;
    struct side *other = &solver->from_target;
    *met = false;
    while (side->frontier.count > 0) {
        if (other->frontier.count < side->frontier.count) {
            struct side *const smaller = other;
            other = side;
            side = smaller;
        }
        solver->next.count = 0;
        for (size_t i = 0; i < side->frontier.count; i++) {
            if (!ARRAY_RESERVE(&solver->next, MAX_NEIGHBOURS))
                return FAIL_NO_MEMORY(error);
            if (expand(solver, side->frontier.items[i], side->mark) & other->mark) {
                note_meeting(solver, spot_code(side->frontier.items[i]), side, other);
                *met = true;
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

static lockdb_status find_distance(struct solver *solver, lockdb_code target, lockdb_answer *answer,
                                   lockdb_error *error)
{
    const struct lock *lock = solver->lock;
    const struct table_view view = {lock, dead_or_not, solver->marks};
    answer->distance = -1;
    TRY(explain_reason(&view, target, &answer->reason, error));
    if (target == lock->start && answer->reason != LOCKDB_START_DEAD) {
        *answer = (lockdb_answer){0, LOCKDB_REACHED};
        return LOCKDB_OK;
    }
    if (answer->reason != LOCKDB_CUT_OFF)
        return LOCKDB_OK;

    moves_init(&solver->moves, lock);
    if (!begin_side(solver, &solver->from_start, FROM_START, lock->start) ||
        !begin_side(solver, &solver->from_target, FROM_TARGET, target))
        return FAIL_NO_MEMORY(error);
    bool met;
    TRY(meet(solver, &met, error));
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

lockdb_status bidirectional_search(const struct lock *lock, const lockdb_code *deadends,
                                   size_t count, lockdb_code target, lockdb_answer *answer,
                                   lockdb_code **route, lockdb_error *error)
{
    uint8_t *marks = allocate_zeroed(lock->codes, 1);
    if (!marks)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        marks[deadends[i]] = DEAD;

    struct solver solver = {.lock = lock, .marks = marks};
    lockdb_status status = find_distance(&solver, target, answer, error);
    if (status == LOCKDB_OK && route && answer->distance >= 0)
        status = find_route(&solver, answer->distance, route, error);
    free(solver.from_start.frontier.items);
    free(solver.from_target.frontier.items);
    free(solver.next.items);
    free(marks);
    return status;
}
