/*
 * The files behind a handle: one database, or the *.db files of a folder in order of name. Only a
 * few are open at a time, so neither descriptors nor memory grow with their number.
 */
#ifndef STORE_FILES_H
#define STORE_FILES_H

#include "store/file.h"

struct member {
    struct store_file file;
    struct files *files;
    char *texts; /* its name and its path */
};

struct files {
    char *name; /* of the file or the folder, for messages */
    lockdb_mode mode;
    lockdb_options options;
    bool is_folder;
    bool has_names; /* some file of the folder had a table of names when it was first opened */
    uint64_t bytes; /* of a folder's files */
    struct member *members;
    uint32_t count;
    uint32_t next_to_close;
};

/* Call files_close even if this fails. `files` must not move meanwhile. */
lockdb_status files_open(struct files *files, const char *path, lockdb_mode mode,
                         const lockdb_options *options, lockdb_error *error);
void files_close(struct files *files);

static inline struct store *files_store(const struct files *files, uint32_t number)
{
    return &files->members[number].file.store;
}

#endif
