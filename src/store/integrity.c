#include "store/store.h"

#include "base/progress.h"

#include <string.h>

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
    TRY(progress_report(&options, STAGE_CHECKING, 0, 0, error));
    TRY(store_begin_read(store, error));
    lockdb_status status = check_keys(store, error);
    sqlite3_progress_handler(store->sql, STEPS_BETWEEN_REPORTS, is_asked_to_stop, &options);
    for (size_t i = 0; i < COUNT_OF(pragmas) && status == LOCKDB_OK; i++)
        status = check_table(store, pragmas[i], error);
    sqlite3_progress_handler(store->sql, 0, NULL, NULL);
    store_end_read(store);
    return status;
}
