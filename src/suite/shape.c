#include "suite/shape.h"

#include "base/dictionary.h"

struct figure {
    uint32_t wheels, slots;
    uint32_t count; /* the deadends, and the target after them */
    uint8_t digits[MAX_PUZZLE_WALLS + 1][MAX_WHEELS];
};

/* Some of the wheels, in a new order. */
struct arrangement {
    uint32_t count;
    struct placed_wheel {
        uint8_t wheel;
        bool is_reversed;
    } placed[MAX_WHEELS];
    uint64_t hash;
};

static uint64_t hash_of_code(lockdb_code code, bool is_target)
{
    return mix_bits((uint64_t)code << 1 | is_target);
}

uint64_t puzzle_fingerprint(const struct drawn_puzzle *puzzle)
{
    uint64_t sum = hash_of_code(puzzle->target, true);
    for (uint32_t i = 0; i < puzzle->count; i++)
        sum += hash_of_code(puzzle->deadends[i], false);
    return sum;
}

/* The fingerprint that the puzzle has on the placed wheels alone. */
static uint64_t hash_of_arrangement(const struct figure *figure, const struct arrangement *so_far)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < figure->count; i++) {
        lockdb_code code = 0;
        for (const struct placed_wheel *at = so_far->placed; at < so_far->placed + so_far->count;
             at++) {
            const uint32_t digit = figure->digits[i][at->wheel];
            code = code * figure->slots +
                   (at->is_reversed && digit > 0 ? figure->slots - digit : digit);
        }
        sum += hash_of_code(code, i == figure->count - 1);
    }
    return sum;
}

static bool is_placed(const struct arrangement *so_far, uint32_t wheel)
{
    bool is_found = false;
    for (uint32_t i = 0; i < so_far->count; i++)
        is_found |= so_far->placed[i].wheel == wheel;
    return is_found;
}

/* Lists the ways to place one more wheel that tie for the least hash, and returns their number. */
static uint32_t list_best_next(const struct figure *figure, struct arrangement so_far,
                               struct arrangement best[2 * MAX_WHEELS])
{
    uint32_t ties = 0;
    for (uint32_t choice = 0; choice < 2 * figure->wheels; choice++) {
        if (is_placed(&so_far, choice / 2))
            continue;
        struct arrangement next = so_far;
        next.placed[next.count++] = (struct placed_wheel){(uint8_t)(choice / 2), choice % 2};
        next.hash = hash_of_arrangement(figure, &next);
        if (ties > 0 && next.hash < best[0].hash)
            ties = 0;
        if (ties == 0 || next.hash == best[0].hash)
            best[ties++] = next;
    }
    return ties;
}

static uint64_t first_completion(const struct figure *figure, struct arrangement so_far)
{
    for (struct arrangement ties[2 * MAX_WHEELS]; list_best_next(figure, so_far, ties) > 0;)
        so_far = ties[0];
    return so_far.hash;
}

/*
 * If a choice can be completed to what an earlier one gave, a symmetry of the puzzle turns the one
 * into the other, and it has nothing new to give. Wheels that are all alike would else take long.
 */
// NOLINTNEXTLINE(misc-no-recursion): it goes one call deeper for each wheel
static uint64_t least_completion(const struct figure *figure, struct arrangement so_far)
{
    struct arrangement ties[2 * MAX_WHEELS];
    const uint32_t count = list_best_next(figure, so_far, ties);
    uint64_t least = count > 0 ? least_completion(figure, ties[0]) : so_far.hash;
    for (uint32_t i = 1; i < count; i++) {
        if (first_completion(figure, ties[i]) == least)
            continue;
        const uint64_t other = least_completion(figure, ties[i]);
        least = MIN(least, other);
    }
    return least;
}

uint64_t puzzle_shape(const struct lock *lock, const struct drawn_puzzle *puzzle)
{
    struct figure figure = {lock->wheels, lock->slots, puzzle->count + 1, {{0}}};
    for (uint32_t i = 0; i < figure.count; i++) {
        const lockdb_code code = i < puzzle->count ? puzzle->deadends[i] : puzzle->target;
        for (uint32_t wheel = 0; wheel < lock->wheels; wheel++)
            figure.digits[i][wheel] = (uint8_t)lock_digit(lock, code, wheel);
    }
    /* The least of several hashes tends to be small, and a data set may be split by any digit. */
    return mix_bits(least_completion(&figure, (struct arrangement){0}));
}
