#include "build/commit_queue.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/memory.h"
#include "store/set_rows.h"

#include <string.h>

enum {
    COMMIT_EVERY_MS = 1000,
    FULL_BYTES = 32 << 20,
    BYTES_PER_SET = 192, /* a receipt, a record's head, and malloc's share */
};

static void empty(struct commit_queue *queue)
{
    for (size_t i = 0; i < queue->records.count; i++)
        record_free(queue->records.items[i]);
    queue->records.count = 0;
    queue->receipts.count = 0;
    queue->bytes = queue->oldest_ms = 0;
}

void commit_queue_free(struct commit_queue *queue)
{
    empty(queue);
    free(queue->records.items);
    free(queue->receipts.items);
}

lockdb_status commit_queue_add(struct commit_queue *queue, const char *id, uint64_t tag,
                               struct record *record, lockdb_error *error)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!ARRAY_RESERVE(&queue->receipts, 1) || !ARRAY_RESERVE(&queue->records, 1)) {
        record_free(record);
        return FAIL_NO_MEMORY(error);
    }
    lockdb_receipt *receipt = &queue->receipts.items[queue->receipts.count++];
    *receipt = (lockdb_receipt){.tag = tag};
    memcpy(receipt->id, id, LOCKDB_ID_SIZE);
    queue->records.items[queue->records.count++] = record;
    queue->bytes += BYTES_PER_SET + (record ? record->row.info.bytes : 0);
    return LOCKDB_OK;
}

bool commit_queue_is_due(struct commit_queue *queue)
{
    const uint64_t now = monotonic_ms();
    queue->oldest_ms = queue->oldest_ms ? queue->oldest_ms : now;
    return queue->bytes >= FULL_BYTES || now - queue->oldest_ms >= COMMIT_EVERY_MS;
}

/* `stored` counts the leading sets that are now in the file for good. */
static lockdb_status write_burst(struct commit_queue *queue, size_t *stored, lockdb_error *error)
{
    struct record *const *records = queue->records.items;
    const size_t count = queue->records.count;
    for (*stored = 0; *stored < count && !records[*stored];)
        ++*stored;
    if (*stored == count)
        return LOCKDB_OK;

    TRY(store_begin_write(queue->store, error));
    lockdb_status status = LOCKDB_OK;
    size_t written = *stored;
    for (; written < count; written++) {
        if (records[written])
            status = sets_insert(queue->store, records[written],
                                 &queue->receipts.items[written].is_new, error);
        if (status != LOCKDB_OK)
            break;
    }
    /* A collision is the fault of one set, and wrote nothing: those before it are still good. */
    TRY(store_end_write(queue->store, status == LOCKDB_COLLISION ? LOCKDB_OK : status, error));
    *stored = written;
    return status;
}

lockdb_status commit_queue_flush(struct commit_queue *queue, lockdb_error *error)
{
    size_t stored;
    const lockdb_status status = write_burst(queue, &stored, error);
    if (stored > 0 && queue->committed)
        queue->committed(queue->context, queue->receipts.items, stored);
    empty(queue);
    return status;
}
