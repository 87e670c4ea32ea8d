/*
 * A long corridor on the standard wheels, followed without a branch for each turn, which no
 * processor could guess.
 *
 * Inside a corridor a code has two unsettled neighbours, and its link is their sum. Taking away the
 * one that the search came from leaves the next, so a step waits for only one load. The links of
 * all codes are worked out first, eight at a time.
 */
#include "search/state.h"

enum {
    CODES = 10000,
    MARGIN = 96, /* around the cells, for loads whose lanes are not chosen */
    LINK_MODULUS = 1 << 14,
    NO_LINK = UINT16_MAX,
};

typedef uint16_t lanes __attribute__((vector_size(16)));

static const lanes lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

static inline lanes load_lanes(const uint16_t *at)
{
    lanes loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

/* An unsettled code's cell holds 4 times that code, plus 1. Any other holds 0. */
static void fill_cells(const uint64_t *unsettled, uint16_t *restrict cells)
{
    const lanes bit_of_lane = {1, 2, 4, 8, 16, 32, 64, 128};
    lanes if_open = 4 * lane_numbers + 1;
    for (size_t first = 0; first < CODES; first += 64) {
        uint64_t bits = unsettled[first / 64];
        for (size_t i = 0; i < 64; i += 8, bits >>= 8, if_open += 4 * 8) {
            const lanes open = if_open & (lanes)((bit_of_lane & (uint16_t)bits) == bit_of_lane);
            memcpy(cells + first + i, &open, sizeof open);
        }
    }
}

/* The cells that are `step` further on, or else the other way round the wheel. */
static inline lanes turn_lanes(const uint16_t *at, ptrdiff_t step, lanes wraps)
{
    return (load_lanes(at + step) & ~wraps) | (load_lanes(at - 9 * step) & wraps);
}

/* For the hundred codes that begin with these two digits. */
static void link_row(const uint16_t *cells, size_t thousands, size_t hundreds,
                     uint16_t *restrict links)
{
#pragma GCC unroll 13
    for (uint16_t i = 0; i < 100; i += 8) {
        const uint16_t low = MIN(i, 100 - 8);
        const lanes ones = (lane_numbers + low) % 10;
        const lanes tens = (lane_numbers + low) / 10;
        const uint16_t *at = cells + 1000 * thousands + 100 * hundreds + low;
        /* In a sum of at most three cells, the two lowest bits count the unsettled ones. */
        const lanes a =
            turn_lanes(at, 1, (lanes)(ones == 9)) + turn_lanes(at, -1, (lanes)(ones == 0));
        const lanes b = turn_lanes(at, 10, (lanes)(tens == 9)) +
                        load_lanes(at + (hundreds == 9 ? -900 : 100)) +
                        load_lanes(at + (thousands == 9 ? -9000 : 1000));
        const lanes c = turn_lanes(at, -10, (lanes)(tens == 0)) +
                        load_lanes(at + (hundreds == 0 ? 900 : -100)) +
                        load_lanes(at + (thousands == 0 ? 9000 : -1000));
        const lanes has_no_link = (lanes)((a & 3) + (b & 3) + (c & 3) != 2);
        const lanes link = (a + b + c) >> 2 | has_no_link;
        memcpy(links + (at - cells), &link, sizeof link);
    }
}

void follow_long_corridor(struct search *search, lockdb_code came_from, struct seed *seed)
{
    const struct lock *lock = &search->lock;
    uint64_t *unsettled = search->table.unreached;
    uint32_t *detours = search->table.detour;
    uint16_t cells[MARGIN + CODES + MARGIN];
    uint16_t links[CODES];
    memset(cells, 0, MARGIN * sizeof *cells);
    memset(cells + MARGIN + CODES, 0, MARGIN * sizeof *cells);
    fill_cells(unsettled, cells + MARGIN);
    cells[MARGIN + came_from] = (uint16_t)(4 * came_from + 1);
    for (size_t thousands = 0; thousands < 10; thousands++) {
        for (size_t hundreds = 0; hundreds < 10; hundreds++)
            link_row(cells + MARGIN, thousands, hundreds, links);
    }

    lockdb_code code = unpack_code(seed->at);
    uint32_t distance = seed->distance;
    for (; links[code] != NO_LINK; distance++) {
        const lockdb_code next = (links[code] - came_from) % LINK_MODULUS;
        bits_remove(unsettled, code);
        detours[code] =
            distance - lock->pair_turns[0][code % 100] - lock->pair_turns[1][code / 100];
        came_from = code;
        code = next;
    }
    search->unsettled -= distance - seed->distance;
    search->level = distance - lock_free_distance(lock, code);
    *seed = (struct seed){pack_code(lock, code), distance};
}
