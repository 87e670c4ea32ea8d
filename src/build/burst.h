/* The sets of one transaction, with their receipts. */
#ifndef BUILD_BURST_H
#define BUILD_BURST_H

#include "store/set_rows.h"

struct placed_record {
    uint64_t rank; /* sorts as the first half of its id does, and then as its receipt's place */
    struct record *record;
};

struct placed_name {
    size_t place; /* of its set's receipt */
    char *name;
    struct naming naming;
};

/* A zeroed one is empty. */
struct burst {
    struct {
        lockdb_receipt *items;
        size_t count, capacity;
    } receipts;
    struct {
        struct placed_record *items; /* a set that was found stored has none */
        size_t count, capacity;
    } records;
    struct {
        struct placed_name *items;
        size_t count, capacity;
    } names;
    size_t bytes;
    size_t stored; /* the leading receipts whose sets are in the file for good */
};

/* Owns `record`, which may be NULL, from now on, even on failure. */
lockdb_status burst_add(struct burst *burst, const char *id, uint64_t tag, struct record *record,
                        lockdb_error *error);

/* Gives a copy of `name` to the set that was added last. */
lockdb_status burst_name(struct burst *burst, const char *name, bool yields, lockdb_error *error);

/* Sets `stored`, even on failure. It may be called again. */
lockdb_status burst_write(struct burst *burst, struct store *store, lockdb_error *error);

void burst_empty(struct burst *burst);
void burst_free(struct burst *burst);

#endif
