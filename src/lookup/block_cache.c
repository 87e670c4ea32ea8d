#include "lookup/block_cache.h"

#include "base/memory.h"
#include "codec/record.h"

void shelf_init(struct shelf *shelf, size_t budget)
{
    *shelf = (struct shelf){.ring = {&shelf->ring, &shelf->ring, NULL, 0}, .budget = budget};
}

void shelf_drop(struct shelf *shelf, struct slot *slot)
{
    if (!slot->cells)
        return;
    struct shelved *block = (struct shelved *)(void *)slot->cells - 1;
    block->older->newer = block->newer;
    block->newer->older = block->older;
    shelf->bytes -= block->bytes;
    slot->cells = NULL;
    free(block);
}

/* The OR of the detours, which is as long in bits as the greatest, and odd if any is. */
static int32_t survey_detours(const int32_t *detours, size_t count, bool *has_zero)
{
    int32_t any = 0;
    int32_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        any |= detours[i] & -(detours[i] > 0);
        zeros |= -(detours[i] == 0);
    }
    *has_zero = zeros != 0;
    return any;
}

/* Behind a wall every detour is large, but they differ little. */
static int32_t subtract_least(int32_t *detours, size_t count)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = MIN(least, detours[i] & INT32_MAX); /* which makes the negative entries huge */
    for (size_t i = 0; i < count; i++)
        detours[i] -= detours[i] > 0 ? least : 0;
    return least;
}

static void choose_scale(struct slot *slot, int32_t *detours, size_t count)
{
    bool has_zero;
    int32_t any = survey_detours(detours, count, &has_zero);
    int32_t least = 0;
    if (any && !has_zero) {
        least = subtract_least(detours, count);
        any = survey_detours(detours, count, &has_zero);
    }
    *slot = (struct slot){.step = any % 2 ? 1 : 2, .bits = 2};
    while (((uint64_t)any / slot->step + FIRST_DETOUR_CELL) >> slot->bits)
        slot->bits *= 2;
    slot->mask = UINT32_MAX >> (32 - slot->bits);
    slot->base = (uint32_t)least - FIRST_DETOUR_CELL * slot->step;
}

static inline uint32_t cell_for(int32_t detour, uint32_t step)
{
    return (uint32_t)(FIRST_DETOUR_CELL + (step == 2 && detour > 0 ? detour >> 1 : detour));
}

/* Joins each two cells of `bits` bits, which stand in a byte each, into one byte. */
static void join_pairs(uint8_t *restrict joined, const uint8_t *restrict cells, size_t pairs,
                       uint32_t bits)
{
    for (size_t i = 0; i < pairs; i++)
        joined[i] = (uint8_t)(cells[2 * i] | cells[2 * i + 1] << bits);
}

static void pack_cells(const struct slot *slot, const int32_t *detours, size_t count)
{
    uint8_t *packed = slot->cells;
    const uint32_t bits = slot->bits;
    const uint32_t step = slot->step;
    if (bits >= 8) {
        for (size_t i = 0; i < count; i++)
            store_little(packed + i * bits / 8, cell_for(detours[i], step), 4);
        return;
    }
    uint8_t singles[BLOCK_CODES] = {0};
    uint8_t pairs[BLOCK_CODES / 2];
    for (size_t i = 0; i < count; i++)
        singles[i] = (uint8_t)cell_for(detours[i], step);
    if (bits == 2) {
        join_pairs(pairs, singles, BLOCK_CODES / 2, 2);
        join_pairs(packed, pairs, (count + 3) / 4, 4);
    } else {
        join_pairs(packed, singles, (count + 1) / 2, 4);
    }
}

bool shelf_put(struct shelf *shelf, struct slot *slot, int32_t *detours, uint32_t count)
{
    choose_scale(slot, detours, count);
    /* Cells are read and written four bytes at a time. */
    const size_t bytes = sizeof(struct shelved) + (size_t)count * slot->bits / 8 + 4;
    while (shelf->bytes > 0 && shelf->bytes + bytes > shelf->budget)
        shelf_drop(shelf, shelf->ring.newer->slot);

    struct shelved *block = allocate_zeroed(bytes, 1);
    if (!block)
        return false;
    *block = (struct shelved){shelf->ring.older, &shelf->ring, slot, bytes};
    block->older->newer = block;
    shelf->ring.older = block;
    shelf->bytes += bytes;
    slot->cells = (uint8_t *)(block + 1);
    pack_cells(slot, detours, count);
    return true;
}

size_t shelf_look_up(const struct lookup *lookups, size_t count, int32_t *distances)
{
    size_t ready = 0;
    for (const struct slot *slot; ready < count && (slot = lookups[ready].slot)->cells; ready++)
        __builtin_prefetch(slot->cells + lookups[ready].index * slot->bits / 8);
    for (size_t i = 0; i < ready; i++) {
        const struct slot *slot = lookups[i].slot;
        distances[i] =
            slot_distance(slot, slot_cell(slot, lookups[i].index), lookups[i].free_distance);
    }
    return ready;
}
