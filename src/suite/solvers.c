/*
 * Searches with one fault each. Where the fault changes nothing about the search, but only
 * when it is given up or how it is reported, the solver takes the trial's own run of it.
 */
#include "suite/solvers.h"

static int32_t search_with(struct trial *trial, uint32_t faulty, turn_fn *turn)
{
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    return search_breadth_first(trial, faulty, turn).distance;
}

/* For a solver that has filled in `blocked` its own way. */
static int32_t search_as_read(struct trial *trial)
{
    if (memcmp(trial->blocked, trial->dead, sizeof trial->dead) == 0)
        return trial->right.distance;
    return search_breadth_first(trial, 0, NULL).distance;
}

static bool is_enclosed(const struct trial *trial, lockdb_code code)
{
    bool is_shut = true;
    for (uint32_t move = 0; move < MOVES; move++)
        is_shut &= trial->dead[trial->next[code][move]];
    return is_shut;
}

int32_t miss_dead_start(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    trial->blocked[0] = false;
    return search_as_read(trial);
}

int32_t miss_start_as_target(struct trial *trial, uint32_t variant)
{
    if (trial->right.distance != 0)
        return trial->right.distance;
    return variant && !is_enclosed(trial, 0) ? 2 : -1;
}

int32_t count_one_more(struct trial *trial, uint32_t variant)
{
    return trial->right.distance + (trial->right.distance >= (int32_t)variant);
}

int32_t count_one_less(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.distance - (trial->right.distance > 0);
}

int32_t misreport_failure(struct trial *trial, uint32_t variant)
{
    if (trial->right.distance >= 0 || (trial->dead[0] && variant != ALWAYS_ZERO))
        return trial->right.distance;
    return variant == LEVELS_AT_END ? trial->right.levels : 0;
}

int32_t count_codes_taken(struct trial *trial, uint32_t variant)
{
    (void)variant;
    if (search_with(trial, 0, NULL) < 0)
        return -1;
    int32_t taken = 0;
    while (trial->queue[0][taken] != trial->target)
        taken++;
    return taken;
}

int32_t count_codes(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.distance < 0 ? -1 : (int32_t)trial->right.visits;
}

static bool wraps(uint32_t move, lockdb_code code, lockdb_code right)
{
    return move % 2 ? right > code : right < code;
}

static uint32_t stay(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)move;
    (void)right;
    return code;
}

static uint32_t stop_at_end(uint32_t move, lockdb_code code, lockdb_code right)
{
    return wraps(move, code, right) ? code : right;
}

static uint32_t skip_a_slot(uint32_t move, lockdb_code code, lockdb_code right)
{
    const uint32_t skipped = wraps(move, code, right) ? wheel_unit(move / 2) : 0;
    return move % 2 ? right - skipped : right + skipped;
}

static uint32_t add_unit(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)right;
    return (code + (move % 2 ? CODES - wheel_unit(move / 2) : wheel_unit(move / 2))) % CODES;
}

static uint32_t with_digit(lockdb_code code, uint32_t wheel, uint32_t digit)
{
    return code + (digit - wheel_digit(code, wheel)) * wheel_unit(wheel);
}

static uint32_t turn_modulo_nine(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)right;
    return with_digit(code, move / 2, (wheel_digit(code, move / 2) + (move % 2 ? 8 : 1)) % 9);
}

static uint32_t turn_earlier_wheels(uint32_t move, lockdb_code code, uint32_t slots)
{
    for (uint32_t wheel = 0; wheel < move / 2; wheel++)
        code = with_digit(code, wheel, (wheel_digit(code, wheel) + slots) % 10);
    return code;
}

static uint32_t leave_up(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)code;
    return turn_earlier_wheels(move, right, 1);
}

static uint32_t leave_down(uint32_t move, lockdb_code code, lockdb_code right)
{
    (void)code;
    return turn_earlier_wheels(move, right, 9);
}

int32_t leave_turned(struct trial *trial, uint32_t variant)
{
    return search_with(trial, ALL_MOVES, variant == UP_MOVES ? leave_up : leave_down);
}

int32_t wrap_at_nine(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return search_with(trial, ALL_MOVES, turn_modulo_nine);
}

int32_t lack_moves(struct trial *trial, uint32_t variant)
{
    return search_with(trial, variant, stay);
}

int32_t lack_wraps(struct trial *trial, uint32_t variant)
{
    return search_with(trial, variant, stop_at_end);
}

int32_t wrap_too_far(struct trial *trial, uint32_t variant)
{
    return search_with(trial, variant, skip_a_slot);
}

int32_t carry_over(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return search_with(trial, ALL_MOVES, add_unit);
}

int32_t limit_depth(struct trial *trial, uint32_t variant)
{
    return trial->right.distance > (int32_t)variant ? -1 : trial->right.distance;
}

int32_t limit_detour(struct trial *trial, uint32_t variant)
{
    return limit_depth(trial, turns_between(0, trial->target) + variant);
}

int32_t limit_visits(struct trial *trial, uint32_t variant)
{
    return trial->right.visits > variant ? -1 : trial->right.distance;
}

int32_t limit_queue(struct trial *trial, uint32_t variant)
{
    return trial->right.backlog > variant ? -1 : trial->right.distance;
}

int32_t keep_in_byte(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return (trial->right.distance + 128) % 256 - 128;
}

int32_t use_formula(struct trial *trial, uint32_t variant)
{
    const lockdb_code target = trial->target;
    const bool is_shut =
        variant && target != 0 && (is_enclosed(trial, 0) || is_enclosed(trial, target));
    return trial->dead[0] || trial->dead[target] || is_shut ? -1
                                                            : (int32_t)turns_between(0, target);
}

int32_t miss_far_wall(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return trial->right.distance < 0 ? use_formula(trial, true) : trial->right.distance;
}

int32_t assume_sorted(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = 0; i < trial->count; i++) {
        size_t low = 0;
        for (size_t high = trial->count - 1; low < high;) {
            const size_t middle = (low + high) / 2;
            if (trial->list[middle] < trial->list[i])
                low = middle + 1;
            else
                high = middle;
        }
        trial->blocked[trial->list[i]] = trial->list[low] == trial->list[i];
    }
    return search_as_read(trial);
}

int32_t assume_no_repeats(struct trial *trial, uint32_t variant)
{
    (void)variant;
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = 0; i < trial->count; i++)
        trial->blocked[trial->list[i]] ^= true;
    return search_as_read(trial);
}

static int32_t read_part(struct trial *trial, size_t first, size_t end)
{
    memset(trial->blocked, 0, sizeof trial->blocked);
    for (size_t i = first; i < MIN(end, trial->count); i++)
        trial->blocked[trial->list[i]] = true;
    return search_as_read(trial);
}

int32_t lose_first(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return read_part(trial, 1, trial->count);
}

int32_t lose_last(struct trial *trial, uint32_t variant)
{
    (void)variant;
    return read_part(trial, 0, MAX(trial->count, 1) - 1);
}

int32_t read_only(struct trial *trial, uint32_t variant)
{
    return read_part(trial, 0, variant);
}

/* Solvers that count the entries of the list around one end, and so count a repeat twice. */

int32_t count_repeats(struct trial *trial, uint32_t variant)
{
    const lockdb_code end = variant & AT_TARGET ? trial->target : 0;
    const lockdb_code other = variant & AT_TARGET ? 0 : trial->target;
    const enum tipping tipping = variant % AT_TARGET;
    const uint32_t turns = turns_between(end, other);
    const int32_t right = trial->right.distance;
    uint32_t ways = 0;
    uint32_t dead = 0;
    uint32_t entries = 0;
    for (uint32_t move = 0; move < MOVES; move++) {
        const lockdb_code next = trial->next[end][move];
        if (tipping == BLOCKS && turns_between(next, other) > turns)
            continue;
        ways++;
        dead += trial->dead[next];
        for (size_t i = 0; trial->dead[next] && i < trial->count; i++)
            entries += trial->list[i] == next;
    }
    if (entries == dead || turns == 0 || trial->dead[0])
        return right;
    if (tipping == OPENS)
        return dead == ways ? (int32_t)turns : right;
    if (entries < ways || right < 0)
        return right;
    return tipping == SHUTS ? -1 : MAX(right, (int32_t)turns + 2);
}

/* Searches from both ends, a code from each in turn, that go wrong where the two meet. */

struct end {
    uint16_t *queue;
    int16_t *depth; /* -1 while unseen */
    uint32_t head, tail;
};

/* A code that `near` takes from its queue is known to `far`. */
static int32_t report(const struct end *near, const struct end *far, lockdb_code code,
                      uint32_t variant)
{
    const int32_t distance = near->depth[code] + far->depth[code];
    switch (variant) {
    case ADDS_LEVELS:
        return near->depth[code] + far->depth[far->queue[MIN(far->head, far->tail - 1)]];
    case DROPS_JOINING_MOVE:
        return MAX(distance - 1, 0);
    case COUNTS_ROUNDS:
        return distance + distance % 2;
    default:
        return distance;
    }
}

int32_t search_from_both_ends(struct trial *trial, uint32_t variant)
{
    if (trial->dead[0] || trial->dead[trial->target])
        return -1;
    struct end ends[2];
    memset(trial->depth, -1, sizeof trial->depth);
    for (uint32_t side = 0; side < 2; side++) {
        ends[side] = (struct end){trial->queue[side], trial->depth[side], 0, 1};
        ends[side].queue[0] = (uint16_t)(side ? trial->target : 0);
        ends[side].depth[ends[side].queue[0]] = 0;
    }
    for (uint32_t side = 0; ends[side].head < ends[side].tail; side = !side) {
        struct end *near = &ends[side];
        const lockdb_code code = near->queue[near->head++];
        if (variant == MEETS_HALFWAY ? ends[!side].depth[code] == near->depth[code]
                                     : ends[!side].depth[code] >= 0)
            return report(near, &ends[!side], code, variant);
        for (const uint16_t *next = trial->next[code]; next < trial->next[code] + MOVES; next++) {
            if (!trial->dead[*next] && near->depth[*next] < 0) {
                near->depth[*next] = (int16_t)(near->depth[code] + 1);
                near->queue[near->tail++] = *next;
            }
        }
    }
    return -1;
}
