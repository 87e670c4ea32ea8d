/*
 * The full-table search, from the start to every code.
 *
 * It goes in order of detour, not of distance. A move changes the free distance by at most one, so
 * it adds 0, 1 or 2 to the detour, and this is Dijkstra's search with those costs: once all lower
 * levels are settled, what a level's seeds reach at no cost has exactly that detour.
 *
 * Moves away from the start cost nothing, so a scattered set has two or three levels where it has
 * twenty distances. A kernel settles a whole level in one sweep over bitsets. Levels too thin to
 * pay for a sweep go code by code, which keeps the cost linear in a maze.
 */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "base/kernel.h"
#include "lock/deadends.h"
#include "lock/detours.h"

struct search;

/* Working memory for one thread, kept from one search to the next. NULL if out of memory. */
struct search *search_new(enum kernel kernel);

/* Makes one with the kernel in use, unless `search` has one already. */
lockdb_status search_prepare(struct search **search, lockdb_error *error);
void search_free(struct search *search);

/*
 * Reads `bits` and `count` of the deadends, whose lock must be possible. `table` lasts until the
 * next search. `report_to` may be NULL.
 */
lockdb_status search_table(struct search *search, const lockdb_lock *lock,
                           const struct deadends *deadends, const lockdb_options *report_to,
                           const struct detours **table, lockdb_error *error);

/* Reasons and routes, read off a table wherever it is kept. */

struct table_view {
    const struct lock *lock;
    /* Gives a distance, LOCKDB_UNREACHED or LOCKDB_DEADEND. */
    lockdb_status (*entry)(void *table, lockdb_code code, int32_t *entry, lockdb_error *error);
    void *table;
    lockdb_code *previous; /* NULL, or for each code 0 or one more than the code before it */
};

/* Why `target` has no route, supposing that it has none. Looks only at which codes are dead. */
lockdb_status explain_reason(const struct table_view *view, lockdb_code target,
                             lockdb_reason *reason, lockdb_error *error);

/* As lockdb_explain. */
lockdb_status explain_target(const struct table_view *view, lockdb_code target,
                             lockdb_answer *answer, lockdb_code **route, lockdb_error *error);

/* One question, without a table. */

/* As lockdb_solve. Of the deadends it reads only the bits. */
lockdb_status solve(const struct lock *lock, struct deadends deadends, lockdb_code target,
                    lockdb_answer *answer, lockdb_code **route, lockdb_error *error);

/* The same, but each code that it expands is taken off `budget`. At 0, the answer means nothing. */
lockdb_status solve_within(const struct lock *lock, const uint64_t *dead, size_t *budget,
                           lockdb_code target, lockdb_answer *answer, lockdb_code **route,
                           lockdb_error *error);

/*
 * Turns any wheel of a live `target` that can go the short way, for as long as one can. If that
 * `arrives` at the start, the distance is the free one. Looks only at which codes are dead.
 */
static ALWAYS_INLINE lockdb_status walk_straight(struct table_view view, lockdb_code target,
                                                 bool *arrives, lockdb_error *error)
{
    const struct lock *lock = view.lock;
    uint32_t digits[MAX_WHEELS];
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++)
        digits[wheel] = lock_digit(lock, target, wheel);
    lockdb_code at = target;
    for (lockdb_code before = lock->codes; at != before;) {
        before = at;
        for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
            const uint32_t digit = digits[wheel];
            const uint8_t *turns = lock->turns[wheel];
            const uint32_t next =
                lock_turn(lock, digit, turns[lock_turn(lock, digit, 1)] < turns[digit]);
            const lockdb_code step = at + (next - digit) * lock->stride[wheel];
            int32_t entry = LOCKDB_DEADEND;
            if (turns[digit] > 0)
                TRY(view.entry(view.table, step, &entry, error));
            digits[wheel] = entry == LOCKDB_DEADEND ? digit : next;
            at = entry == LOCKDB_DEADEND ? at : step;
        }
    }
    *arrives = at == lock->start;
    return LOCKDB_OK;
}

#endif
