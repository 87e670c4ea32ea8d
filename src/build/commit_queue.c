#include "build/commit_queue.h"

#include "base/progress.h"

#include <stdlib.h>

enum { BYTES_PER_SET = 192 }; /* a receipt, a record's head, and malloc's share */

static uint64_t rank_of(const char *id, size_t place)
{
    uint64_t half = 0;
    for (size_t i = 0; i < ID_DIGITS / 2; i++) /* letters have bit 6 set, and begin at 1 */
        half = half << 4 | (uint64_t)((id[i] & 15) + 9 * (id[i] >> 6));
    return half << 32 | place;
}

static size_t place_of(const struct placed_record *placed)
{
    return (uint32_t)placed->rank;
}

/* Adds all of the set or nothing. Either way it owns the record from now on. */
static lockdb_status transaction_add(struct transaction *transaction, const struct arrival *set,
                                     lockdb_error *error)
{
    const size_t place = transaction->receipts.count;
    size_t offset = transaction->name_texts.count;
    const lockdb_info *info = &set->record->row.info;
    struct placed_records *records = set->was_stored ? &transaction->copies : &transaction->records;
    if (!ARRAY_RESERVE(&transaction->receipts, 1) || !ARRAY_RESERVE(records, 1) ||
        !ARRAY_RESERVE(&transaction->names, set->names_bytes / 2) || /* a name takes two or more */
        !byte_array_append(&transaction->name_texts, set->names, set->names_bytes)) {
        record_free(set->record);
        return FAIL_NO_MEMORY(error);
    }
    lockdb_receipt *receipt = &transaction->receipts.items[transaction->receipts.count++];
    *receipt = (lockdb_receipt){.tag = set->tag};
    memcpy(receipt->id, info->id, LOCKDB_ID_SIZE);
    records->items[records->count++] =
        (struct placed_record){rank_of(info->id, place), set->record};
    transaction->bytes += BYTES_PER_SET + set->names_bytes + info->bytes;
    for (; offset < transaction->name_texts.count;
         offset += strlen(transaction->name_texts.items + offset) + 1) {
        transaction->names.items[transaction->names.count++] =
            (struct placed_name){place, offset, {.yields = set->names_yield}};
        transaction->bytes += sizeof(struct placed_name);
    }
    return LOCKDB_OK;
}

/* A failure moves `end` to the receipt of its set. */
static lockdb_status insert_some(struct transaction *transaction, struct store *store,
                                 const struct placed_record *some, size_t count, size_t *end,
                                 lockdb_error *error)
{
    const struct record *records[GROUP_SETS];
    bool is_new[GROUP_SETS] = {false};
    for (size_t i = 0; i < count; i++)
        records[i] = some[i].record;
    if (count == GROUP_SETS && *end == transaction->receipts.count)
        TRY(sets_insert_group(store, records, is_new, error));
    for (size_t i = 0; i < count; i++) {
        const size_t place = place_of(&some[i]);
        const lockdb_status status = place < *end && !is_new[i]
                                         ? sets_insert(store, records[i], &is_new[i], error)
                                         : LOCKDB_OK;
        transaction->receipts.items[place].is_new = is_new[i];
        *end = status == LOCKDB_OK ? *end : place;
        TRY(status);
    }
    return LOCKDB_OK;
}

/* Stores a set again if it has gone since it was found. */
static lockdb_status keep_stored(struct transaction *transaction, struct store *store,
                                 const struct placed_record *copy, size_t *end, lockdb_error *error)
{
    const char *id = copy->record->row.info.id;
    const lockdb_status status = sets_have(store, id, error);
    if (status != LOCKDB_NOT_FOUND || place_of(copy) >= *end)
        return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
    TRY(insert_some(transaction, store, copy, 1, end, error));
    return sets_read_back(store, id, error);
}

/* Inserts the sets whose receipts stand before `end`. */
static lockdb_status insert_sets(struct transaction *transaction, struct store *store, size_t *end,
                                 lockdb_error *error)
{
    TRY(sets_expect_read_back(store, transaction->records.count, error));
    for (size_t i = 0; i < transaction->records.count; i += GROUP_SETS)
        TRY(insert_some(transaction, store, transaction->records.items + i,
                        MIN(transaction->records.count - i, GROUP_SETS), end, error));
    for (size_t i = 0; i < transaction->records.count; i++) {
        const struct placed_record *each = &transaction->records.items[i];
        if (place_of(each) < *end)
            TRY(sets_read_back(store, each->record->row.info.id, error));
    }
    for (size_t i = 0; i < transaction->copies.count; i++)
        TRY(keep_stored(transaction, store, &transaction->copies.items[i], end, error));
    for (size_t i = 0; i < transaction->names.count && transaction->names.items[i].place < *end;
         i++) {
        struct placed_name *each = &transaction->names.items[i];
        each->naming.name = transaction->name_texts.items + each->offset;
        each->naming.id = transaction->receipts.items[each->place].id;
        TRY(sets_name(store, &each->naming, error));
    }
    return LOCKDB_OK;
}

/* Sets `stored`, even on failure. It may be called again. */
static lockdb_status transaction_write(struct transaction *transaction, struct store *store,
                                       lockdb_error *error)
{
    size_t end = transaction->receipts.count;
    if (end == 0)
        return LOCKDB_OK;
    /* In order of id, each page of the index is visited once. */
    sort_by_key(transaction->records.items, transaction->records.count,
                sizeof *transaction->records.items);

    /* A collision is the fault of one set, so those before it are written again without it. */
    lockdb_status status;
    do {
        TRY(store_begin_write(store, error));
        status = store_end_write(store, insert_sets(transaction, store, &end, error), error);
    } while (status == LOCKDB_COLLISION);
    TRY(status);
    transaction->stored = end;
    return end < transaction->receipts.count ? LOCKDB_COLLISION : LOCKDB_OK;
}

static void transaction_empty(struct transaction *transaction)
{
    for (size_t i = 0; i < transaction->records.count; i++)
        record_free(transaction->records.items[i].record);
    for (size_t i = 0; i < transaction->copies.count; i++)
        record_free(transaction->copies.items[i].record);
    transaction->receipts.count = transaction->records.count = transaction->copies.count = 0;
    transaction->names.count = transaction->name_texts.count = 0;
    transaction->bytes = transaction->stored = 0;
}

static void transaction_free(struct transaction *transaction)
{
    transaction_empty(transaction);
    free(transaction->records.items);
    free(transaction->copies.items);
    free(transaction->receipts.items);
    free(transaction->names.items);
    free(transaction->name_texts.items);
}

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
    queue->total += !set->was_stored;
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
     * Ids are random, so each commit rewrites the whole index. Transactions that grow with it keep
     * the cost of a set level, and the last one, which nothing overlaps, is still a small part of
     * the work.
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
