#include "base/bits.h"

uint32_t bits_list(const uint64_t *words, uint32_t first, uint32_t count, uint16_t *places)
{
    uint16_t *out = places;
    const uint32_t end = first + count;
    uint64_t mask = UINT64_MAX << first % 64;
    for (uint32_t bit = first - first % 64; bit < end; bit += 64, mask = UINT64_MAX) {
        uint64_t word = words[bit / 64] & mask & UINT64_MAX >> (64 - MIN(end - bit, 64));
        /* Writing a few places too many costs less than a mispredicted branch for each word. */
        for (uint16_t *const last = out + count_bits(word); word; out = MIN(out, last)) {
            for (uint32_t i = 0; i < LIST_SLACK; i++, word &= word - 1)
                *out++ = (uint16_t)(bit - first + lowest_bit(word | UINT64_C(1) << 63));
        }
    }
    return (uint32_t)(out - places);
}
