#include "lock/proof.h"

#include "base/memory.h"

enum {
    /* A part is all the codes that differ only in the last four wheels. */
    PART_WHEELS = 4,
    MAX_PART_CODES = 10000,
    LANE_BITS = 64,
    MAX_LANES = MAX_PART_CODES / LANE_BITS + 1,
    MARGIN_BYTES = MAX_PART_CODES / 8 + 24, /* so that a part loads at any offset, to be masked */
    /* Greater than any detour, and still so with a move's cost added. */
    UNREACHED = 1 << 29,
    DEAD = 1 << 30,
};

/* What one move adds to a code; and to a detour, coming back by it. */
struct turn {
    int32_t offset;
    uint32_t cost;
};

/* The codes of a part that come nearer to the start by a move of `offset`. */
struct inward {
    int32_t offset;
    uint64_t lanes[MAX_LANES];
};

struct proof {
    struct lock lock;
    uint32_t part_codes, lanes, inward_count;
    /* The four moves of each pair of wheels, by their digits as one number. */
    struct turn moves[MAX_WHEELS / 2][MAX_SLOTS * MAX_SLOTS][4];
    struct inward inward[4 * PART_WHEELS];
    uint8_t lane_turns[MAX_LANES]; /* the most that the part's wheels add in each lane */
    uint32_t *detours;
    uint8_t *direct, *indirect;
    uint8_t bitsets[];
};

static uint64_t *inward_lanes(struct proof *proof, int32_t offset)
{
    uint32_t i = 0;
    while (i < proof->inward_count && proof->inward[i].offset != offset)
        i++;
    proof->inward_count = MAX(proof->inward_count, i + 1);
    proof->inward[i].offset = offset;
    return proof->inward[i].lanes;
}

static void plan_move(struct proof *proof, uint32_t wheel, uint32_t digit, uint32_t way)
{
    const struct lock *lock = &proof->lock;
    const uint32_t stride = lock->stride[wheel];
    const uint32_t turned = lock_turn(lock, digit, way);
    const struct turn turn = {(int32_t)((turned - digit) * stride),
                              1U + lock->turns[wheel][turned] - lock->turns[wheel][digit]};
    for (uint32_t other = 0; other < lock->slots; other++) {
        const uint32_t digits =
            wheel % 2 ? digit * lock->slots + other : other * lock->slots + digit;
        proof->moves[wheel / 2][digits][wheel % 2 * 2 + way] = turn;
        if (wheel % 2 == 0 && wheel + 1 == lock->wheels) /* it has no partner, so it counts twice */
            proof->moves[wheel / 2][digits][2 + way] = turn;
    }
    if (wheel >= PART_WHEELS || turn.cost != 0)
        return;
    uint64_t *lanes = inward_lanes(proof, turn.offset);
    for (uint32_t run = digit * stride; run < proof->part_codes; run += stride * lock->slots) {
        for (uint32_t code = run; code < run + stride; code++)
            lanes[code / LANE_BITS] |= UINT64_C(1) << code % LANE_BITS;
    }
}

struct proof *proof_new(const lockdb_lock *spec)
{
    const size_t bitset_bytes = code_count(spec) / 8 + 2 * MARGIN_BYTES;
    struct proof *proof = allocate_zeroed(1, sizeof *proof + 2 * bitset_bytes);
    uint32_t *detours = proof ? allocate(code_count(spec), sizeof *detours) : NULL;
    if (!detours) {
        free(proof);
        return NULL;
    }
    const struct lock *lock = &proof->lock;
    lock_init(&proof->lock, spec, NULL);
    proof->detours = detours;
    proof->direct = proof->bitsets + MARGIN_BYTES;
    proof->indirect = proof->direct + bitset_bytes;
    proof->part_codes = lock->stride[MIN(lock->wheels, PART_WHEELS)];
    proof->lanes = (proof->part_codes + LANE_BITS - 1) / LANE_BITS;
    const lockdb_code home = lock->start - lock->start % proof->part_codes;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        for (uint32_t move = 0; move < 2 * lock->slots; move++)
            plan_move(proof, wheel, move / 2, move % 2);
    }
    for (uint32_t i = 0; i < proof->part_codes; i++) {
        const uint8_t turns = (uint8_t)lock_free_distance(lock, home + i);
        proof->lane_turns[i / LANE_BITS] = MAX(proof->lane_turns[i / LANE_BITS], turns);
    }
    return proof;
}

void proof_free(struct proof *proof)
{
    if (proof)
        free(proof->detours);
    free(proof);
}

void proof_enter(struct proof *proof, const struct block_lists *lists)
{
    uint32_t *detours = proof->detours + lists->first;
    uint8_t *direct = proof->direct + lists->first / 8;
    uint8_t *indirect = proof->indirect + lists->first / 8;
    memset(detours, 0, lists->count * sizeof *detours);
    memset(direct, 0xff, (lists->count + 7) / 8);
    memset(indirect, 0, (lists->count + 7) / 8);
    for (const uint16_t *at = lists->dead; at < lists->dead + lists->dead_count; at++) {
        detours[*at] = DEAD;
        direct[*at / 8] ^= (uint8_t)(1 << *at % 8);
    }
    for (uint32_t i = 0; i < lists->indirect_count; i++) {
        const uint32_t at = lists->indirect[i];
        detours[at] = lists->detour[i] ? lists->detour[i] : UNREACHED;
        direct[at / 8] ^= (uint8_t)(1 << at % 8);
        indirect[at / 8] |= (uint8_t)(1 << at % 8);
    }
}

uint32_t proof_parts(const struct proof *proof)
{
    return proof->lock.codes / proof->part_codes;
}

/* A lane of the bits from `bit` on, which may be negative. Where the loads overlap, they agree. */
static ALWAYS_INLINE uint64_t load_lane(const uint8_t *bits, int32_t bit, size_t lane)
{
    const uint8_t *at = bits + (bit >> 3) + lane * sizeof(uint64_t);
    return load_little(at, 8) >> (bit & 7) | load_little(at + 1, 8) << (8 - (bit & 7));
}

/* Marks the codes that have a direct neighbour nearer to the start, and the start itself. */
static ALWAYS_INLINE void find_supported(const struct proof *proof, lockdb_code first,
                                         uint64_t *restrict lanes)
{
    const struct lock *lock = &proof->lock;
    for (const struct inward *move = proof->inward; move < proof->inward + proof->inward_count;
         move++) {
        for (size_t lane = 0; lane < proof->lanes; lane++)
            lanes[lane] |=
                move->lanes[lane] & load_lane(proof->direct, (int32_t)first + move->offset, lane);
    }
    for (uint32_t move = 2 * PART_WHEELS; move < 2 * lock->wheels; move++) {
        const size_t pair = move / 4;
        const uint32_t digits = first / lock->stride[2 * pair] % (lock->slots * lock->slots);
        const struct turn turn = proof->moves[pair][digits][move % 4];
        for (size_t lane = 0; turn.cost == 0 && lane < proof->lanes; lane++)
            lanes[lane] |= load_lane(proof->direct, (int32_t)first + turn.offset, lane);
    }
    const uint32_t start = lock->start - first;
    if (start < proof->part_codes)
        lanes[start / LANE_BITS] |= UINT64_C(1) << start % LANE_BITS;
}

/* Checks one live code against its neighbours, and raises `farthest` to its distance. */
static ALWAYS_INLINE bool follows_from_neighbours(const struct proof *proof, lockdb_lock spec,
                                                  lockdb_code code, int32_t *farthest)
{
    const uint32_t *own = proof->detours + code;
    uint32_t least = code == proof->lock.start ? 0 : UNREACHED;
    uint32_t distance = *own;
    for (uint32_t pair = 0; 2 * pair < spec.wheels; pair++) {
        const uint32_t rest =
            2 * pair + 2 < spec.wheels ? divide_code(code, proof->lock.pair_reciprocal) : 0;
        const uint32_t digits = code - rest * spec.slots * spec.slots;
        const struct turn *moves = proof->moves[pair][digits];
        for (size_t i = 0; i < 4; i++)
            least = MIN(least, own[moves[i].offset] + moves[i].cost);
        distance += proof->lock.pair_turns[pair][digits];
        code = rest;
    }
    *farthest = MAX(*farthest, distance < UNREACHED ? (int32_t)distance : -1);
    return *own == least;
}

bool proof_holds(const struct proof *proof, uint32_t part, int32_t *farthest, lockdb_code *fault)
{
    const struct lock *lock = &proof->lock;
    const lockdb_code first = part * proof->part_codes;
    const uint32_t outer_turns = lock_free_distance(lock, first + lock->start % proof->part_codes);
    uint64_t supported[MAX_LANES] = {0};
    uint64_t doubtful[MAX_LANES];
    find_supported(proof, first, supported);
    for (size_t lane = 0; lane < proof->lanes; lane++)
        doubtful[lane] = (load_lane(proof->direct, (int32_t)first, lane) & ~supported[lane]) |
                         load_lane(proof->indirect, (int32_t)first, lane);

    const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
    int32_t most = *farthest;
    for (uint32_t lane = 0; lane < proof->lanes; lane++) {
        uint64_t left = doubtful[lane];
        if ((int32_t)(outer_turns + proof->lane_turns[lane]) > most)
            left |= load_lane(proof->direct, (int32_t)first, lane);
        for (; left && lane * LANE_BITS + lowest_bit(left) < proof->part_codes; left &= left - 1) {
            const lockdb_code code = first + lane * LANE_BITS + lowest_bit(left);
            if (has_standard_wheels(&lock->spec)
                    ? !follows_from_neighbours(proof, standard, code, &most)
                    : !follows_from_neighbours(proof, lock->spec, code, &most)) {
                *fault = code;
                return false;
            }
        }
    }
    *farthest = most;
    return true;
}
