#include "store/store.h"

#include <errno.h>
#include <string.h>

#ifdef LOCKDB_EXTENSION
SQLITE_EXTENSION_INIT1
#endif

/* As schema.sql sets them. */
enum { APPLICATION_ID = 0x4c4f434b, FORMAT_VERSION = 1 };

static const char schema_sql[] = {
#include "schema.inc"
    0};

lockdb_status store_fail_to_open(const char *name, int number, lockdb_error *error)
{
    return FAIL(error, LOCKDB_IO, "%s: cannot open the database: %s; %s", show_bare(name).text,
                strerror(number),
                number == EMFILE || number == ENFILE
                    ? "close some, or raise the limit with `ulimit -n`"
                    : "check the path and its permissions");
}

lockdb_status store_fail_foreign(const char *name, lockdb_error *error)
{
    return FAIL(error, LOCKDB_FOREIGN, "%s: not a lockdb database; choose another file",
                show_bare(name).text);
}

lockdb_status store_fail_damaged(struct store *store, const char *cause, lockdb_error *error)
{
    store->is_damaged = true;
    return FAIL(error, LOCKDB_DAMAGED, "%s: the file is damaged (%s)", show_bare(store->name).text,
                show_bare(cause).text);
}

bool store_allows_threads(void)
{
    /* sqlite3_threadsafe only tells how it was compiled. */
    sqlite3 *sql;
    sqlite3_open_v2(":memory:", &sql, SQLITE_OPEN_READONLY | SQLITE_OPEN_FULLMUTEX, NULL);
    const bool has_mutex = sql && sqlite3_db_mutex(sql);
    sqlite3_close(sql);
    return has_mutex;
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

lockdb_status store_status(struct store *store, int result, lockdb_error *error)
{
    if (primary_result(result) == SQLITE_CANTOPEN && sqlite3_system_errno(store->sql) == EMFILE)
        return store_fail_to_open(store->name, EMFILE, error); /* its journal, that is */
    switch (primary_result(result)) {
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
        return store_fail_damaged(store, sqlite3_errmsg(store->sql), error);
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
                    sqlite3_errstr(result), cure_for(primary_result(result)));
    }
}

/* Puts the schema's name for every @. NULL if out of memory; else for sqlite3_free. */
static char *expand(const struct store *store, const char *text)
{
    sqlite3_str *expanded = sqlite3_str_new(store->sql);
    for (const char *at_sign; (at_sign = strchr(text, '@')); text = at_sign + 1)
        sqlite3_str_appendf(expanded, "%.*s\"%w\"", (int)(at_sign - text), text, store->schema);
    sqlite3_str_appendall(expanded, text);
    return sqlite3_str_finish(expanded);
}

lockdb_status store_prepare(struct store *store, const char *text, sqlite3_stmt **statement,
                            lockdb_error *error)
{
    size_t at = 0;
    while (at < store->statement_count && store->statements[at].text != text)
        at++;
    if (at == store->statement_count) {
        TRY(store_keep_open(store, error)); /* which prepares some of its own */
        at = store->statement_count;
        char *sql = at < MAX_STATEMENTS ? expand(store, text) : NULL;
        const int result =
            sql ? sqlite3_prepare_v2(store->sql, sql, -1, &store->statements[at].prepared, NULL)
                : SQLITE_NOMEM;
        sqlite3_free(sql);
        TRY(store_status(store, result, error));
        store->statements[store->statement_count++].text = text;
    }
    *statement = store->statements[at].prepared;
    return LOCKDB_OK;
}

void store_forget(struct store *store)
{
    dictionary_clear(&store->odd_names);
    store->knows_odd_names = false;
    store->sound_parts = 0;
}

void store_release(struct store *store)
{
    while (store->statement_count > 0)
        sqlite3_finalize(store->statements[--store->statement_count].prepared);
    sqlite3_finalize(store->idle_write);
    store->hold = store->idle_write = NULL;
    store_forget(store);
}

lockdb_status store_execute(struct store *store, const char *text, lockdb_error *error)
{
    TRY(store_keep_open(store, error));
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

lockdb_status store_ask(struct store *store, const char *text, int64_t *number, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(store, text, &statement, error));
    const lockdb_status status = store_status(store, sqlite3_step(statement), error);
    *number = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return status;
}

/* Inside a transaction, or a database that is being created could look foreign. */
static lockdb_status check_format(struct store *store, lockdb_error *error)
{
    int64_t application;
    int64_t version;
    TRY(store_ask(store, "PRAGMA @.application_id", &application, error));
    TRY(store_ask(store, "PRAGMA @.user_version", &version, error));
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
    TRY(store_ask(store, "SELECT count(*) FROM @.sqlite_master", &objects, error));
    TRY(store_ask(store,
                  "SELECT count(*) FROM @.sqlite_master WHERE type = 'table' AND "
                  "(lower(name) = 'lockdb_blocks' OR "
                  "lower(name) = 'lockdb_sets' AND sql LIKE '%digest_tail%checksum%')",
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

static lockdb_status run(struct store *store, const char *text, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(store, text, &statement, error));
    return store_run(store, statement, error);
}

static void roll_back(struct store *store)
{
    store->has_names = false;
    if (store->is_guest && !store->is_outermost) {
        if (store->has_savepoint)
            sqlite3_exec(store->sql, "ROLLBACK TO lockdb; RELEASE lockdb", NULL, NULL, NULL);
        return;
    }
    if (!sqlite3_get_autocommit(store->sql))
        sqlite3_exec(store->sql, "ROLLBACK", NULL, NULL, NULL);
    /* A host that is cancelling cancels that too. But SQLite rolls back for a cancelled write. */
    if (store->idle_write && !sqlite3_get_autocommit(store->sql))
        store_run(store, store->idle_write, NULL);
}

/* A guest may not BEGIN, but a statement that is left unfinished holds the lock just as well. */
static lockdb_status hold_as_guest(struct store *store, lockdb_error *error)
{
    TRY(store_prepare(store, "PRAGMA @.schema_version", &store->hold, error));
    const lockdb_status status = store_status(store, sqlite3_step(store->hold), error);
    if (status != LOCKDB_OK)
        sqlite3_reset(store->hold);
    return status;
}

lockdb_status store_begin_read(struct store *store, lockdb_error *error)
{
    TRY(store_keep_open(store, error));
    if (store->read_depth == 0 && store->is_guest)
        TRY(hold_as_guest(store, error));
    /* For want of memory the last may not have ended, and then it serves again. */
    else if (store->read_depth == 0 && sqlite3_get_autocommit(store->sql))
        TRY(run(store, "BEGIN", error));
    store->read_depth++;
    return LOCKDB_OK;
}

void store_end_read(struct store *store)
{
    if (--store->read_depth > 0)
        return;
    if (store->is_guest)
        sqlite3_reset(store->hold);
    else if (run(store, "COMMIT", NULL) != LOCKDB_OK)
        roll_back(store);
}

uint64_t store_version(const struct store *store)
{
    unsigned version = 0; /* which begins again each time that the file is opened */
    if (store->sql)
        sqlite3_file_control(store->sql, store->schema, SQLITE_FCNTL_DATA_VERSION, &version);
    return ((uint64_t)store->times_opened + 1) << 32 | version;
}

static lockdb_status begin_as_guest(struct store *store, lockdb_error *error)
{
    store->has_savepoint = false;
    store->is_outermost = sqlite3_get_autocommit(store->sql);
    sqlite3_finalize(store->idle_write); /* which may have expired, and must run without more ado */
    TRY(store_status(
        store, sqlite3_prepare_v2(store->sql, "BEGIN IMMEDIATE", -1, &store->idle_write, NULL),
        error));
    /* Inside a statement that writes there can be no savepoint: SQLite says that it is busy. */
    const int result = sqlite3_exec(store->sql, "SAVEPOINT lockdb", NULL, NULL, NULL);
    store->has_savepoint = result == SQLITE_OK;
    return primary_result(result) == SQLITE_BUSY ? LOCKDB_OK : store_status(store, result, error);
}

/* What is committed to a file that has lost its name would never be seen again. */
static lockdb_status check_in_place(struct store *store, lockdb_error *error)
{
    int has_moved = false;
    sqlite3_file_control(store->sql, store->schema, SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (!has_moved)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_IO,
                "%s: the database was moved or deleted while it was in use; put it back, and try "
                "again",
                show_bare(store->name).text);
}

lockdb_status store_begin_write(struct store *store, lockdb_error *error)
{
    if (!store->is_guest) {
        store->follow_file(store);
        TRY(store_keep_open(store, error));
        roll_back(store); /* a read that could not be ended */
    }
    /* IMMEDIATE, because a reader that turns writer fails at once rather than wait its turn. */
    lockdb_status status = store->is_guest ? begin_as_guest(store, error)
                                           : store_execute(store, "BEGIN IMMEDIATE", error);
    if (status == LOCKDB_OK)
        status = check_format(store, error); /* a later release may have migrated it meanwhile */
    if (status == LOCKDB_OK && !store->is_guest)
        status = check_in_place(store, error);
    if (status != LOCKDB_OK)
        roll_back(store);
    store->read_depth += status == LOCKDB_OK; /* so that a read inside it does not end it */
    store->free_key = 0;
    return status;
}

lockdb_status store_end_write(struct store *store, lockdb_status status, lockdb_error *error)
{
    store->read_depth--;
    if (status == LOCKDB_OK && !store->is_guest)
        status = run(store, "COMMIT", error);
    else if (status == LOCKDB_OK && store->has_savepoint)
        status = store_execute(store, "RELEASE lockdb", error);
    if (status != LOCKDB_OK)
        roll_back(store);
    return status;
}
