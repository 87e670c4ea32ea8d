/*
 * Decoded blocks in memory, for all the tables of one database, within one budget.
 *
 * A block keeps a cell for each code, in as few bits as will do:
 *
 * - Nearly every code of a scattered set is dead or at its free distance, so its cell is one bit,
 *   set for the latter. The few other codes are listed after the cells, as exceptions.
 * - With more exceptions, cells are 2 to 32 bits wide: 0 is a deadend, 1 is unreached, and the rest
 *   count up from the block's least detour.
 *
 * So 10^8 codes take 13 MB, and a thousand tables fit in a processor's cache.
 */
#ifndef LOOKUP_BLOCK_CACHE_H
#define LOOKUP_BLOCK_CACHE_H

#include "codec/codec.h"

enum { FIRST_DETOUR_CELL = 2 };

/* A table's handle on one of its blocks. `cells` is NULL while the block is not in memory. */
struct cached_block {
    uint8_t *cells;
    uint32_t base; /* a wide cell stands for the detour base + cell * step, modulo 2^32 */
    uint8_t step;  /* 2 if the detours are an even way apart, else 1 */
    uint8_t bits;
    uint8_t exceptions;
};

/* What stands in front of a block's cells. */
struct resident {
    struct resident *older, *newer;
    struct cached_block *handle;
    size_t bytes;
};

struct block_cache {
    struct resident ring; /* no block itself: its `newer` is the oldest one */
    size_t bytes, budget;
    size_t starts_budget;   /* beyond this, with `table_bytes`, no more searched tables are kept */
    size_t table_bytes;     /* of the tables themselves, which the budget leaves out */
    struct lock usual_lock; /* that of the first table, which later ones share if they can */
    struct search *search;  /* kept for the next, if it is small */
    const lockdb_options *options; /* for reporting on searches; may be NULL */
};

/* NULL if out of memory. Release it with free(), once its tables are unloaded. */
struct block_cache *block_cache_new(const lockdb_options *options);

/* Drops the oldest blocks if it needs the room. False if out of memory. */
bool block_cache_put(struct block_cache *cache, struct cached_block *block,
                     const struct decoded_block *decoded);
void block_cache_drop(struct block_cache *cache, struct cached_block *block);

/* `entries` holds the free distances of `count` codes from number `first` on, and gets their
 * entries. */
void block_entries(const struct cached_block *block, uint32_t first, uint32_t count,
                   int32_t *entries);

static inline void block_prefetch(const struct cached_block *block, uint32_t index)
{
    if (block->cells)
        __builtin_prefetch(block->cells + index * block->bits / 8);
}

int32_t block_exception(const struct cached_block *block, uint32_t index, uint32_t free_distance);

/* The entry of the block's code number `index`, as lockdb_entries has it. */
static inline int32_t block_entry(const struct cached_block *block, uint32_t index,
                                  uint32_t free_distance)
{
    if (block->bits == 1)
        return block->cells[index / 8] >> index % 8 & 1
                   ? (int32_t)free_distance
                   : block_exception(block, index, free_distance);
    const uint32_t bit = index * block->bits;
    const uint32_t cell = (uint32_t)load_little(block->cells + bit / 8, 4) >> bit % 8 &
                          UINT32_MAX >> (32 - block->bits);
    /* With a mask, not a branch: among so many deadends, a target's fate cannot be foreseen. */
    const uint32_t is_negative = -(uint32_t)(cell < FIRST_DETOUR_CELL);
    return (int32_t)((free_distance + block->base + cell * block->step) | is_negative) -
           (cell == 0);
}

#endif
