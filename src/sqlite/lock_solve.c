/* lock_solve(deadends, target): one question on the standard lock, with no database. */
#include "base/array.h"
#include "base/memory.h"
#include "sqlite/functions.h"

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

/* json_valid takes only plain JSON, on every version of SQLite. All else becomes a bad list. */
static const char members_sql[] =
    "SELECT value, type FROM json_each(CASE WHEN NOT json_valid(?1) THEN '[{}]' WHEN json_type(?1) "
    "<> 'array' THEN '[{}]' ELSE ?1 END) WHERE type <> 'null'";

static lockdb_status fail_no_list(lockdb_error *error)
{
    return FAIL(error, LOCKDB_INVALID,
                "the deadends are not a JSON array of codes; write them as '[\"0201\",\"0101\"]', "
                "or use json_group_array");
}

static lockdb_status take_members(sqlite3_stmt *members, struct code_array *deadends,
                                  lockdb_error *error)
{
    int result;
    while ((result = sqlite3_step(members)) == SQLITE_ROW) {
        const char *type = (const char *)sqlite3_column_text(members, 1);
        if (!type || !ARRAY_RESERVE(deadends, 1))
            return FAIL_NO_MEMORY(error);
        if (!strstr("text integer real", type))
            return fail_no_list(error);
        TRY(value_code(sqlite3_column_value(members, 0), &standard,
                       &deadends->items[deadends->count++], error));
    }
    return result == SQLITE_DONE ? LOCKDB_OK : FAIL(error, LOCKDB_IO, "%s", sqlite3_errstr(result));
}

static lockdb_status read_deadends(sqlite3 *sql, sqlite3_value *list, struct code_array *deadends,
                                   lockdb_error *error)
{
    const char *text = (const char *)sqlite3_value_text(list);
    if (!text)
        return FAIL_NO_MEMORY(error);
    /* SQLite would end the list, or a string in it, at a NUL. */
    if (strlen(text) != (size_t)sqlite3_value_bytes(list) || strstr(text, "\\u0000"))
        return fail_no_list(error);
    sqlite3_stmt *members = NULL;
    const lockdb_status status =
        sqlite3_prepare_v2(sql, members_sql, -1, &members, NULL) == SQLITE_OK &&
                sqlite3_bind_text(members, 1, text, -1, SQLITE_STATIC) == SQLITE_OK
            ? take_members(members, deadends, error)
            : FAIL(error, LOCKDB_IO, "%s", sqlite3_errmsg(sql));
    sqlite3_finalize(members);
    return status;
}

static lockdb_status solve(sqlite3_context *context, sqlite3_value **arguments,
                           struct code_array *deadends, lockdb_error *error)
{
    lockdb_code target;
    lockdb_answer answer;
    TRY(read_deadends(sqlite3_context_db_handle(context), arguments[0], deadends, error));
    TRY(value_code(arguments[1], &standard, &target, error));
    TRY(lockdb_solve(&(lockdb_set){standard, deadends->items, deadends->count}, target, &answer,
                     NULL, error));
    sqlite3_result_int(context, answer.distance);
    return LOCKDB_OK;
}

static void lock_solve(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL ||
        sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    lockdb_error error;
    struct code_array deadends = {0};
    result_status(context, solve(context, arguments, &deadends, &error), &error);
    free(deadends.items);
}

int register_lock_solve(sqlite3 *sql)
{
    return sqlite3_create_function_v2(sql, "lock_solve", 2,
                                      SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, NULL,
                                      lock_solve, NULL, NULL, NULL);
}
