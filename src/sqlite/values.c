#include "sqlite/values.h"

#include "lock/code.h"

#include <string.h>

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error)
{
    const int type = sqlite3_value_type(value);
    const lockdb_lock decimal = {lock->wheels, 10, 0};
    const double number =
        type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(value) : -1;
    if (number >= 0 && number < code_count(&decimal) && number == (lockdb_code)number) {
        *code = (lockdb_code)number;
        if (lock->slots == 10 ||
            code_read(lock, code_text(&decimal, *code).text, lock->wheels, code))
            return LOCKDB_OK;
    }
    const char *text = (const char *)sqlite3_value_text(value);
    const size_t length = text ? (size_t)sqlite3_value_bytes(value) : 0;
    if (type == SQLITE_TEXT || type == SQLITE_INTEGER)
        return code_parse(lock, text, length, code, error);
    return FAIL(error, LOCKDB_INVALID, "%s is not a code; give it as text or as a whole number",
                show_quoted(text, length).text);
}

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

static lockdb_status fail_in_sqlite(sqlite3 *sql, lockdb_error *error)
{
    const bool was_stopped = primary_result(sqlite3_errcode(sql)) == SQLITE_INTERRUPT;
    return FAIL(error, was_stopped ? LOCKDB_STOPPED : LOCKDB_IO, "%s", sqlite3_errmsg(sql));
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
    return result == SQLITE_DONE ? LOCKDB_OK : fail_in_sqlite(sqlite3_db_handle(members), error);
}

lockdb_status value_deadends(sqlite3 *sql, sqlite3_value *list, struct code_array *deadends,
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
            : fail_in_sqlite(sql, error);
    sqlite3_finalize(members);
    return status;
}
