/*
 * The loadable extension: the functions of docs/sql.md, on the host's own connection.
 *
 *     .load build/sqlite/lockdb
 *     SELECT lock_distance('67cf2e8fb930da9d', '0202');
 *
 * No counter of SQLite's shows every way in which a database can be replaced or rolled back. So
 * each statement finds out anew what a name stands for, and keeps to that until it ends. Like any
 * statement, it keeps its read lock meanwhile, so all its names are of one moment. Only tables
 * outlive it, under their ids.
 */
#ifndef SQLITE_EXTENSION_H
#define SQLITE_EXTENSION_H

#include "lookup/table_cache.h"

struct connection {
    sqlite3 *sql;
    uint32_t references;
    uint32_t virtual_tables; /* that SQLite will disconnect before it closes */
    uint64_t epoch;          /* moves on whenever the databases may have changed */
    bool wants_name;         /* the word in hand was a number, which is no prefix of an id */
    struct schema *schemas;
    struct scope *scopes; /* that are under way, newest first */
    struct table_cache tables;
};

/* What one statement, or one cursor, has found out. Starts zeroed. */
struct scope {
    struct scope *next;
    struct connection *connection;
    struct name_map names;
};

/* Counted: each function, module and scope holds a reference. NULL if out of memory. */
struct connection *connection_new(sqlite3 *sql);
struct connection *connection_retain(struct connection *connection);
void connection_release(void *context);

/* Finalizes our statements, unless they are in use or there will be a later chance. */
void connection_tidy(struct connection *connection);

void scope_begin(struct scope *scope, struct connection *connection);
void scope_end(struct scope *scope);

/* The table lasts until the next call. */
lockdb_status scope_table(struct scope *scope, sqlite3_value *name, lockdb_table **table,
                          lockdb_error *error);

/* Stores a set on the standard lock, and gives it `name` unless that is empty. */
lockdb_status connection_add(struct connection *connection, const struct deadends *deadends,
                             const char *name, lockdb_error *error);

/* SQLite's result code for a failure, whose message gets its cure. */
int result_for(lockdb_status status, lockdb_error *error);

/* Reads a code that is text, or a whole number, which gets the zeros that the lock needs. */
lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error);

/* The text of a name, for which a whole number stands as its `digits`. NULL if out of memory. */
const char *value_name(sqlite3_value *value, char digits[24], size_t *length);

static inline bool has_null(sqlite3_value **values, int count)
{
    while (count > 0 && sqlite3_value_type(values[count - 1]) != SQLITE_NULL)
        count--;
    return count > 0;
}

/* Takes a reference to `connection`. */
int register_lock_table(sqlite3 *sql, struct connection *connection);

#endif
