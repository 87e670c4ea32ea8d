/* The stored ids in order, a page at a time, so that no lock is held in between. */
#ifndef STORE_ID_SCAN_H
#define STORE_ID_SCAN_H

#include "store/set_rows.h"

/* Starts zeroed. */
struct id_scan {
    char lowest[LOCKDB_ID_SIZE + 1]; /* no id below this is left */
    bool met_garbage;                /* the index holds things that are not ids in order */
};

/* Fills `ids` with those after the last that was passed. None, with LOCKDB_OK, is the end. */
lockdb_status id_scan_page(struct id_scan *scan, struct store *store, struct set_id *ids,
                           size_t capacity, size_t *count, lockdb_error *error);

/* The next page will begin after `id`. */
void id_scan_pass(struct id_scan *scan, const struct set_id *id);

#endif
