/*
 * Finished sets that wait for their commit. They are written in transactions, so that the database
 * is locked only briefly, and never while input is awaited.
 *
 * Every set comes with its record, even one that was found stored: by the time of the commit,
 * another command may have removed it.
 *
 * While one transaction fills, a thread of its own may be writing the one before. It then has the
 * store to itself, and calls no callback: a transaction that would have to wait is left to the
 * owner.
 */
#ifndef BUILD_COMMIT_QUEUE_H
#define BUILD_COMMIT_QUEUE_H

#include "base/pool.h"
#include "store/database.h"

/* A set on its way into the database. */
struct arrival {
    struct record *record;
    bool was_stored; /* the record is the database's own copy */
    uint64_t tag;
    const char *names; /* one after the other, each with its terminator */
    size_t names_bytes;
    bool names_yield; /* to the sets that have them already */
};

struct placed_record {
    uint64_t rank; /* sorts as the first half of its id does, and then as its receipt's place */
    struct record *record;
};

struct placed_records {
    struct placed_record *items;
    size_t count, capacity;
};

struct placed_name {
    size_t place;         /* of its set's receipt */
    size_t offset;        /* in `name_texts` */
    struct naming naming; /* its texts are filled in when the arrays have stopped moving */
};

/* The sets of one transaction, with their receipts. A zeroed one is empty. */
struct transaction {
    ARRAY_OF(lockdb_receipt) receipts;
    struct placed_records records, copies; /* of new sets, and of those that were found stored */
    ARRAY_OF(struct placed_name) names;
    struct byte_array name_texts;
    size_t bytes;
    size_t stored; /* the leading receipts whose sets are in the file for good */
};

/* All but the first four start zeroed. */
struct commit_queue {
    lockdb *db;
    bool is_alone;                 /* it starts no writer */
    lockdb_receipts_fn *committed; /* may be NULL */
    void *context;

    struct transaction filling;
    uint64_t oldest_ms;
    size_t total; /* new sets that have come so far */

    struct pool *writer;
    struct writing {
        struct task task;
        struct store *store;
        struct transaction transaction;
        lockdb_status status;
        lockdb_error error;
    } writing;
    bool is_writing;
};

/* Lets a commit that has begun finish, and drops the rest. */
void commit_queue_free(struct commit_queue *queue);

/* Owns the record from now on, even on failure. */
lockdb_status commit_queue_add(struct commit_queue *queue, const struct arrival *set,
                               lockdb_error *error);

/* Hands out the receipts that are due, and starts a commit if it is time. Call it often. */
lockdb_status commit_queue_tend(struct commit_queue *queue, lockdb_error *error);

/* Whether it was first tended a second ago, and has committed nothing since. */
bool commit_queue_is_late(struct commit_queue *queue);

/* Commits all, and hands out the receipts. The queue is empty afterwards, whatever happened. */
lockdb_status commit_queue_flush(struct commit_queue *queue, lockdb_error *error);

/* NULL while the writer has it. There is then no need to look for a set: the writer will. */
static inline struct store *commit_queue_store(const struct commit_queue *queue)
{
    return queue->is_writing ? NULL : database_store(queue->db);
}

/* Waits until the store is the owner's again. */
lockdb_status commit_queue_wait(struct commit_queue *queue, lockdb_error *error);

#endif
