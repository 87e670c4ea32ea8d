#include "search/moves.h"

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
