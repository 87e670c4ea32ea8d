/* lock_distance(set, target) and lock_path(set, target). */
#include "sqlite/functions.h"

enum { JSON_SUBTYPE = 'J' };

#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000 /* since 3.45; earlier versions ignore it */
#endif

typedef lockdb_status answer_fn(sqlite3_context *context, lockdb_table *table, lockdb_code target,
                                lockdb_error *error);

static lockdb_status answer_distance(sqlite3_context *context, lockdb_table *table,
                                     lockdb_code target, lockdb_error *error)
{
    int32_t distance;
    TRY(lockdb_distance(table, target, &distance, error));
    sqlite3_result_int(context, distance);
    return LOCKDB_OK;
}

static lockdb_status answer_path(sqlite3_context *context, lockdb_table *table, lockdb_code target,
                                 lockdb_error *error)
{
    lockdb_answer answer;
    lockdb_code *route;
    TRY(lockdb_explain(table, target, &answer, &route, error));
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

static inline void call(sqlite3_context *context, sqlite3_value **arguments, answer_fn *answer)
{
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL ||
        sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    struct connection *connection = sqlite3_user_data(context);
    /* A constant set keeps its mark until the statement ends. */
    if (sqlite3_get_auxdata(context, 0) != connection) {
        connection_refresh(connection);
        sqlite3_set_auxdata(context, 0, connection, NULL);
    }
    lockdb_table *table;
    lockdb_code target;
    lockdb_error error;
    lockdb_status status = connection_table(connection, arguments[0], &table, &error);
    if (status == LOCKDB_OK)
        status = value_code(arguments[1], &lockdb_table_info(table)->lock, &target, &error);
    if (status == LOCKDB_OK)
        status = answer(context, table, target, &error);
    connection_rest(connection);
    result_status(context, status, &error);
}

static void lock_distance(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    call(context, arguments, answer_distance);
}

static void lock_path(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    call(context, arguments, answer_path);
}

int register_functions(sqlite3 *sql, struct connection *connection)
{
    /* They read tables, so they are neither deterministic nor innocuous. */
    static const struct {
        const char *name;
        int flags;
        void (*function)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {
        {"lock_distance", SQLITE_UTF8, lock_distance},
        {"lock_path", SQLITE_UTF8 | SQLITE_RESULT_SUBTYPE, lock_path},
    };
    int result = SQLITE_OK;
    for (size_t i = 0; i < COUNT_OF(functions) && result == SQLITE_OK; i++)
        result = sqlite3_create_function_v2(sql, functions[i].name, 2, functions[i].flags,
                                            connection_retain(connection), functions[i].function,
                                            NULL, NULL, connection_release);
    return result;
}
