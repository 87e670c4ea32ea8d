#include "lock/deadends.h"

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"

#include <nettle/sha2.h>
#include <nettle/version.h>
#include <stdio.h>
#include <string.h>

void deadends_mark(struct deadends *set, const struct lock *lock, const lockdb_code *codes,
                   size_t count)
{
    uint64_t *bits = set->bits;
    memset(bits, 0, bits_words(lock->codes) * sizeof *bits);
    /* In a sorted list each update would wait for the last, so walk four parts side by side. */
    const size_t part = count / 4;
    for (size_t i = 0; i < part; i++) {
        for (size_t j = 0; j < 4; j++)
            bits_add(bits, codes[j * part + i]);
    }
    for (size_t i = 4 * part; i < count; i++)
        bits_add(bits, codes[i]);
}

void deadends_sort(struct deadends *set, const struct lock *lock)
{
    lockdb_code *out = set->codes;
    for (uint32_t first = 0; first < lock->codes; first += 64) {
        uint64_t word = set->bits[first / 64];
        lockdb_code *const end = out + count_bits(word);
        /* Writing a few codes too many costs less than a mispredicted branch for each word. */
        do {
            for (uint32_t i = 0; i < SORT_SLACK; i++, word &= word - 1)
                *out++ = first + lowest_bit(word | UINT64_C(1) << 63);
        } while (word);
        out = end;
    }
    set->count = (uint32_t)(out - set->codes);
}

lockdb_status deadends_copy(struct deadends *set, const struct lock *lock, const lockdb_code *codes,
                            size_t count, lockdb_error *error)
{
    set->bits = allocate(bits_words(lock->codes), sizeof *set->bits);
    set->codes = allocate(MIN(count, lock->codes) + SORT_SLACK, sizeof *set->codes);
    if (!set->bits || !set->codes) {
        deadends_free(set);
        return FAIL_NO_MEMORY(error);
    }
    deadends_mark(set, lock, codes, count);
    deadends_sort(set, lock);
    return LOCKDB_OK;
}

void deadends_free(struct deadends *set)
{
    free(set->bits);
    free(set->codes);
}

static void finish_digest(struct sha256_ctx *hash, struct digest *digest)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, bytes);
#else
    sha256_digest(hash, sizeof bytes, bytes);
#endif
    for (size_t i = 0; i < ID_DIGITS; i++)
        digest->id[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    digest->id[ID_DIGITS] = '\0';
    memcpy(digest->tail, bytes + ID_DIGITS / 2, sizeof digest->tail);
}

static ALWAYS_INLINE void write_lines(lockdb_lock lock, const lockdb_code *restrict codes,
                                      size_t count, char *restrict text)
{
    for (size_t i = 0; i < count; i++)
        code_write(&lock, codes[i], text + i * (lock.wheels + 1));
}

void deadends_digest(const struct lock *lock, const lockdb_code *sorted, uint32_t count,
                     struct digest *digest)
{
    enum { LINES = 512 };
    char text[LINES * LOCKDB_CODE_SIZE];
    struct sha256_ctx hash;
    sha256_init(&hash);

    if (!lock_is(lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK)) {
        const int length =
            snprintf(text, sizeof text, "wheels=%u slots=%u start=%s\n", lock->wheels, lock->slots,
                     lock_code_text(lock, lock->start).text);
        sha256_update(&hash, (size_t)length, (const uint8_t *)text);
    }
    const size_t line = lock->wheels + 1;
    memset(text, '\n', MIN(count, LINES) * line);
    for (uint32_t done = 0; done < count; done += LINES) {
        const size_t lines = MIN(count - done, LINES);
        /* A constant unrolls the loop over the standard lock's wheels. */
        if (lock->wheels == 4 && lock->slots == 10)
            write_lines((lockdb_lock)LOCKDB_STANDARD_LOCK, sorted + done, lines, text);
        else
            write_lines(lock_spec(lock), sorted + done, lines, text);
        sha256_update(&hash, lines * line, (const uint8_t *)text);
    }
    finish_digest(&hash, digest);
}

bool is_id_prefix(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (name[i] == '\0' || !strchr("0123456789abcdefABCDEF", name[i]))
            return false;
    }
    return length >= MIN_PREFIX_DIGITS && length <= ID_DIGITS;
}
