/* Codes as text. These take the public lockdb_lock, which must be a possible one. */
#ifndef LOCK_CODE_H
#define LOCK_CODE_H

#include "base/bits.h"
#include "base/error.h"

enum { MAX_WHEELS = 8, MIN_SLOTS = 2, MAX_SLOTS = 10, MAX_CODES = 100000000 };

static inline uint32_t code_count(const lockdb_lock *lock)
{
    uint32_t codes = 1;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++)
        codes *= lock->slots;
    return codes;
}

static inline bool is_same_lock(const lockdb_lock *a, const lockdb_lock *b)
{
    return a->wheels == b->wheels && a->slots == b->slots && a->start == b->start;
}

/* Hot loops ask this, and then work with constants. */
static inline bool has_standard_wheels(const lockdb_lock *lock)
{
    return lock->wheels == 4 && lock->slots == 10;
}

/*
 * Decodes the first `count` bytes, 1 to 8, of a little-endian `word`. It checks
 * them all at once, then folds pairs, fours and eights. False if one is no digit below `slots`.
 */
static inline bool code_from_word(uint64_t word, size_t count, uint64_t slots, lockdb_code *code)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const uint64_t digits = (word ^ ones * '0') << 8 * (8 - count);
    const uint64_t pairs = (digits * (slots << 8 | 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    const uint64_t fours = (pairs * (slots * slots << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    *code = (lockdb_code)(fours * (slots * slots * slots * slots << 32 | 1) >> 32);
    return (((digits + ones * (0x80 - slots)) | digits) & ones * 0x80) == 0;
}

/* The same for the standard wheels, which fit in 32 bits and need one fold less. */
static inline bool code_from_four(uint32_t word, lockdb_code *code)
{
    const uint32_t digits = word ^ 0x30303030;
    const uint32_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff;
    *code = pairs * (100 << 16 | 1) >> 16;
    return (((digits + 0x76767676) | digits) & 0x80808080) == 0;
}

/* Takes exactly one digit a wheel. */
static inline bool code_read(const lockdb_lock *lock, const char *text, size_t length,
                             lockdb_code *code)
{
    if (has_standard_wheels(lock))
        return length == 4 && code_from_four((uint32_t)load_little(text, 4), code);
    return length > 0 && length == lock->wheels &&
           code_from_word(load_short(text, length), length, lock->slots, code);
}

/* The same, with an explanation. */
lockdb_status code_parse(const lockdb_lock *lock, const char *text, size_t length,
                         lockdb_code *code, lockdb_error *error);

extern const char decimal_pairs[201]; /* "000102...99" */

/* Writes exactly one byte a wheel. */
static inline void code_write(const lockdb_lock *lock, lockdb_code code, char *text)
{
    const uint32_t slots = lock->slots;
    uint32_t left = lock->wheels;
    for (; slots == 10 && left >= 2; left -= 2, code /= 100)
        memcpy(text + left - 2, decimal_pairs + 2 * (size_t)(code % 100), 2);
    for (; left > 0; left--, code /= slots)
        text[left - 1] = (char)('0' + code % slots);
}

struct code_text {
    char text[LOCKDB_CODE_SIZE];
};

static inline struct code_text code_text(const lockdb_lock *lock, lockdb_code code)
{
    struct code_text written = {{0}};
    code_write(lock, code, written.text);
    return written;
}

#endif
