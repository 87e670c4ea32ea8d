#include "cli/resolve/resolve.h"

#include "base/memory.h"
#include "cli/input/text/values.h"
#include "cli/resolve/codes.h"
#include "cli/set_operand.h"
#include "lock/name.h"

enum {
    MANY_LOADS = 1024,
    PAIRS_PER_LOAD = 16, /* with fewer, nearly all the time goes to loading tables */
};

void resolver_free(struct resolver *resolver)
{
    lockdb_cache_close(resolver->cache);
    free(resolver->replies.room);
    free(resolver->distances.items);
    free(resolver->previous);
}

static lockdb_status find_table(struct resolver *resolver, const struct batch *batch,
                                struct excerpt name, lockdb_table **table)
{
    lockdb_error *error = &resolver->call->error;
    *table = resolver->set ? resolver->set->table : NULL;
    if (*table)
        return LOCKDB_OK;
    const lockdb_status status =
        lockdb_cache_get(resolver->cache, name.bytes, name.length, table, error);
    if (status == LOCKDB_OK)
        doubt_lock(resolver->call, lockdb_table_info(*table), false);
    /* In a column of names, a name is not taken for a mistyped id. */
    if (status == LOCKDB_INVALID && batch->has_column_of_names &&
        name_check(name.bytes, name.length, error) == LOCKDB_OK)
        return LOCKDB_NOT_FOUND;
    return status;
}

/* An empty cell means --start, which each set's lock reads for itself, or else the set's own. */
static ALWAYS_INLINE lockdb_status read_start(const struct call *call, const lockdb_lock *lock,
                                              struct excerpt cell, lockdb_code *start,
                                              lockdb_error *error)
{
    if (code_read(lock, cell.bytes, cell.length, start))
        return LOCKDB_OK;
    if (cell.length > 0 && !is_blank(cell, " \"'"))
        return read_odd_code(cell, lock, call->input.pad, start, error);
    const char *given = call->given[OPTION_START];
    *start = lock->start;
    if (!given || read_code((struct excerpt){given, strlen(given)}, lock, call->input.pad, start,
                            NULL) == LOCKDB_OK)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_INVALID,
                "--start %s does not fit this set's %u wheels of %u slots; give each row its start "
                "with --start-column",
                show_string(given).text, lock->wheels, lock->slots);
}

/* `question` is left as the reply to a bad row would show it. */
static lockdb_status look_up(struct resolver *resolver, struct batch *batch,
                             struct question *question, struct run *run)
{
    struct call *call = resolver->call;
    lockdb_status status = find_table(resolver, batch, question->name, &run->table);
    if (status != LOCKDB_OK)
        return locate(status, batch_place(batch, question->name.bytes), &call->error);
    const lockdb_info *set = lockdb_table_info(run->table);
    question->name = (struct excerpt){set->id, LOCKDB_ID_SIZE - 1};
    const char *cell = question->target.bytes;
    status = read_code(question->target, &set->lock, call->input.pad, run->targets, &call->error);
    if (status == LOCKDB_OK) {
        cell = question->start.length > 0 ? question->start.bytes : cell;
        status = read_start(call, &set->lock, question->start, run->starts, &call->error);
    }
    return status == LOCKDB_OK ? status : locate(status, batch_place(batch, cell), &call->error);
}

/* The slow call, which any row can take. */
static lockdb_status resolve_alone(struct resolver *resolver, struct batch *batch,
                                   struct question question)
{
    struct run run;
    run.rows = resolver->replies.appends ? &question.row : NULL;
    run.count = 1;
    const lockdb_status status = look_up(resolver, batch, &question, &run);
    return status == LOCKDB_OK
               ? answer_run(resolver, &run)
               : reply_to_bad_row(resolver->call, &resolver->replies, &question, status);
}

static struct question pair_at(const struct batch *batch, size_t row)
{
    const lockdb_pair *pair = &batch->pairs[row];
    struct question question = {.name = {pair->name, pair->name_length},
                                .target = {pair->target, pair->target_length}};
    if (batch->rows)
        question.row = batch->rows[row];
    if (batch->starts)
        question.start = batch->starts[row];
    return question;
}

/* Takes the rows from `first` on for as long as they are good, and for the same set. */
static void gather_run(struct resolver *resolver, const struct batch *batch, size_t first,
                       struct run *run)
{
    const struct call *call = resolver->call;
    const lockdb_pair *pairs = batch->pairs + first;
    size_t count = 0;
    run->count = 0;
    run->rows = batch->rows ? batch->rows + first : NULL;
    if (find_table(resolver, batch, (struct excerpt){pairs->name, pairs->name_length},
                   &run->table) != LOCKDB_OK)
        return;
    const lockdb_lock lock = lockdb_table_info(run->table)->lock;
    for (const size_t most = MIN(batch->count - first, RUN_ROWS); count < most; count++) {
        const lockdb_pair *pair = &pairs[count];
        const bool is_same_set =
            resolver->set || (pair->name_length == pairs->name_length &&
                              memcmp(pair->name, pairs->name, pair->name_length) == 0);
        if (!is_same_set ||
            read_code((struct excerpt){pair->target, pair->target_length}, &lock, call->input.pad,
                      &run->targets[count], NULL) != LOCKDB_OK ||
            read_start(call, &lock, batch->starts ? batch->starts[first + count] : NOTHING,
                       &run->starts[count], NULL) != LOCKDB_OK)
            break;
    }
    run->count = count;
}

static lockdb_status resolve_pairs(struct resolver *resolver, struct batch *batch)
{
    int32_t *distances = resolver->distances.items;
    /* This loads the tables in a good order, even where its distances are not all that is wanted.
     */
    const size_t loads =
        resolver->cache ? lockdb_cache_try(resolver->cache, batch->pairs, batch->count, distances)
                        : 0;
    batch->wants_more = loads > MANY_LOADS && loads * PAIRS_PER_LOAD > batch->count;
    const bool is_answered = shows_only_distances(&resolver->replies) && !batch->starts &&
                             !has_lock_options(resolver->call);
    struct run run;
    for (size_t row = 0; row < batch->count; row += MAX(run.count, 1)) {
        run.count = 0;
        if (is_answered)
            row += reply_distances(&resolver->replies, batch->rows ? batch->rows + row : NULL,
                                   distances + row, batch->count - row);
        else
            gather_run(resolver, batch, row, &run);
        if (row < batch->count)
            TRY(run.count > 0 ? answer_run(resolver, &run)
                              : resolve_alone(resolver, batch, pair_at(batch, row)));
    }
    return LOCKDB_OK;
}

lockdb_status resolve_batch(void *context, struct batch *batch, lockdb_error *error)
{
    struct resolver *resolver = context;
    if (!ARRAY_RESERVE(&resolver->distances, batch->count))
        return FAIL_NO_MEMORY(error);
    resolver->replies.is_in_json = batch->is_json && resolver->replies.appends;
    reply_to_header(&resolver->replies, &batch->header);
    if (batch->count > 0)
        TRY(batch->pairs ? resolve_pairs(resolver, batch) : answer_targets(resolver, batch));
    if (batch->fault == LOCKDB_OK)
        return batch->odd ? resolve_alone(resolver, batch, *batch->odd) : LOCKDB_OK;
    *error = batch->cause;
    return reply_to_bad_row(resolver->call, &resolver->replies, batch->odd, batch->fault);
}
