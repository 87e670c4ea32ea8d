/*
 * The ways on from a code, and all the shortest routes that they make. Distances between live codes
 * are the same both ways, so the target serves as the start.
 */
#include "lookup/table.h"

static bool is_better(lockdb_move a, lockdb_move b)
{
    return a.distance == b.distance ? a.code < b.code : (uint32_t)a.distance < (uint32_t)b.distance;
}

static lockdb_status list_moves(lockdb_table *table, lockdb_code code, lockdb_code target,
                                lockdb_move *moves, size_t *count, lockdb_error *error)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    TRY(lock_check_codes(table->lock->codes, &code, 1, error));
    *count = lock_distinct_neighbours(table->lock, code, neighbours);
    for (size_t i = 0; i < *count; i++) {
        lockdb_move move = {.code = neighbours[i]};
        TRY(table_entry_from(table, target, move.code, &move.distance, error));
        move.distance = MAX(move.distance, -1);
        size_t at = i;
        for (; at > 0 && is_better(move, moves[at - 1]); at--)
            moves[at] = moves[at - 1];
        moves[at] = move;
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_moves(lockdb_table *table, lockdb_code code, lockdb_code target,
                           lockdb_move moves[LOCKDB_MOST_MOVES], size_t *count, lockdb_error *error)
{
    return table_finish(table, list_moves(table, code, target, moves, count, error));
}

/* A depth-first walk that only ever steps nearer. It leaves `route[at]` by `least` or more. */
static lockdb_status walk(lockdb_table *table, lockdb_code *route, size_t length, size_t at,
                          lockdb_code least, bool *has_route, lockdb_error *error)
{
    const lockdb_code target = route[length - 1];
    for (*has_route = true; at + 1 < length;) {
        lockdb_move moves[LOCKDB_MOST_MOVES];
        size_t count;
        size_t i = 0;
        TRY(list_moves(table, route[at], target, moves, &count, error));
        while (i < count &&
               (moves[i].code < least || moves[i].distance != (int32_t)(length - at - 2)))
            i++;
        if (!(*has_route = i < count || at > 0))
            break;
        least = i < count ? 0 : route[at--] + 1;
        if (i < count)
            route[++at] = moves[i].code;
    }
    return LOCKDB_OK;
}

static lockdb_status next_route(lockdb_table *table, lockdb_code start, lockdb_code target,
                                lockdb_code **route, size_t *length, bool *has_route,
                                lockdb_error *error)
{
    if (*route)
        return *length < 2
                   ? LOCKDB_OK
                   : walk(table, *route, *length, *length - 2, target + 1, has_route, error);
    int32_t distance;
    TRY(table_entry_from(table, start, target, &distance, error));
    if (distance < 0)
        return LOCKDB_OK;
    if (!(*route = allocate(*length = (size_t)distance + 1, sizeof **route)))
        return FAIL_NO_MEMORY(error);
    (*route)[0] = start;
    (*route)[distance] = target;
    return walk(table, *route, *length, 0, 0, has_route, error);
}

lockdb_status lockdb_next_route(lockdb_table *table, lockdb_code start, lockdb_code target,
                                lockdb_code **route, size_t *length, lockdb_error *error)
{
    bool has_route = false;
    const lockdb_status status = next_route(table, start, target, route, length, &has_route, error);
    if (status != LOCKDB_OK || !has_route) {
        free(*route);
        *route = NULL;
    }
    return table_finish(table, status);
}
