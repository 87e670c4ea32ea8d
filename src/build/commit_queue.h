/*
 * Finished sets that wait for their commit. They are written in one burst, so that the database is
 * locked only briefly, and never while anything is being read or computed.
 */
#ifndef BUILD_COMMIT_QUEUE_H
#define BUILD_COMMIT_QUEUE_H

#include "codec/record.h"
#include "store/store.h"

struct outbox {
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
    uint64_t last_commit_ms;
};

void outbox_init(struct outbox *outbox, struct store *store, lockdb_receipts_fn *committed,
                 void *context);
void outbox_free(struct outbox *outbox);

/* Owns `record` from now on, even on failure. */
lockdb_status outbox_add(struct outbox *outbox, const char *id, uint64_t tag, struct record *record,
                         lockdb_error *error);

/* Whether it is full, or the last commit was a second ago. */
bool outbox_is_due(const struct outbox *outbox);

/* Commits, hands out the receipts, and is empty afterwards whatever happened. */
lockdb_status outbox_commit(struct outbox *outbox, lockdb_error *error);

#endif
