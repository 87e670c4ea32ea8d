/* SQL values as codes. */
#ifndef SQLITE_VALUES_H
#define SQLITE_VALUES_H

#include "base/array.h"
#include "store/sqlite.h"

/* Reads a code that is text, or a whole number, which gets the zeros that the lock needs. */
lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error);

/* Adds the members of a JSON array, but for nulls, as codes of the standard lock. */
lockdb_status value_deadends(sqlite3 *sql, sqlite3_value *list, struct code_array *deadends,
                             lockdb_error *error);

static inline bool has_null(sqlite3_value **values, int count)
{
    while (count > 0 && sqlite3_value_type(values[count - 1]) != SQLITE_NULL)
        count--;
    return count > 0;
}

#endif
