/* Seeded choices. Only integers go in, so all machines agree. */
#ifndef SUITE_RANDOM_H
#define SUITE_RANDOM_H

#include "base/dictionary.h"

/* Each candidate has its own state, so that any worker may make it. */
static inline uint64_t random_state(uint64_t seed, uint64_t candidate)
{
    return mix_bits(seed) ^ mix_bits(~candidate);
}

/* Call it once in an expression: C leaves the order of two calls to the compiler. */
static inline uint32_t roll(uint64_t *state, size_t limit)
{
    *state = mix_bits(*state);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

static inline void swap_codes(lockdb_code *a, lockdb_code *b)
{
    const lockdb_code kept = *a;
    *a = *b;
    *b = kept;
}

static inline void shuffle(uint64_t *state, lockdb_code *codes, size_t count)
{
    for (; count > 1; count--)
        swap_codes(&codes[count - 1], &codes[roll(state, count)]);
}

#endif
