/* SQLite's own check of the pages and indexes of lockdb's tables. */
#include "store/store.h"

#include "base/progress.h"

enum { STEPS_BETWEEN_REPORTS = 100000 };

static lockdb_status check_table(struct store *store, const char *pragma, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status = store_prepare(store, pragma, &statement, error);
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
            status = store_fail_damaged(store, heading_end ? heading_end + 1 : verdict, error);
    }
    sqlite3_reset(statement);
    return status;
}

/* A flipped bit in the words PRIMARY KEY leaves a schema that is valid, and all its keys NULL. */
static lockdb_status check_keys(struct store *store, lockdb_error *error)
{
    int64_t has_lost_keys = false;
    if (store->has_tables)
        TRY(store_ask(store,
                      "SELECT (SELECT key IS NOT rowid FROM @.lockdb_sets) OR (SELECT key IS "
                      "NOT rowid FROM @.lockdb_blocks)",
                      &has_lost_keys, error));
    return has_lost_keys ? store_fail_damaged(store, "its schema has lost a key", error)
                         : LOCKDB_OK;
}

static int is_asked_to_stop(void *options)
{
    return progress_report(options, STAGE_CHECKING, 0, 0, NULL) != LOCKDB_OK;
}

/* Table by table, since the user's may need collations, functions or modules that we lack. */
static lockdb_status check_parts(struct store *store, unsigned parts, lockdb_error *error)
{
    /* This also covers the free pages. */
    TRY(check_table(store, "PRAGMA @.integrity_check(sqlite_master)", error));
    if (parts & PART_SETS) {
        TRY(check_keys(store, error));
        TRY(check_table(store, "PRAGMA @.integrity_check(lockdb_sets)", error));
        TRY(check_table(store, "PRAGMA @.integrity_check(lockdb_blocks)", error));
    }
    return parts & PART_NAMES ? check_table(store, "PRAGMA @.integrity_check(lockdb_names)", error)
                              : LOCKDB_OK;
}

lockdb_status store_check_integrity(struct store *store, unsigned parts,
                                    const lockdb_options *report_to, lockdb_error *error)
{
    lockdb_options options = report_to ? *report_to : (lockdb_options){0};
    TRY(progress_report(&options, STAGE_CHECKING, 0, 0, error));
    TRY(store_begin_read(store, error));
    if (report_to) /* else the connection may be a host's, with a handler of its own */
        sqlite3_progress_handler(store->sql, STEPS_BETWEEN_REPORTS, is_asked_to_stop, &options);
    const lockdb_status status = check_parts(store, parts, error);
    if (report_to)
        sqlite3_progress_handler(store->sql, 0, NULL, NULL);
    store_end_read(store);
    return status;
}

lockdb_status store_check_before_deleting(struct store *store, unsigned parts,
                                          const lockdb_options *report_to, lockdb_error *error)
{
    int64_t version; /* which only other connections' commits change */
    TRY(store_ask(store, "PRAGMA @.data_version", &version, error));
    if (version != store->sound_in)
        store->sound_parts = 0;
    store->sound_in = version;
    if (parts & ~store->sound_parts)
        TRY(store_check_integrity(store, parts & ~store->sound_parts, report_to, error));
    store->sound_parts |= parts;
    return LOCKDB_OK;
}
