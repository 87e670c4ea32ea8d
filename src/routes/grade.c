/* Judging the route that someone claims. */
#include "search/search.h"

#include <stdlib.h>

const char *lockdb_fault_name(lockdb_fault fault)
{
    static const char *const names[] = {"",          "wrong-start",  "illegal-move", "deadend",
                                        "wrong-end", "not-shortest", "route-exists", "unreadable"};
    return (size_t)fault < COUNT_OF(names) ? names[fault] : "";
}

static bool is_one_move(const struct lock *lock, lockdb_code from, lockdb_code to)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    uint32_t count = lock_neighbours(lock, from, neighbours);
    while (count > 0 && neighbours[count - 1] != to)
        count--;
    return count > 0;
}

/* Judges all but its length. */
static lockdb_fault follow(const struct lock *lock, const uint64_t *dead, lockdb_code target,
                           const lockdb_code *route, size_t length, size_t *step)
{
    if (length > 0 && route[0] == LOCKDB_NO_ANSWER)
        return LOCKDB_UNREADABLE;
    for (size_t at = 0; at < length; at++) {
        *step = at;
        if (at == 0 ? route[0] != lock->start : !is_one_move(lock, route[at - 1], route[at]))
            return at == 0 ? LOCKDB_WRONG_START : LOCKDB_ILLEGAL_MOVE;
        if (bits_has(dead, route[at]))
            return LOCKDB_SHOWS_DEADEND;
    }
    return length > 0 && route[length - 1] != target ? LOCKDB_WRONG_END : LOCKDB_NO_FAULT;
}

lockdb_status lockdb_grade(const lockdb_set *set, lockdb_code target, const lockdb_code *route,
                           size_t length, lockdb_fault *fault, size_t *step, lockdb_error *error)
{
    struct lock lock;
    struct deadends deadends;
    TRY(lock_init(&lock, &set->lock, error));
    TRY(lock_check_codes(lock.codes, &target, 1, error));
    TRY(deadends_from(&deadends, set, error));
    size_t at = 0;
    lockdb_answer answer = {(int32_t)length - 1, LOCKDB_REACHED};
    *fault = follow(&lock, deadends.bits, target, route, length, &at);
    const lockdb_status status =
        *fault ? LOCKDB_OK : solve(&lock, deadends, target, &answer, NULL, error);
    free(deadends.bits);
    if (answer.distance != (int32_t)length - 1)
        *fault = length > 0 ? LOCKDB_NOT_SHORTEST : LOCKDB_ROUTE_EXISTS;
    if (step)
        *step = at;
    return status;
}
