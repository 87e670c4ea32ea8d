/* The decoder and all that trusts it. Two bytes choose the lock; the checksum is made good. */
#include "codec/codec.h"
#include "fuzz/fuzz.h"
#include "lookup/table.h"
#include "upkeep/verify_record.h"

static void check_cached(const struct decoded_block *lists)
{
    struct block_cache *cache = block_cache_new(NULL);
    struct cached_block block;
    REQUIRE(cache && block_cache_put(cache, &block, lists));
    for (uint32_t i = 0, dead = 0, indirect = 0; i < lists->size; i++) {
        int32_t due = 0;
        if (indirect < lists->indirect_count && lists->indirect[indirect] == i) {
            const uint32_t detour = lists->detour[indirect++];
            REQUIRE(detour < MAX_CODES);
            due = detour ? (int32_t)detour : LOCKDB_UNREACHED;
        } else if (dead < lists->dead_count && lists->dead[dead] == i) {
            dead++;
            due = LOCKDB_DEADEND;
        }
        REQUIRE(block_entry(&block, i, 0) == due);
    }
    block_cache_drop(cache, &block);
    free(cache);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct decoded_block lists;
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

    if (decode_block(&row.info, 0, blob, &lists, NULL) == LOCKDB_OK) {
        check_cached(&lists);
        /* No set has that id. */
        static struct verifier verifier;
        REQUIRE(verify_record(&verifier, record, NULL, NULL, NULL) == LOCKDB_DAMAGED);
    }
    record_free(record);
    return 0;
}
