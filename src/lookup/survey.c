/* What is read off a whole table, a block at a time: its histogram, and how another differs. */
#include "base/progress.h"
#include "lookup/table.h"

lockdb_status lockdb_histogram(lockdb_table *table, uint32_t *counts, lockdb_code *farthest,
                               lockdb_error *error)
{
    const lockdb_info *set = &table->row.info;
    int32_t entries[BLOCK_CODES];
    memset(counts, 0, (size_t)(set->max_distance + 1) * sizeof *counts);
    for (uint32_t block = 0; block < block_count(table->lock->codes); block++) {
        const uint32_t count = block_codes(table->lock->codes, block);
        TRY(lockdb_entries(table, block * BLOCK_CODES, count, entries, error));
        for (uint32_t i = 0; i < count; i++) {
            if (entries[i] > set->max_distance)
                return FAIL_DAMAGED(error, set->id, "its stored counts do not match its table");
            if (entries[i] >= 0 && counts[entries[i]]++ == 0 && entries[i] == set->max_distance)
                *farthest = block * BLOCK_CODES + i;
        }
    }
    return LOCKDB_OK;
}

static lockdb_status load_all(lockdb_table *table, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    for (uint32_t block = 0; status == LOCKDB_OK && block < block_count(table->lock->codes);
         block++)
        status = table_entry(table, block * BLOCK_CODES, &(int32_t){0}, error);
    return table_finish(table, status);
}

lockdb_status lockdb_diff(lockdb_table *before, lockdb_table *after, const lockdb_options *options,
                          lockdb_diff_fn *visit, void *context, lockdb_error *error)
{
    const struct lock *lock = before->lock;
    if (lock->wheels != after->lock->wheels || lock->slots != after->lock->slots)
        return FAIL(error, LOCKDB_INVALID,
                    "set %s has %u wheels of %u slots, and set %s has %u of %u; compare sets that "
                    "have the same codes",
                    before->row.info.id, lock->wheels, lock->slots, after->row.info.id,
                    after->lock->wheels, after->lock->slots);
    /* Reading all blocks first finds damage before anything is told. */
    TRY(load_all(before, error));
    TRY(load_all(after, error));
    int32_t old[BLOCK_CODES];
    int32_t now[BLOCK_CODES];
    for (uint32_t block = 0; block < block_count(lock->codes); block++) {
        const uint32_t count = block_codes(lock->codes, block);
        TRY(progress_report(options, "comparing", block, block_count(lock->codes), error));
        TRY(lockdb_entries(before, block * BLOCK_CODES, count, old, error));
        TRY(lockdb_entries(after, block * BLOCK_CODES, count, now, error));
        if (memcmp(old, now, count * sizeof *old) == 0)
            continue;
        for (uint32_t i = 0; i < count; i++) {
            if (old[i] != now[i] && !visit(context, block * BLOCK_CODES + i, old[i], now[i]))
                return FAIL_STOPPED(error);
        }
    }
    return LOCKDB_OK;
}
