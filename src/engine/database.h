/* What is behind a `lockdb` handle. */
#ifndef ENGINE_DATABASE_H
#define ENGINE_DATABASE_H

#include "engine/shelf.h"
#include "store/file.h"

struct lockdb {
    struct store_file file;
    struct shelf shelf;
    lockdb_mode mode;
};

/* Fails for a handle that was opened only to read. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

/* Tells the progress callback, if any. LOCKDB_STOPPED if it asks for that. */
lockdb_status database_report(const lockdb *db, const char *stage, uint64_t done, uint64_t total,
                              lockdb_error *error);

#endif
