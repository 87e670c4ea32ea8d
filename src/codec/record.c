#include "codec/record.h"

#include "base/memory.h"

#include <string.h>
#include <zlib.h>

struct record *record_new(const struct set_row *row, uint32_t codes)
{
    const uint32_t blocks = block_count(codes);
    struct record *record = allocate_zeroed(1, sizeof *record + blocks * sizeof(struct blob));
    if (record) {
        record->row = *row;
        record->block_count = blocks;
    }
    return record;
}

void record_free(struct record *record)
{
    for (uint32_t block = 0; record && block < record->block_count; block++)
        free(record->blocks[block].bytes);
    free(record);
}

uint64_t record_bytes(const struct record *record)
{
    uint64_t bytes = 0;
    for (uint32_t block = 0; block < record->block_count; block++)
        bytes += record->blocks[block].size;
    return bytes;
}

/* Every checksum begins with the id and the lock, and goes on with some 32-bit numbers. */
static uLong checksum_head(const lockdb_info *set, const uint32_t *numbers, size_t count)
{
    uint8_t bytes[ID_DIGITS + 4 * (3 + 4)];
    memcpy(bytes, set->id, ID_DIGITS);
    const uint32_t lock[3] = {set->lock.wheels, set->lock.slots, set->lock.start};
    for (size_t i = 0; i < 3 + count; i++)
        store_little(bytes + ID_DIGITS + 4 * i, i < 3 ? lock[i] : numbers[i - 3], 4);
    return crc32_z(0, bytes, ID_DIGITS + 4 * (3 + count));
}

uint32_t name_checksum(const char *name, size_t length, const char *id)
{
    return (uint32_t)crc32_z(crc32_z(0, (const uint8_t *)id, ID_DIGITS), (const uint8_t *)name,
                             length);
}

uint32_t row_checksum(const struct set_row *row)
{
    const lockdb_info *set = &row->info;
    const uint32_t counts[4] = {set->deadends, set->reachable, (uint32_t)set->max_distance,
                                set->bytes};
    return (uint32_t)crc32_z(checksum_head(set, counts, 4), row->digest_tail, DIGEST_TAIL_BYTES);
}

uint32_t block_checksum(const lockdb_info *set, uint32_t block, const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32_z(checksum_head(set, &block, 1), bytes, size);
}

void block_seal(const lockdb_info *set, uint32_t block, const struct blob *blob)
{
    const size_t summed = blob->size - CHECKSUM_BYTES;
    store_little(blob->bytes + summed, block_checksum(set, block, blob->bytes, summed),
                 CHECKSUM_BYTES);
}

bool block_is_sealed(const lockdb_info *set, uint32_t block, const struct blob *blob)
{
    const size_t summed = blob->size - CHECKSUM_BYTES;
    return blob->size > CHECKSUM_BYTES && load_little(blob->bytes + summed, CHECKSUM_BYTES) ==
                                              block_checksum(set, block, blob->bytes, summed);
}

void explain_damage(lockdb_error *error, const char *id)
{
    if (error)
        error_format(error, "set %s is damaged: %s", id, error->message);
}

bool row_is_same(const struct set_row *a, const struct set_row *b)
{
    return strcmp(a->info.id, b->info.id) == 0 &&
           memcmp(a->digest_tail, b->digest_tail, DIGEST_TAIL_BYTES) == 0;
}

lockdb_status row_check_same(const struct set_row *row, const uint8_t tail[DIGEST_TAIL_BYTES],
                             lockdb_error *error)
{
    if (memcmp(row->digest_tail, tail, DIGEST_TAIL_BYTES) == 0)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_COLLISION,
                "a different set is stored under the id %s; keep this one in another database",
                row->info.id);
}
