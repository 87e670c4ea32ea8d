/* SQLite's own check of our pages and indexes. */
#ifndef STORE_INTEGRITY_H
#define STORE_INTEGRITY_H

#include "store/store.h"

lockdb_status store_check_integrity(struct store *store, const lockdb_options *report_to,
                                    lockdb_error *error);

#endif
