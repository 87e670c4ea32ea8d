/* What is behind a `lockdb_table` handle. */
#ifndef ENGINE_TABLE_H
#define ENGINE_TABLE_H

#include "engine/shelf.h"
#include "store/record.h"
#include "store/store.h"

/* Where a set is stored. */
struct table_source {
    struct store *store;
    struct set_row row;
};

struct lockdb_table {
    struct lock lock;
    struct shelf *shelf;
    bool is_reading; /* a read transaction is open until the public call returns */
    struct table_source source;
    uint32_t codes; /* as in `lock`, but on the cache line that a lookup needs anyway */
    struct slot slots[];
};

/* Fills in `source->row` for the set that `name` stands for in `source->store`. */
lockdb_status table_locate(struct table_source *source, const char *name, size_t length,
                           lockdb_error *error);

lockdb_status table_new(const struct table_source *source, struct shelf *shelf,
                        lockdb_table **table, lockdb_error *error);

#endif
