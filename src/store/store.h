/* The lockdb tables in one schema of an SQLite connection: format, statements and transactions. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/dictionary.h"
#include "base/error.h"

/* SQLite's API. The extension must use its host's copy: two in one process break file locks. */
#ifdef LOCKDB_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif

#define OLDEST_SQLITE 3039000 /* for sqlite3_db_name */

#if SQLITE_VERSION_NUMBER < OLDEST_SQLITE
#error "lockdb needs SQLite 3.39 or later; install it, and name its folder in PKG_CONFIG_PATH"
#endif

/* A host may have switched on extended result codes. */
static inline int primary_result(int result)
{
    return result & 0xff;
}

enum { MAX_STATEMENTS = 56 };

struct store {
    sqlite3 *sql; /* NULL while the file is closed to spare a descriptor; any use opens it again */
    lockdb_status (*reopen)(struct store *store, lockdb_error *error);
    void (*follow_file)(struct store *store); /* closes it if another has taken its path; or NULL */
    uint32_t times_opened;
    const char *schema;               /* "main", or the name of an attached database */
    const char *name;                 /* for messages */
    bool is_guest;                    /* the connection and its transactions are someone else's */
    uint32_t read_depth;              /* calls of store_begin_read that are not ended yet */
    bool has_tables;                  /* false while the database is still blank */
    bool has_names;                   /* there was a table of names when it was last looked for */
    bool has_savepoint, is_outermost; /* of a guest that is writing */
    bool is_damaged;                  /* the file has been found so, and not just a set in it */
    bool was_stopped;                 /* the busy handler gave up because it was asked to */
    bool may_not_wait;         /* for longer than another commit takes: no callback can be asked */
    uint64_t names_checked_in; /* a store_version, or 0 */
    unsigned sound_parts;      /* that have passed the check before a deletion */
    int64_t sound_in;          /* the data_version in which they did */
    /* Releases before 2.0.0 stored names as they were spelled. These are the ones not in NFC. */
    struct dictionary odd_names;
    bool knows_odd_names;
    int64_t free_key;   /* for the next set of this transaction, or 0 if not known yet */
    uint64_t read_back; /* how many ids have been, in this call; UINT64_MAX once there is no need */
    sqlite3_stmt *hold, *idle_write; /* of a guest; the first is among those below */
    size_t statement_count;
    struct {
        const char *text;
        sqlite3_stmt *prepared;
    } statements[MAX_STATEMENTS];
};

static inline lockdb_status store_keep_open(struct store *store, lockdb_error *error)
{
    return store->sql ? LOCKDB_OK : store->reopen(store, error);
}

/* Refuses a foreign or newer database, and sets `has_tables`. */
lockdb_status store_check_format(struct store *store, lockdb_error *error);

/* Creates the tables in a blank database, unless another process gets there first. */
lockdb_status store_create_tables(struct store *store, lockdb_error *error);

/* Prepares a literal `text`, in which @ stands for the schema, or takes it from the last time. */
lockdb_status store_prepare(struct store *store, const char *text, sqlite3_stmt **statement,
                            lockdb_error *error);

/* Runs a prepared statement that gives no rows, and resets it. */
lockdb_status store_run(struct store *store, sqlite3_stmt *statement, lockdb_error *error);

/* Steps on; LOCKDB_NOT_FOUND, with `error` left alone, when there is no further row. */
lockdb_status store_next_row(struct store *store, sqlite3_stmt *statement, lockdb_error *error);

/* Runs a text of one statement or several, once. */
lockdb_status store_execute(struct store *store, const char *text, lockdb_error *error);

/* Prepares and runs a text, for the first column of its first row. */
lockdb_status store_ask(struct store *store, const char *text, int64_t *number,
                        lockdb_error *error);

/* For when another file may have taken the place of this one. */
void store_forget(struct store *store);

/* Also finalizes the prepared statements. The store stays usable. */
void store_release(struct store *store);

/* Turns an SQLite result into a status, with the cause and the cure. OK, ROW and DONE are fine. */
lockdb_status store_status(struct store *store, int result, lockdb_error *error);
lockdb_status store_fail_to_open(const char *name, int number, lockdb_error *error); /* an errno */
lockdb_status store_fail_foreign(const char *name, lockdb_error *error);
lockdb_status store_fail_damaged(struct store *store, const char *cause, lockdb_error *error);

/* False if the program has configured SQLite for one thread. */
bool store_allows_threads(void);

/* Between these, reads see one state of the file and share one lock. They nest. */
lockdb_status store_begin_read(struct store *store, lockdb_error *error);
void store_end_read(struct store *store);

/* Differs from one read to the next if anyone has committed in between. Never 0. */
uint64_t store_version(const struct store *store);

/*
 * store_end_write commits if `status` is LOCKDB_OK, else rolls back, and returns the outcome. A
 * guest writes inside whatever transaction its host has.
 */
lockdb_status store_begin_write(struct store *store, lockdb_error *error);
lockdb_status store_end_write(struct store *store, lockdb_status status, lockdb_error *error);

/* The name of the VFS through which our own connections open their files, or NULL for the usual. */
const char *store_vfs(void);

/* Bits. */
enum part { PART_SETS = 1, PART_NAMES = 2, ALL_PARTS = PART_SETS | PART_NAMES };

/* SQLite's own check of the pages and indexes of those parts. `report_to` may be NULL. */
lockdb_status store_check_integrity(struct store *store, unsigned parts,
                                    const lockdb_options *report_to, lockdb_error *error);

/*
 * A DELETE on a damaged page can lose that page's other rows without an error, so this comes before
 * each. A part that has passed is checked again only once someone else has written to the file.
 */
lockdb_status store_check_before_deleting(struct store *store, unsigned parts,
                                          const lockdb_options *report_to, lockdb_error *error);

#endif
