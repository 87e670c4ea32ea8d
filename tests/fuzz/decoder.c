/* The table decoder and all that trusts it. Two bytes choose the lock; the checksum is made good.
 */
#include "codec/codec.h"
#include "fuzz/fuzz.h"
#include "lookup/block_cache.h"
#include "upkeep/verify_record.h"

static void check_shelf(const int32_t *detours, uint32_t count)
{
    static int32_t spoiled[BLOCK_CODES];
    struct shelf shelf;
    struct slot slot;
    memcpy(spoiled, detours, count * sizeof *detours);
    shelf_init(&shelf, SHELF_BYTES);
    REQUIRE(shelf_put(&shelf, &slot, spoiled, count));
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(slot_entry(&slot, i, 0) == detours[i]);
    shelf_drop(&shelf, &slot);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int32_t detours[BLOCK_CODES];
    if (size < 2)
        return 0;
    struct set_row row = {
        .info = {.id = "0123456789abcdef", .lock = {1U + data[0] % 4, 2U + data[1] % 9, 0}}};
    struct lock lock;
    REQUIRE(lock_init(&lock, &row.info.lock, NULL) == LOCKDB_OK);
    struct record *record = record_new(&row, lock.codes);
    REQUIRE(record);
    const size_t length = size - 2;
    struct blob *blob = &record->blocks[0];
    *blob = (struct blob){malloc(length + CHECKSUM_BYTES), length + CHECKSUM_BYTES};
    REQUIRE(blob->bytes);
    memcpy(blob->bytes, data + 2, length);
    store_little(blob->bytes + length, block_checksum(&row.info, 0, blob->bytes, length),
                 CHECKSUM_BYTES);

    if (decode_block(&row.info, &lock, 0, blob, detours, NULL) == LOCKDB_OK) {
        for (uint32_t i = 0; i < lock.codes; i++)
            REQUIRE(detours[i] >= LOCKDB_DEADEND && detours[i] < MAX_CODES);
        check_shelf(detours, lock.codes);
        REQUIRE(verify_record(record, NULL, NULL, NULL) == LOCKDB_DAMAGED); /* no set has that id */
    }
    record_free(record);
    return 0;
}
