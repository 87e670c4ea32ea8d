/* Codes and ids as text. These take the public lockdb_lock, which must be a possible one. */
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

/* A lockdb_digits is a decimal number, how many digits it was written with, and a flag. */
enum { NUMBER_BITS = 27, NUMBER_MASK = (1 << NUMBER_BITS) - 1 };
#define DIGITS_ARE_ALL (UINT32_C(1) << 31) /* no zeros may be put in front */

static inline lockdb_digits digits_make(uint32_t number, size_t count, bool pad)
{
    return number | (uint32_t)count << NUMBER_BITS | (pad ? 0 : DIGITS_ARE_ALL);
}

static inline uint32_t digits_count(lockdb_digits digits)
{
    return digits >> NUMBER_BITS & 15;
}

static inline lockdb_digits digits_read(const char *text, size_t length, bool pad)
{
    uint32_t number;
    return length - 1 < MAX_WHEELS && code_from_word(load_short(text, length), length, 10, &number)
               ? digits_make(number, length, pad)
               : LOCKDB_NO_DIGITS;
}

/* A number in base `from`, with its digits read in base `to`. UINT32_MAX if one is too large. */
static inline uint32_t change_base(uint32_t number, uint32_t from, uint32_t to)
{
    uint32_t changed = from == to ? number : 0;
    for (uint32_t unit = 1; from != to && number > 0; number /= from, unit *= to) {
        if (number % from >= to)
            return UINT32_MAX;
        changed += number % from * unit;
    }
    return changed;
}

/* `codes` is the lock's code_count. */
static inline bool code_from_digits(const lockdb_lock *lock, uint32_t codes, lockdb_digits digits,
                                    lockdb_code *code)
{
    *code = change_base(digits & NUMBER_MASK, 10, lock->slots);
    const uint32_t count = digits_count(digits);
    return *code < codes &&
           (digits & DIGITS_ARE_ALL ? count == lock->wheels : count <= lock->wheels);
}

/* As code_read, with an explanation. */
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

enum { ID_DIGITS = LOCKDB_ID_SIZE - 1, MIN_PREFIX_DIGITS = 6 };

/* Whether `word` could be an id or a prefix of one. */
static inline bool is_id_prefix(const char *word, size_t length)
{
    /* Without a branch, which could not guess between digits and letters. */
    bool is_hex = length >= MIN_PREFIX_DIGITS && length <= ID_DIGITS;
    for (size_t i = 0; i < MIN(length, ID_DIGITS); i++)
        is_hex &= ((uint8_t)(word[i] - '0') < 10) | ((uint8_t)((word[i] | 0x20) - 'a') < 6);
    return is_hex;
}

static inline bool is_whole_id(const char *word, size_t length)
{
    return length == ID_DIGITS && is_id_prefix(word, ID_DIGITS);
}

#endif
