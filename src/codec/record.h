/* A set as it is stored: its row, its blocks, and the checksums that tie them together. */
#ifndef CODEC_RECORD_H
#define CODEC_RECORD_H

#include "lock/deadends.h"

enum { BLOCK_CODES = 10000, CHECKSUM_BYTES = 4 };

_Static_assert((int)DIGEST_STRETCH == BLOCK_CODES, "one list of deadends serves both");

struct set_row {
    lockdb_info info;
    uint8_t digest_tail[DIGEST_TAIL_BYTES];
};

struct blob {
    uint8_t *bytes;
    size_t size;
};

struct record {
    struct set_row row;
    uint32_t block_count;
    struct blob blocks[];
};

static inline uint32_t block_count(uint32_t codes)
{
    return (codes + BLOCK_CODES - 1) / BLOCK_CODES;
}

/* Only the last block can be short. */
static inline uint32_t block_codes(uint32_t codes, uint32_t block)
{
    return MIN(codes - block * BLOCK_CODES, BLOCK_CODES);
}

/* With empty blocks, for a lock of `codes` codes. NULL if out of memory. */
struct record *record_new(const struct set_row *row, uint32_t codes);
void record_free(struct record *record);

/* The total size of its blocks. */
uint64_t record_bytes(const struct record *record);

uint32_t row_checksum(const struct set_row *row);

uint32_t name_checksum(const char *name, size_t length, const char *id);

/* Covers what the block answers for, so that a sound block in the wrong place fails too. */
uint32_t block_checksum(const lockdb_info *set, uint32_t block, const uint8_t *bytes, size_t size);

/* That checksum is a block's last bytes. */
void block_seal(const lockdb_info *set, uint32_t block, const struct blob *blob);
bool block_is_sealed(const lockdb_info *set, uint32_t block, const struct blob *blob);

/* Says that the set `id` is damaged, and how. The cure depends on the file, so it is left out. */
#define FAIL_DAMAGED(error, id, ...) \
    (error_format(error, __VA_ARGS__), explain_damage(error, id), LOCKDB_DAMAGED)

void explain_damage(lockdb_error *error, const char *id);

bool row_is_same(const struct set_row *a, const struct set_row *b);

/* Fails unless `row` is the set with this digest tail. */
lockdb_status row_check_same(const struct set_row *row, const uint8_t tail[DIGEST_TAIL_BYTES],
                             lockdb_error *error);

#endif
