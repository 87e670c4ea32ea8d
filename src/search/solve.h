/* One question, without a table. */
#ifndef SEARCH_SOLVE_H
#define SEARCH_SOLVE_H

#include "lock/deadends.h"
#include "search/explain.h"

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
