/*
 * The files behind a handle: one database, or the *.db files of a folder in order of name. Only a
 * few are open at a time, so neither descriptors nor memory grow with their number.
 */
#ifndef STORE_FILES_H
#define STORE_FILES_H

#include "store/store.h"

/* A database on a connection of our own. */
struct store_file {
    struct store store;
    struct files *files;
    char *path; /* begins with "/" or "./", so that it is no URI to SQLite; its name follows */
    uint64_t busy_since_ms;
    uint64_t bytes, stamp; /* in a folder, when it was last looked at */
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

/* Whether a folder's file may have changed since the last call. It need not be opened for that. */
bool file_has_changed(struct store_file *file);

static inline struct store *files_store(const struct files *files, uint32_t number)
{
    return &files->members[number].store;
}

#endif
