#include "lock/lock.h"

#include <stdio.h>

#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
const char decimal_pairs[201] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
    TENS("6") TENS("7") TENS("8") TENS("9");

lockdb_status code_parse(const lockdb_lock *lock, const char *text, size_t length,
                         lockdb_code *code, lockdb_error *error)
{
    if (code_read(lock, text, length, code))
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_INVALID, "%s is not a code; write %u digits from 0 to %u",
                show_quoted(text, length).text, lock->wheels, lock->slots - 1);
}

lockdb_status lockdb_lock_check(const lockdb_lock *spec, uint32_t *codes, lockdb_error *error)
{
    if (spec->wheels < 1 || spec->wheels > MAX_WHEELS)
        return FAIL(error, LOCKDB_INVALID, "a lock has 1 to 8 wheels, not %u", spec->wheels);
    if (spec->slots < MIN_SLOTS || spec->slots > MAX_SLOTS)
        return FAIL(error, LOCKDB_INVALID, "a wheel has 2 to 10 slots, not %u", spec->slots);
    *codes = code_count(spec);
    return lock_check_codes(*codes, &spec->start, 1, error);
}

lockdb_status lock_check_codes(uint32_t lock_codes, const lockdb_code *codes, size_t count,
                               lockdb_error *error)
{
    /* No early exit, so that the loop is vectorised. */
    uint32_t strays = 0;
    for (size_t i = 0; i < count; i++)
        strays |= codes[i] >= lock_codes;
    if (!strays)
        return LOCKDB_OK;
    while (*codes < lock_codes)
        codes++;
    return lock_fail_code(lock_codes, *codes, error);
}

lockdb_status lock_check_set(const lockdb_set *set, uint32_t *codes, lockdb_error *error)
{
    TRY(lockdb_lock_check(&set->lock, codes, error));
    return lock_check_codes(*codes, set->deadends, set->count, error);
}

lockdb_status lock_init(struct lock *lock, const lockdb_lock *spec, lockdb_error *error)
{
    uint32_t codes;
    TRY(lockdb_lock_check(spec, &codes, error));
    const uint32_t slots = spec->slots;
    *lock = (struct lock){
        .spec = *spec,
        .codes = codes,
        .stride = {1},
        .slot_reciprocal = (UINT64_C(1) << 40) / slots + 1,
        .pair_reciprocal = (UINT64_C(1) << 40) / slots / slots + 1,
    };
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        lock->stride[wheel + 1] = lock->stride[wheel] * slots;
        const uint32_t home = lock_digit(lock, lock->start, wheel);
        for (uint32_t digit = 0; digit < slots; digit++) {
            const uint32_t apart = MAX(digit, home) - MIN(digit, home);
            lock->turns[wheel][digit] = (uint8_t)MIN(apart, slots - apart);
        }
    }
    for (uint32_t wheel = 0; wheel < spec->wheels; wheel += 2) {
        for (uint32_t high = 0; high < slots; high++) {
            for (uint32_t low = 0; low < slots; low++)
                lock->pair_turns[wheel / 2][high * slots + low] =
                    (uint8_t)(lock->turns[wheel + 1][high] + lock->turns[wheel][low]);
        }
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_code_parse(const lockdb_lock *lock, const char *text, lockdb_code *code,
                                lockdb_error *error)
{
    uint32_t codes;
    TRY(lockdb_lock_check(lock, &codes, error));
    return code_parse(lock, text, strlen(text), code, error);
}

lockdb_digits lockdb_digits_parse(const char *text, size_t length)
{
    return digits_read(text, length, false);
}

lockdb_status lockdb_code_of(const lockdb_lock *lock, lockdb_digits digits, lockdb_code *code,
                             lockdb_error *error)
{
    uint32_t codes;
    TRY(lockdb_lock_check(lock, &codes, error));
    if (code_from_digits(lock, codes, digits, code))
        return LOCKDB_OK;
    char text[24] = "";
    if (digits_count(digits) <= MAX_WHEELS)
        snprintf(text, sizeof text, "%0*u", (int)digits_count(digits), digits & NUMBER_MASK);
    return code_parse(lock, text, strlen(text), code, error);
}

lockdb_status lockdb_code_format(const lockdb_lock *lock, lockdb_code code,
                                 char text[LOCKDB_CODE_SIZE], lockdb_error *error)
{
    uint32_t codes;
    TRY(lockdb_lock_check(lock, &codes, error));
    TRY(lock_check_codes(codes, &code, 1, error));
    memcpy(text, code_text(lock, code).text, LOCKDB_CODE_SIZE);
    return LOCKDB_OK;
}

uint32_t lock_neighbours(const struct lock *lock, lockdb_code code,
                         lockdb_code neighbours[MAX_NEIGHBOURS])
{
    uint32_t count = 0;
    for (uint32_t wheel = 0, rest = code; wheel < lock->wheels; wheel++) {
        const uint32_t higher = divide_code(rest, lock->slot_reciprocal);
        const uint32_t digit = rest - higher * lock->slots;
        rest = higher;
        for (uint32_t way = 0; way < 2; way++)
            neighbours[count++] =
                code + (lock_turn(lock, digit, way) - digit) * lock->stride[wheel];
    }
    return count;
}
