/* lock_table(set [, start]): a table-valued function with a row for each code, ascending. */
#include "sqlite/extension.h"

enum column { COLUMN_CODE, COLUMN_DISTANCE, COLUMN_REASON, COLUMN_SET, COLUMN_START, COLUMN_ROWID };

/* Bits. The arguments of a scan are the set, then the start if any, then the codes if any. */
enum plan { PLAN_START = 1, PLAN_ONE_CODE = 2, PLAN_LIST_OF_CODES = 4 };

struct vtab {
    sqlite3_vtab base;
    struct connection *connection;
    struct cursor *unused; /* the cursor that was opened last, until it begins a scan */
};

struct cursor {
    sqlite3_vtab_cursor base;
    struct scope scope;
    sqlite3_value *name, *given_start; /* as they were given; the latter may be NULL */
    lockdb_code start;
    lockdb_table *table;      /* shared with the cache, which may drop it between two rows */
    struct code_array chosen; /* the only codes that can match, ascending; or none, for all */
    size_t at, end;
};

static int connect_table(sqlite3 *sql, void *connection, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message)
{
    (void)count;
    (void)arguments;
    (void)message;
    /* SQLite joins the sides of an OR by this key, so it has to tell arguments apart too. */
    const int result =
        sqlite3_declare_vtab(sql, "CREATE TABLE x(code TEXT, distance INTEGER, reason TEXT, set_id "
                                  "HIDDEN, lock_start HIDDEN, rowid "
                                  "INTEGER HIDDEN, PRIMARY KEY (set_id, rowid)) WITHOUT ROWID");
    if (result != SQLITE_OK)
        return result;
    struct vtab *made = allocate_zeroed(1, sizeof *made);
    if (!made)
        return SQLITE_NOMEM;
    made->connection = connection_retain(connection);
    made->connection->virtual_tables++;
    *table = &made->base;
    return SQLITE_OK;
}

static struct connection *connection_of(const sqlite3_vtab *table)
{
    return ((const struct vtab *)table)->connection;
}

static int disconnect_table(sqlite3_vtab *table)
{
    connection_of(table)->virtual_tables--;
    connection_tidy(connection_of(table));
    connection_release(connection_of(table));
    free(table);
    return SQLITE_OK;
}

static int report(sqlite3_vtab *table, lockdb_status status, lockdb_error *error)
{
    if (status == LOCKDB_OK)
        return SQLITE_OK;
    const int result = result_for(status, error);
    sqlite3_free(table->zErrMsg);
    table->zErrMsg = sqlite3_mprintf("%s", error->message);
    return result;
}

static bool is_usable_equality(sqlite3_index_info *plan, int i, enum column column)
{
    const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
    return constraint->usable && constraint->iColumn == (int)column &&
           constraint->op == SQLITE_INDEX_CONSTRAINT_EQ &&
           sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") == 0;
}

/* The first constraint `column = ...` that is usable, or -1. */
static int find_equality(sqlite3_index_info *plan, enum column column, bool *is_mentioned)
{
    for (int i = 0; i < plan->nConstraint; i++) {
        *is_mentioned |= plan->aConstraint[i].iColumn == (int)column &&
                         plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
        if (is_usable_equality(plan, i, column))
            return i;
    }
    return -1;
}

/*
 * A lookup by code is right for a literal and for a whole list. Any other value may be a member of
 * `(code, x) IN (SELECT ...)`, for which SQLite would drop and repeat rows, and nothing tells that
 * from a join. But SQLite always asks for a plan without the IN as well. So a plan costs more for
 * each such value that it could use, and is then taken only where there is no other: for a
 * parameter, a correlated subquery, a LEFT JOIN or a CROSS JOIN.
 */
static int choose_lookup(sqlite3_index_info *plan)
{
    int doubtful = 0;
    int chosen = -1;
    for (int i = 0; i < plan->nConstraint; i++) {
        if (!is_usable_equality(plan, i, COLUMN_CODE))
            continue;
        if (sqlite3_vtab_in(plan, i, -1) ||
            sqlite3_vtab_rhs_value(plan, i, &(sqlite3_value *){NULL}) == SQLITE_OK) {
            plan->estimatedRows = 1;
            return i;
        }
        chosen = i;
        doubtful++;
    }
    plan->estimatedRows = (sqlite3_int64)BLOCK_CODES << MIN(2 * doubtful, 32);
    return chosen;
}

static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    (void)table;
    bool has_set = false;
    bool has_start = false;
    const int set = find_equality(plan, COLUMN_SET, &has_set);
    const int start = find_equality(plan, COLUMN_START, &has_start);
    /*
     * SQLite also asks about each side of an OR alone, so a plan without a set fails only if it
     * runs.
     */
    if (set < 0) {
        plan->estimatedCost = 1e30;
        return has_set ? SQLITE_CONSTRAINT : SQLITE_OK;
    }
    if (has_start && start < 0)
        return SQLITE_CONSTRAINT;
    plan->aConstraintUsage[set] =
        (struct sqlite3_index_constraint_usage){.argvIndex = 1, .omit = 1};
    if (has_start)
        plan->aConstraintUsage[start] =
            (struct sqlite3_index_constraint_usage){.argvIndex = 2, .omit = 1};
    plan->idxNum = has_start ? PLAN_START : 0;
    /* SQLite still checks each match. For IN it has the right affinity only with the whole list. */
    const int code = choose_lookup(plan);
    if (code >= 0) {
        plan->aConstraintUsage[code].argvIndex = 2 + has_start;
        plan->idxNum |= sqlite3_vtab_in(plan, code, 1) ? PLAN_LIST_OF_CODES : PLAN_ONE_CODE;
    }
    plan->estimatedCost = (double)plan->estimatedRows;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    struct cursor *made = ((struct vtab *)table)->unused = allocate_zeroed(1, sizeof *made);
    if (!made)
        return SQLITE_NOMEM;
    scope_begin(&made->scope, connection_of(table));
    *cursor = &made->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    sqlite3_value_free(cursor->name);
    sqlite3_value_free(cursor->given_start);
    lockdb_unload(cursor->table);
    free(cursor->chosen.items);
    /* A subquery gets a cursor for each outer row, and opens it before the old one closes. */
    struct cursor **heir = &((struct vtab *)base->pVtab)->unused;
    if (*heir && *heir != cursor && (*heir)->scope.names.names.count == 0) {
        (*heir)->scope.names = cursor->scope.names;
        cursor->scope.names = (struct name_map){0};
    }
    *heir = NULL;
    scope_end(&cursor->scope);
    free(cursor);
    return SQLITE_OK;
}

static lockdb_status load_table(struct cursor *cursor, sqlite3_value *name, sqlite3_value *start,
                                lockdb_error *error)
{
    lockdb_table *cached;
    TRY(scope_table(&cursor->scope, name, &cached, error));
    cached->sharers++;
    lockdb_unload(cursor->table);
    cursor->table = cached;
    sqlite3_value_free(cursor->name);
    cursor->name = sqlite3_value_dup(name);
    sqlite3_value_free(cursor->given_start);
    cursor->given_start = sqlite3_value_dup(start);
    if (!cursor->name || (start && !cursor->given_start))
        return FAIL_NO_MEMORY(error);
    cursor->start = cached->lock->start;
    return start ? value_code(start, &cached->lock->spec, &cursor->start, error) : LOCKDB_OK;
}

static lockdb_code code_at(const struct cursor *cursor)
{
    return cursor->chosen.count > 0 ? cursor->chosen.items[cursor->at] : (lockdb_code)cursor->at;
}

static lockdb_status distance_at(const struct cursor *cursor, int32_t *distance,
                                 lockdb_error *error)
{
    const lockdb_code code = code_at(cursor);
    return lockdb_distances_from(cursor->table, &cursor->start, &code, 1, distance, NULL, error);
}

/* Whatever the affinities, a value can equal only the code that it reads as. */
static bool choose(struct cursor *cursor, sqlite3_value *value)
{
    struct code_array *chosen = &cursor->chosen;
    if (!ARRAY_RESERVE(chosen, 1))
        return false;
    chosen->count += sqlite3_value_type(value) != SQLITE_BLOB &&
                     value_code(value, &lockdb_table_info(cursor->table)->lock,
                                &chosen->items[chosen->count], NULL) == LOCKDB_OK;
    return true;
}

static int compare_codes(const void *a, const void *b)
{
    return (int)*(const lockdb_code *)a - (int)*(const lockdb_code *)b;
}

static bool choose_list(struct cursor *cursor, sqlite3_value *list)
{
    sqlite3_value *value;
    int result = sqlite3_vtab_in_first(list, &value);
    while (result == SQLITE_OK && choose(cursor, value))
        result = sqlite3_vtab_in_next(list, &value);
    struct code_array *chosen = &cursor->chosen;
    if (chosen->count > 1)
        qsort(chosen->items, chosen->count, sizeof *chosen->items, compare_codes);
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        if (kept == 0 || chosen->items[i] != chosen->items[kept - 1])
            chosen->items[kept++] = chosen->items[i];
    }
    chosen->count = kept;
    return result == SQLITE_DONE;
}

static int begin_scan(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int count,
                      sqlite3_value **arguments)
{
    (void)plan_name;
    struct cursor *cursor = (struct cursor *)base;
    cursor->at = cursor->end = cursor->chosen.count = 0;
    ((struct vtab *)base->pVtab)->unused = NULL;
    if (count == 0)
        return report(base->pVtab, LOCKDB_INVALID,
                      &(lockdb_error){"lock_table needs a set; write lock_table('ID')"});
    if (has_null(arguments, plan & PLAN_START ? 2 : 1))
        return SQLITE_OK;
    lockdb_error error;
    const lockdb_status status =
        load_table(cursor, arguments[0], plan & PLAN_START ? arguments[1] : NULL, &error);
    if (status != LOCKDB_OK)
        return report(base->pVtab, status, &error);

    const bool has_codes = plan & (PLAN_ONE_CODE | PLAN_LIST_OF_CODES);
    if (has_codes && !(plan & PLAN_ONE_CODE ? choose : choose_list)(cursor, arguments[count - 1]))
        return SQLITE_NOMEM;
    cursor->end = has_codes ? cursor->chosen.count : cursor->table->lock->codes;

    /* Reading the first row now makes a damaged table an error even for count(*). */
    int32_t distance;
    return report(base->pVtab, distance_at(cursor, &distance, &error), &error);
}

static int next_row(sqlite3_vtab_cursor *base)
{
    ((struct cursor *)base)->at++;
    return SQLITE_OK;
}

static int is_past_end(sqlite3_vtab_cursor *base)
{
    const struct cursor *cursor = (const struct cursor *)base;
    return cursor->at >= cursor->end;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (const struct cursor *)base;
    lockdb_answer answer = {0, LOCKDB_REACHED};
    lockdb_status status = LOCKDB_OK;
    lockdb_error error;
    if (column == COLUMN_CODE) {
        sqlite3_result_text(
            context, code_text(&lockdb_table_info(cursor->table)->lock, code_at(cursor)).text, -1,
            SQLITE_TRANSIENT);
    } else if (column == COLUMN_DISTANCE) {
        status = distance_at(cursor, &answer.distance, &error);
        sqlite3_result_int(context, answer.distance);
    } else if (column == COLUMN_REASON) {
        status = lockdb_explain_from(cursor->table, cursor->start, code_at(cursor), &answer, NULL,
                                     &error);
        if (answer.reason != LOCKDB_REACHED)
            sqlite3_result_text(context, lockdb_reason_name(answer.reason), -1, SQLITE_STATIC);
    } else if (column == COLUMN_ROWID) {
        const int64_t tables_before = cursor->given_start ? (int64_t)cursor->start + 1 : 0;
        sqlite3_result_int64(context, tables_before * MAX_CODES + code_at(cursor));
    } else if (column == COLUMN_SET) {
        sqlite3_result_value(context, cursor->name);
    } else if (cursor->given_start) {
        sqlite3_result_value(context, cursor->given_start);
    } else { /* a condition on it would only filter the rows of the set's own start */
        status = FAIL(&error, LOCKDB_INVALID,
                      "lock_table has no start here; write lock_table('ID', '0000')");
    }
    return report(base->pVtab, status, &error);
}

int register_lock_table(sqlite3 *sql, struct connection *connection)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_scan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = begin_scan,
        .xNext = next_row,
        .xEof = is_past_end,
        .xColumn = read_column,
    };
    return sqlite3_create_module_v2(sql, "lock_table", &module, connection_retain(connection),
                                    connection_release);
}
