/* The extension's state on one host connection: the tables that it has loaded there. */
#ifndef SQLITE_CONNECTION_H
#define SQLITE_CONNECTION_H

#include "lookup/table_cache.h"

struct connection;

/* Counted: each SQL function and the module holds one reference. NULL if out of memory. */
struct connection *connection_new(sqlite3 *sql);
struct connection *connection_retain(struct connection *connection);
void connection_release(void *context);

/* Call whenever a new statement may have begun: sets may have come or gone since the last. */
void connection_refresh(struct connection *connection);

/* Where lock_build writes. A blank database gets its tables. */
lockdb_status connection_store_to_write(struct connection *connection, struct store **store,
                                        lockdb_error *error);

/* The table lasts until the next call. */
lockdb_status connection_table(struct connection *connection, sqlite3_value *name,
                               lockdb_table **table, lockdb_error *error);

/*
 * Call before returning to SQLite: a statement left prepared would keep the connection from
 * closing.
 */
void connection_rest(struct connection *connection);

/* Reads a code that is text, or a whole number, which gets the zeros that the lock needs. */
lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error);

/* The SQLite result for a failure. */
static inline int result_for(lockdb_status status)
{
    if (status == LOCKDB_NO_MEMORY)
        return SQLITE_NOMEM;
    return status == LOCKDB_BUSY ? SQLITE_BUSY : SQLITE_ERROR;
}

/* Makes a failure the function's result. */
void result_status(sqlite3_context *context, lockdb_status status, const lockdb_error *error);

#endif
