/* What the extension adds to SQL. Each call takes its own references to `connection`. */
#ifndef SQLITE_FUNCTIONS_H
#define SQLITE_FUNCTIONS_H

#include "sqlite/connection.h"

int register_functions(sqlite3 *sql, struct connection *connection);
int register_lock_build(sqlite3 *sql, struct connection *connection);
int register_lock_solve(sqlite3 *sql);
int register_lock_table(sqlite3 *sql, struct connection *connection);

#endif
