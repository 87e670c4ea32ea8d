#include "base/bits.h"

#include "base/kernel.h"

/*
 * Writing a few places too many costs less than a mispredicted branch for each word. `volatile`
 * keeps compilers from gathering those writes into a vector, which takes longer.
 */
static ALWAYS_INLINE uint16_t *list_word(uint64_t word, uint32_t first_place, uint16_t *places)
{
    if (word == 0)
        return places;
    uint16_t *const end = places + count_bits(word);
    for (volatile uint16_t *out = places; word;) {
        for (uint32_t i = 0; i < LIST_SLACK; i++, word &= word - 1)
            *out++ = (uint16_t)(first_place + lowest_bit(word | UINT64_C(1) << 63));
    }
    return end;
}

static ALWAYS_INLINE uint32_t list_words(const uint64_t *words, uint32_t first, uint32_t count,
                                         uint16_t *places)
{
    const uint32_t last = first + count - 1;
    uint16_t *out = places;
    uint32_t at = first / 64;
    uint64_t word = words[at] & UINT64_MAX << first % 64;
    for (; at < last / 64; word = words[++at])
        out = list_word(word, 64 * at - first, out);
    out = list_word(word & UINT64_MAX >> (63 - last % 64), 64 * at - first, out);
    return (uint32_t)(out - places);
}

FOR_AVX2 static uint32_t list_words_avx2(const uint64_t *words, uint32_t first, uint32_t count,
                                         uint16_t *places)
{
    return list_words(words, first, count, places);
}

uint32_t bits_list(const uint64_t *words, uint32_t first, uint32_t count, uint16_t *places)
{
    return uses_avx2() ? list_words_avx2(words, first, count, places)
                       : list_words(words, first, count, places);
}
