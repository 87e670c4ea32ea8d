/* Answering the rows of one set from its table. */
#include "lookup/join.h"

lockdb_status note_failure(struct join *join, uint32_t row, lockdb_status status,
                           const lockdb_error *cause)
{
    if (is_system_failure(status))
        return error_pass_on(status, cause, join->error);
    if (status != LOCKDB_OK && row < join->failed_row) {
        join->failed_row = row;
        join->failure = error_pass_on(status, cause, join->error);
    }
    return LOCKDB_OK;
}

static void note_bad_code(struct join *join, const lockdb_lock *lock, uint32_t row)
{
    lockdb_error cause;
    lockdb_code code;
    if (row < join->failed_row) {
        if (lockdb_code_of(lock, join->all->targets[row], &code, &cause) == LOCKDB_OK)
            lockdb_code_of(lock, join->all->starts[row], &code, &cause);
        note_failure(join, row, LOCKDB_INVALID, &cause);
    }
}

lockdb_status answer_group(struct join *join, uint32_t key, lockdb_table *table)
{
    const lockdb_questions all = *join->all;
    const lockdb_lock lock = all.keys[key].lock = table->lock->spec;
    const uint32_t codes = table->lock->codes;
    memcpy(all.keys[key].id, table->row.info.id, LOCKDB_ID_SIZE);
    const uint32_t count = join->ends[key] - first_of(join, key);
    if (count == 0)
        return LOCKDB_OK;
    struct question *const questions =
        ARRAY_RESERVE(&join->group, count) ? join->group.items : NULL;
    if (!questions)
        return FAIL_NO_MEMORY(join->error);
    struct question *next = questions;
    for (uint32_t at = first_of(join, key), end = join->ends[key]; at < end; at++) {
        const uint32_t row = join->rows[at];
        prefetch_row(&all, join->rows[MIN(at + AHEAD, end - 1)]);
        *next = (struct question){.row = row, .start = lock.start};
        if (code_from_digits(&lock, codes, all.targets[row], &next->target) &&
            (!all.starts || all.starts[row] == LOCKDB_OWN_START ||
             code_from_digits(&lock, codes, all.starts[row], &next->start)))
            next++;
        else
            note_bad_code(join, &lock, row);
    }
    lockdb_error cause;
    const lockdb_status status = all.keys[key].status = table_finish(
        table, table_answer(table, questions, (size_t)(next - questions), &all, &cause));
    uint32_t failed = first_of(join, key);
    while (status != LOCKDB_OK && failed + 1 < join->ends[key] &&
           all.distances[join->rows[failed]] != LOCKDB_UNANSWERED)
        failed++;
    return note_failure(join, join->rows[failed], status, &cause);
}
