#include "store/file.h"

#include "base/progress.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAP_MS = 10 };

/*
 * The journal stays SQLite's default, the rollback journal: a WAL database cannot be read in a
 * read-only directory, and loses commits when it is copied alone.
 *
 * EXTRA also syncs the journal's removal, which is the moment of commit. The cache holds all that
 * one burst changes in a database of a million sets; beyond that it spills, and memory stays
 * bounded. Only a blank file takes the page size: twice the default halves the writes of a commit
 * and wastes less room, and more would slow the loading of tables.
 */
static const char writer_settings[] =
    "PRAGMA page_size = 8192; PRAGMA synchronous = EXTRA; PRAGMA cache_size = -57344";

/* A reader still opens the file to write where it may, to roll back a crashed writer's journal. */
static const char reader_settings[] = "PRAGMA query_only = ON";

static int wait_while_busy(void *context, int attempts)
{
    struct store_file *file = context;
    const lockdb_options *options = file->options;
    if (attempts == 0)
        file->busy_since_ms = monotonic_ms();
    if (file->store.may_not_wait && attempts > LONGEST_NAP_MS)
        return 0;
    /* A commit is usually over within the first few naps, which go unreported. */
    file->store.was_stopped =
        attempts > 2 * LONGEST_NAP_MS &&
        progress_report(options, "waiting for the database", 0, 0, NULL) != LOCKDB_OK;
    if (file->store.was_stopped || monotonic_ms() - file->busy_since_ms >= options->wait_ms)
        return 0;
    sqlite3_sleep(MIN(attempts + 1, LONGEST_NAP_MS));
    return 1;
}

static lockdb_status check_path(const struct store_file *file, lockdb_mode mode,
                                lockdb_error *error)
{
    const char *name = file->store.name;
    struct stat facts;
    if (stat(file->path, &facts) != 0) {
        if (errno != ENOENT)
            return FAIL(error, LOCKDB_IO, "%s: %s; check the path", show_bare(name).text,
                        strerror(errno));
        if (mode == LOCKDB_CREATE)
            return LOCKDB_OK;
        return FAIL(error, LOCKDB_IO,
                    "%s: no such database; check the path, or build a set to create it",
                    show_bare(name).text);
    }
    /* SQLite takes a file of one byte for an empty one, and would write over it. */
    if (!S_ISREG(facts.st_mode) || facts.st_size == 1)
        return store_fail_foreign(name, error);
    return LOCKDB_OK;
}

static lockdb_status connect_to(struct store_file *file, lockdb_mode mode, lockdb_error *error)
{
    struct store *store = &file->store;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                      (mode == LOCKDB_CREATE ? SQLITE_OPEN_CREATE : 0);
    const int result = sqlite3_open_v2(file->path, &store->sql, flags, NULL);
    if (result == SQLITE_CANTOPEN)
        return FAIL(error, LOCKDB_IO,
                    "%s: cannot open the database: %s; check the path and its permissions",
                    show_bare(store->name).text, strerror(sqlite3_system_errno(store->sql)));
    TRY(store_status(store, result, error));
    sqlite3_busy_handler(store->sql, wait_while_busy, file);
    /* Whoever wrote the file, nothing in its schema gets to run. */
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    /* The file may be someone else's: closing must not fold in their WAL, nor leave one of ours. */
    const bool has_wal =
        access(sqlite3_filename_wal(sqlite3_db_filename(store->sql, "main")), F_OK) == 0;
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)has_wal, NULL);
    TRY(store_check_format(store, error));
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);

    TRY(store_execute(store, mode == LOCKDB_READ ? reader_settings : writer_settings, error));
    return mode == LOCKDB_CREATE && !store->has_tables ? store_create_tables(store, error)
                                                       : LOCKDB_OK;
}

lockdb_status store_file_open(struct store_file *file, lockdb_mode mode, lockdb_error *error)
{
    file->store.schema = "main";
    file->store.openings++;
    file->store.has_names = false;
    TRY(check_path(file, mode, error));
    const lockdb_status status = connect_to(file, mode, error);
    if (status != LOCKDB_OK)
        store_file_close(file);
    return status;
}

void store_file_close(struct store_file *file)
{
    store_release(&file->store);
    sqlite3_close(file->store.sql);
    file->store.sql = NULL;
}
