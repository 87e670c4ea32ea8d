/* One question, with no database. */
#include "base/error.h"
#include "base/memory.h"
#include "search/bidirectional.h"

const char *lockdb_reason_name(lockdb_reason reason)
{
    static const char *const names[] = {"", "start-dead", "target-dead", "enclosed", "cut-off"};
    return (size_t)reason < COUNT_OF(names) ? names[reason] : "";
}

lockdb_status lockdb_solve(const lockdb_set *set, lockdb_code target, lockdb_answer *answer,
                           lockdb_code **route, lockdb_error *error)
{
    if (route)
        *route = NULL;
    struct lock lock;
    TRY(lock_init(&lock, &set->lock, error));
    TRY(lock_check_codes(lock.codes, &target, 1, error));
    TRY(lock_check_codes(lock.codes, set->deadends, set->count, error));
    return bidirectional_search(&lock, set->deadends, set->count, target, answer, route, error);
}

void lockdb_route_free(lockdb_code *route)
{
    free(route);
}
