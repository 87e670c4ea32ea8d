/*
 * What is behind a `lockdb_table` handle. A table gets each block when it is first needed: a stored
 * one from its database, and one that is only in memory by searching.
 */
#ifndef LOOKUP_TABLE_H
#define LOOKUP_TABLE_H

#include "lookup/block_cache.h"
#include "store/database.h"

/* What answering from other starts takes: the deadends, and the tables searched from them. */
struct starts {
    struct deadends deadends;
    struct dictionary numbers; /* of the kept tables, by the bytes of their starts */
    ARRAY_OF(lockdb_table *) kept;
    lockdb_table *last; /* that table_at gave */
    uint64_t bits[];
};

struct lockdb_table {
    struct store *store; /* NULL for a table that is only in memory */
    struct set_row row;
    struct block_cache *cache; /* a table in memory owns it, unless it has a parent */
    lockdb_table *parent;      /* that it is kept by, and takes its deadends from; or NULL */
    struct starts *starts;     /* NULL until needed */
    uint32_t sharers;          /* owners beyond the first; lockdb_unload lets go for one of them */
    uint32_t credit;           /* toward a search; see starts.c */
    lockdb_code last_target;   /* that was asked from another start */
    uint32_t routes;           /* that it has been asked for */
    lockdb_code *previous;     /* once those are many; see table_view */
    bool is_reading;           /* a read transaction is open until the public call returns */
    struct lock *lock;
    struct cached_block blocks[];
};

lockdb_status table_new(struct store *store, const struct set_row *row, struct block_cache *cache,
                        lockdb_table **table, lockdb_error *error);

/* The cache that the tables of `db` share. NULL if out of memory. */
struct block_cache *database_blocks(lockdb *db);

/* Checks a stored block, and keeps it. */
lockdb_status table_put_block(lockdb_table *table, uint32_t block, const struct blob *blob,
                              lockdb_error *error);

/* A public call that uses any of what follows passes its outcome through this. */
lockdb_status table_finish(lockdb_table *table, lockdb_status status);

/* An entry, as lockdb_entries has it. */
lockdb_status table_entry(void *table, lockdb_code code, int32_t *entry, lockdb_error *error);

/* Like lockdb_explain. */
lockdb_status table_explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                            lockdb_code **route, lockdb_error *error);

/* Makes `table->starts`, unless it is there. */
lockdb_status table_read_deadends(lockdb_table *table, lockdb_error *error);

/* Fills a table that is only in memory. At least block number `wanted` is then there. */
lockdb_status table_search(lockdb_table *table, uint32_t wanted, const lockdb_options *report_to,
                           lockdb_error *error);

/* The table itself, or one that it keeps, which lasts until the call after the next. */
lockdb_status table_at(lockdb_table *table, lockdb_code start, const lockdb_options *report_to,
                       lockdb_table **from, lockdb_error *error);

/* An entry from any start, for which the table is searched only if that seems to pay. */
lockdb_status table_entry_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                               int32_t *entry, lockdb_error *error);

struct question {
    uint32_t row;
    lockdb_code start, target;
};

/* Answers each in its row of the arrays of `out`. All codes must fit the lock. It reorders the
 * questions. */
lockdb_status table_answer(lockdb_table *table, const struct question *questions, size_t count,
                           const lockdb_questions *out, lockdb_error *error);

#endif
