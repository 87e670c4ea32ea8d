/* Reading a database's sets and proving each one: what verify and merge share. */
#ifndef UPKEEP_SET_SCAN_H
#define UPKEEP_SET_SCAN_H

#include "codec/record.h"
#include "store/store.h"

struct set_scan {
    struct store *source;
    const lockdb_options *options;
    const char *stage;

    /* Damage in the source is told here, unless this is NULL, and the scan goes on. */
    lockdb_damage_fn *damaged;
    void *damage_context;
    uint64_t faults;
    bool has_names; /* found out before the first set */

    /*
     * Either may be NULL. A set is not proved if it has a copy in the store that `copies` gives, if
     * any. `keep` gets each sound set, with no record if it has a copy; its failure ends the scan.
     */
    struct store *(*copies)(void *context);
    lockdb_status (*keep)(void *context, const char *id, struct record *record,
                          lockdb_error *error);
    void *context;
};

/* SQLite's own check of the pages and indexes. */
lockdb_status scan_file(struct set_scan *scan, lockdb_error *error);

/* Checks the stored names, then the sets in `names`; with a `count` of 0, all of them. */
lockdb_status scan_sets(struct set_scan *scan, const char *const *names, size_t count,
                        lockdb_error *error);

/* LOCKDB_DAMAGED, with `sequel` at the end of its message, if there were faults. */
lockdb_status scan_verdict(const struct set_scan *scan, const char *sequel, lockdb_error *error);

#endif
