/* Thin levels, settled one code at a time. */
#include "search/state.h"

enum { CODES_BETWEEN_PAUSES = 1 << 20 };

static bool list_seeds_of_row(struct search *search, uint32_t slot, uint32_t row, uint32_t *room)
{
    const lockdb_code first = row * search->plan.row_codes;
    const uint64_t *unsettled = search->table.unreached + first / 64;
    const uint64_t *seeds = search->seed_rows[slot][row].words;
    uint64_t live[ROW_WORDS];
    uint64_t any = 0;
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        live[i] =
            seeds[i] & (unsettled[i] >> first % 64 | unsettled[i + 1] << 1 << (63 - first % 64));
        any |= live[i];
    }
    for (uint32_t i = 0; any && i < ROW_WORDS; i++) {
        for (uint64_t word = live[i]; word; word &= word - 1) {
            if ((*room)-- == 0)
                return false;
            search->seed_lists[slot][search->seed_count[slot]++].at =
                first + 64 * i + lowest_bit(word);
        }
    }
    return true;
}

bool queue_take_seeds(struct search *search)
{
    /* Half is left for the queue to grow into, so that each change of method is paid for. */
    uint32_t room = search->seed_capacity / 2;
    memset(search->seed_count, 0, sizeof search->seed_count);
    /* The level just swept has no seeds left, so only the next two have any. */
    for (uint32_t level = search->level; level < search->level + 2; level++) {
        for (uint32_t row = 0; row < search->plan.rows; row++) {
            if (!list_seeds_of_row(search, level % MOVE_COSTS, row, &room))
                return false;
        }
    }
    for (uint32_t level = search->level; level < search->level + 2; level++) {
        const uint32_t slot = level % MOVE_COSTS;
        memset(search->seed_rows[slot], 0, search->plan.rows * sizeof(struct row));
        for (uint32_t i = 0; i < search->seed_count[slot]; i++) {
            struct seed *seed = &search->seed_lists[slot][i];
            seed->distance = lock_free_distance(&search->lock, spot_code(seed->at)) + level;
            seed->at = spot_of(&search->lock, spot_code(seed->at));
        }
    }
    return true;
}

static void return_seeds(struct search *search)
{
    const uint32_t row_codes = search->plan.row_codes;
    for (uint32_t slot = 0; slot < MOVE_COSTS; slot++) {
        for (uint32_t i = 0; i < search->seed_count[slot]; i++) {
            const lockdb_code code = spot_code(search->seed_lists[slot][i].at);
            bits_add(search->seed_rows[slot][code / row_codes].words, code % row_codes);
        }
    }
}

/* Inlined with `wheels` constant for the standard lock, which unrolls the loop over them. */
static inline __attribute__((always_inline)) enum queue_outcome settle(struct search *search,
                                                                       uint32_t wheels)
{
    uint64_t *const unsettled = search->table.unreached;
    const uint32_t flood = search->seed_capacity - MAX_NEIGHBOURS;
    for (uint32_t budget = CODES_BETWEEN_PAUSES; budget > 0;) {
        uint32_t slot = search->level % MOVE_COSTS;
        for (uint32_t tries = 1; search->seed_count[slot] == 0; tries++) {
            if (tries == MOVE_COSTS)
                return QUEUE_FINISHED;
            slot = ++search->level % MOVE_COSTS;
        }
        const struct seed seed = search->seed_lists[slot][--search->seed_count[slot]];
        if (!bits_has(unsettled, spot_code(seed.at)))
            continue;
        bits_remove(unsettled, spot_code(seed.at));
        search->table.detour[spot_code(seed.at)] = search->level;
        search->table.max_distance = MAX(search->table.max_distance, (int32_t)seed.distance);
        search->unsettled--;
        budget--;

        bool flooded = false;
        for (uint32_t wheel = 0; wheel < wheels; wheel++) {
            for (uint32_t way = 0; way < 2; way++) {
                const struct move *move =
                    &search->plan.moves.of[wheel][spot_digit(seed.at, wheel)][way];
                const spot next = seed.at + move->step;
                if (!bits_has(unsettled, spot_code(next)))
                    continue;
                const uint32_t to = (slot + move->cost) % MOVE_COSTS;
                search->seed_lists[to][search->seed_count[to]++] =
                    (struct seed){next, seed.distance + 1};
                flooded |= search->seed_count[to] > flood;
            }
        }
        if (flooded) {
            return_seeds(search);
            return QUEUE_FLOODED;
        }
    }
    return QUEUE_PAUSED;
}

enum queue_outcome queue_settle(struct search *search)
{
    return search->lock.wheels == 4 ? settle(search, 4) : settle(search, search->lock.wheels);
}
