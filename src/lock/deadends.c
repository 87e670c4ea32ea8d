#include "lock/deadends.h"

#include "base/kernel.h"
#include "base/memory.h"

#include <nettle/version.h>
#include <stdio.h>

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

void digest_begin(struct digester *digester, const lockdb_lock *lock)
{
    digester->lock = *lock;
    sha256_init(&digester->hash);
    if (is_same_lock(lock, &standard))
        return;
    char line[64];
    const int length = snprintf(line, sizeof line, "wheels=%u slots=%u start=%s\n", lock->wheels,
                                lock->slots, code_text(lock, lock->start).text);
    sha256_update(&digester->hash, (size_t)length, (const uint8_t *)line);
}

enum { LINES = 512 };

/* The last four digits of each line. In two loops, so that compilers can divide many at once. */
static ALWAYS_INLINE void write_ends(const uint16_t *places, size_t count, size_t stride,
                                     char *text)
{
    char digits[LINES][4];
    for (size_t i = 0; i < count; i++) {
        const uint16_t tens = places[i] / 10;
        const uint16_t hundreds = tens / 10;
        const uint16_t thousands = hundreds / 10;
        digits[i][0] = (char)('0' + thousands);
        digits[i][1] = (char)('0' + hundreds - 10 * thousands);
        digits[i][2] = (char)('0' + tens - 10 * hundreds);
        digits[i][3] = (char)('0' + places[i] - 10 * tens);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(text + stride * (i + 1) - 5, digits[i], 4);
}

static ALWAYS_INLINE void add_lines(struct digester *digester, lockdb_code first,
                                    const uint16_t *places, size_t count)
{
    char text[LINES * LOCKDB_CODE_SIZE];
    const lockdb_lock lock = digester->lock;
    const size_t stride = lock.wheels + 1;
    const bool share_heads = lock.slots == 10 && lock.wheels >= 4;
    const struct code_text head = code_text(&lock, first);
    memset(text, '\n', MIN(count, LINES) * stride);
    for (size_t i = 0; share_heads && lock.wheels > 4 && i < MIN(count, LINES); i++)
        memcpy(text + i * stride, head.text, 4);
    for (size_t done = 0; done < count; done += LINES) {
        const size_t lines = MIN(count - done, LINES);
        if (share_heads) {
            write_ends(places + done, lines, stride, text);
        } else {
            for (size_t i = 0; i < lines; i++)
                code_write(&lock, first + places[done + i], text + i * stride);
        }
        sha256_update(&digester->hash, lines * stride, (const uint8_t *)text);
    }
}

FOR_AVX2 static void add_lines_avx2(struct digester *digester, lockdb_code first,
                                    const uint16_t *places, size_t count)
{
    add_lines(digester, first, places, count);
}

void digest_add(struct digester *digester, lockdb_code first, const uint16_t *places, size_t count)
{
    if (uses_avx2())
        add_lines_avx2(digester, first, places, count);
    else
        add_lines(digester, first, places, count);
}

struct digest digest_end(struct digester *digester)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&digester->hash, bytes);
#else
    sha256_digest(&digester->hash, sizeof bytes, bytes);
#endif
    struct digest digest = {0};
    for (size_t i = 0; i < ID_DIGITS; i++)
        digest.id[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    memcpy(digest.tail, bytes + ID_DIGITS / 2, sizeof digest.tail);
    return digest;
}

void deadends_add(struct deadends *deadends, const lockdb_set *set)
{
    uint64_t *bits = deadends->bits;
    const lockdb_code *codes = set->deadends;
    const size_t count = set->count;
    /* In a sorted list each update would wait for the last, so walk four parts side by side. */
    const size_t part = count / 4;
    const bool outgrows_cache = code_count(&set->lock) > 1 << 22;
    for (size_t i = 0; i < part; i++) {
        for (size_t j = 0; outgrows_cache && j < 4; j++)
            __builtin_prefetch(&bits[codes[j * part + MIN(i + 8, part - 1)] / 64]);
        for (size_t j = 0; j < 4; j++)
            bits_add(bits, codes[j * part + i]);
    }
    for (size_t i = 4 * part; i < count; i++)
        bits_add(bits, codes[i]);
}

void deadends_fill(struct deadends *deadends, const lockdb_set *set)
{
    memset(deadends->bits, 0, bits_words(code_count(&set->lock)) * sizeof *deadends->bits);
    deadends_add(deadends, set);
}

void deadends_count(struct deadends *deadends, const lockdb_lock *lock)
{
    uint32_t count = 0;
    for (size_t word = 0, words = bits_words(code_count(lock)); word < words; word++)
        count += count_bits(deadends->bits[word]);
    deadends->count = count;
}

void deadends_identify(struct deadends *deadends, const lockdb_lock *lock)
{
    struct digester digester;
    digest_begin(&digester, lock);
    deadends->count = 0;
    uint16_t stretch[DIGEST_STRETCH + LIST_SLACK];
    uint16_t *places = deadends->listed ? deadends->listed : stretch;
    for (uint32_t first = 0, codes = code_count(lock); first < codes; first += DIGEST_STRETCH) {
        const uint32_t count =
            bits_list(deadends->bits, first, MIN(codes - first, DIGEST_STRETCH), places);
        digest_add(&digester, first, places, count);
        deadends->count += count;
    }
    deadends->digest = digest_end(&digester);
}

lockdb_status deadends_from(struct deadends *deadends, const lockdb_set *set, lockdb_error *error)
{
    uint32_t codes;
    TRY(lock_check_set(set, &codes, error));
    *deadends = (struct deadends){.bits = allocate_zeroed(bits_words(codes), sizeof(uint64_t))};
    if (!deadends->bits)
        return FAIL_NO_MEMORY(error);
    deadends_add(deadends, set);
    return LOCKDB_OK;
}

lockdb_status digest_of(const lockdb_set *set, struct digest *digest, lockdb_error *error)
{
    struct deadends deadends;
    TRY(deadends_from(&deadends, set, error));
    deadends_identify(&deadends, &set->lock);
    free(deadends.bits);
    *digest = deadends.digest;
    return LOCKDB_OK;
}

lockdb_status lockdb_identify(const lockdb_set *set, char id[LOCKDB_ID_SIZE], lockdb_error *error)
{
    struct digest digest;
    TRY(digest_of(set, &digest, error));
    memcpy(id, digest.id, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}
