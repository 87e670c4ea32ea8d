#include "cli/resolve.h"

#include "base/memory.h"
#include "cli/set_operand.h"
#include "input/text/values.h"
#include "lock/name.h"

enum {
    SMALL_LOCK_CODES = 10000,
    WORTH_PREPARING = 4096, /* so many targets suggest that many more will come */
    RUN_ROWS = 512,
    MANY_LOADS = 1024,
    PAIRS_PER_LOAD = 16, /* with fewer, nearly all the time goes to loading tables */
};

void resolver_free(struct resolver *resolver)
{
    lockdb_cache_close(resolver->cache);
    free(resolver->replies.room);
    free(resolver->distances.items);
}

/* Rows in a row that are for one table, as codes. */
struct run {
    lockdb_table *table;
    const struct input_row *rows; /* NULL unless they are echoed */
    size_t count;
    lockdb_code starts[RUN_ROWS], targets[RUN_ROWS];
};

static bool shows_only_distances(const struct replies *replies)
{
    return replies->rows.format == FORMAT_TEXT && !replies->wants_routes;
}

/* A reason can take further blocks to find, and text does not show it. Free the route. */
static lockdb_status complete(const struct resolver *resolver, lockdb_table *table,
                              struct finding *finding)
{
    const struct replies *replies = &resolver->replies;
    if (finding->answer.distance >= 0 ? !replies->wants_routes
                                      : replies->rows.format == FORMAT_TEXT)
        return LOCKDB_OK;
    return lockdb_explain_from(table, finding->lock->start, finding->target, &finding->answer,
                               replies->wants_routes ? &finding->route : NULL,
                               &resolver->call->error);
}

static lockdb_status answer_run(struct resolver *resolver, const struct run *run)
{
    struct replies *replies = &resolver->replies;
    const lockdb_info *set = lockdb_table_info(run->table);
    int32_t distances[RUN_ROWS];
    size_t done;
    const lockdb_status status =
        lockdb_distances_from(run->table, run->starts, run->targets, run->count, distances, &done,
                              &resolver->call->error);
    if (shows_only_distances(replies))
        reply_distances(replies, run->rows, distances, done);
    for (size_t row = 0; !shows_only_distances(replies) && row < done; row++) {
        const lockdb_lock lock = {set->lock.wheels, set->lock.slots, run->starts[row]};
        struct finding finding = {
            .lock = &lock, .target = run->targets[row], .answer.distance = distances[row]};
        TRY(complete(resolver, run->table, &finding));
        reply(replies, run->rows ? &run->rows[row] : NULL, set->id, &finding);
        lockdb_route_free(finding.route);
    }
    return status;
}

static lockdb_status prepare_from(struct resolver *resolver, const struct loaded_set *set)
{
    if (!replies_reserve(&resolver->replies, set))
        return FAIL_NO_MEMORY(&resolver->call->error);
    for (struct finding finding = {.lock = &set->lock}; finding.target < set->codes;
         finding.target++) {
        TRY(lockdb_distance(set->table, finding.target, &finding.answer.distance,
                            &resolver->call->error));
        TRY(complete(resolver, set->table, &finding));
        replies_prepare(&resolver->replies, &finding);
    }
    return LOCKDB_OK;
}

static lockdb_status prepare_answers(struct resolver *resolver)
{
    struct loaded_set set = *resolver->set;
    if (set.lock.start == set.info->lock.start)
        return prepare_from(resolver, &set);
    TRY(lockdb_table_from(resolver->set->table, set.lock.start, &set.table,
                          &resolver->call->error));
    set.info = lockdb_table_info(set.table);
    const lockdb_status status = prepare_from(resolver, &set);
    lockdb_unload(set.table);
    return status;
}

static lockdb_status resolve_targets(struct resolver *resolver, const struct batch *batch)
{
    const struct loaded_set *set = resolver->set;
    struct replies *replies = &resolver->replies;
    resolver->asked += batch->count;
    if (!replies->prepared && !replies->wants_routes && resolver->asked >= WORTH_PREPARING &&
        set->codes <= SMALL_LOCK_CODES)
        TRY(prepare_answers(resolver));
    if (replies->prepared) {
        reply_prepared(replies, batch->rows, batch->targets, batch->count);
        return LOCKDB_OK;
    }
    struct run run;
    run.table = set->table;
    for (size_t row = 0; row < batch->count; row += run.count) {
        run.rows = batch->rows ? batch->rows + row : NULL;
        for (run.count = 0; run.count < MIN(batch->count - row, RUN_ROWS); run.count++) {
            run.starts[run.count] = set->lock.start;
            run.targets[run.count] = batch->targets[row + run.count];
        }
        TRY(answer_run(resolver, &run));
    }
    return LOCKDB_OK;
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
        TRY(batch->pairs ? resolve_pairs(resolver, batch) : resolve_targets(resolver, batch));
    if (batch->fault == LOCKDB_OK)
        return batch->odd ? resolve_alone(resolver, batch, *batch->odd) : LOCKDB_OK;
    *error = batch->cause;
    return reply_to_bad_row(resolver->call, &resolver->replies, batch->odd, batch->fault);
}
