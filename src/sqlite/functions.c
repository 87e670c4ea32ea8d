/* The functions that answer one question: lock_distance, lock_path and lock_solve. */
#include "sqlite/functions.h"

#include <stdlib.h>

enum { JSON_SUBTYPE = 'J' };

typedef lockdb_status answer_fn(sqlite3_context *context, lockdb_table *table, lockdb_code start,
                                lockdb_code target, lockdb_error *error);

static lockdb_status answer_distance(sqlite3_context *context, lockdb_table *table,
                                     lockdb_code start, lockdb_code target, lockdb_error *error)
{
    int32_t distance;
    TRY(start == table->lock->start
            ? lockdb_distance(table, target, &distance, error)
            : lockdb_distances_from(table, &start, &target, 1, &distance, NULL, error));
    sqlite3_result_int(context, distance);
    return LOCKDB_OK;
}

static lockdb_status answer_path(sqlite3_context *context, lockdb_table *table, lockdb_code start,
                                 lockdb_code target, lockdb_error *error)
{
    lockdb_answer answer;
    lockdb_code *route;
    TRY(lockdb_explain_from(table, start, target, &answer, &route, error));
    if (!route)
        return LOCKDB_OK;
    sqlite3_str *json = sqlite3_str_new(sqlite3_context_db_handle(context));
    for (int32_t step = 0; step <= answer.distance; step++)
        sqlite3_str_appendf(json, "%c\"%s\"", step == 0 ? '[' : ',',
                            code_text(&lockdb_table_info(table)->lock, route[step]).text);
    sqlite3_str_appendall(json, "]");
    lockdb_route_free(route);

    const int result = sqlite3_str_errcode(json);
    sqlite3_result_text(context, sqlite3_str_finish(json), -1, sqlite3_free);
    sqlite3_result_subtype(context, JSON_SUBTYPE);
    if (result != SQLITE_OK)
        sqlite3_result_error_code(context, result);
    return LOCKDB_OK;
}

/* The arguments are a set, a target, and perhaps a start. */
static ALWAYS_INLINE lockdb_status ask(sqlite3_context *context, int count,
                                       sqlite3_value **arguments, answer_fn *answer,
                                       lockdb_error *error)
{
    if (has_null(arguments, count))
        return LOCKDB_OK;
    lockdb_table *table;
    lockdb_code target;
    TRY(connection_table(connection_of_call(context), arguments[0], &table, error));
    const lockdb_lock *lock = &table->lock->spec;
    lockdb_code start = lock->start;
    TRY(value_code(arguments[1], lock, &target, error));
    if (count > 2)
        TRY(value_code(arguments[2], lock, &start, error));
    return answer(context, table, start, target, error);
}

void lock_distance(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    lockdb_error error;
    conclude_call(context, ask(context, count, arguments, answer_distance, &error), &error);
}

void lock_path(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    lockdb_error error;
    conclude_call(context, ask(context, count, arguments, answer_path, &error), &error);
}

static lockdb_status solve(sqlite3_context *context, sqlite3_value **arguments,
                           struct code_array *deadends, lockdb_error *error)
{
    const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
    lockdb_code target;
    lockdb_answer answer;
    TRY(value_deadends(sqlite3_context_db_handle(context), arguments[0], deadends, error));
    TRY(value_code(arguments[1], &standard, &target, error));
    TRY(lockdb_solve(&(lockdb_set){standard, deadends->items, deadends->count}, target, &answer,
                     NULL, error));
    sqlite3_result_int(context, answer.distance);
    return LOCKDB_OK;
}

void lock_solve(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    if (has_null(arguments, count))
        return;
    lockdb_error error;
    struct code_array deadends = {0};
    conclude_call(context, solve(context, arguments, &deadends, &error), &error);
    free(deadends.items);
}
