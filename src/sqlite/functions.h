/* What the extension adds to SQL. */
#ifndef SQLITE_FUNCTIONS_H
#define SQLITE_FUNCTIONS_H

#include "sqlite/connection.h"
#include "sqlite/values.h"

/* Each has the connection as its user data. */
typedef void sql_fn(sqlite3_context *context, int count, sqlite3_value **arguments);

sql_fn lock_distance, lock_path, lock_solve, lock_add, lock_build_step;
void lock_build_finish(sqlite3_context *context);

/* Takes a reference to `connection`. */
int register_lock_table(sqlite3 *sql, struct connection *connection);

#endif
