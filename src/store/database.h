/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/file.h"

struct lockdb {
    struct store_file file;
    struct block_cache *blocks; /* made with the first table; empty once all are unloaded */
    lockdb_mode mode;
};

/* Fails for a handle that was opened only to read. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

#endif
