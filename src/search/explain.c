#include "search/search.h"

#include "base/memory.h"

const char *lockdb_reason_name(lockdb_reason reason)
{
    static const char *const names[] = {"", "start-dead", "target-dead", "enclosed", "cut-off"};
    return (size_t)reason < COUNT_OF(names) ? names[reason] : "";
}

void lockdb_route_free(lockdb_code *route)
{
    free(route);
}

lockdb_status explain_reason(const struct table_view *view, lockdb_code target,
                             lockdb_reason *reason, lockdb_error *error)
{
    int32_t entry;
    *reason = LOCKDB_START_DEAD;
    TRY(view->entry(view->table, view->lock->start, &entry, error));
    if (entry == LOCKDB_DEADEND)
        return LOCKDB_OK;

    *reason = LOCKDB_TARGET_DEAD;
    TRY(view->entry(view->table, target, &entry, error));
    if (entry == LOCKDB_DEADEND)
        return LOCKDB_OK;

    *reason = LOCKDB_ENCLOSED;
    lockdb_code neighbours[MAX_NEIGHBOURS];
    const uint32_t count = lock_neighbours(view->lock, target, neighbours);
    for (uint32_t i = 0; i < count && *reason == LOCKDB_ENCLOSED; i++) {
        TRY(view->entry(view->table, neighbours[i], &entry, error));
        if (entry != LOCKDB_DEADEND)
            *reason = LOCKDB_CUT_OFF;
    }
    return LOCKDB_OK;
}

static lockdb_status fail_no_way_back(const struct lock *lock, lockdb_code code,
                                      lockdb_error *error)
{
    return FAIL(error, LOCKDB_DAMAGED, "the table is damaged: it has no way back from %s",
                code_text(&lock->spec, code).text);
}

/* Walks back from `target`, always to the first nearer neighbour. Fills distance + 1 codes. */
static lockdb_status walk_back(const struct table_view *view, lockdb_code target, int32_t distance,
                               lockdb_code *route, lockdb_error *error)
{
    route[distance] = target;
    for (; distance > 0; distance--) {
        if (view->previous && view->previous[route[distance]]) {
            route[distance - 1] = view->previous[route[distance]] - 1;
            continue;
        }
        lockdb_code neighbours[MAX_NEIGHBOURS];
        const uint32_t count = lock_neighbours(view->lock, route[distance], neighbours);
        int32_t entry = LOCKDB_UNREACHED;
        for (uint32_t i = 0; entry != distance - 1; i++) {
            if (i == count)
                return fail_no_way_back(view->lock, route[distance], error);
            TRY(view->entry(view->table, neighbours[i], &entry, error));
            route[distance - 1] = neighbours[i];
        }
        if (view->previous)
            view->previous[route[distance]] = route[distance - 1] + 1;
    }
    if (route[0] != view->lock->start)
        return fail_no_way_back(view->lock, route[0], error);
    return LOCKDB_OK;
}

lockdb_status explain_target(const struct table_view *view, lockdb_code target,
                             lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    int32_t entry = 0;
    if (route)
        *route = NULL;
    TRY(view->entry(view->table, target, &entry, error));
    *answer = (lockdb_answer){MAX(entry, -1), LOCKDB_REACHED};
    if (entry < 0)
        return explain_reason(view, target, &answer->reason, error);
    if (!route)
        return LOCKDB_OK;
    lockdb_code *codes = allocate((size_t)entry + 1, sizeof *codes);
    const lockdb_status status =
        codes ? walk_back(view, target, entry, codes, error) : FAIL_NO_MEMORY(error);
    if (status == LOCKDB_OK)
        *route = codes;
    else
        free(codes);
    return status;
}
