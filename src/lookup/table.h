/*
 * What is behind a `lockdb_table` handle. Every lookup takes the same three steps:
 *
 *     name to table    table_cache_find
 *     table to block   table_aim
 *     block to entry   block_entry
 *
 * Each step only reads memory. What is not there yet is loaded, by lockdb_cache_get or inside
 * table.c, and the step is taken again.
 */
#ifndef LOOKUP_TABLE_H
#define LOOKUP_TABLE_H

#include "lookup/starts.h"
#include "store/database.h"

/* Where a set is stored. */
struct table_source {
    struct store *store; /* NULL for a table that is only in memory, which owns its cache */
    struct set_row row;
};

struct lockdb_table {
    struct table_source source;
    struct block_cache *cache;
    uint32_t sharers;        /* owners beyond the first; lockdb_unload lets go for one of them */
    uint32_t names;          /* those of its owners that are entries of a table cache */
    struct starts *starts;   /* NULL until needed, unless it is only in memory */
    uint32_t credit;         /* see any_start.c */
    lockdb_code last_target; /* likewise */
    bool is_reading;         /* a read transaction is open until the public call returns */
    struct lock *lock;
    struct cached_block blocks[];
};

/* Finds where the set called `name` is stored now. */
typedef lockdb_status locate_fn(void *context, const char *name, size_t length,
                                struct table_source *source, lockdb_error *error);

/* Its context is a `lockdb`. */
locate_fn table_locate;

lockdb_status table_new(const struct table_source *source, struct block_cache *cache,
                        lockdb_table **table, lockdb_error *error);

/* The memory that a table takes without its blocks. */
size_t table_bytes(const lockdb_table *table);

/* The cache that the tables of `db` share. NULL if out of memory. */
struct block_cache *database_blocks(lockdb *db);

/* An entry, as lockdb_entries has it. Pass the outcome of a public call through table_finish. */
lockdb_status table_entry(void *table, lockdb_code code, int32_t *entry, lockdb_error *error);
lockdb_status table_finish(lockdb_table *table, lockdb_status status);

/* Reads and checks a stored block, likewise. */
lockdb_status table_decode(lockdb_table *table, uint32_t block, struct decoded_block *decoded,
                           lockdb_error *error);

struct lookup {
    const struct cached_block *block;
    uint32_t index, free_distance;
};

/* `lock` is the table's, and `code` must fit it. */
static inline struct lookup table_aim(const lockdb_table *table, const struct lock *lock,
                                      lockdb_code code)
{
    if (has_standard_wheels(&lock->spec))
        return (struct lookup){table->blocks, code, lock_free_distance(lock, code)};
    return (struct lookup){&table->blocks[code / BLOCK_CODES], code % BLOCK_CODES,
                           lock_free_distance(lock, code)};
}

/* Lookups are likely to miss the nearest caches, so a group of them takes each step together. */
enum { LOOKUP_GROUP = 64, NOT_AT_HAND = LOCKDB_UNANSWERED };

/* Gives NOT_AT_HAND for each lookup whose block is not in memory, and then returns false. */
bool look_up_group(const struct lookup *lookups, size_t count, int32_t *distances);

#endif
