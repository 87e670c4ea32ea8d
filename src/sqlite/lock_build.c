/* The aggregate lock_build(code [, name]): each group is stored as a set on the standard lock. */
#include "build/builder.h"
#include "lock/name.h"
#include "sqlite/functions.h"
#include "store/set_rows.h"

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

/* SQLite makes it, zeroed, for a group's first row. */
struct group {
    uint64_t dead[(BLOCK_CODES + 63) / 64];
    char name[MAX_NAME_BYTES + 1];
    bool has_failed; /* SQLite finishes even such a group, on its way out */
};

static lockdb_status take_name(struct group *group, sqlite3_value *value, lockdb_error *error)
{
    const char *name = (const char *)sqlite3_value_text(value);
    const size_t length = (size_t)sqlite3_value_bytes(value);
    if (!name)
        return FAIL_NO_MEMORY(error);
    if (length > 0 && length == strlen(group->name) && memcmp(name, group->name, length) == 0)
        return LOCKDB_OK;
    TRY(name_check(name, length, error));
    if (*group->name)
        return FAIL(error, LOCKDB_INVALID, "one group has the names %s and %s; GROUP BY the name",
                    show_string(group->name).text, show_string(name).text);
    memcpy(group->name, name, length);
    return LOCKDB_OK;
}

static lockdb_status take_row(struct group *group, int count, sqlite3_value **arguments,
                              lockdb_error *error)
{
    if (count == 2 && sqlite3_value_type(arguments[1]) != SQLITE_NULL)
        TRY(take_name(group, arguments[1], error));
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return LOCKDB_OK;
    lockdb_code code;
    TRY(value_code(arguments[0], &standard, &code, error));
    bits_add(group->dead, code);
    return LOCKDB_OK;
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    lockdb_error error;
    struct group *group = sqlite3_aggregate_context(context, sizeof *group);
    const lockdb_status status =
        group ? take_row(group, count, arguments, &error) : FAIL_NO_MEMORY(&error);
    if (group)
        group->has_failed = status != LOCKDB_OK;
    result_status(context, status, &error);
}

static lockdb_status insert_set(struct store *store, const struct deadends *deadends,
                                lockdb_error *error)
{
    bool is_stored;
    struct builder builder = {0};
    TRY(kernel_choose(&builder.kernel, error));
    TRY(sets_contain(store, deadends->digest.id, deadends->digest.tail, &is_stored, error));
    if (is_stored)
        return LOCKDB_OK;
    struct record *record = NULL;
    lockdb_status status =
        build_record(&builder, 0, NULL, NULL, &standard, deadends, &record, error);
    if (status == LOCKDB_OK)
        status = sets_insert(store, record, &(bool){false}, error);
    record_free(record);
    builder_free(&builder);
    return status;
}

static lockdb_status store_group(struct connection *connection, const struct deadends *deadends,
                                 const char *name, lockdb_error *error)
{
    struct store *store;
    TRY(connection_store_to_write(connection, &store, error));
    TRY(store_begin_write(store, error));
    lockdb_status status = insert_set(store, deadends, error);
    if (status == LOCKDB_OK && *name)
        status = sets_name(store, &(struct naming){.name = name, .id = deadends->digest.id}, error);
    return store_end_write(store, status, error);
}

static void finish(sqlite3_context *context)
{
    struct group *group = sqlite3_aggregate_context(context, 0);
    if (!group || group->has_failed)
        return;
    struct connection *connection = sqlite3_user_data(context);
    struct deadends deadends = {.bits = group->dead};
    deadends_identify(&deadends, &standard);
    if (deadends.count == 0 && !*group->name)
        return;

    sqlite3 *sql = sqlite3_context_db_handle(context);
    const sqlite3_int64 callers_rowid = sqlite3_last_insert_rowid(sql);
    lockdb_error error;
    const lockdb_status status = store_group(connection, &deadends, group->name, &error);
    connection_rest(connection);
    sqlite3_set_last_insert_rowid(sql, callers_rowid);
    sqlite3_result_text(context, deadends.digest.id, ID_DIGITS, SQLITE_TRANSIENT);
    result_status(context, status, &error);
}

int register_lock_build(sqlite3 *sql, struct connection *connection)
{
    int result = SQLITE_OK;
    for (int count = 1; count <= 2 && result == SQLITE_OK; count++)
        result = sqlite3_create_function_v2(
            sql, "lock_build", count, SQLITE_UTF8 | SQLITE_DIRECTONLY,
            connection_retain(connection), NULL, step, finish, connection_release);
    return result;
}
