/*
 * The loadable extension: the functions of docs/sql.md, on the host's own connection.
 *
 *     .load build/sqlite/lockdb
 *     SELECT lock_distance('67cf2e8fb930da9d', '0202');
 */
#include "sqlite/functions.h"

enum { OLDEST_SQLITE = 3039000 }; /* for sqlite3_db_name */

/* SQLite derives this name from the file's. */
__attribute__((visibility("default"))) int sqlite3_lockdb_init(sqlite3 *sql, char **message,
                                                               const sqlite3_api_routines *api);

int sqlite3_lockdb_init(sqlite3 *sql, char **message, const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api)
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *message = sqlite3_mprintf("lockdb needs SQLite 3.39 or later, and this is %s",
                                   sqlite3_libversion());
        return SQLITE_ERROR;
    }
    struct connection *connection = connection_new(sql);
    if (!connection)
        return SQLITE_NOMEM;
    int result = register_functions(sql, connection);
    if (result == SQLITE_OK)
        result = register_lock_table(sql, connection);
    if (result == SQLITE_OK)
        result = register_lock_build(sql, connection);
    if (result == SQLITE_OK)
        result = register_lock_solve(sql);
    connection_release(connection);
    return result;
}
