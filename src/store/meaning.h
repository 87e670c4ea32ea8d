/*
 * What a name, an id or a prefix stands for among several stores: the files of a folder, or the
 * databases of an SQL connection. Consult each in turn, and then settle.
 */
#ifndef STORE_MEANING_H
#define STORE_MEANING_H

#include "store/set_rows.h"

/* A higher one wins. */
enum claim_rank { CLAIM_NONE, CLAIM_PREFIX, CLAIM_NAME_OF_LOST_SET, CLAIM_NAME };

/* All but the first four start zeroed. */
struct meaning {
    const char *word;
    size_t length;
    bool wants_row;           /* else only the id is filled in, which works for a damaged set too */
    struct blob *first_block; /* if not NULL, it comes with the row; free it even on failure */

    enum claim_rank rank;
    struct store *store; /* the first that has the set */
    struct set_row row;
    char rival[LOCKDB_ID_SIZE]; /* another set with as good a claim */
    bool met_names;             /* some store has a table of names */
};

lockdb_status meaning_consult(struct meaning *meaning, struct store *store, lockdb_error *error);

/* Fails unless the word stands for just one set. `where` is the name of all the stores. */
lockdb_status meaning_settle(const struct meaning *meaning, const char *where, lockdb_error *error);

#endif
