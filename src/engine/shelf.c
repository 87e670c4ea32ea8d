#include "engine/shelf.h"

#include "lock/bits.h"
#include "lock/memory.h"

void shelf_init(struct shelf *shelf, size_t budget)
{
    *shelf = (struct shelf){.ring = {&shelf->ring, &shelf->ring, NULL, 0}, .budget = budget};
}

void shelf_drop(struct shelf *shelf, struct slot *slot)
{
    if (!slot->cells)
        return;
    struct shelved *block = (struct shelved *)slot->cells - 1;
    block->older->newer = block->newer;
    block->newer->older = block->older;
    shelf->bytes -= block->bytes;
    slot->cells = NULL;
    free(block);
}

static void choose_cells(struct slot *slot, const int32_t *entries, uint32_t count)
{
    int32_t least = INT32_MAX;
    int32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, entries[i] & INT32_MAX); /* which makes the negative entries huge */
        greatest = MAX(greatest, entries[i]);
    }
    slot->base = MIN(least, greatest);
    const int32_t top = greatest - slot->base + FIRST_DISTANCE_CELL;
    slot->width = 1U << ((top > UINT8_MAX) + (top > UINT16_MAX));
}

static inline int32_t cell_for(int32_t entry, int32_t base)
{
    return entry + FIRST_DISTANCE_CELL - (entry >= 0 ? base : 0);
}

static void fill_cells(void *restrict cells, uint32_t width, int32_t base,
                       const int32_t *restrict entries, size_t count)
{
    for (size_t i = 0; width == 1 && i < count; i++)
        ((uint8_t *)cells)[i] = (uint8_t)cell_for(entries[i], base);
    for (size_t i = 0; width == 2 && i < count; i++)
        ((uint16_t *)cells)[i] = (uint16_t)cell_for(entries[i], base);
    for (size_t i = 0; width == 4 && i < count; i++)
        ((int32_t *)cells)[i] = cell_for(entries[i], base);
}

bool shelf_put(struct shelf *shelf, struct slot *slot, const int32_t *entries, uint32_t count)
{
    choose_cells(slot, entries, count);
    const size_t bytes = sizeof(struct shelved) + (size_t)count * slot->width;
    while (shelf->bytes > 0 && shelf->bytes + bytes > shelf->budget)
        shelf_drop(shelf, shelf->ring.newer->slot);

    struct shelved *block = allocate(bytes, 1);
    if (!block)
        return false;
    *block = (struct shelved){shelf->ring.older, &shelf->ring, slot, bytes};
    block->older->newer = block;
    shelf->ring.older = block;
    shelf->bytes += bytes;
    slot->cells = block + 1;
    fill_cells(slot->cells, slot->width, slot->base, entries, count);
    return true;
}
