#include "cli/resolve.h"

#include "base/memory.h"
#include "input/text/values.h"
#include "lock/name.h"

enum {
    SMALL_LOCK_CODES = 10000,
    WORTH_PREPARING = 4096, /* so many targets suggest that many more will come */
    MANY_LOADS = 1024,
    PAIRS_PER_LOAD = 16, /* with fewer, nearly all the time goes to loading tables */
};

void resolver_free(struct resolver *resolver)
{
    lockdb_cache_close(resolver->cache);
    free(resolver->replies.room);
    free(resolver->distances.items);
}

/* A reason can take further blocks to find, and text does not show it. */
static lockdb_status add_reason(const struct resolver *resolver, lockdb_table *table,
                                struct finding *finding)
{
    if (finding->answer.distance >= 0 || resolver->replies.rows.format == FORMAT_TEXT)
        return LOCKDB_OK;
    return lockdb_explain(table, finding->target, &finding->answer, NULL, &resolver->call->error);
}

static lockdb_status prepare_answers(struct resolver *resolver)
{
    const struct loaded_set *set = resolver->set;
    if (!replies_reserve(&resolver->replies, set))
        return FAIL_NO_MEMORY(&resolver->call->error);
    for (struct finding finding = {.lock = &set->lock}; finding.target < set->codes;
         finding.target++) {
        TRY(lockdb_distance(set->table, finding.target, &finding.answer.distance,
                            &resolver->call->error));
        TRY(add_reason(resolver, set->table, &finding));
        replies_prepare(&resolver->replies, &finding);
    }
    return LOCKDB_OK;
}

static lockdb_status resolve_targets(struct resolver *resolver, const struct batch *batch)
{
    const struct loaded_set *set = resolver->set;
    struct replies *replies = &resolver->replies;
    resolver->asked += batch->count;
    if (!replies->prepared && resolver->asked >= WORTH_PREPARING && set->codes <= SMALL_LOCK_CODES)
        TRY(prepare_answers(resolver));
    if (replies->prepared) {
        reply_prepared(replies, batch->rows, batch->targets, batch->count);
        return LOCKDB_OK;
    }
    int32_t *distances = resolver->distances.items;
    size_t done;
    const lockdb_status status = lockdb_distances(set->table, batch->targets, batch->count,
                                                  distances, &done, &resolver->call->error);
    if (replies->rows.format == FORMAT_TEXT)
        reply_distances(replies, batch->rows, distances, done);
    for (size_t row = 0; replies->rows.format != FORMAT_TEXT && row < done; row++) {
        struct finding finding = {
            .lock = &set->lock, .target = batch->targets[row], .answer.distance = distances[row]};
        TRY(add_reason(resolver, set->table, &finding));
        reply(replies, NULL, NULL, &finding);
    }
    return status;
}

/* `question` is left as the reply to a bad row would show it. */
static lockdb_status look_up(struct resolver *resolver, struct batch *batch,
                             struct question *question, struct finding *finding)
{
    lockdb_error *error = &resolver->call->error;
    const struct excerpt name = question->name;
    lockdb_table *table = resolver->set ? resolver->set->table : NULL;
    lockdb_status status =
        table ? LOCKDB_OK
              : lockdb_cache_get(resolver->cache, name.bytes, name.length, &table, error);
    /* In a column of names, a name is not taken for a mistyped id. */
    if (status == LOCKDB_INVALID && batch->has_column_of_names &&
        name_check(name.bytes, name.length, error) == LOCKDB_OK)
        status = LOCKDB_NOT_FOUND;
    if (status != LOCKDB_OK)
        return locate(status, batch_place(batch, name.bytes), error);

    const lockdb_info *set = lockdb_table_info(table);
    question->name = (struct excerpt){set->id, LOCKDB_ID_SIZE - 1};
    finding->lock = &set->lock;
    status =
        read_code(question->target, &set->lock, resolver->call->input.pad, &finding->target, error);
    if (status != LOCKDB_OK)
        return locate(status, batch_place(batch, question->target.bytes), error);
    TRY(lockdb_distance(table, finding->target, &finding->answer.distance, error));
    return add_reason(resolver, table, finding);
}

/* The slow call, which any row can take. */
static lockdb_status resolve_alone(struct resolver *resolver, struct batch *batch,
                                   struct question question)
{
    struct finding finding = {0};
    const lockdb_status status = look_up(resolver, batch, &question, &finding);
    if (status != LOCKDB_OK)
        return reply_to_bad_row(resolver->call, &resolver->replies, &question, status);
    reply(&resolver->replies, &question.row, question.name.bytes, &finding);
    return LOCKDB_OK;
}

static struct question pair_at(const struct batch *batch, size_t row)
{
    const lockdb_pair *pair = &batch->pairs[row];
    struct question question = {.name = {pair->name, pair->name_length},
                                .target = {pair->target, pair->target_length}};
    if (batch->rows)
        question.row = batch->rows[row];
    return question;
}

static lockdb_status resolve_pairs(struct resolver *resolver, struct batch *batch)
{
    const bool is_text = resolver->replies.rows.format == FORMAT_TEXT;
    int32_t *distances = resolver->distances.items;
    const size_t loads = lockdb_cache_try(resolver->cache, batch->pairs, batch->count, distances);
    batch->wants_more = loads > MANY_LOADS && loads * PAIRS_PER_LOAD > batch->count;
    /* The other formats show the id and the reason too, from tables that are now at hand. */
    for (size_t row = 0; row < batch->count; row++) {
        if (is_text)
            row += reply_distances(&resolver->replies, batch->rows ? batch->rows + row : NULL,
                                   distances + row, batch->count - row);
        if (row < batch->count)
            TRY(resolve_alone(resolver, batch, pair_at(batch, row)));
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
