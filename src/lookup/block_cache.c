#include "lookup/block_cache.h"

#include "base/memory.h"

enum {
    BUDGET_BYTES = 224 << 20, /* every block of the largest lock, at two bytes an entry */
    STARTS_BYTES = 96 << 20,  /* every start of the standard lock, even in a maze */
    MAX_EXCEPTIONS = 48,      /* they are searched one by one */
    EXCEPTIONS_AT = BLOCK_CODES / 8,
    EXCEPTION_BYTES = 6, /* an index in 16 bits, then a detour in 32 */
    SPARE_BYTES = 4,     /* wide cells are read and written four bytes at a time */
};

struct block_cache *block_cache_new(const lockdb_options *options)
{
    struct block_cache *cache = allocate(1, sizeof *cache);
    if (cache)
        *cache = (struct block_cache){.ring = {&cache->ring, &cache->ring, NULL, 0},
                                      .budget = BUDGET_BYTES,
                                      .starts_budget = STARTS_BYTES,
                                      .options = options};
    return cache;
}

void block_cache_drop(struct block_cache *cache, struct cached_block *block)
{
    if (!block->cells)
        return;
    struct resident *resident = (struct resident *)(void *)block->cells - 1;
    resident->older->newer = resident->newer;
    resident->newer->older = resident->older;
    cache->bytes -= resident->bytes;
    free(resident);
    block->cells = NULL;
}

int32_t block_exception(const struct cached_block *block, uint32_t index, uint32_t free_distance)
{
    const uint8_t *exception = block->cells + EXCEPTIONS_AT;
    for (uint32_t left = block->exceptions; left > 0; left--, exception += EXCEPTION_BYTES) {
        if (load_little(exception, 2) == index) {
            const uint32_t detour = (uint32_t)load_little(exception + 2, 4);
            return detour ? (int32_t)(free_distance + detour) : LOCKDB_UNREACHED;
        }
    }
    return LOCKDB_DEADEND;
}

void block_entries(const struct cached_block *block, uint32_t first, uint32_t count,
                   int32_t *entries)
{
    const struct cached_block own = *block; /* which no store to `entries` can change */
    if (own.bits > 1) {
        for (uint32_t i = 0; i < count; i++)
            entries[i] = block_entry(&own, first + i, (uint32_t)entries[i]);
        return;
    }
    /* Only the codes whose bit is clear are touched: all as deadends, then the exceptions again. */
    int32_t unusual[MAX_EXCEPTIONS] = {0};
    uint32_t places[MAX_EXCEPTIONS] = {0};
    for (uint32_t i = 0; i < own.exceptions; i++) {
        const uint32_t index =
            (uint32_t)load_little(own.cells + EXCEPTIONS_AT + (size_t)i * EXCEPTION_BYTES, 2);
        places[i] = index - first;
        unusual[i] =
            places[i] < count ? block_exception(&own, index, (uint32_t)entries[places[i]]) : 0;
    }
    for (uint32_t done = 0; done < count; done += 24) {
        const uint32_t index = first + done;
        const uint64_t clear = ~load_little(own.cells + index / 8, 4) >> index % 8;
        for (uint64_t left = clear & ((1U << MIN(count - done, 24)) - 1); left; left &= left - 1)
            entries[done + lowest_bit(left)] = LOCKDB_DEADEND;
    }
    for (uint32_t i = 0; i < own.exceptions; i++) {
        if (places[i] < count)
            entries[places[i]] = unusual[i];
    }
}

static struct cached_block choose_cells(const struct decoded_block *decoded)
{
    if (decoded->indirect_count <= MAX_EXCEPTIONS)
        return (struct cached_block){.bits = 1, .exceptions = (uint8_t)decoded->indirect_count};
    /* Behind a wall every detour is large, but they differ little. */
    uint32_t least = decoded->dead_count + decoded->indirect_count < decoded->size ? 0 : MAX_CODES;
    uint32_t most = 0;
    uint32_t any = 0;
    for (uint32_t i = 0; i < decoded->indirect_count; i++) {
        const uint32_t detour = decoded->detour[i];
        least = MIN(least, detour ? detour : MAX_CODES);
        most = MAX(most, detour);
        any |= detour;
    }
    least = MIN(least, most);
    struct cached_block block = {.step = any % 2 ? 1 : 2, .bits = 2};
    while ((uint64_t)((most - least) / block.step + FIRST_DETOUR_CELL) >> block.bits)
        block.bits *= 2;
    block.base = least - FIRST_DETOUR_CELL * (uint32_t)block.step;
    return block;
}

static inline void flip_cell(uint8_t *cells, uint32_t bits, uint32_t index, uint32_t flipped)
{
    uint8_t *at = cells + index * bits / 8;
    if (bits <= 8)
        *at ^= (uint8_t)(flipped << index * bits % 8);
    else
        store_little(at, load_little(at, 4) ^ flipped, 4);
}

/* Every cell starts as that of the least detour, and the listed codes are then put right. */
static void fill_cells(struct cached_block block, size_t bytes, const struct decoded_block *decoded)
{
    const uint32_t usual = block.bits == 1 ? 1 : FIRST_DETOUR_CELL;
    const uint64_t usual_cells = UINT32_MAX / (UINT32_MAX >> (32 - block.bits)) * (uint64_t)usual;
    for (size_t at = 0; at + 4 <= bytes; at += 4)
        store_little(block.cells + at, usual_cells, 4);
    for (uint32_t i = 0; i < decoded->dead_count; i++)
        flip_cell(block.cells, block.bits, decoded->dead[i], usual);
    for (size_t i = 0; i < decoded->indirect_count; i++) {
        const uint32_t detour = decoded->detour[i];
        uint32_t cell = 0;
        if (block.bits == 1)
            store_little(block.cells + EXCEPTIONS_AT + i * EXCEPTION_BYTES,
                         (uint64_t)detour << 16 | decoded->indirect[i], EXCEPTION_BYTES);
        else
            cell = detour ? (detour - block.base) >> (block.step - 1) : 1;
        flip_cell(block.cells, block.bits, decoded->indirect[i], usual ^ cell);
    }
}

bool block_cache_put(struct block_cache *cache, struct cached_block *block,
                     const struct decoded_block *decoded)
{
    *block = choose_cells(decoded);
    const size_t cell_bytes =
        SPARE_BYTES + (block->exceptions
                           ? EXCEPTIONS_AT + (size_t)block->exceptions * EXCEPTION_BYTES
                           : ((size_t)decoded->size * block->bits + 7) / 8);
    const size_t bytes = sizeof(struct resident) + cell_bytes;
    while (cache->ring.newer != &cache->ring && cache->bytes + bytes > cache->budget)
        block_cache_drop(cache, cache->ring.newer->handle);
    struct resident *resident = allocate(bytes, 1);
    if (!resident)
        return false;
    *resident = (struct resident){cache->ring.older, &cache->ring, block, bytes};
    resident->older->newer = cache->ring.older = resident;
    cache->bytes += bytes;
    block->cells = (uint8_t *)(resident + 1);
    fill_cells(*block, cell_bytes, decoded);
    return true;
}
