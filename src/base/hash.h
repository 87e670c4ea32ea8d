/* Records by name. A record ends with a `struct hashed name`, and the name's bytes follow it. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/bits.h"

/* The first and last eight bytes of a name: all of it, up to the length of an id. */
struct name_ends {
    uint64_t first, last;
};

struct hashed {
    struct hashed *next; /* in its bucket */
    struct name_ends ends;
    size_t length;
};

/* A zeroed one is empty. */
struct hash_table {
    struct hashed **buckets;
    size_t count;
    uint32_t bits; /* there are 2^bits buckets, unless it is 0 */
};

static inline const char *hashed_text(const struct hashed *name)
{
    return (const char *)(name + 1);
}

static inline struct name_ends ends_of(const char *name, size_t length)
{
    if (length >= 8)
        return (struct name_ends){load_little(name, 8), load_little(name + length - 8, 8)};
    return (struct name_ends){length ? load_short(name, length) : 0, 0};
}

/* One to one, and every bit of the result depends on every bit of `value`: SplitMix64's step. */
static inline uint64_t mix_bits(uint64_t value)
{
    value += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* Its high bits are the good ones. */
static inline uint64_t hash_of(const char *name, size_t length)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    const struct name_ends ends = ends_of(name, length);
    uint64_t hash = ends.first * golden;
    for (size_t at = 8; at + 8 < length; at += 8)
        hash = (hash ^ hash >> 32 ^ load_little(name + at, 8)) * golden;
    return (hash ^ hash >> 32 ^ ends.last) * golden;
}

/* A search takes two steps, so that a caller with many names can prefetch in between. */
static inline struct hashed *hash_first(const struct hash_table *table, const char *name,
                                        size_t length)
{
    return table->bits ? table->buckets[hash_of(name, length) >> (64 - table->bits)] : NULL;
}

/* The record of that name, which begins `offset` bytes before its `name`; or NULL. */
static inline void *hash_match(struct hashed *held, const char *name, size_t length, size_t offset)
{
    const struct name_ends ends = ends_of(name, length);
    while (held && (held->ends.first != ends.first || held->ends.last != ends.last ||
                    held->length != length ||
                    (length > sizeof ends && memcmp(hashed_text(held), name, length) != 0)))
        held = held->next;
    return held ? (char *)held - offset : NULL;
}

/* Makes a zeroed record for a new name, which gets a terminator. NULL if out of memory. */
void *hash_add(struct hash_table *table, const char *name, size_t length, size_t offset);

#define HASH_FIND(table, text, length, type) \
    ((type *)hash_match(hash_first(table, text, length), text, length, offsetof(type, name)))
#define HASH_ADD(table, text, length, type) \
    ((type *)hash_add(table, text, length, offsetof(type, name)))

/* The record is then the caller's to free, as all are before hash_free. */
void hash_remove(struct hash_table *table, const struct hashed *name);
void hash_free(struct hash_table *table);

#endif
