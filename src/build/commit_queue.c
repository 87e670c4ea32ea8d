#include "build/commit_queue.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "store/set_rows.h"

#include <string.h>

enum {
    COMMIT_EVERY_MS = 1000,
    FULL_BYTES = 32 << 20,
    BYTES_PER_SET = 192, /* a receipt, a record's head, and malloc's share */
};

void outbox_init(struct outbox *outbox, struct store *store, lockdb_receipts_fn *committed,
                 void *context)
{
    *outbox = (struct outbox){.store = store,
                              .committed = committed,
                              .context = context,
                              .last_commit_ms = monotonic_ms()};
}

static void empty(struct outbox *outbox)
{
    for (size_t i = 0; i < outbox->records.count; i++)
        record_free(outbox->records.items[i]);
    outbox->records.count = 0;
    outbox->receipts.count = 0;
    outbox->bytes = 0;
}

void outbox_free(struct outbox *outbox)
{
    empty(outbox);
    free(outbox->records.items);
    free(outbox->receipts.items);
}

lockdb_status outbox_add(struct outbox *outbox, const char *id, uint64_t tag, struct record *record,
                         lockdb_error *error)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!ARRAY_RESERVE(&outbox->receipts, 1) || !ARRAY_RESERVE(&outbox->records, 1)) {
        record_free(record);
        return FAIL_NO_MEMORY(error);
    }
    lockdb_receipt *receipt = &outbox->receipts.items[outbox->receipts.count++];
    *receipt = (lockdb_receipt){.tag = tag};
    memcpy(receipt->id, id, LOCKDB_ID_SIZE);
    outbox->records.items[outbox->records.count++] = record;
    outbox->bytes += BYTES_PER_SET + (record ? record->row.info.bytes : 0);
    return LOCKDB_OK;
}

bool outbox_is_due(const struct outbox *outbox)
{
    return outbox->bytes >= FULL_BYTES ||
           monotonic_ms() - outbox->last_commit_ms >= COMMIT_EVERY_MS;
}

/* `stored` counts the leading sets that are now in the file for good. */
static lockdb_status write_burst(struct outbox *outbox, size_t *stored, lockdb_error *error)
{
    struct record *const *records = outbox->records.items;
    const size_t count = outbox->records.count;
    for (*stored = 0; *stored < count && !records[*stored];)
        ++*stored;
    if (*stored == count)
        return LOCKDB_OK;

    TRY(store_begin_write(outbox->store, error));
    lockdb_status status = LOCKDB_OK;
    size_t written = *stored;
    for (; written < count; written++) {
        if (records[written])
            status = sets_insert(outbox->store, records[written],
                                 &outbox->receipts.items[written].is_new, error);
        if (status != LOCKDB_OK)
            break;
    }
    /* A collision is the fault of one set, and wrote nothing: those before it are still good. */
    TRY(store_end_write(outbox->store, status == LOCKDB_COLLISION ? LOCKDB_OK : status, error));
    *stored = written;
    return status;
}

lockdb_status outbox_commit(struct outbox *outbox, lockdb_error *error)
{
    size_t stored;
    const lockdb_status status = write_burst(outbox, &stored, error);
    if (stored > 0 && outbox->committed)
        outbox->committed(outbox->context, outbox->receipts.items, stored);
    empty(outbox);
    outbox->last_commit_ms = monotonic_ms();
    return status;
}
