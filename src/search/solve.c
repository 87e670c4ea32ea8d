/* The public calls that need no database. */
#include "base/error.h"
#include "base/memory.h"
#include "search/bidirectional.h"
#include "search/search.h"

#include <string.h>

lockdb_status lockdb_code_parse(const lockdb_lock *lock, const char *text, lockdb_code *code,
                                lockdb_error *error)
{
    uint32_t codes;
    TRY(lock_check_spec(lock, &codes, error));
    return lock_parse_code(lock, text, strlen(text), code, error);
}

lockdb_status lockdb_code_format(const lockdb_lock *lock, lockdb_code code,
                                 char text[LOCKDB_CODE_SIZE], lockdb_error *error)
{
    struct lock checked;
    TRY(lock_init(&checked, lock, error));
    TRY(lock_check_codes(checked.codes, &code, 1, error));
    memcpy(text, lock_code_text(&checked, code).text, LOCKDB_CODE_SIZE);
    return LOCKDB_OK;
}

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
