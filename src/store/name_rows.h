/* The table of names, which is made when the first is given. */
#ifndef STORE_NAME_ROWS_H
#define STORE_NAME_ROWS_H

#include "base/array.h"
#include "store/store.h"

/* Sets `store->has_names`. */
lockdb_status names_look_for_table(struct store *store, lockdb_error *error);

struct found_name {
    char spelling[LOCKDB_NAME_SIZE], id[LOCKDB_ID_SIZE];
};

/*
 * Finds the name as it is spelled, else in any equivalent spelling. LOCKDB_NOT_FOUND leaves `error`
 * alone.
 */
lockdb_status names_find(struct store *store, const char *name, size_t length,
                         struct found_name *found, lockdb_error *error);

/* Gives the name to the set, in place of any other that had it. */
lockdb_status names_put(struct store *store, const char *name, const char *id, lockdb_error *error);
lockdb_status names_delete(struct store *store, const char *name, lockdb_error *error);
lockdb_status names_delete_all(struct store *store, const char *id, lockdb_error *error);

/* Adds the set's sound names to `sound`, in order, each with its terminator, even if others fail.
 */
lockdb_status names_read(struct store *store, const char *id, struct byte_array *sound,
                         lockdb_error *error);

/* Good until the statement moves on. */
struct name_row {
    const char *name, *id;
    size_t length;
};

typedef void name_row_fn(void *context, const struct name_row *row);

/*
 * A checksum shows that a name which is found is right, but not that none is missing. So this reads
 * all names twice, from the table and from its index, and fails unless the two agree. Each name is
 * shown to `visit`. If that is NULL, a file that has passed and not changed is not read again.
 */
lockdb_status names_check(struct store *store, name_row_fn *visit, void *context,
                          lockdb_error *error);

#endif
