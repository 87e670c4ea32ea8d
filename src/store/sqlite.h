/* SQLite's API. The extension must use its host's copy: two in one process break file locks. */
#ifndef STORE_SQLITE_H
#define STORE_SQLITE_H

#ifdef LOCKDB_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif

#endif
