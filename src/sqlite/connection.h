/*
 * The extension's state on one host connection: the tables that it has loaded there.
 *
 * No counter of SQLite's shows every way in which a database can be replaced or rolled back. So
 * each statement finds out anew what a name stands for. Only decoded tables outlive it, since a
 * set's digest settles its table.
 */
#ifndef SQLITE_CONNECTION_H
#define SQLITE_CONNECTION_H

#include "lookup/table_cache.h"

struct connection {
    sqlite3 *sql;
    uint32_t references;
    uint32_t users; /* statements and cursors that are under way */
    struct schema *schemas;
    struct block_cache *blocks;
    lockdb_cache *cache;
    bool has_failed; /* one of our functions has, since lock_build took its last row */
};

/* Counted: each SQL function and the module holds one reference. NULL if out of memory. */
struct connection *connection_new(sqlite3 *sql);
struct connection *connection_retain(struct connection *connection);
void connection_release(void *context);

/* For a user, from its beginning to its end. */
void connection_enter(struct connection *connection);
void connection_leave(void *context);

/* The connection of a function, which has entered it until the calling statement ends. */
struct connection *connection_of_call(sqlite3_context *context);

/* Where sets are written. A blank database gets its tables. */
lockdb_status connection_store_to_write(struct connection *connection, struct store **store,
                                        lockdb_error *error);

/* The table lasts until the next call. */
lockdb_status connection_table(struct connection *connection, sqlite3_value *name,
                               lockdb_table **table, lockdb_error *error);

/* Call one of these before returning to SQLite. The first gives its result code for `status`. */
int connection_conclude(struct connection *connection, lockdb_status status);
void conclude_call(sqlite3_context *context, lockdb_status status, const lockdb_error *error);

#endif
