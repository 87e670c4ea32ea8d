/*
 * What a name, an id or a prefix stands for among several stores: the files of a folder, or the
 * databases of an SQL connection. Consult each in turn, and then get the verdict.
 */
#ifndef STORE_RESOLVE_H
#define STORE_RESOLVE_H

#include "store/set_rows.h"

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

#endif
