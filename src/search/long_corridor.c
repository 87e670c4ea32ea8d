/*
 * A long corridor on the standard wheels, followed without a branch for each turn, which no
 * processor could guess.
 *
 * The codes are laid out as a grid, by their first two digits and their last two. An unsettled
 * code's cell holds a flag and its own place, and any other cell holds 0. The sum of a code's eight
 * neighbours then shows whether just one of them is unsettled, and if so, it is that one's place.
 */
#include "search/state.h"

enum { PAIRS = 100, ROW_CELLS = 128, OPEN = 1 << 15 };

static void fill_grid(const uint64_t *unsettled, uint16_t grid[restrict PAIRS][ROW_CELLS])
{
    typedef uint16_t cells __attribute__((vector_size(16)));
    const cells bit_of_cell = {1, 2, 4, 8, 16, 32, 64, 128};
    for (uint32_t high = 0; high < PAIRS; high++) {
        cells places = (cells){0, 1, 2, 3, 4, 5, 6, 7} + (uint16_t)(OPEN + high * ROW_CELLS);
        for (uint32_t low = 0; low < PAIRS; low += 56) {
            const lockdb_code code = high * PAIRS + low;
            const uint64_t *words = unsettled + code / 64;
            uint64_t bits = words[0] >> code % 64 | words[1] << 1 << (63 - code % 64);
            for (uint32_t i = 0; i < 56; i += 8, bits >>= 8, places += 8) {
                const cells open = places & (cells)((bit_of_cell & (uint16_t)bits) == bit_of_cell);
                memcpy(&grid[high][low + i], &open, sizeof open);
            }
        }
    }
}

void follow_long_corridor(struct search *search, struct seed *seed)
{
    const struct lock *lock = &search->lock;
    uint64_t *unsettled = search->table.unreached;
    uint32_t *detours = search->table.detour;
    uint16_t grid[PAIRS][ROW_CELLS];
    uint8_t beside[PAIRS][4];
    fill_grid(unsettled, grid);
    for (uint32_t tens = 0; tens < 10; tens++) {
        for (uint32_t ones = 0; ones < 10; ones++) {
            for (uint32_t way = 0; way < 2; way++) {
                beside[10 * tens + ones][way] = (uint8_t)(10 * tens + lock_turn(lock, ones, way));
                beside[10 * tens + ones][2 + way] =
                    (uint8_t)(10 * lock_turn(lock, tens, way) + ones);
            }
        }
    }

    size_t high = unpack_code(seed->at) / PAIRS;
    size_t low = unpack_code(seed->at) % PAIRS;
    uint32_t distance = seed->distance;
    for (;; distance++) {
        size_t sum = 0;
        for (size_t i = 0; i < 4; i++)
            sum += (size_t)grid[high][beside[low][i]] + grid[beside[high][i]][low];
        if (sum / OPEN != 1)
            break;
        const lockdb_code code = (lockdb_code)(high * PAIRS + low);
        grid[high][low] = 0;
        bits_remove(unsettled, code);
        detours[code] = distance - lock->pair_turns[0][low] - lock->pair_turns[1][high];
        high = (uint8_t)(sum / ROW_CELLS);
        low = sum % ROW_CELLS;
    }
    const lockdb_code end = (lockdb_code)(high * PAIRS + low);
    search->unsettled -= distance - seed->distance;
    search->level = distance - lock_free_distance(lock, end);
    *seed = (struct seed){pack_code(lock, end), distance};
}
