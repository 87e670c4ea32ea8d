#ifndef SQLITE_EXTENSION_H
#define SQLITE_EXTENSION_H

#include "sqlite/connection.h"

/* SQLite derives this name from the file's. */
__attribute__((visibility("default"))) int sqlite3_lockdb_init(sqlite3 *sql, char **message,
                                                               const sqlite3_api_routines *api);

/* Each takes its own references to `connection`, and returns an SQLite result. */
int register_functions(sqlite3 *sql, struct connection *connection);
int register_lock_table(sqlite3 *sql, struct connection *connection);

/* The SQLite result for a failure. */
static inline int result_for(lockdb_status status)
{
    if (status == LOCKDB_NO_MEMORY)
        return SQLITE_NOMEM;
    return status == LOCKDB_BUSY ? SQLITE_BUSY : SQLITE_ERROR;
}

#endif
