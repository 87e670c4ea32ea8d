/*
 * Levels too thin to pay for a sweep, settled one code at a time.
 *
 * Seeds wait in a bucket for each of the three levels that a move can lead to. A level is emptied
 * before the next, and no move lowers a detour, so the first seed to reach a code has its least
 * detour; within a level the order does not matter. Where a code has only one way on, the search
 * follows it without the buckets. That is in order while the move costs nothing, or while no other
 * seed is waiting that could come first.
 */
#include "search/state.h"

#include <string.h>

enum { SEEDS_BETWEEN_PAUSES = 1 << 20 };

static bool list_seeds_of_row(struct search *search, uint32_t bucket, uint32_t row, uint32_t *room)
{
    const lockdb_code first = row * search->plan.row_codes;
    const uint64_t *unsettled = search->table.unreached + first / 64;
    const uint64_t *seeds = search->seed_rows[bucket][row].words;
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
            search->seed_lists[bucket][search->seed_count[bucket]++].at =
                first + 64 * i + lowest_bit(word);
        }
    }
    return true;
}

bool thin_take_seeds(struct search *search)
{
    /* Half is left for the queue to grow into, so that each change of method is paid for. */
    uint32_t room = search->seed_capacity / 2;
    memset(search->seed_count, 0, sizeof search->seed_count);
    /* Only the two levels after a sweep have seeds, and with even slots only the even one. */
    const uint32_t end = search->level + (search->lock.slots % 2 ? 2 : 1);
    for (uint32_t level = search->level; level < end; level++) {
        for (uint32_t row = 0; row < search->plan.rows; row++) {
            if (!list_seeds_of_row(search, level % MOVE_COSTS, row, &room))
                return false;
        }
    }
    for (uint32_t level = search->level; level < end; level++) {
        const uint32_t bucket = level % MOVE_COSTS;
        memset(search->seed_rows[bucket], 0, search->plan.rows * sizeof(struct row));
        for (uint32_t i = 0; i < search->seed_count[bucket]; i++) {
            struct seed *seed = &search->seed_lists[bucket][i];
            seed->distance = lock_free_distance(&search->lock, unpack_code(seed->at)) + level;
            seed->at = pack_code(&search->lock, unpack_code(seed->at));
        }
    }
    return true;
}

static void return_seeds(struct search *search)
{
    const uint32_t row_codes = search->plan.row_codes;
    for (uint32_t bucket = 0; bucket < MOVE_COSTS; bucket++) {
        for (uint32_t i = 0; i < search->seed_count[bucket]; i++) {
            const lockdb_code code = unpack_code(search->seed_lists[bucket][i].at);
            bits_add(search->seed_rows[bucket][code / row_codes].words, code % row_codes);
        }
    }
}

static inline bool is_open(const struct search *search, packed_code at, const struct move *move)
{
    return bits_has(search->table.unreached, unpack_code(at + move->step));
}

/* The one move that leads to an unsettled code; NULL if there are none or several. */
static ALWAYS_INLINE const struct move *only_way_on(const struct search *search, uint32_t wheels,
                                                    packed_code at)
{
    const struct move *way = NULL;
#pragma GCC unroll 8
    for (uint32_t number = 0; number < 2 * wheels; number++) {
        const struct move *move = move_from(&search->plan.moves, at, number);
        if (__builtin_expect(is_open(search, at, move), false)) {
            if (way && way->step != move->step) /* with two slots, up and down are one move */
                return NULL;
            way = move;
        }
    }
    return way;
}

/*
 * Settles `seed`, and moves it on for as long as there is one way and no other seed could come
 * first.
 */
static ALWAYS_INLINE void follow_corridor(struct search *search, uint32_t wheels, struct seed *seed)
{
    const bool is_alone =
        (search->seed_count[0] | search->seed_count[1] | search->seed_count[2]) == 0;
    for (;;) {
        const struct move *way = only_way_on(search, wheels, seed->at);
        bits_remove(search->table.unreached, unpack_code(seed->at));
        set_detour(&search->table, unpack_code(seed->at), search->level);
        search->unsettled--;
        if (!way || (!is_alone && way->cost != 0))
            break;
        *seed = (struct seed){seed->at + way->step, seed->distance + 1};
        search->level += way->cost;
    }
    search->table.max_distance = MAX(search->table.max_distance, (int32_t)seed->distance);
}

/* False if no seed is left at any level. */
static bool take_seed(struct search *search, struct seed *seed)
{
    for (uint32_t empty = 0; empty < MOVE_COSTS; empty++, search->level++) {
        const uint32_t bucket = search->level % MOVE_COSTS;
        while (search->seed_count[bucket] > 0) {
            *seed = search->seed_lists[bucket][--search->seed_count[bucket]];
            if (bits_has(search->table.unreached, unpack_code(seed->at)))
                return true;
        }
    }
    return false;
}

enum thin_outcome thin_settle(struct search *search)
{
    const uint32_t wheels = search->lock.wheels;
    for (uint32_t budget = SEEDS_BETWEEN_PAUSES; budget > 0; budget--) {
        struct seed seed;
        if (!take_seed(search, &seed))
            return THIN_FINISHED;
        /* A constant unrolls the loop over the standard lock's moves. */
        if (wheels == 4)
            follow_corridor(search, 4, &seed);
        else
            follow_corridor(search, wheels, &seed);
        bool is_flooded = false;
        for (uint32_t number = 0; number < 2 * wheels; number++) {
            const struct move *move = move_from(&search->plan.moves, seed.at, number);
            if (!is_open(search, seed.at, move))
                continue;
            const uint32_t bucket = (search->level + move->cost) % MOVE_COSTS;
            search->seed_lists[bucket][search->seed_count[bucket]++] =
                (struct seed){seed.at + move->step, seed.distance + 1};
            is_flooded |= search->seed_count[bucket] > search->seed_capacity - MAX_NEIGHBOURS;
        }
        if (is_flooded) {
            return_seeds(search);
            return THIN_FLOODED;
        }
    }
    return THIN_PAUSED;
}
