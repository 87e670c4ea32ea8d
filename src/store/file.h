/* A database file on a connection of our own. */
#ifndef STORE_FILE_H
#define STORE_FILE_H

#include "store/store.h"

/* Fill in `path`, `options` and the store's name; the rest starts zeroed. It must not move. */
struct store_file {
    struct store store;
    const char *path;              /* begins with "/" or "./", so that it is no URI to SQLite */
    const lockdb_options *options; /* with the defaults filled in */
    uint64_t busy_since_ms;
};

/* A file that was closed may be opened again. */
lockdb_status store_file_open(struct store_file *file, lockdb_mode mode, lockdb_error *error);
void store_file_close(struct store_file *file);

#endif
