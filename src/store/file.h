/* A database file on a connection of our own. */
#ifndef STORE_FILE_H
#define STORE_FILE_H

#include "store/store.h"

struct store_file {
    struct store store;
    lockdb_options options; /* with the defaults filled in */
    char *path;
    uint64_t busy_since_ms;
};

/* Call store_file_close even if this fails. `file` must not move meanwhile. */
lockdb_status store_file_open(struct store_file *file, const char *path, lockdb_mode mode,
                              const lockdb_options *options, lockdb_error *error);
void store_file_close(struct store_file *file);

#endif
