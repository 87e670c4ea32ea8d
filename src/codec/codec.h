/* A block of a table to its stored bytes, and back. docs/format.md is the specification. */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "codec/record.h"
#include "lock/detours.h"

/* Neither encoding can come near this: an entry takes at most 58 bits in one, 4 bytes in the other.
 */
enum { MAX_BLOCK_BYTES = 8 * BLOCK_CODES };

/* A table that has just been computed. */
struct fresh_table {
    const lockdb_info *set; /* only its id and lock are read */
    const struct lock *lock;
    const struct deadends *deadends;
    const struct detours *detours;
};

/* Working memory for one thread. NULL if out of memory. */
struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/* Allocates `blob->bytes`. */
lockdb_status encode_block(struct encoder *encoder, const struct fresh_table *table, uint32_t block,
                           struct blob *blob, lockdb_error *error);

/* Checks any bytes at all, and gives each code's detour, LOCKDB_UNREACHED or LOCKDB_DEADEND. */
lockdb_status decode_block(const lockdb_info *set, const struct lock *lock, uint32_t block,
                           const struct blob *blob, int32_t *detours, lockdb_error *error);

#endif
