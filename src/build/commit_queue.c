#include "build/commit_queue.h"

#include "base/progress.h"

enum {
    COMMIT_EVERY_MS = 1000,
    FULL_BYTES = 16 << 20,
    FEWEST_RECORDS = 2048, /* that are worth a commit of their own */
    GROWTH = 5,
};

void commit_queue_free(struct commit_queue *queue)
{
    if (queue->is_writing) {
        pool_wait(queue->writer, &queue->writing.task);
        queue->writing.status = LOCKDB_OK; /* so that it is not tried again */
        commit_queue_wait(queue, NULL);
    }
    pool_free(queue->writer);
    transaction_free(&queue->filling);
    transaction_free(&queue->writing.transaction);
}

lockdb_status commit_queue_add(struct commit_queue *queue, const struct arrival *set,
                               lockdb_error *error)
{
    queue->total += set->record != NULL;
    return transaction_add(&queue->filling, set, error);
}

static void hand_out(const struct commit_queue *queue, struct transaction *transaction)
{
    if (transaction->stored > 0 && queue->committed)
        queue->committed(queue->context, transaction->receipts.items, transaction->stored);
    for (size_t i = 0;
         i < transaction->names.count && transaction->names.items[i].place < transaction->stored;
         i++)
        database_tell_clash(queue->db, &transaction->names.items[i].naming);
    transaction_empty(transaction);
}

static void write_behind(struct task *task, uint32_t worker)
{
    (void)worker;
    struct writing *writing = (struct writing *)task;
    writing->store->may_not_wait = true;
    writing->status = transaction_write(&writing->transaction, writing->store, &writing->error);
    writing->store->may_not_wait = false;
}

lockdb_status commit_queue_wait(struct commit_queue *queue, lockdb_error *error)
{
    struct writing *writing = &queue->writing;
    if (!queue->is_writing)
        return LOCKDB_OK;
    pool_wait(queue->writer, &writing->task);
    queue->is_writing = false;
    if (writing->status == LOCKDB_BUSY)
        writing->status =
            transaction_write(&writing->transaction, database_store(queue->db), &writing->error);
    hand_out(queue, &writing->transaction);
    if (writing->status != LOCKDB_OK) /* receipts go out in order, or not at all */
        transaction_empty(&queue->filling);
    return error_pass_on(writing->status, &writing->error, error);
}

lockdb_status commit_queue_flush(struct commit_queue *queue, lockdb_error *error)
{
    TRY(commit_queue_wait(queue, error));
    const lockdb_status status =
        transaction_write(&queue->filling, database_store(queue->db), error);
    hand_out(queue, &queue->filling);
    queue->oldest_ms = 0;
    return status;
}

bool commit_queue_is_late(struct commit_queue *queue)
{
    const uint64_t now = monotonic_ms();
    queue->oldest_ms = queue->oldest_ms ? queue->oldest_ms : now;
    return now - queue->oldest_ms >= COMMIT_EVERY_MS;
}

lockdb_status commit_queue_tend(struct commit_queue *queue, lockdb_error *error)
{
    const bool is_full = queue->filling.bytes >= FULL_BYTES;
    if (queue->is_writing && !is_full && !pool_is_done(queue->writer, &queue->writing.task))
        return LOCKDB_OK;
    TRY(commit_queue_wait(queue, error));
    /*
     * Ids are random, so a transaction rewrites the whole index. Bursts that grow with it keep the
     * cost of a set level, and the last one, which nothing overlaps, is still a small part of the
     * work.
     */
    if (!is_full && queue->filling.records.count < MAX(queue->total / GROWTH, FEWEST_RECORDS))
        return LOCKDB_OK;
    if (!queue->writer && !queue->is_alone) {
        queue->writer = store_allows_threads() ? pool_new(2) : NULL;
        queue->is_alone = !queue->writer;
    }
    if (!queue->writer)
        return is_full ? commit_queue_flush(queue, error) : LOCKDB_OK;

    const struct transaction spare = queue->writing.transaction;
    queue->writing = (struct writing){.task.run = write_behind,
                                      .store = database_store(queue->db),
                                      .transaction = queue->filling};
    queue->filling = spare;
    queue->oldest_ms = 0;
    queue->is_writing = true;
    pool_start(queue->writer, &queue->writing.task);
    return LOCKDB_OK;
}
