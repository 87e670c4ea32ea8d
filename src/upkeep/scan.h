/*
 * Reading a database's sets and proving each, which is all of verify and most of merge. The
 * caller's thread reads parcels of sets, and passes on each once the pool has proved it.
 */
#ifndef UPKEEP_SCAN_H
#define UPKEEP_SCAN_H

#include "store/database.h"

struct set_scan {
    lockdb *db;
    const lockdb_options *options;
    const char *stage;
    /*
     * SQLite's own check of a file shows whether its index has hidden sets. Made first, it lets
     * each fault be told with its cure; made last, it overlaps the work of a writer.
     */
    bool checks_file_first;

    /* Damage in the source is told here, unless this is NULL, and the scan goes on. */
    lockdb_damage_fn *damaged;
    void *damage_context;
    uint64_t faults;

    struct store *source; /* the file that is being read */

    /*
     * Any may be NULL, and a failure ends the scan. If the store that `copies` gives has a set,
     * that copy stands in for it, unproved. `keep` takes over the record of each sound set.
     */
    lockdb_status (*begin_file)(void *context, lockdb_error *error);
    lockdb_status (*end_file)(void *context, lockdb_error *error);
    struct store *(*copies)(void *context);
    lockdb_status (*keep)(void *context, struct record *record, bool is_copy, lockdb_error *error);
    void *context;
};

/* Checks the sets in `names`, or all with a `count` of 0, and the files that may hold them. */
lockdb_status scan_sets(struct set_scan *scan, const char *const *names, size_t count,
                        lockdb_error *error);

/* LOCKDB_DAMAGED, with `sequel` at the end of its message, if there were faults. */
lockdb_status scan_verdict(const struct set_scan *scan, const char *sequel, lockdb_error *error);

#endif
