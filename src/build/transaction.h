/* The sets of one transaction, with their receipts. */
#ifndef BUILD_TRANSACTION_H
#define BUILD_TRANSACTION_H

#include "base/array.h"
#include "store/set_rows.h"

/* A set on its way into the database. */
struct arrival {
    const char *id;
    uint64_t tag;
    struct record *record; /* NULL if it was found stored */
    const char *names;     /* one after the other, each with its terminator */
    size_t names_bytes;
    bool names_yield; /* to the sets that have them already */
};

struct placed_record {
    uint64_t rank; /* sorts as the first half of its id does, and then as its receipt's place */
    struct record *record;
};

struct placed_name {
    size_t place;         /* of its set's receipt */
    size_t offset;        /* in `name_texts` */
    struct naming naming; /* its texts are filled in when the arrays have stopped moving */
};

/* A zeroed one is empty. */
struct transaction {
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
    struct byte_array name_texts;
    size_t bytes;
    size_t stored; /* the leading receipts whose sets are in the file for good */
};

/* Adds all of the set or nothing. Either way it owns the record from now on. */
lockdb_status transaction_add(struct transaction *transaction, const struct arrival *set,
                              lockdb_error *error);

/* Sets `stored`, even on failure. It may be called again. */
lockdb_status transaction_write(struct transaction *transaction, struct store *store,
                                lockdb_error *error);

void transaction_empty(struct transaction *transaction);
void transaction_free(struct transaction *transaction);

#endif
