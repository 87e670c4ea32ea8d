#include "search/whole_table.h"

#include "base/memory.h"

lockdb_status whole_table_fill(struct whole_table *table, const lockdb_set *set,
                               lockdb_error *error)
{
    enum kernel kernel;
    TRY(kernel_choose(&kernel, error));
    TRY(lock_init(&table->lock, &set->lock, error));
    const size_t words = bits_words(table->lock.codes);
    struct deadends *deadends = &table->deadends;
    if ((!table->search && !(table->search = search_new(kernel))) ||
        (!deadends->bits && !(deadends->bits = allocate(words, sizeof *deadends->bits))))
        return FAIL_NO_MEMORY(error);
    deadends_mark(deadends, set);
    deadends_count(deadends, &set->lock);
    return search_table(table->search, &set->lock, deadends, NULL, &table->detours, error);
}

void whole_table_free(struct whole_table *table)
{
    search_free(table->search);
    free(table->deadends.bits);
}

int32_t whole_table_entry(const struct whole_table *table, lockdb_code code)
{
    if (bits_has(table->deadends.bits, code))
        return LOCKDB_DEADEND;
    if (bits_has(table->detours->unreached, code))
        return LOCKDB_UNREACHED;
    const bool is_indirect = bits_has(table->detours->indirect, code);
    return (int32_t)(lock_free_distance(&table->lock, code) +
                     (is_indirect ? get_detour(table->detours, code) : 0));
}

static lockdb_status give_entry(void *table, lockdb_code code, int32_t *entry, lockdb_error *error)
{
    (void)error;
    *entry = whole_table_entry(table, code);
    return LOCKDB_OK;
}

lockdb_status whole_table_explain(struct whole_table *table, lockdb_code target,
                                  lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    return explain_target(&(struct table_view){&table->lock, give_entry, table}, target, answer,
                          route, error);
}
