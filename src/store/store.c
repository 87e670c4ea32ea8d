#include "store/store.h"

#include "base/progress.h"

#include <string.h>

/* As schema.sql sets them. */
enum { APPLICATION_ID = 0x4c4f434b, FORMAT_VERSION = 1 };

enum { STEPS_BETWEEN_REPORTS = 100000 };

static const char schema_sql[] = {
#include "schema.inc"
    0};

lockdb_status store_fail_foreign(const char *name, lockdb_error *error)
{
    return FAIL(error, LOCKDB_FOREIGN, "%s: not a lockdb database; choose another file",
                show_bare(name).text);
}

static lockdb_status fail_damaged_file(const struct store *store, const char *cause,
                                       lockdb_error *error)
{
    return FAIL(error, LOCKDB_DAMAGED,
                "%s: the file is damaged (%s); restore a copy, or merge it into a new "
                "database, which saves its sound sets, and build the rest again",
                show_bare(store->name).text, show_bare(cause).text);
}

static const char *cure_for(int result)
{
    switch (result) {
    case SQLITE_FULL:
        return "free some space and try again";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return "check that you may write to the file and its directory";
    default:
        return "check the disk and its free space, and try again";
    }
}

lockdb_status store_status(const struct store *store, int result, lockdb_error *error)
{
    switch (result) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return LOCKDB_OK;
    case SQLITE_NOMEM:
        return FAIL_NO_MEMORY(error);
    case SQLITE_NOTADB:
        return store_fail_foreign(store->name, error);
    case SQLITE_ERROR: /* the statements are fixed, so the schema is not what it should be */
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
        return fail_damaged_file(store, sqlite3_errmsg(store->sql), error);
    case SQLITE_INTERRUPT:
        return FAIL_STOPPED(error);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        if (store->was_stopped)
            return FAIL_STOPPED(error);
        return FAIL(error, LOCKDB_BUSY,
                    "%s: the database is busy; try again when the program that holds it is done",
                    show_bare(store->name).text);
    default:
        return FAIL(error, LOCKDB_IO, "%s: %s; %s", show_bare(store->name).text,
                    sqlite3_errstr(result), cure_for(result));
    }
}

/* Puts the schema's name for every @. NULL if out of memory; else for sqlite3_free. */
static char *expand(const struct store *store, const char *text)
{
    sqlite3_str *expanded = sqlite3_str_new(store->sql);
    for (const char *mark; (mark = strchr(text, '@')); text = mark + 1)
        sqlite3_str_appendf(expanded, "%.*s\"%w\"", (int)(mark - text), text, store->schema);
    sqlite3_str_appendall(expanded, text);
    return sqlite3_str_finish(expanded);
}

static lockdb_status prepare(struct store *store, const char *text, sqlite3_stmt **statement,
                             lockdb_error *error)
{
    char *sql = expand(store, text);
    const int result =
        sql ? sqlite3_prepare_v2(store->sql, sql, -1, statement, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return store_status(store, result, error);
}

lockdb_status store_prepare(struct store *store, enum statement kept_as, const char *text,
                            sqlite3_stmt **statement, lockdb_error *error)
{
    if (!store->statements[kept_as])
        TRY(prepare(store, text, &store->statements[kept_as], error));
    store->has_statements = true;
    *statement = store->statements[kept_as];
    return LOCKDB_OK;
}

void store_release(struct store *store)
{
    if (!store->has_statements) /* the extension comes here for every row */
        return;
    for (size_t kept_as = 0; kept_as < STATEMENT_COUNT; kept_as++) {
        sqlite3_finalize(store->statements[kept_as]);
        store->statements[kept_as] = NULL;
    }
    store->has_statements = false;
}

lockdb_status store_execute(struct store *store, const char *text, lockdb_error *error)
{
    char *sql = expand(store, text);
    const int result = sql ? sqlite3_exec(store->sql, sql, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return store_status(store, result, error);
}

lockdb_status store_next_row(struct store *store, sqlite3_stmt *statement, lockdb_error *error)
{
    const int result = sqlite3_step(statement);
    return result == SQLITE_DONE ? LOCKDB_NOT_FOUND : store_status(store, result, error);
}

lockdb_status store_read_number(struct store *store, const char *text, int64_t *number,
                                lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    TRY(prepare(store, text, &statement, error));
    const lockdb_status status = store_status(store, sqlite3_step(statement), error);
    *number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return status;
}

/* Inside a transaction, or a database that is being created could look foreign. */
static lockdb_status check_format(struct store *store, lockdb_error *error)
{
    int64_t application;
    int64_t version;
    TRY(store_read_number(store, "PRAGMA @.application_id", &application, error));
    TRY(store_read_number(store, "PRAGMA @.user_version", &version, error));
    store->has_tables = application == APPLICATION_ID && version == FORMAT_VERSION;
    if (store->has_tables)
        return LOCKDB_OK;
    if (application == APPLICATION_ID && version > FORMAT_VERSION)
        return FAIL(
            error, LOCKDB_NEWER,
            "%s: written in the newer format %d, and this lockdb reads up to %d; upgrade lockdb",
            show_bare(store->name).text, (int)version, FORMAT_VERSION);
    if (application != 0 || version != 0)
        return store_fail_foreign(store->name, error);
    /* The shell's .dump keeps neither number, so the tables have to speak for themselves. */
    int64_t objects;
    int64_t ours;
    TRY(store_read_number(store, "SELECT count(*) FROM @.sqlite_master", &objects, error));
    TRY(store_read_number(
        store,
        "SELECT count(*) FROM @.sqlite_master WHERE type = 'table' AND (name = 'lockdb_blocks' OR "
        "name = 'lockdb_sets' AND sql LIKE '%digest_tail%checksum%')",
        &ours, error));
    store->has_tables = ours == 2;
    return objects == 0 || store->has_tables ? LOCKDB_OK : store_fail_foreign(store->name, error);
}

lockdb_status store_check_format(struct store *store, lockdb_error *error)
{
    TRY(store_begin_read(store, error));
    const lockdb_status status = check_format(store, error);
    store_end_read(store);
    return status;
}

lockdb_status store_create_tables(struct store *store, lockdb_error *error)
{
    TRY(store_begin_write(store, error));
    const lockdb_status status =
        store->has_tables ? LOCKDB_OK : store_execute(store, schema_sql, error);
    TRY(store_end_write(store, status, error));
    store->has_tables = true;
    return LOCKDB_OK;
}

lockdb_status store_run(struct store *store, sqlite3_stmt *statement, lockdb_error *error)
{
    const lockdb_status status = store_status(store, sqlite3_step(statement), error);
    sqlite3_reset(statement);
    return status;
}

static lockdb_status run(struct store *store, enum statement kept_as, const char *text,
                         lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(store, kept_as, text, &statement, error));
    return store_run(store, statement, error);
}

static void roll_back(struct store *store)
{
    store->has_names = false;
    if (store->is_guest && !store->is_outermost && store->has_savepoint)
        sqlite3_exec(store->sql, "ROLLBACK TO lockdb; RELEASE lockdb", NULL, NULL, NULL);
    else if ((!store->is_guest || store->has_savepoint) && !sqlite3_get_autocommit(store->sql))
        sqlite3_exec(store->sql, "ROLLBACK", NULL, NULL, NULL);
}

lockdb_status store_begin_read(struct store *store, lockdb_error *error)
{
    /* For want of memory the last may not have ended, and then it serves again. */
    if (store->read_depth == 0 && !store->is_guest && sqlite3_get_autocommit(store->sql))
        TRY(run(store, SQL_BEGIN, "BEGIN", error));
    store->read_depth++;
    return LOCKDB_OK;
}

void store_end_read(struct store *store)
{
    if (--store->read_depth == 0 && !store->is_guest &&
        run(store, SQL_COMMIT, "COMMIT", NULL) != LOCKDB_OK)
        roll_back(store);
}

uint32_t store_version(const struct store *store)
{
    unsigned version = 0;
    sqlite3_file_control(store->sql, store->schema, SQLITE_FCNTL_DATA_VERSION, &version);
    return version;
}

static lockdb_status begin_as_guest(struct store *store, lockdb_error *error)
{
    /* Inside a statement that writes there can be no savepoint, and it is all or nothing anyway. */
    store->is_outermost = sqlite3_get_autocommit(store->sql);
    const int result = sqlite3_exec(store->sql, "SAVEPOINT lockdb", NULL, NULL, NULL);
    store->has_savepoint = result == SQLITE_OK;
    return result == SQLITE_BUSY ? LOCKDB_OK : store_status(store, result, error);
}

lockdb_status store_begin_write(struct store *store, lockdb_error *error)
{
    if (!store->is_guest) /* a read that could not be ended */
        roll_back(store);
    /* IMMEDIATE, because a reader that turns writer fails at once rather than wait its turn. */
    lockdb_status status = store->is_guest ? begin_as_guest(store, error)
                                           : store_execute(store, "BEGIN IMMEDIATE", error);
    if (status == LOCKDB_OK)
        status = check_format(store, error); /* a later release may have migrated it meanwhile */
    if (status != LOCKDB_OK)
        roll_back(store);
    return status;
}

lockdb_status store_end_write(struct store *store, lockdb_status status, lockdb_error *error)
{
    if (status == LOCKDB_OK && !store->is_guest)
        status = run(store, SQL_COMMIT, "COMMIT", error);
    else if (status == LOCKDB_OK && store->has_savepoint)
        status = store_execute(store, "RELEASE lockdb", error);
    if (status != LOCKDB_OK)
        roll_back(store);
    return status;
}

static lockdb_status check_table(struct store *store, const char *pragma, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status = prepare(store, pragma, &statement, error);
    /* A table that is yet to be made, or a user's index on it that needs what we lack. */
    if (sqlite3_errcode(store->sql) == SQLITE_ERROR)
        return LOCKDB_OK;
    TRY(status);
    status = store_status(store, sqlite3_step(statement), error);
    if (status == LOCKDB_OK) {
        const char *verdict = (const char *)sqlite3_column_text(statement, 0);
        const char *heading_end = verdict ? strchr(verdict, '\n') : NULL;
        if (!verdict)
            status = FAIL_NO_MEMORY(error);
        else if (strstr(verdict, "unable to get the page") ||
                 strstr(verdict, "failed to get page")) /* a read error */
            status = store_status(store, SQLITE_IOERR, error);
        else if (strcmp(verdict, "ok") != 0)
            status = fail_damaged_file(store, heading_end ? heading_end + 1 : verdict, error);
    }
    sqlite3_finalize(statement);
    return status;
}

static int is_asked_to_stop(void *options)
{
    return progress_report(options, STAGE_CHECKING, 0, 0, NULL) != LOCKDB_OK;
}

lockdb_status store_check_integrity(struct store *store, const lockdb_options *report_to,
                                    lockdb_error *error)
{
    /* Table by table, since the user's may need collations, functions or modules that we lack. */
    static const char *const pragmas[] = {
        "PRAGMA @.integrity_check(sqlite_master)", /* which covers the free pages */
        "PRAGMA @.integrity_check(lockdb_sets)",
        "PRAGMA @.integrity_check(lockdb_blocks)",
        "PRAGMA @.integrity_check(lockdb_names)",
    };
    lockdb_options options = *report_to;
    lockdb_status status = progress_report(&options, STAGE_CHECKING, 0, 0, error);
    sqlite3_progress_handler(store->sql, STEPS_BETWEEN_REPORTS, is_asked_to_stop, &options);
    for (size_t i = 0; i < COUNT_OF(pragmas) && status == LOCKDB_OK; i++)
        status = check_table(store, pragmas[i], error);
    sqlite3_progress_handler(store->sql, 0, NULL, NULL);
    return status;
}
