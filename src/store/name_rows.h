/* The table of names, which is made when the first is given. */
#ifndef STORE_NAME_ROWS_H
#define STORE_NAME_ROWS_H

#include "base/array.h"
#include "store/store.h"

/* Sets `store->has_names`. */
lockdb_status names_look_for_table(struct store *store, lockdb_error *error);

/* LOCKDB_NOT_FOUND leaves `error` alone. */
lockdb_status names_find(struct store *store, const char *name, size_t length,
                         char id[LOCKDB_ID_SIZE], lockdb_error *error);

/* Gives the name to the set, in place of any other that had it. */
lockdb_status names_put(struct store *store, const char *name, const char *id, lockdb_error *error);
lockdb_status names_delete(struct store *store, const char *id, lockdb_error *error);

/*
 * Checks the names of a set, or of all if `id` is NULL. Unless `sound` is NULL, it gets those that
 * pass, in order, each with its terminator, even if others fail.
 */
lockdb_status names_read(struct store *store, const char *id, struct byte_array *sound,
                         lockdb_error *error);

#endif
