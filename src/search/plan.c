#include "search/plan.h"

#include <string.h>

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

static void plan_shifts(struct plan *plan, const struct lock *lock, uint32_t wheel)
{
    const uint32_t stride = lock->stride[wheel];
    for (uint32_t digit = 0; digit < lock->slots; digit++) {
        for (uint32_t way = 0; way < 2; way++) {
            struct row *mask = mask_for(plan, &plan->moves.of[wheel][digit][way]);
            for (uint32_t first = lock_turn(lock, digit, way) * stride; first < plan->row_codes;
                 first += lock->stride[wheel + 1]) {
                for (uint32_t bit = first; bit < first + stride; bit++)
                    bits_add(mask->words, bit);
            }
        }
    }
}

static void plan_rings(struct plan *plan, const struct lock *lock)
{
    const lockdb_code home = lock->start - lock->start % plan->row_codes;
    plan->rings = plan->inner_wheels * (lock->slots / 2) + 1;
    memset(plan->ring, 0, sizeof plan->ring);
    plan->whole = (struct row){{0}};
    for (uint32_t bit = 0; bit < plan->row_codes; bit++) {
        bits_add(plan->ring[lock_free_distance(lock, home + bit)].words, bit);
        bits_add(plan->whole.words, bit);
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

void plan_init(struct plan *plan, const struct lock *lock)
{
    uint32_t inner = lock->wheels;
    while (lock->stride[inner] > ROW_BITS)
        inner--;
    plan->inner_wheels = inner;
    plan->row_codes = lock->stride[inner];
    plan->rows = lock->codes / plan->row_codes;
    moves_init(&plan->moves, lock);
    plan_rings(plan, lock);

    memset(plan->shift_count, 0, sizeof plan->shift_count);
    for (uint32_t wheel = 0; wheel < inner; wheel++)
        plan_shifts(plan, lock, wheel);
    for (uint32_t wheel = inner; wheel < lock->wheels; wheel++)
        plan_outward_order(plan, lock, wheel);
}
