#include "codec/codec.h"
#include "base/memory.h"

#include <string.h>

/*
 * Scattered deadends are random, so no model beats coding their gaps, and that takes a fraction of
 * zlib's time. Even half the codes fit in this many bytes; a longer block has walls and corridors,
 * whose patterns zlib finds.
 */
enum { WORTH_DEFLATING_BYTES = 2048 };

struct encoder {
    z_stream stream;
    uint8_t rice[MAX_BLOCK_BYTES];
    uint8_t deflated[MAX_BLOCK_BYTES];
};

struct encoder *encoder_new(void)
{
    struct encoder *encoder = allocate(1, sizeof *encoder);
    if (encoder)
        encoder->stream = (z_stream){0};
    return encoder;
}

void encoder_free(struct encoder *encoder)
{
    if (encoder)
        deflateEnd(&encoder->stream);
    free(encoder);
}

lockdb_status encode_block(struct encoder *encoder, const struct fresh_table *table, uint32_t block,
                           struct blob *blob, lockdb_error *error)
{
    const lockdb_code first = block * BLOCK_CODES;
    const uint32_t size = block_codes(code_count(&table->set->lock), block);
    /* Where deadends lengthen routes, it is often plain beforehand that Rice would lose. */
    const lockdb_lock *lock = &table->set->lock;
    const bool has_long_routes =
        table->set->max_distance > (int32_t)(lock->wheels * (lock->slots / 2) + 4);
    const size_t least = has_long_routes ? rice_least_bytes(table, first, size) : 0;
    const bool is_dense = least > WORTH_DEFLATING_BYTES;
    size_t rice = is_dense ? SIZE_MAX : rice_encode(table, first, size, encoder->rice);
    const size_t deflated =
        rice > WORTH_DEFLATING_BYTES
            ? deflated_encode(&encoder->stream, table, first, size, encoder->deflated)
            : SIZE_MAX;
    if (deflated == 0)
        return FAIL_NO_MEMORY(error);
    /* Rice is several times as quick to read, so zlib has to save an eighth. */
    if (is_dense && deflated >= least - least / 8)
        rice = rice_encode(table, first, size, encoder->rice);
    const enum encoding encoding = deflated < rice - rice / 8 ? ENCODING_ZLIB : ENCODING_RICE;
    const size_t length = encoding == ENCODING_ZLIB ? deflated : rice;

    blob->size = 1 + length + CHECKSUM_BYTES;
    blob->bytes = allocate(blob->size, 1);
    if (!blob->bytes)
        return FAIL_NO_MEMORY(error);
    blob->bytes[0] = (uint8_t)encoding;
    memcpy(blob->bytes + 1, encoding == ENCODING_RICE ? encoder->rice : encoder->deflated, length);
    block_seal(table->set, block, blob);
    return LOCKDB_OK;
}

lockdb_status decode_block(const lockdb_info *set, uint32_t block, const struct blob *blob,
                           struct decoded_block *decoded, lockdb_error *error)
{
    const size_t summed = blob->size - CHECKSUM_BYTES;
    if (blob->size > MAX_BLOCK_BYTES || !block_is_sealed(set, block, blob))
        return FAIL_DAMAGED(error, set->id, "block %u fails its checksum", block);

    decoded->size = block_codes(code_count(&set->lock), block);
    decoded->dead_count = decoded->indirect_count = 0;
    lockdb_status status;
    switch (blob->bytes[0]) {
    case ENCODING_ZLIB:
        status = deflated_decode(blob->bytes + 1, summed - 1, decoded);
        break;
    case ENCODING_RICE:
        status = rice_decode(blob->bytes + 1, summed - 1, decoded);
        break;
    default:
        return FAIL(error, LOCKDB_NEWER,
                    "set %s uses encoding %u, which this lockdb does not know; upgrade lockdb",
                    set->id, blob->bytes[0]);
    }
    if (status == LOCKDB_DAMAGED)
        return FAIL_DAMAGED(error, set->id, "block %u does not decode", block);
    return status == LOCKDB_OK ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}
