/* What is behind a `lockdb_table` handle. */
#ifndef LOOKUP_TABLE_H
#define LOOKUP_TABLE_H

#include "codec/record.h"
#include "lookup/block_cache.h"
#include "store/store.h"

/* Where a set is stored. */
struct table_source {
    struct store *store;
    struct set_row row;
};

struct lockdb_table {
    struct table_source source;
    struct shelf *shelf;
    bool is_reading; /* a read transaction is open until the public call returns */
    struct lock lock;
    struct slot *slots; /* one for each block: `own_slots`, unless a cache keeps them */
    struct slot own_slots[];
};

/* Fills in `source->row` for the set that `name` stands for in `source->store`. */
lockdb_status table_locate(struct table_source *source, const char *name, size_t length,
                           lockdb_error *error);

lockdb_status table_new(const struct table_source *source, struct shelf *shelf,
                        lockdb_table **table, lockdb_error *error);

/* `code` must fit the lock. */
static inline struct lookup table_aim(const lockdb_table *table, lockdb_code code)
{
    return (struct lookup){&table->slots[code / BLOCK_CODES], code % BLOCK_CODES,
                           lock_free_distance(&table->lock, code)};
}

#endif
