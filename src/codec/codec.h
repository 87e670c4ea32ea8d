/* A block of a table to its stored bytes, and back. docs/format.md is the specification. */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "codec/record.h"
#include "lock/detours.h"

/* Out of reach: an entry takes at most 58 bits in one encoding, and 4 bytes in the other. */
enum { MAX_BLOCK_BYTES = 8 * BLOCK_CODES };

/* A table that has just been computed. */
struct fresh_table {
    const lockdb_info *set; /* only its id and lock are read */
    const struct deadends *deadends;
    const struct detours *detours;
};

/* Working memory for one thread. NULL if out of memory. */
struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/* Allocates `blob->bytes`. */
lockdb_status encode_block(struct encoder *encoder, const struct fresh_table *table, uint32_t block,
                           struct blob *blob, lockdb_error *error);

/* A block as two ascending lists of places in it. Every other code is at its free distance. */
struct decoded_block {
    uint32_t size, dead_count, indirect_count;
    uint16_t dead[BLOCK_CODES + LIST_SLACK], indirect[BLOCK_CODES + LIST_SLACK];
    uint32_t detour[BLOCK_CODES]; /* of each of `indirect`; 0 if it is unreached */
};

/* Checks any bytes at all. */
lockdb_status decode_block(const lockdb_info *set, uint32_t block, const struct blob *blob,
                           struct decoded_block *decoded, lockdb_error *error);

/* The encodings that the codec chooses between. */

#define ZLIB_CONST
#include <zlib.h>

/* A block's first byte. */
enum encoding { ENCODING_ZLIB = 1, ENCODING_RICE = 2 };

/* Encoders write the `size` codes from `first` on into MAX_BLOCK_BYTES, and return the length. */
size_t rice_encode(const struct fresh_table *table, lockdb_code first, uint32_t size, uint8_t *out);

/* No more than rice_encode would return. */
size_t rice_least_bytes(const struct fresh_table *table, lockdb_code first, uint32_t size);

/* `stream` starts zeroed, is kept between calls, and needs deflateEnd. 0 if out of memory. */
size_t deflated_encode(z_stream *stream, const struct fresh_table *table, lockdb_code first,
                       uint32_t size, uint8_t *out);

/*
 * These fill the empty lists of a block whose size is set. They return LOCKDB_DAMAGED unless the
 * payload is used up exactly, no code is in both lists, and every detour is below MAX_CODES.
 */
lockdb_status rice_decode(const uint8_t *payload, size_t length, struct decoded_block *block);
lockdb_status deflated_decode(const uint8_t *payload, size_t length, struct decoded_block *block);

#endif
