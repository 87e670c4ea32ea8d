/*
 * Answering the rows that need only a look into a table's first block, where they stand. The tables
 * lie all over memory, so each block is found through a compact copy of its handle, and fetched
 * some rows ahead.
 */
#include "lookup/join.h"

enum { PAIR_CODES = MAX_SLOTS * MAX_SLOTS, ROWS_PER_START = 4 };

static inline void take_entry(const lockdb_questions *all, size_t row, int32_t entry)
{
    if (entry >= 0 || !all->reasons)
        all->distances[row] = MAX(entry, -1);
}

void look_by_set(const lockdb_questions all, const struct at_hand *at_hand)
{
    for (size_t row = 0; row < all.count; row++) {
        const size_t later = MIN(row + AHEAD, all.count - 1);
        const struct at_hand *set = &at_hand[all.sets[row]];
        lockdb_code code;
        block_prefetch(&at_hand[all.sets[later]].first,
                       (all.targets[later] & NUMBER_MASK) % BLOCK_CODES);
        if (set->first.cells &&
            code_from_digits(&set->lock->spec, MIN(set->lock->codes, BLOCK_CODES), all.targets[row],
                             &code))
            take_entry(&all, row,
                       block_entry(&set->first, code, lock_free_distance(set->lock, code)));
    }
}

/* For a lock of ten slots and up to four wheels, whose codes are their own digits. */
struct by_start {
    struct cached_block first[BLOCK_CODES];
    uint8_t turns[PAIR_CODES][PAIR_CODES]; /* between any two positions of two wheels */
};

static uint32_t turns_between(uint32_t from, uint32_t to)
{
    const uint32_t apart = MAX(from, to) - MIN(from, to);
    return MIN(apart, 10 - apart);
}

static void fill(struct by_start *view, const struct starts *starts)
{
    for (size_t i = 0; i < starts->kept.count; i++)
        view->first[starts->kept.items[i]->lock->start] = *starts->kept.items[i]->blocks;
    for (uint32_t from = 0; from < PAIR_CODES; from++) {
        for (uint32_t to = 0; to < PAIR_CODES; to++)
            view->turns[from][to] =
                (uint8_t)(turns_between(from / 10, to / 10) + turns_between(from % 10, to % 10));
    }
}

void look_by_start(const lockdb_questions all, const lockdb_table *table)
{
    const lockdb_lock lock = {table->lock->wheels, 10, 0};
    const uint32_t codes = table->lock->codes;
    if (!table->starts || table->lock->slots != 10 || codes > BLOCK_CODES ||
        all.count < ROWS_PER_START * BLOCK_CODES)
        return;
    struct by_start *view = allocate_zeroed(1, sizeof *view);
    if (!view) /* it is then only slower */
        return;
    fill(view, table->starts);
    for (size_t row = 0; row < all.count; row++) {
        const size_t later = MIN(row + AHEAD, all.count - 1);
        block_prefetch(&view->first[(all.starts[later] & NUMBER_MASK) % BLOCK_CODES],
                       (all.targets[later] & NUMBER_MASK) % BLOCK_CODES);
        lockdb_code start;
        lockdb_code target;
        if (!code_from_digits(&lock, codes, all.starts[row], &start) ||
            !code_from_digits(&lock, codes, all.targets[row], &target) || !view->first[start].cells)
            continue;
        const uint32_t turns = (uint32_t)view->turns[start / PAIR_CODES][target / PAIR_CODES] +
                               view->turns[start % PAIR_CODES][target % PAIR_CODES];
        take_entry(&all, row, block_entry(&view->first[start], target, turns));
    }
    free(view);
}
