/* The encodings that the codec chooses between. */
#ifndef CODEC_ENCODINGS_H
#define CODEC_ENCODINGS_H

#include "codec/codec.h"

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
