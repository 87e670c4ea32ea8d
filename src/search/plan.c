#include "search/state.h"

#include <string.h>

void moves_init(struct moves *moves, const struct lock *lock)
{
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        const packed_code unit = (UINT64_C(1) << (32 + 4 * wheel)) + lock->stride[wheel];
        for (uint32_t digit = 0; digit < lock->slots; digit++) {
            for (uint32_t way = 0; way < 2; way++) {
                const uint32_t turned = lock_turn(lock, digit, way);
                moves->of[wheel][digit][way] = (struct move){
                    .step = unit * turned - unit * digit,
                    .cost = 1U + lock->turns[wheel][digit] - lock->turns[wheel][turned],
                };
            }
        }
    }
}

packed_code pack_code(const struct lock *lock, lockdb_code code)
{
    packed_code at = code;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        const uint32_t rest = divide_code(code, lock->slot_reciprocal);
        at |= (packed_code)(code - rest * lock->slots) << (32 + 4 * wheel);
        code = rest;
    }
    return at;
}

static struct row *mask_for(struct plan *plan, const struct move *move)
{
    struct shift *shifts = plan->shifts[move->cost];
    uint32_t *count = &plan->shift_count[move->cost];
    const int32_t offset = -(int32_t)unpack_code(move->step);
    for (uint32_t i = 0; i < *count; i++) {
        if (shifts[i].offset == offset)
            return &shifts[i].mask;
    }
    shifts[*count] = (struct shift){.offset = offset};
    return &shifts[(*count)++].mask;
}

static void add_row(struct row *row, const struct row *more)
{
    for (size_t i = 0; i < ROW_WORDS; i++)
        row->words[i] |= more->words[i];
}

static void plan_shifts(struct plan *plan, const struct lock *lock, uint32_t wheel)
{
    for (uint32_t digit = 0; digit < lock->slots; digit++) {
        for (uint32_t way = 0; way < 2; way++)
            add_row(mask_for(plan, &plan->moves.of[wheel][digit][way]),
                    &plan->showing[wheel][lock_turn(lock, digit, way)]);
    }
}

/* Each wheel in turn spreads the rings of those before it. */
static void plan_rings(struct plan *plan, const struct lock *lock)
{
    const uint32_t most_turns = lock->slots / 2;
    plan->ring[0] = plan->whole;
    plan->rings = 1;
    for (uint32_t wheel = 0; wheel < plan->inner_wheels; wheel++) {
        struct row turned[MAX_SLOTS / 2 + 1] = {0};
        for (uint32_t digit = 0; digit < lock->slots; digit++)
            add_row(&turned[lock->turns[wheel][digit]], &plan->showing[wheel][digit]);
        memset(plan->ring + plan->rings, 0, most_turns * sizeof *plan->ring);
        for (uint32_t ring = plan->rings; ring-- > 0;) {
            const struct row before = plan->ring[ring];
            plan->ring[ring] = (struct row){{0}};
            for (uint32_t turns = 0; turns <= most_turns; turns++) {
                for (size_t i = 0; i < ROW_WORDS; i++)
                    plan->ring[ring + turns].words[i] |= before.words[i] & turned[turns].words[i];
            }
        }
        plan->rings += most_turns;
    }
}

static void plan_outward_order(struct plan *plan, const struct lock *lock, uint32_t wheel)
{
    uint8_t *next = plan->outward[wheel];
    for (uint32_t turns = 0; turns <= lock->slots / 2; turns++) {
        for (uint32_t digit = 0; digit < lock->slots; digit++) {
            if (lock->turns[wheel][digit] == turns)
                *next++ = (uint8_t)digit;
        }
    }
}

void plan_for_size(struct plan *plan, const struct lock *lock)
{
    uint32_t inner = lock->wheels;
    while (lock->stride[inner] > ROW_BITS)
        inner--;
    plan->inner_wheels = inner;
    plan->row_codes = lock->stride[inner];
    plan->rows = lock->codes / plan->row_codes;
    plan->whole = (struct row){{0}};
    memset(plan->showing, 0, inner * sizeof *plan->showing);
    for (uint32_t wheel = 0; wheel < inner; wheel++) {
        const uint32_t run = lock->stride[wheel]; /* of codes that show one digit there */
        for (uint32_t bit = 0, digit = 0; bit < plan->row_codes;
             digit = lock_turn(lock, digit, 0)) {
            for (const uint32_t end = bit + run; bit < end; bit++)
                bits_add(plan->showing[wheel][digit].words, bit);
        }
    }
    for (uint32_t digit = 0; digit < lock->slots; digit++)
        add_row(&plan->whole, &plan->showing[0][digit]);
}

void plan_for_start(struct plan *plan, const struct lock *lock)
{
    const uint32_t inner = plan->inner_wheels;
    moves_init(&plan->moves, lock);
    plan_rings(plan, lock);

    memset(plan->shift_count, 0, sizeof plan->shift_count);
    for (uint32_t wheel = 0; wheel < inner; wheel++)
        plan_shifts(plan, lock, wheel);
    for (uint32_t wheel = inner; wheel < lock->wheels; wheel++)
        plan_outward_order(plan, lock, wheel);
}
