/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/file.h"
#include "store/set_rows.h"

struct lockdb {
    struct store_file file;
    struct block_cache *blocks; /* made with the first table; empty once all are unloaded */
    lockdb_mode mode;
    lockdb_clash_fn *clashed; /* may be NULL */
    void *clash_context;
};

/* Fails for a handle that was opened only to read. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

/* Call once the naming is committed. */
void database_tell_clash(const lockdb *db, const struct naming *naming);

#endif
