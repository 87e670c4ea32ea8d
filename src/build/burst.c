#include "build/burst.h"

#include <stdlib.h>

enum { BYTES_PER_SET = 192 }; /* a receipt, a record's head, and malloc's share */

static uint64_t first_half(const char *id)
{
    uint64_t half = 0;
    for (size_t i = 0; i < ID_DIGITS / 2; i++) /* letters have bit 6 set, and begin at 1 */
        half = half << 4 | (uint64_t)((id[i] & 15) + 9 * (id[i] >> 6));
    return half;
}

lockdb_status burst_add(struct burst *burst, const struct arrival *set, lockdb_error *error)
{
    const size_t place = burst->receipts.count;
    size_t offset = burst->name_texts.count;
    if (!ARRAY_RESERVE(&burst->receipts, 1) || !ARRAY_RESERVE(&burst->records, 1) ||
        !ARRAY_RESERVE(&burst->names, set->names_bytes / 2) || /* a name takes two or more */
        !byte_array_append(&burst->name_texts, set->names, set->names_bytes)) {
        record_free(set->record);
        return FAIL_NO_MEMORY(error);
    }
    lockdb_receipt *receipt = &burst->receipts.items[burst->receipts.count++];
    *receipt = (lockdb_receipt){.tag = set->tag};
    memcpy(receipt->id, set->id, LOCKDB_ID_SIZE);
    burst->bytes += BYTES_PER_SET + set->names_bytes;
    if (set->record) {
        burst->records.items[burst->records.count++] =
            (struct placed_record){first_half(set->id) << 32 | place, set->record};
        burst->bytes += set->record->row.info.bytes;
    }
    for (; offset < burst->name_texts.count;
         offset += strlen(burst->name_texts.items + offset) + 1) {
        burst->names.items[burst->names.count++] =
            (struct placed_name){place, offset, {.yields = set->names_yield}};
        burst->bytes += sizeof(struct placed_name);
    }
    return LOCKDB_OK;
}

static void prefetch(const void *bytes, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t i = 0; i < size; i += CACHE_LINE)
        __builtin_prefetch((const char *)bytes + i);
    __builtin_prefetch((const char *)bytes + size - 1);
}

/* A failure moves `end` to the receipt of its set. */
static lockdb_status insert_some(struct burst *burst, struct store *store,
                                 const struct placed_record *some, size_t count, size_t *end,
                                 lockdb_error *error)
{
    const struct record *records[GROUP_SETS];
    bool is_new[GROUP_SETS] = {false};
    for (size_t i = 0; i < count; i++) /* in order of id, they lie all over memory */
        prefetch(records[i] = some[i].record, sizeof(struct record) + sizeof(struct blob));
    for (size_t i = 0; i < count; i++)
        prefetch(records[i]->blocks->bytes, MIN(records[i]->blocks->size, 512));
    if (count == GROUP_SETS && *end == burst->receipts.count)
        TRY(sets_insert_group(store, records, is_new, error));
    for (size_t i = 0; i < count; i++) {
        const size_t place = (uint32_t)some[i].rank;
        const lockdb_status status = place < *end && !is_new[i]
                                         ? sets_insert(store, records[i], &is_new[i], error)
                                         : LOCKDB_OK;
        burst->receipts.items[place].is_new = is_new[i];
        *end = status == LOCKDB_OK ? *end : place;
        TRY(status);
    }
    return LOCKDB_OK;
}

/* Inserts the sets whose receipts stand before `end`. */
static lockdb_status insert_sets(struct burst *burst, struct store *store, size_t *end,
                                 lockdb_error *error)
{
    for (size_t i = 0; i < burst->records.count; i += GROUP_SETS)
        TRY(insert_some(burst, store, burst->records.items + i,
                        MIN(burst->records.count - i, GROUP_SETS), end, error));
    for (size_t i = 0; i < burst->names.count && burst->names.items[i].place < *end; i++) {
        struct placed_name *each = &burst->names.items[i];
        each->naming.name = burst->name_texts.items + each->offset;
        each->naming.id = burst->receipts.items[each->place].id;
        TRY(sets_name(store, &each->naming, error));
    }
    return LOCKDB_OK;
}

lockdb_status burst_write(struct burst *burst, struct store *store, lockdb_error *error)
{
    size_t end = burst->stored = burst->receipts.count;
    for (size_t i = 0; i < burst->records.count; i++)
        burst->stored = MIN(burst->stored, (uint32_t)burst->records.items[i].rank);
    if (burst->names.count > 0)
        burst->stored = MIN(burst->stored, burst->names.items[0].place);
    if (burst->stored == end)
        return LOCKDB_OK;
    /* In order of id, each page of the index is visited once. */
    sort_by_key(burst->records.items, burst->records.count, sizeof *burst->records.items);

    /* A collision is the fault of one set, so those before it are written again without it. */
    lockdb_status status;
    do {
        TRY(store_begin_write(store, error));
        status = store_end_write(store, insert_sets(burst, store, &end, error), error);
    } while (status == LOCKDB_COLLISION);
    TRY(status);
    burst->stored = end;
    return end < burst->receipts.count ? LOCKDB_COLLISION : LOCKDB_OK;
}

void burst_empty(struct burst *burst)
{
    for (size_t i = 0; i < burst->records.count; i++)
        record_free(burst->records.items[i].record);
    burst->receipts.count = burst->records.count = burst->names.count = burst->name_texts.count = 0;
    burst->bytes = burst->stored = 0;
}

void burst_free(struct burst *burst)
{
    burst_empty(burst);
    free(burst->records.items);
    free(burst->receipts.items);
    free(burst->names.items);
    free(burst->name_texts.items);
}
