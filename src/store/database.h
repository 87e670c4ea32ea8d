/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/meaning.h"
#include "store/sieve.h"

struct lockdb {
    struct files files;
    struct sieve sieve;
    struct block_cache *blocks; /* made with the first table; empty once all are unloaded */
    lockdb_clash_fn *clashed;   /* may be NULL */
    void *clash_context;
};

/* Fails for a handle that was opened only to read. Any other has just one store. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

static inline struct store *database_store(const lockdb *db)
{
    return files_store(&db->files, 0);
}

/* Consults every file that may know the word, and settles. */
lockdb_status database_look_up(lockdb *db, struct meaning *meaning, lockdb_error *error);

/* Call once the naming is committed. */
void database_tell_clash(const lockdb *db, const struct naming *naming);

#endif
