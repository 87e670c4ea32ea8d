/*
 * Decoded blocks in memory, for all the tables of one database, within one budget.
 *
 * A block keeps its detours, not its distances, in as few bits as they need: two, unless it holds
 * walls or a maze. So 10^8 codes take 25 MB, and a thousand tables fit in a processor's cache.
 */
#ifndef LOOKUP_BLOCK_CACHE_H
#define LOOKUP_BLOCK_CACHE_H

#include "base/bits.h"
#include "lockdb.h"

/* Room for every block of the largest lock at two bytes an entry. */
enum { SHELF_BYTES = 224 << 20 };

/* Cells 0 and 1 are LOCKDB_DEADEND and LOCKDB_UNREACHED; the block's least detour comes next. */
enum { FIRST_DETOUR_CELL = 2 };

/* A table's handle on one of its blocks. `cells` is NULL while the block is not on the shelf. */
struct slot {
    uint8_t *cells;
    uint32_t mask; /* of a cell's bits */
    uint32_t base; /* a cell stands for the detour base + cell * step, modulo 2^32 */
    uint32_t step; /* 2 if all detours are even, else 1 */
    uint32_t bits; /* 2, 4, 8, 16 or 32 */
};

struct shelved {
    struct shelved *older, *newer;
    struct slot *slot;
    size_t bytes;
};

struct shelf {
    struct shelved ring; /* not a block itself: its `newer` is the oldest one */
    size_t bytes, budget;
};

void shelf_init(struct shelf *shelf, size_t budget);

/*
 * Takes `detours` as decode_block gives them, and spoils them. Drops the oldest blocks if it needs
 * the room. False if out of memory.
 */
bool shelf_put(struct shelf *shelf, struct slot *slot, int32_t *detours, uint32_t count);
void shelf_drop(struct shelf *shelf, struct slot *slot);

static inline uint32_t slot_cell(const struct slot *slot, uint32_t index)
{
    const uint32_t bit = index * slot->bits;
    return (uint32_t)load_little(slot->cells + bit / 8, 4) >> bit % 8 & slot->mask;
}

/* With a mask, not a branch: which targets are dead cannot be foreseen. */
static inline int32_t slot_distance(const struct slot *slot, uint32_t cell, uint32_t free_distance)
{
    return (int32_t)((free_distance + slot->base + cell * slot->step) |
                     -(uint32_t)(cell < FIRST_DETOUR_CELL));
}

/* The entry of a code, as lockdb_entries has it. */
static inline int32_t slot_entry(const struct slot *slot, uint32_t index, uint32_t free_distance)
{
    const uint32_t cell = slot_cell(slot, index);
    return slot_distance(slot, cell, free_distance) - (cell == 0);
}

/* Lookups are likely to miss the nearest caches, so a group of them takes each step together. */
enum { LOOKUP_GROUP = 64 };

struct lookup {
    const struct slot *slot;
    uint32_t index, free_distance;
};

/* Answers the leading lookups of a group whose blocks are on the shelf, and returns their number.
 */
size_t shelf_look_up(const struct lookup *lookups, size_t count, int32_t *distances);

#endif
