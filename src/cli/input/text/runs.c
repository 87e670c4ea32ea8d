/*
 * The inner loop of every list. Clean input repeats itself: the same gap, then a code, again and
 * again. Right after a code, this reads those that follow in that pattern, and leaves the text just
 * as the tokenizer would have.
 */
#include "base/kernel.h"
#include "cli/input/text/token.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { MAX_GAP = 24, SLACK = 16 }; /* loads may reach SLACK bytes past the start of a record */

/* A record is a gap and then a code. */
struct pattern {
    const uint8_t *gap;
    size_t gap_length, stride;
    size_t line_start; /* where in the gap a new line starts, or 0 */
};

static bool find_pattern(const struct text *text, const lockdb_lock *lock, enum gap_rules rules,
                         struct pattern *pattern)
{
    const uint8_t *gap = text->at;
    const size_t limit = MIN((size_t)(text->end - gap), MAX_GAP);
    const bool is_quoted = text->open_quote != 0;
    if (limit < 3 || (is_quoted && gap[0] != text->open_quote))
        return false;

    *pattern = (struct pattern){.gap = gap};
    size_t length = is_quoted;
    size_t commas = 0;
    size_t others = 0;
    for (; length + 1 < limit &&
           is_one_of(gap[length], rules == GAPS_JSON ? ", \t\r\n" : ",; \t\r\n");
         length++) {
        commas += gap[length] == ',';
        if (gap[length] != '\r' && gap[length] != '\n') {
            others++;
        } else if (pattern->line_start == 0 || (gap[length] == '\n' && gap[length - 1] == '\r')) {
            pattern->line_start = length + 1;
        } else {
            return false;
        }
    }
    if (length == is_quoted || (is_quoted && gap[length++] != text->open_quote) ||
        length == limit || !is_digit(gap[length]))
        return false;
    pattern->gap_length = length;
    pattern->stride = length + lock->wheels;
    return (rules != GAPS_JSON || commas == 1) &&
           (rules != GAPS_ONE_LINE || !pattern->line_start) &&
           (rules != GAPS_COLUMN || others == 0);
}

static size_t read_records(const uint8_t *at, const struct pattern *pattern,
                           const lockdb_lock *lock, lockdb_code *codes, size_t count)
{
    const lockdb_lock spec = *lock;
    const size_t gap_length = pattern->gap_length;
    const size_t stride = pattern->stride;
    const uint64_t gap_mask = UINT64_MAX >> 8 * (8 - MIN(gap_length, 8));
    const uint64_t gap_head = load_little(pattern->gap, 8) & gap_mask;
    for (size_t i = 0; i < count; i++, at += stride) {
        if ((load_little(at, 8) & gap_mask) != gap_head ||
            !code_from_word(load_little(at + gap_length, 8), spec.wheels, spec.slots, &codes[i]) ||
            (gap_length > 8 && memcmp(at, pattern->gap, gap_length) != 0))
            return i;
    }
    return count;
}

#ifdef __x86_64__
/* Eight records at a time, where a code has up to four digits and two records fit in 16 bytes. */
FOR_AVX2 static size_t read_records_avx2(const uint8_t *at, const struct pattern *pattern,
                                         const lockdb_lock *lock, lockdb_code *codes, size_t count)
{
    /* A byte is right if, less its `lowest`, it is at most its `range`. */
    uint8_t lowest[16] = {0};
    uint8_t range[16];
    uint8_t pick[16];
    memset(range, 0xff, sizeof range);
    memset(pick, 0x80, sizeof pick);
    const size_t stride = pattern->stride;
    for (size_t record = 0; record < 2; record++) {
        for (size_t i = 0; i < stride; i++) {
            const bool in_gap = i < pattern->gap_length;
            lowest[record * stride + i] = in_gap ? pattern->gap[i] : '0';
            range[record * stride + i] = in_gap ? 0 : (uint8_t)(lock->slots - 1);
            if (!in_gap)
                pick[4 * record + 4 - (stride - i)] = (uint8_t)(record * stride + i);
        }
    }
    const __m256i lowests = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)lowest));
    const __m256i ranges = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)range));
    const __m256i picks = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)pick));
    const __m256i pair_weights = _mm256_set1_epi16((int16_t)(1 << 8 | lock->slots));
    const __m256i four_weights = _mm256_set1_epi32((int32_t)(1 << 16 | lock->slots * lock->slots));

    size_t done = 0;
    for (; done + 8 <= count; done += 8, at += 8 * stride) {
        const __m256i a = _mm256_sub_epi8(
            _mm256_loadu2_m128i((const void *)(at + 4 * stride), (const void *)at), lowests);
        const __m256i b = _mm256_sub_epi8(
            _mm256_loadu2_m128i((const void *)(at + 6 * stride), (const void *)(at + 2 * stride)),
            lowests);
        const __m256i excess = _mm256_subs_epu8(_mm256_max_epu8(a, b), ranges);
        if (!_mm256_testz_si256(excess, excess))
            break;
        const __m256i digits =
            _mm256_unpacklo_epi64(_mm256_shuffle_epi8(a, picks), _mm256_shuffle_epi8(b, picks));
        _mm256_storeu_si256(
            (void *)(codes + done),
            _mm256_madd_epi16(_mm256_maddubs_epi16(digits, pair_weights), four_weights));
    }
    return done;
}
#endif

size_t read_fast_codes(struct text *text, const lockdb_lock *lock, enum gap_rules rules,
                       lockdb_code *codes, size_t capacity)
{
    struct pattern pattern;
    if (!find_pattern(text, lock, rules, &pattern))
        return 0;
    const size_t available = (size_t)(text->end - text->at);
    const size_t most = MIN((available - MIN(available, SLACK)) / pattern.stride, capacity);
    size_t count = 0;
#ifdef __x86_64__
    if (lock->wheels <= 4 && pattern.stride <= 8 && uses_avx2())
        count = read_records_avx2(text->at, &pattern, lock, codes, most);
#endif
    if (count < most)
        count += read_records(text->at + count * pattern.stride, &pattern, lock, codes + count,
                              most - count);
    /* Only the next record's gap shows that a code ended there, so the last one is not taken. */
    if (count <= 1)
        return 0;
    count--;

    text->at += count * pattern.stride;
    text->words = pattern.line_start ? 1 : text->words + (uint32_t)count;
    if (text->is_pinned)
        return count;
    if (pattern.line_start) {
        text->place.line += count;
        text->place.column = 1 + pattern.stride - pattern.line_start;
    } else {
        text->place.column += count * pattern.stride;
    }
    return count;
}
