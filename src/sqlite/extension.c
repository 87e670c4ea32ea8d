/*
 * The loadable extension: the functions of docs/sql.md, on the host's own connection.
 *
 *     .load build/sqlite/lockdb
 *     SELECT lock_distance('67cf2e8fb930da9d', '0202');
 */
#include "sqlite/functions.h"

#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000 /* since 3.45; earlier versions ignore it */
#endif

/* Those that read tables are neither deterministic nor innocuous. */
static const struct function {
    const char *name;
    int fewest, most; /* arguments */
    int flags;
    sql_fn *scalar, *step;
    void (*finish)(sqlite3_context *context);
} functions[] = {
    {"lock_distance", 2, 3, 0, .scalar = lock_distance},
    {"lock_path", 2, 3, SQLITE_RESULT_SUBTYPE, .scalar = lock_path},
    {"lock_solve", 2, 2, SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, .scalar = lock_solve},
    {"lock_add", 1, 2, SQLITE_DIRECTONLY, .scalar = lock_add},
    {"lock_build", 1, 2, SQLITE_DIRECTONLY, .step = lock_build_step, .finish = lock_build_finish},
};

static int register_all(sqlite3 *sql, struct connection *connection)
{
    int result = register_lock_table(sql, connection);
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        for (int count = each->fewest; count <= each->most && result == SQLITE_OK; count++)
            result = sqlite3_create_function_v2(sql, each->name, count, SQLITE_UTF8 | each->flags,
                                                connection_retain(connection), each->scalar,
                                                each->step, each->finish, connection_release);
    }
    return result;
}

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
    const int result = register_all(sql, connection);
    connection_release(connection);
    return result;
}
