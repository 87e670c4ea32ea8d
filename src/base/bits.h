/* Sets of codes as arrays of 64-bit words, and integers as little-endian bytes. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The same 16 bytes, for the compiler's vector operators. */
typedef uint8_t byte_vector __attribute__((vector_size(16)));
typedef uint64_t word_vector __attribute__((vector_size(16)));

static inline size_t bits_words(uint32_t bits)
{
    return ((size_t)bits + 63) / 64;
}

static inline bool bits_has(const uint64_t *words, uint32_t bit)
{
    return words[bit / 64] >> bit % 64 & 1;
}

static inline void bits_add(uint64_t *words, uint32_t bit)
{
    words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline void bits_remove(uint64_t *words, uint32_t bit)
{
    words[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

/* `word` must not be 0. */
static inline uint32_t lowest_bit(uint64_t word)
{
    return (uint32_t)__builtin_ctzll(word);
}

static inline uint32_t highest_bit(uint64_t word)
{
    return 63 - (uint32_t)__builtin_clzll(word);
}

/* Spelled out: for a plain x86-64 the builtin is a call. Compilers know this form too. */
static inline uint32_t count_bits(uint64_t word)
{
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (uint32_t)(word * UINT64_C(0x0101010101010101) >> 56);
}

enum { LIST_SLACK = 6 };

/*
 * Lists the members among `count` bits, 1 or more, from `first` on, as places after it, and returns
 * their number. It may write LIST_SLACK places too many.
 */
uint32_t bits_list(const uint64_t *words, uint32_t first, uint32_t count, uint16_t *places);

static inline uint64_t little_endian(uint64_t value)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(value) : value;
}

/* `size` is at most 8. */
static inline uint64_t load_little(const void *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return little_endian(value);
}

/* The same for a `size` of 1 to 8 that is no constant: two loads that overlap, and no call. */
static inline uint64_t load_short(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    if (size >= 4)
        return load_little(at, 4) | load_little(at + size - 4, 4) << 8 * (size - 4);
    return at[0] | (uint64_t)at[size / 2] << 8 * (size / 2) |
           (uint64_t)at[size - 1] << 8 * (size - 1);
}

static inline void store_little(void *bytes, uint64_t value, size_t size)
{
    value = little_endian(value);
    memcpy(bytes, &value, size);
}

#endif
