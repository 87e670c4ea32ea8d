/* SQLite's API. The extension must use its host's copy: two in one process break file locks. */
#ifndef STORE_SQLITE_H
#define STORE_SQLITE_H

#ifdef LOCKDB_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif

#define OLDEST_SQLITE 3039000 /* for sqlite3_db_name */

#if SQLITE_VERSION_NUMBER < OLDEST_SQLITE
#error "lockdb needs SQLite 3.39 or later; install it, and name its folder in PKG_CONFIG_PATH"
#endif

/* A host may have switched on extended result codes. */
static inline int primary_result(int result)
{
    return result & 0xff;
}

#endif
