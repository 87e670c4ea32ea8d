#include "cli/resolve/codes.h"

#include "base/memory.h"

enum {
    SMALL_LOCK_CODES = 10000,
    WORTH_PREPARING = 4096, /* so many targets suggest that many more will come */
};

static lockdb_status trace_route(const struct resolver *resolver, struct finding *finding)
{
    lockdb_code *route = finding->route =
        allocate((size_t)finding->answer.distance + 1, sizeof *route);
    if (!route)
        return FAIL_NO_MEMORY(&resolver->call->error);
    lockdb_code code = finding->target;
    for (int32_t step = finding->answer.distance; step >= 0;
         step--, code = resolver->previous[code])
        route[step] = code;
    return LOCKDB_OK;
}

/* Each part of a route is the route to where it ends, so one route settles many codes. */
static lockdb_status prepare_routes(struct resolver *resolver)
{
    const struct loaded_set *set = resolver->set;
    lockdb_error *error = &resolver->call->error;
    lockdb_code *previous = resolver->previous = allocate(set->codes, sizeof *previous);
    if (!previous)
        return FAIL_NO_MEMORY(error);
    memset(previous, 0xff, set->codes * sizeof *previous);
    for (lockdb_code code = 0; code < set->codes; code++) {
        lockdb_answer answer = {0};
        lockdb_code *route = NULL;
        if (previous[code] >= set->codes)
            TRY(lockdb_explain_from(set->table, set->lock.start, code, &answer, &route, error));
        for (int32_t step = 1; step <= answer.distance; step++)
            previous[route[step]] = route[step - 1];
        lockdb_route_free(route);
    }
    return LOCKDB_OK;
}

/* A reason can take further blocks to find, and text does not show it. Free the route. */
static lockdb_status complete(const struct resolver *resolver, lockdb_table *table,
                              struct finding *finding)
{
    const struct replies *replies = &resolver->replies;
    if (finding->answer.distance >= 0 ? !replies->wants_routes
                                      : replies->rows.format == FORMAT_TEXT)
        return LOCKDB_OK;
    if (finding->answer.distance >= 0 && resolver->previous && table == resolver->set->table &&
        finding->lock->start == resolver->set->lock.start)
        return trace_route(resolver, finding);
    return lockdb_explain_from(table, finding->lock->start, finding->target, &finding->answer,
                               replies->wants_routes ? &finding->route : NULL,
                               &resolver->call->error);
}

lockdb_status answer_run(struct resolver *resolver, const struct run *run)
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

lockdb_status answer_targets(struct resolver *resolver, const struct batch *batch)
{
    const struct loaded_set *set = resolver->set;
    struct replies *replies = &resolver->replies;
    resolver->asked += batch->count;
    if (!replies->prepared && !resolver->previous && resolver->asked >= WORTH_PREPARING &&
        set->codes <= SMALL_LOCK_CODES)
        TRY(replies->wants_routes ? prepare_routes(resolver) : prepare_answers(resolver));
    if (replies->prepared) {
        reply_prepared(replies, batch->rows, batch->targets, batch->count);
        return LOCKDB_OK;
    }
    struct run run = {.table = set->table};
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
