/* Storing sets on the standard lock: lock_add(list [, name]) and the aggregate lock_build. */
#include "build/builder.h"
#include "lock/name.h"
#include "sqlite/functions.h"

#include <stdlib.h>

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

enum { FEWEST_PROBE_ROWS = 100, MOST_PROBE_ROWS = 10000 };

/* Starts zeroed. */
struct group {
    uint64_t dead[(BLOCK_CODES + 63) / 64];
    char name[MAX_NAME_BYTES + 1];
    uint64_t rows;
};

static lockdb_status take_name(struct group *group, sqlite3_value *value, lockdb_error *error)
{
    if (sqlite3_value_type(value) == SQLITE_NULL)
        return LOCKDB_OK;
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
    group->rows++;
    if (count == 2)
        TRY(take_name(group, arguments[1], error));
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return LOCKDB_OK;
    lockdb_code code;
    TRY(value_code(arguments[0], &standard, &code, error));
    bits_add(group->dead, code);
    return LOCKDB_OK;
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

static lockdb_status write_set(struct connection *connection, const struct deadends *deadends,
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

/* Makes its id the result. */
static lockdb_status store_group(sqlite3_context *context, struct group *group, lockdb_error *error)
{
    struct connection *connection = sqlite3_user_data(context);
    struct deadends deadends = {.bits = group->dead};
    deadends_identify(&deadends, &standard);
    const sqlite3_int64 callers_rowid = sqlite3_last_insert_rowid(connection->sql);
    const lockdb_status status = write_set(connection, &deadends, group->name, error);
    sqlite3_set_last_insert_rowid(connection->sql, callers_rowid);
    sqlite3_result_text(context, deadends.digest.id, ID_DIGITS, SQLITE_TRANSIENT);
    return status;
}

void lock_add(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    if (has_null(arguments, 1))
        return;
    lockdb_error error;
    struct group group = {0};
    struct code_array codes = {0};
    lockdb_status status =
        value_deadends(connection_of_call(context)->sql, arguments[0], &codes, &error);
    for (size_t i = 0; status == LOCKDB_OK && i < codes.count; i++)
        bits_add(group.dead, codes.items[i]);
    free(codes.items);
    if (status == LOCKDB_OK && count == 2)
        status = take_name(&group, arguments[1], &error);
    if (status == LOCKDB_OK)
        status = store_group(context, &group, &error);
    conclude_call(context, status, &error);
}

void lock_build_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    lockdb_error error;
    struct group *group = sqlite3_aggregate_context(context, sizeof *group);
    connection_of_call(context)->has_failed = false;
    conclude_call(context,
                  group ? take_row(group, count, arguments, &error) : FAIL_NO_MEMORY(&error),
                  &error);
}

/*
 * SQLite finishes a group even when its statement is cancelled, and does not say so. But whatever
 * cancelled it is likely to cancel another, so this runs one of about as many steps.
 */
static bool is_cancelled(sqlite3 *sql, uint64_t rows)
{
    sqlite3_stmt *probe;
    int result =
        sqlite3_prepare_v2(sql,
                           "WITH RECURSIVE countdown(n) AS (SELECT ?1 UNION ALL SELECT n - 1 "
                           "FROM countdown WHERE n > 0) SELECT min(n) FROM countdown",
                           -1, &probe, NULL);
    if (result == SQLITE_OK) {
        sqlite3_bind_int(probe, 1, (int)MIN(FEWEST_PROBE_ROWS + rows, MOST_PROBE_ROWS));
        result = sqlite3_step(probe);
    }
    sqlite3_finalize(probe);
    return primary_result(result) == SQLITE_INTERRUPT;
}

static bool is_blank(const struct group *group)
{
    uint64_t any = 0;
    for (size_t word = 0; word < COUNT_OF(group->dead); word++)
        any |= group->dead[word];
    return !any && !*group->name;
}

void lock_build_finish(sqlite3_context *context)
{
    const struct connection *connection = sqlite3_user_data(context);
    struct group *group = sqlite3_aggregate_context(context, 0);
    if (!group || is_blank(group))
        return;
    lockdb_error error;
    conclude_call(context,
                  connection->has_failed || is_cancelled(connection->sql, group->rows)
                      ? FAIL_STOPPED(&error)
                      : store_group(context, group, &error),
                  &error);
}
