/* The scalar functions, and the entry point that registers them. */
#include "sqlite/extension.h"

#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000 /* since 3.45; earlier versions ignore it */
#endif

enum {
    JSON_SUBTYPE = 'J',
    /*
     * Auxiliary data under a negative number belongs to the whole statement, as SQLite's JSON
     * functions have it. Were it dropped sooner, every call would count as a statement of its own.
     */
    STATEMENT_KEY = -0x4c4f434b,
    FEW_COUNTS = 8, /* after so many in a row, one pass counts the routes to every code */
    MOST_COUNTED_CODES = 1000000,
};

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

struct statement {
    struct scope scope;
    struct name_map given; /* by lock_add */
    struct code_array deadends;

    lockdb_info counted; /* the set of the last lock_count, with its start */
    uint32_t repeats;
    lockdb_count *counts;
};

struct sql_call {
    sqlite3_context *context;
    int count;
    sqlite3_value **arguments;
    struct statement *statement;
    lockdb_table *table; /* these three are those of a question */
    lockdb_code start, target;
    lockdb_error error;
};

static void end_statement(void *context)
{
    struct statement *statement = context;
    scope_end(&statement->scope);
    name_map_clear(&statement->given);
    free(statement->deadends.items);
    free(statement->counts);
    free(statement);
}

/* NULL if out of memory. */
static struct statement *statement_of(sqlite3_context *context)
{
    struct statement *statement = sqlite3_get_auxdata(context, STATEMENT_KEY);
    if (statement || !(statement = allocate_zeroed(1, sizeof *statement)))
        return statement;
    scope_begin(&statement->scope, sqlite3_user_data(context));
    sqlite3_set_auxdata(context, STATEMENT_KEY, statement, end_statement);
    return sqlite3_get_auxdata(context, STATEMENT_KEY);
}

/* The arguments are a set, a target, and perhaps a start. */
static ALWAYS_INLINE lockdb_status read_question(struct sql_call *call)
{
    TRY(scope_table(&call->statement->scope, call->arguments[0], &call->table, &call->error));
    const lockdb_lock *lock = &call->table->lock->spec;
    call->start = lock->start;
    TRY(value_code(call->arguments[1], lock, &call->target, &call->error));
    return call->count > 2 ? value_code(call->arguments[2], lock, &call->start, &call->error)
                           : LOCKDB_OK;
}

static lockdb_status give_distance(struct sql_call *call)
{
    int32_t distance;
    TRY(read_question(call));
    TRY(call->count == 2 ? lockdb_distance(call->table, call->target, &distance, &call->error)
                         : lockdb_distances_from(call->table, &call->start, &call->target, 1,
                                                 &distance, NULL, &call->error));
    sqlite3_result_int(call->context, distance);
    return LOCKDB_OK;
}

static lockdb_status give_path(struct sql_call *call)
{
    lockdb_answer answer;
    lockdb_code *route;
    TRY(read_question(call));
    TRY(lockdb_explain_from(call->table, call->start, call->target, &answer, &route, &call->error));
    if (!route)
        return LOCKDB_OK;
    sqlite3_str *json = sqlite3_str_new(sqlite3_context_db_handle(call->context));
    for (int32_t step = 0; step <= answer.distance; step++)
        sqlite3_str_appendf(json, "%c\"%s\"", step == 0 ? '[' : ',',
                            code_text(&call->table->lock->spec, route[step]).text);
    sqlite3_str_appendall(json, "]");
    lockdb_route_free(route);

    const int result = sqlite3_str_errcode(json);
    sqlite3_result_text(call->context, sqlite3_str_finish(json), -1, sqlite3_free);
    sqlite3_result_subtype(call->context, JSON_SUBTYPE);
    if (result != SQLITE_OK)
        sqlite3_result_error_code(call->context, result);
    return LOCKDB_OK;
}

static lockdb_status count_routes(struct sql_call *call, lockdb_count *count)
{
    struct statement *statement = call->statement;
    const uint32_t codes = call->table->lock->codes;
    if (strcmp(statement->counted.id, call->table->row.info.id) != 0 ||
        statement->counted.lock.start != call->start) {
        statement->counted = call->table->row.info;
        statement->counted.lock.start = call->start;
        statement->repeats = 0;
    }
    if (statement->repeats < FEW_COUNTS) {
        statement->repeats += codes <= MOST_COUNTED_CODES;
        return lockdb_count_routes(call->table, call->start, &call->target, NULL, count,
                                   &call->error);
    }
    if (statement->repeats == FEW_COUNTS) {
        free(statement->counts);
        if (!(statement->counts = allocate(codes, sizeof *count)))
            return FAIL_NO_MEMORY(&call->error);
        TRY(lockdb_count_routes(call->table, call->start, NULL, NULL, statement->counts,
                                &call->error));
        statement->repeats++;
    }
    *count = statement->counts[call->target];
    return LOCKDB_OK;
}

static lockdb_status give_count(struct sql_call *call)
{
    lockdb_count count;
    TRY(read_question(call));
    TRY(count_routes(call, &count));
    for (uint32_t power = 0; power < MIN(count.exponent, 400); power++) /* beyond lies infinity */
        count.value *= 10;
    if (count.value < 0x1p53)
        sqlite3_result_int64(call->context, (int64_t)count.value);
    else
        sqlite3_result_double(call->context, count.value);
    return LOCKDB_OK;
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

/* Adds the members of a JSON array, but for nulls, as codes of the standard lock. */
static lockdb_status value_deadends(sqlite3 *sql, sqlite3_value *list, struct code_array *deadends,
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

static lockdb_status read_set(struct sql_call *call, lockdb_set *set)
{
    struct code_array *deadends = &call->statement->deadends;
    deadends->count = 0;
    TRY(value_deadends(sqlite3_context_db_handle(call->context), call->arguments[0], deadends,
                       &call->error));
    *set = (lockdb_set){standard, deadends->items, deadends->count};
    return LOCKDB_OK;
}

static lockdb_status give_solution(struct sql_call *call)
{
    lockdb_set set;
    lockdb_answer answer;
    TRY(read_set(call, &set));
    TRY(value_code(call->arguments[1], &standard, &call->target, &call->error));
    TRY(lockdb_solve(&set, call->target, &answer, NULL, &call->error));
    sqlite3_result_int(call->context, answer.distance);
    return LOCKDB_OK;
}

static lockdb_status claim_name(struct sql_call *call, const char *id, char name[LOCKDB_NAME_SIZE])
{
    char digits[24];
    size_t length;
    const char *text = value_name(call->arguments[1], digits, &length);
    TRY(text ? lockdb_name_check(text, length, name, &call->error) : FAIL_NO_MEMORY(&call->error));
    TRY(name_map_add(&call->statement->given, name, strlen(name), id, &call->error));
    if (strcmp(name_map_find(&call->statement->given, name, strlen(name)), id) == 0)
        return LOCKDB_OK;
    return FAIL(&call->error, LOCKDB_INVALID,
                "this statement gives the name %s to two different sets; GROUP BY the name, or "
                "give each set its own",
                show_string(name).text);
}

static lockdb_status add_set(struct sql_call *call)
{
    struct connection *connection = call->statement->scope.connection;
    uint64_t bits[(BLOCK_CODES + 63) / 64];
    struct deadends deadends = {.bits = bits};
    char name[LOCKDB_NAME_SIZE] = "";
    lockdb_set set;
    TRY(read_set(call, &set));
    deadends_fill(&deadends, &set);
    deadends_identify(&deadends, &standard);
    if (call->count == 2 && !has_null(call->arguments, 2))
        TRY(claim_name(call, deadends.digest.id, name));
    const sqlite3_int64 callers_rowid = sqlite3_last_insert_rowid(connection->sql);
    const lockdb_status status = connection_add(connection, &deadends, name, &call->error);
    sqlite3_set_last_insert_rowid(connection->sql, callers_rowid);
    sqlite3_result_text(call->context, deadends.digest.id, ID_DIGITS, SQLITE_TRANSIENT);
    return status;
}

/* A NULL among the first `needed` arguments gives NULL. */
static ALWAYS_INLINE void run(sqlite3_context *context, int count, sqlite3_value **arguments,
                              int needed, lockdb_status (*work)(struct sql_call *call))
{
    struct sql_call call; /* not zeroed: its error is large */
    call.context = context;
    call.count = count;
    call.arguments = arguments;
    if (has_null(arguments, needed))
        return;
    const lockdb_status status =
        (call.statement = statement_of(context)) ? work(&call) : FAIL_NO_MEMORY(&call.error);
    if (status != LOCKDB_OK) {
        const int result = result_for(status, &call.error);
        sqlite3_result_error(context, call.error.message, -1);
        sqlite3_result_error_code(context, result);
    }
}

#define SQL_FUNCTION(name, needed, work)                                             \
    static void name(sqlite3_context *context, int count, sqlite3_value **arguments) \
    {                                                                                \
        run(context, count, arguments, needed, work);                                \
    }

SQL_FUNCTION(lock_distance, count, give_distance)
SQL_FUNCTION(lock_path, count, give_path)
SQL_FUNCTION(lock_count, count, give_count)
SQL_FUNCTION(lock_solve, count, give_solution)
SQL_FUNCTION(lock_add, 1, add_set)

/* Those that read tables are neither deterministic nor innocuous. */
static const struct function {
    const char *name;
    int fewest, most; /* arguments */
    int flags;
    void (*call)(sqlite3_context *context, int count, sqlite3_value **arguments);
} functions[] = {
    {"lock_distance", 2, 3, 0, lock_distance},
    {"lock_path", 2, 3, SQLITE_RESULT_SUBTYPE, lock_path},
    {"lock_count", 2, 3, 0, lock_count},
    {"lock_solve", 2, 2, SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, lock_solve},
    {"lock_add", 1, 2, SQLITE_DIRECTONLY, lock_add},
};

static int register_all(sqlite3 *sql, struct connection *connection)
{
    int result = register_lock_table(sql, connection);
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        for (int count = each->fewest; count <= each->most && result == SQLITE_OK; count++)
            result = sqlite3_create_function_v2(sql, each->name, count, SQLITE_UTF8 | each->flags,
                                                connection_retain(connection), each->call, NULL,
                                                NULL, connection_release);
    }
    return result;
}

/* SQLite derives this name from the file's. */
__attribute__((visibility("default"))) int sqlite3_lockdb_init(sqlite3 *sql, char **message,
                                                               const sqlite3_api_routines *api);

int sqlite3_lockdb_init(sqlite3 *sql, char **message, const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api)
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *message = sqlite3_mprintf("lockdb needs SQLite 3.39 or later, and this is %s",
                                   sqlite3_libversion());
        return SQLITE_ERROR;
    }
    struct connection *connection = connection_new(sql);
    if (!connection)
        return SQLITE_NOMEM;
    const int result = register_all(sql, connection);
    connection_release(connection);
    return result;
}
