/*
 * Decoded blocks in memory, for all the tables of one database, within one budget.
 *
 * A block keeps each entry as its offset from the block's least distance, in as few bytes as the
 * greatest needs: one, unless the block holds a maze. So 10^8 codes take 100 MB.
 */
#ifndef ENGINE_SHELF_H
#define ENGINE_SHELF_H

#include "lockdb.h"

/* Room for every block of the largest lock at two bytes an entry. */
enum { SHELF_BYTES = 224 << 20 };

/* Cells 0 and 1 are LOCKDB_DEADEND and LOCKDB_UNREACHED; distances follow. */
enum { FIRST_DISTANCE_CELL = 2 };

/* A table's handle on one of its blocks. `cells` is NULL while the block is not on the shelf. */
struct slot {
    void *cells;
    int32_t base;
    uint32_t width;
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

/* Drops the oldest blocks if it needs the room. False if out of memory. */
bool shelf_put(struct shelf *shelf, struct slot *slot, const int32_t *entries, uint32_t count);
void shelf_drop(struct shelf *shelf, struct slot *slot);

static inline int32_t slot_entry(const struct slot *slot, uint32_t index)
{
    int32_t cell;
    if (slot->width == 1)
        cell = ((const uint8_t *)slot->cells)[index];
    else if (slot->width == 2)
        cell = ((const uint16_t *)slot->cells)[index];
    else
        cell = ((const int32_t *)slot->cells)[index];
    /* A mask, not a branch: which targets are dead cannot be predicted. */
    return cell - FIRST_DISTANCE_CELL + (slot->base & -(cell >= FIRST_DISTANCE_CELL));
}

#endif
