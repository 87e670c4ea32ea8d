#include "input/text/marks.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A bit for each byte, which is all ones or all zeros. */
static inline uint64_t bits_of(byte_vector hits)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)hits);
#else
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof hits; i++)
        bits |= (uint64_t)(hits[i] & 1) << i;
    return bits;
#endif
}

uint64_t marks_among(const char *bytes, const char *end, const struct own_marks *own)
{
    char last[MARK_SPAN];
    if (end - bytes < MARK_SPAN)
        bytes = memcpy(memset(last, 'x', sizeof last), bytes, (size_t)(end - bytes));
    uint64_t found = 0;
    for (size_t at = 0; at < MARK_SPAN; at += sizeof(byte_vector)) {
        byte_vector group;
        memcpy(&group, bytes + at, sizeof group);
        found |= bits_of((byte_vector)(((group & 0xe0) == 0) | (group == '"') |
                                       (group == own->bytes[0]) | (group == own->bytes[1]) |
                                       (group == own->bytes[2])))
                 << at;
    }
    return found;
}
