/*
 * The deadends that cut a target off. A route out of what one end can reach would have to cross a
 * deadend that borders on it, so those deadends are a wall on their own.
 */
#include "base/array.h"
#include "base/memory.h"
#include "search/whole_table.h"

static bool borders_on_reach(const struct whole_table *table, lockdb_code deadend)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    for (uint32_t i = lock_neighbours(&table->lock, deadend, neighbours); i-- > 0;) {
        if (!bits_has(table->deadends.bits, neighbours[i]) &&
            !bits_has(table->detours->unreached, neighbours[i]))
            return true;
    }
    return deadend == table->lock.start; /* which, if dead, is its own wall */
}

/* Leaves `wall` empty if `from` reaches `to`. */
static lockdb_status find_side(struct whole_table *table, lockdb_set set, lockdb_code from,
                               lockdb_code to, struct code_array *wall, lockdb_error *error)
{
    set.lock.start = from;
    TRY(whole_table_fill(table, &set, error));
    if (whole_table_entry(table, to) >= 0)
        return LOCKDB_OK;
    for (uint32_t word = 0; word < bits_words(table->lock.codes); word++) {
        for (uint64_t dead = table->deadends.bits[word]; dead; dead &= dead - 1) {
            const lockdb_code code = 64 * word + lowest_bit(dead);
            if (!ARRAY_RESERVE(wall, 1))
                return FAIL_NO_MEMORY(error);
            wall->items[wall->count] = code;
            wall->count += borders_on_reach(table, code);
        }
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_wall(const lockdb_set *set, lockdb_code target, lockdb_code **wall,
                          size_t *count, lockdb_error *error)
{
    uint32_t codes;
    *wall = NULL;
    TRY(lock_check_set(set, &codes, error));
    TRY(lock_check_codes(codes, &target, 1, error));
    struct whole_table table = {0};
    struct code_array sides[2] = {{0}};
    lockdb_status status = find_side(&table, *set, set->lock.start, target, &sides[0], error);
    if (status == LOCKDB_OK && sides[0].count > 0)
        status = find_side(&table, *set, target, set->lock.start, &sides[1], error);
    whole_table_free(&table);

    const bool fewer = sides[1].count < sides[0].count;
    free(sides[!fewer].items);
    *count = sides[fewer].count;
    if (status == LOCKDB_OK)
        *wall = sides[fewer].items;
    else
        free(sides[fewer].items);
    return status;
}
