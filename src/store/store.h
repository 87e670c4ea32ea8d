/* The lockdb tables in one schema of an SQLite connection: format, statements and transactions. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/error.h"
#include "store/sqlite.h"

enum statement {
    SQL_BEGIN,
    SQL_COMMIT,
    SQL_IDLE_WRITE,
    SQL_APPLICATION,
    SQL_FORMAT,
    SQL_LAST_KEY,
    SQL_IDS_FROM,
    SQL_FIND_SET,
    SQL_READ_SET,
    SQL_READ_BLOCK,
    SQL_INSERT_SET,
    SQL_INSERT_BLOCK,
    SQL_INSERT_SETS,
    SQL_INSERT_BLOCKS,
    SQL_DELETE_BLOCKS,
    SQL_DELETE_UNUSED_BLOCKS,
    SQL_DELETE_SET,
    SQL_NAMES_TABLE,
    SQL_FIND_NAME,
    SQL_NAMES_OF_SET,
    SQL_ALL_NAMES,
    SQL_INDEXED_NAMES,
    SQL_PUT_NAME,
    SQL_DELETE_NAME,
    SQL_DELETE_NAMES,
    STATEMENT_COUNT
};

struct store {
    sqlite3 *sql; /* NULL while the file is closed to spare a descriptor; any use opens it again */
    lockdb_status (*reopen)(struct store *store, lockdb_error *error);
    uint32_t openings;
    const char *schema;               /* "main", or the name of an attached database */
    const char *name;                 /* for messages */
    bool is_guest;                    /* the connection and its transactions are someone else's */
    uint32_t read_depth;              /* calls of store_begin_read that are not ended yet */
    bool has_tables;                  /* false while the database is still blank */
    bool has_names;                   /* there was a table of names when it was last looked for */
    bool has_savepoint, is_outermost; /* of a guest that is writing */
    bool was_stopped;                 /* the busy handler gave up because it was asked to */
    bool may_not_wait;         /* for longer than another commit takes: no callback can be asked */
    uint64_t names_checked_in; /* a store_version, or 0 */
    int64_t free_key;          /* for the next set of this transaction, or 0 if not known yet */
    bool has_statements;
    sqlite3_stmt *statements[STATEMENT_COUNT];
};

/* Refuses a foreign or newer database, and sets `has_tables`. */
lockdb_status store_check_format(struct store *store, lockdb_error *error);

/* Creates the tables in a blank database, unless another process gets there first. */
lockdb_status store_create_tables(struct store *store, lockdb_error *error);

/* Prepares `text`, in which every @ stands for the schema, or takes it from the last time. */
lockdb_status store_prepare(struct store *store, enum statement kept_as, const char *text,
                            sqlite3_stmt **statement, lockdb_error *error);

/* The same for a statement that the caller finalizes. */
lockdb_status store_prepare_once(struct store *store, const char *text, sqlite3_stmt **statement,
                                 lockdb_error *error);

/* Runs a prepared statement that gives no rows, and resets it. */
lockdb_status store_run(struct store *store, sqlite3_stmt *statement, lockdb_error *error);

/* Steps on; LOCKDB_NOT_FOUND, with `error` left alone, when there is no further row. */
lockdb_status store_next_row(struct store *store, sqlite3_stmt *statement, lockdb_error *error);

/* Runs a text of one statement or several, once. */
lockdb_status store_execute(struct store *store, const char *text, lockdb_error *error);

/* Runs a text with @ once, for the first column of its first row. */
lockdb_status store_read_number(struct store *store, const char *text, int64_t *number,
                                lockdb_error *error);

/* The same with a statement that is kept. */
lockdb_status store_ask(struct store *store, enum statement kept_as, const char *text,
                        int64_t *number, lockdb_error *error);

/* Finalizes the prepared statements. The store stays usable. */
void store_release(struct store *store);

/* Turns an SQLite result into a status, with the cause and the cure. OK, ROW and DONE are fine. */
lockdb_status store_status(const struct store *store, int result, lockdb_error *error);
lockdb_status store_fail_foreign(const char *name, lockdb_error *error);
lockdb_status store_fail_damaged(const struct store *store, const char *cause, lockdb_error *error);

/* What helps when the damage is to the file, and not to one set in it. */
#define FILE_CURE                                                                                  \
    "restore a copy, or merge the file into a new database, which saves what is sound, and build " \
    "and name the rest again"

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

#endif
