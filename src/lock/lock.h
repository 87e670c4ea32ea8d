/* The lock: its wheels, codes and moves. Wheel 0 is a code's last digit. */
#ifndef LOCK_LOCK_H
#define LOCK_LOCK_H

#include "lock/code.h"

enum { MAX_NEIGHBOURS = 2 * MAX_WHEELS };

/* A lockdb_lock that has been checked, with what follows from it. */
struct lock {
    union {
        lockdb_lock spec;
        struct {
            uint32_t wheels, slots;
            lockdb_code start;
        };
    };
    uint32_t codes;                       /* slots to the power of wheels */
    uint32_t stride[MAX_WHEELS + 1];      /* what one slot of each wheel adds to a code */
    uint8_t turns[MAX_WHEELS][MAX_SLOTS]; /* fewest moves from the start's digit to each digit */
    uint64_t pair_reciprocal, slot_reciprocal; /* see divide_code */

    /* `turns` for two wheels at a time, by their digits as one number. */
    uint8_t pair_turns[MAX_WHEELS / 2][MAX_SLOTS * MAX_SLOTS];
};

/* Multiplying by 2^40 / n, rounded up, divides exactly: a code has at most 27 bits and n has 7. */
static inline uint32_t divide_code(lockdb_code code, uint64_t reciprocal)
{
    return (uint32_t)(code * reciprocal >> 40);
}

lockdb_status lock_init(struct lock *lock, const lockdb_lock *spec, lockdb_error *error);
lockdb_status lock_check_set(const lockdb_set *set, uint32_t *codes, lockdb_error *error);
lockdb_status lock_check_codes(uint32_t lock_codes, const lockdb_code *codes, size_t count,
                               lockdb_error *error);

static inline lockdb_status lock_fail_code(uint32_t lock_codes, lockdb_code code,
                                           lockdb_error *error)
{
    return FAIL(error, LOCKDB_INVALID, "code %u does not fit a lock whose codes are 0 to %u", code,
                lock_codes - 1);
}

static inline uint32_t lock_digit(const struct lock *lock, lockdb_code code, uint32_t wheel)
{
    return code / lock->stride[wheel] % lock->slots;
}

/* The digit after one move; `way` is 0 for up and 1 for down. With two slots they coincide. */
static inline uint32_t lock_turn(const struct lock *lock, uint32_t digit, uint32_t way)
{
    const uint32_t turned = digit + (way == 0 ? 1 : lock->slots - 1);
    return turned < lock->slots ? turned : turned - lock->slots;
}

/* Lists both moves of each wheel, and returns their number. */
uint32_t lock_neighbours(const struct lock *lock, lockdb_code code,
                         lockdb_code neighbours[MAX_NEIGHBOURS]);

/* The same without repeats: with two slots, both turns of a wheel give the same code. */
static inline uint32_t lock_distinct_neighbours(const struct lock *lock, lockdb_code code,
                                                lockdb_code neighbours[MAX_NEIGHBOURS])
{
    const uint32_t count = lock_neighbours(lock, code, neighbours);
    for (size_t wheel = 0; lock->slots == 2 && wheel < lock->wheels; wheel++)
        neighbours[wheel] = neighbours[2 * wheel];
    return lock->slots == 2 ? lock->wheels : count;
}

/* Those of them that have no bit in `dead`. No branch could guess which they are. */
static inline uint32_t lock_live_neighbours(const struct lock *lock, const uint64_t *dead,
                                            lockdb_code code,
                                            lockdb_code neighbours[MAX_NEIGHBOURS])
{
    uint32_t live = 0;
    for (uint32_t i = 0, count = lock_distinct_neighbours(lock, code, neighbours); i < count; i++) {
        neighbours[live] = neighbours[i];
        live += !bits_has(dead, neighbours[i]);
    }
    return live;
}

/* The distance that `code` has when there are no deadends. */
static inline uint32_t lock_free_distance(const struct lock *lock, lockdb_code code)
{
    if (has_standard_wheels(&lock->spec))
        return (uint32_t)lock->pair_turns[0][code % 100] + lock->pair_turns[1][code / 100];
    uint32_t distance = 0;
    const uint32_t top = (lock->wheels - 1) / 2;
    for (uint32_t pair = 0; pair < top; pair++) {
        const uint32_t rest = divide_code(code, lock->pair_reciprocal);
        distance += lock->pair_turns[pair][code - rest * lock->slots * lock->slots];
        code = rest;
    }
    return distance + lock->pair_turns[top][code];
}

/* Names are to sets what tags are to commits. */

/* Whether these bytes can be a name as they stand, in whichever spelling. */
bool name_is_sound(const char *name, size_t length);

/* LOCKDB_INVALID, with the cause, unless each can be given to a set. */
lockdb_status names_are_possible(const char *const *names, size_t count, lockdb_error *error);

#endif
