#include "cli/input/text/delimiters.h"

#include "base/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Whole words only. Returns how many bytes that was. */
FOR_AVX2 static size_t find_with_avx2(const char *bytes, size_t length, const char own[3],
                                      uint64_t *words)
{
    const __m256i wanted[] = {_mm256_set1_epi8(own[0]), _mm256_set1_epi8(own[1]),
                              _mm256_set1_epi8(own[2]), _mm256_set1_epi8('"')};
    for (size_t at = 0; at < length / 64 * 64; at += 32) {
        const __m256i group = _mm256_loadu_si256((const void *)(bytes + at));
        __m256i hits = _mm256_cmpeq_epi8(group, _mm256_min_epu8(group, _mm256_set1_epi8(' ' - 1)));
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            hits = _mm256_or_si256(hits, _mm256_cmpeq_epi8(group, wanted[i]));
        store_little((char *)words + at / 8, (uint32_t)_mm256_movemask_epi8(hits), 4);
    }
    return length / 64 * 64;
}
#endif

/* A bit for each byte. The flags are in an array so that the first loop is vectorised. */
static uint64_t find_in_word(const char *bytes, size_t length, const char own[3])
{
    uint8_t flags[64] = {0};
    for (size_t at = 0; at < length; at++) {
        const char c = bytes[at];
        flags[at] = (uint8_t)(((uint8_t)c < ' ') | (c == '"') | (c == own[0]) | (c == own[1]) |
                              (c == own[2]));
    }
    uint64_t word = 0;
    for (size_t at = 0; at < sizeof flags;
         at += 8) /* the product gathers eight flags in its top byte */
        word |= (load_little(flags + at, 8) * UINT64_C(0x0102040810204080) >> 56) << at;
    return word;
}

bool delimiters_list_more(struct delimiters *delimiters)
{
    for (delimiters->last = delimiters->places;
         delimiters->last == delimiters->places && delimiters->after < delimiters->end;) {
        /* They begin short, since a splitter may want no more than a row. */
        const size_t wanted =
            MIN(2 * (size_t)(delimiters->after - delimiters->stretch) + 64, LONGEST_STRETCH);
        const size_t length = MIN(wanted, (size_t)(delimiters->end - delimiters->after));
        uint64_t words[LONGEST_STRETCH / 64];
        size_t at = 0;
#ifdef __x86_64__
        if (uses_avx2())
            at = find_with_avx2(delimiters->after, length, delimiters->own, words);
#endif
        for (; at < length; at += 64)
            words[at / 64] =
                find_in_word(delimiters->after + at, MIN(length - at, 64), delimiters->own);
        delimiters->stretch = delimiters->after;
        delimiters->after += length;
        delimiters->last += bits_list(words, 0, (uint32_t)length, delimiters->places);
    }
    return delimiters->last > delimiters->places;
}
