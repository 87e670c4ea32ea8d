/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/bloom.h"
#include "store/resolve.h"

struct lockdb {
    struct files files;
    struct bloom bloom;
    struct block_cache *blocks; /* made with the first table; empty once all are unloaded */
    lockdb_clash_fn *clashed;   /* may be NULL */
    lockdb_removal_fn *removed; /* likewise */
    void *clash_context, *removal_context;
    uint64_t changes, clashes; /* that have been noticed in a folder, and met in naming */
};

/* Fails for a handle that was opened only to read. Any other has just one store. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

static inline struct store *database_store(const lockdb *db)
{
    return files_store(&db->files, 0);
}

/* Notices which files of a folder have changed. Each public call that looks words up begins so. */
void database_refresh(lockdb *db);

/* The same, and gives a number that differs from the last if anything may have been committed. */
lockdb_status database_version(lockdb *db, uint64_t *version, lockdb_error *error);

/* Consults every file that may know the word, and gives the verdict. */
lockdb_status database_look_up(lockdb *db, struct resolver *resolver, lockdb_error *error);

/* As lockdb_resolve for each. Free `ids` even if this fails. */
lockdb_status database_resolve_all(lockdb *db, const char *const *words, size_t count,
                                   struct set_id **ids, lockdb_error *error);

/* Call once the naming is committed. */
void database_tell_clash(lockdb *db, const struct naming *naming);

#endif
