/*
 * Copies of sets, put aside in a private temporary database. A listing fills one while it holds a
 * read lock, and reads it back once it holds none, so it shows one moment however slowly its output
 * is taken. SQLite keeps the spool in memory while it is small, and sorts it if need be.
 */
#ifndef STORE_SPOOL_H
#define STORE_SPOOL_H

#include "store/rows.h"

struct spool {
    struct store store;
    sqlite3_stmt *reading; /* NULL while it is being filled */
    int64_t last_rank;
    bool needs_sorting;
    struct byte_array blocks; /* room for packing those of a record */
};

/* Starts zeroed, and may be used again. Free its two arrays. */
struct spooled_set {
    int64_t rank;
    struct set_row row;
    struct byte_array names;  /* one after the other, each with its terminator */
    struct byte_array blocks; /* for spooled_block */
};

/* Call spool_close even if this fails. */
lockdb_status spool_open(struct spool *spool, lockdb_error *error);
void spool_close(struct spool *spool);

/* Keeps the blocks of `record` too, unless that is NULL. */
lockdb_status spool_add(struct spool *spool, int64_t rank, const struct set_row *row,
                        const struct byte_array *names, const struct record *record,
                        lockdb_error *error);

/* In order of rank. LOCKDB_NOT_FOUND after the last. */
lockdb_status spool_next(struct spool *spool, struct spooled_set *set, lockdb_error *error);

/* The block that begins `at` that many bytes, which moves on to the next. */
struct blob spooled_block(const struct spooled_set *set, size_t *at);

#endif
