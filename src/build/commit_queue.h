/*
 * Finished sets that wait for their commit. They are written in one burst, so that the database is
 * locked only briefly, and never while anything is being read or computed.
 */
#ifndef BUILD_COMMIT_QUEUE_H
#define BUILD_COMMIT_QUEUE_H

#include "codec/record.h"
#include "store/store.h"

/* All but the first three start zeroed. */
struct commit_queue {
    struct store *store;
    lockdb_receipts_fn *committed; /* may be NULL */
    void *context;
    struct {
        lockdb_receipt *items;
        size_t count, capacity;
    } receipts;
    struct {
        struct record **items; /* one for each receipt; NULL for a set that was found stored */
        size_t count, capacity;
    } records;
    size_t bytes;
    uint64_t oldest_ms;
};

void commit_queue_free(struct commit_queue *queue);

/* Owns `record` from now on, even on failure. */
lockdb_status commit_queue_add(struct commit_queue *queue, const char *id, uint64_t tag,
                               struct record *record, lockdb_error *error);

/* Whether it is full, or this was first asked a second ago. */
bool commit_queue_is_due(struct commit_queue *queue);

/* Commits, hands out the receipts, and is empty afterwards whatever happened. */
lockdb_status commit_queue_flush(struct commit_queue *queue, lockdb_error *error);

#endif
