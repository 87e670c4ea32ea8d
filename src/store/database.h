/* What is behind a `lockdb` handle. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/rows.h"

/*
 * The files behind a handle: one database, or the *.db files of a folder in order of name. Only a
 * few are open at a time, so neither descriptors nor memory grow with their number.
 */

/* A database on a connection of our own. */
struct store_file {
    struct store store;
    struct files *files;
    char *path; /* in full: no URI to SQLite, and good after a chdir; its name follows */
    uint64_t busy_since_ms;
    uint64_t bytes, stamp; /* when it was last looked at */
    bool has_wal;
};

struct files {
    char *name; /* of the file or the folder, for messages */
    lockdb_mode mode;
    lockdb_options options; /* with the defaults filled in */
    bool is_folder;
    struct store_file *members;
    uint32_t count, open, next_to_close;
};

/* Call files_close even if this fails. `files` must not move meanwhile. */
lockdb_status files_open(struct files *files, const char *path, lockdb_mode mode,
                         const lockdb_options *options, lockdb_error *error);
void files_close(struct files *files);

/*
 * Whether the file may have changed since the last call, in a way that its connection would not
 * notice. It is then closed, unless it is being read, so that its next use opens it anew.
 */
bool file_has_changed(struct store_file *file);

static inline struct store *files_store(const struct files *files, uint32_t number)
{
    return &files->members[number].store;
}

/*
 * Tells which files of a folder need not be asked about a word: a Bloom filter for each file, of
 * its names and of the first digits of its ids, all in one fixed amount of memory. With very many
 * sets it lets more files through, but it never hides one that had the word when it was listed.
 */

/* A zeroed one lets every file through. Free its `bits`. */
struct bloom {
    uint64_t *bits; /* a row of the files that are listed, then a row for each hash value */
    uint32_t files, rows;
    uint64_t lookups, unlisted_bytes; /* since files were last listed, and of those that are not */
};

/* Lets a file that is new or has changed through, until it is listed. */
void bloom_forget(struct bloom *bloom, const struct files *files, uint32_t file);

/* Counts lookups that are about to be made, and lists the files once that costs less than they. */
lockdb_status bloom_expect(struct bloom *bloom, struct files *files, size_t lookups,
                           lockdb_error *error);

/* The first file from `first` on that may know the word; past the last if there is none. */
uint32_t bloom_next(const struct bloom *bloom, const char *word, size_t length, uint32_t first);

/*
 * What a name, an id or a prefix stands for among several stores: the files of a folder, or the
 * databases of an SQL connection. Consult each in turn, and then get the verdict.
 */

/* A higher one wins. */
enum match { MATCH_NONE, MATCH_PREFIX, MATCH_NAME_OF_LOST_SET, MATCH_NAME };

/* All but the first four start zeroed. */
struct resolver {
    const char *word;
    size_t length;
    bool wants_row;           /* else only the id is filled in, which works for a damaged set too */
    struct blob *first_block; /* if not NULL, it comes with the row; free it even on failure */

    enum match rank;
    struct store *store; /* the first that has the set */
    struct set_row row;
    char rival[LOCKDB_ID_SIZE]; /* another set with as good a match */
};

lockdb_status resolver_consult(struct resolver *resolver, struct store *store, lockdb_error *error);

/* Fails unless the word stands for just one set. `where` is the name of all the stores. */
lockdb_status resolver_verdict(const struct resolver *resolver, const char *where,
                               lockdb_error *error);

struct lockdb {
    struct files files;
    struct bloom bloom;
    struct block_cache *blocks; /* made with the first table; empty once all are unloaded */
    lockdb_clash_fn *clashed;   /* may be NULL */
    lockdb_removal_fn *removed; /* may be NULL */
    void *clash_context, *removal_context;
    uint64_t changes, clashes; /* that have been noticed in files, and met in naming */
};

/* Fails for a handle that was opened only to read. Any other has just one store. */
lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error);

static inline struct store *database_store(const lockdb *db)
{
    return files_store(&db->files, 0);
}

/* Notices which files have changed or been replaced. Each call that looks words up begins so. */
void database_refresh(lockdb *db);

/*
 * The same, and until the end a single file is seen at one moment. A folder's files cannot all be
 * open at once, so each of them needs a read of its own.
 */
lockdb_status database_begin_read(lockdb *db, lockdb_error *error);
void database_end_read(lockdb *db);

/* Between those two: a number that differs from the last if anything may have been committed. */
lockdb_status database_version(lockdb *db, uint64_t *version, lockdb_error *error);

/* Consults every file that may know the word, and gives the verdict. */
lockdb_status database_look_up(lockdb *db, struct resolver *resolver, lockdb_error *error);

/* As lockdb_resolve for each. Free `ids` even if this fails. */
lockdb_status database_resolve_all(lockdb *db, const char *const *words, size_t count,
                                   struct set_id **ids, lockdb_error *error);

/* Call once the naming is committed. */
void database_tell_clash(lockdb *db, const struct naming *naming);

#endif
