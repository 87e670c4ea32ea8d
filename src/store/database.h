/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "lookup/block_cache.h"
#include "store/file.h"

struct lockdb {
    struct store_file file;
    struct shelf shelf;
    lockdb_mode mode;
};

/* Fails for a handle that was opened only to read. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

#endif
