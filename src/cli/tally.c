#include "cli/tally.h"

#include "base/memory.h"

lockdb_status tally_begin(struct tally *tally, struct call *call)
{
    *tally =
        (struct tally){.call = call,
                       .catchers = allocate(lockdb_mistake_count(), sizeof(size_t)),
                       .caught_at = allocate_zeroed(lockdb_mistake_count(), sizeof(struct place))};
    if (!tally->catchers || !tally->caught_at)
        return FAIL_NO_MEMORY(&call->error);
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        tally->catchers[i] = LOCKDB_UNCAUGHT;
    return LOCKDB_OK;
}

lockdb_status tally_add(struct tally *tally, const lockdb_set *set, lockdb_code target,
                        struct place place)
{
    if (!ARRAY_RESERVE(&tally->deadends, set->count + 1))
        return FAIL_NO_MEMORY(&tally->call->error);
    for (size_t i = 0; i < set->count; i++)
        tally->deadends.items[tally->deadends.count++] = set->deadends[i];
    tally->sets[tally->count] = *set;
    tally->targets[tally->count] = target;
    tally->places[tally->count++] = place;
    return tally->count == TALLY_CASES ? tally_settle(tally) : LOCKDB_OK;
}

lockdb_status tally_settle(struct tally *tally)
{
    for (size_t i = 0, at = 0; i < tally->count; at += tally->sets[i++].count)
        tally->sets[i].deadends = tally->deadends.items + at;
    TRY(lockdb_coverage(tally->sets, tally->targets, tally->count,
                        &(lockdb_options){.jobs = tally->call->jobs}, tally->catchers,
                        &tally->call->error));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (!tally->caught_at[i].file && tally->catchers[i] != LOCKDB_UNCAUGHT)
            tally->caught_at[i] = tally->places[tally->catchers[i]];
    }
    tally->count = tally->deadends.count = 0;
    return LOCKDB_OK;
}

void tally_free(struct tally *tally)
{
    free(tally->catchers);
    free(tally->caught_at);
    free(tally->deadends.items);
}
