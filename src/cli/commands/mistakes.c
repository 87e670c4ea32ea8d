#include "cli/commands/mistakes.h"

#include "lock/code.h"

/* Room for any usual suite, so that a solver that proves right has cost no diagnosis. */
enum { MOST_WAITING_CASES = 1 << 17, MOST_WAITING_DEADENDS = 1 << 23, CASES_PER_CATCH = 512 };

static bool add_waiting(struct waiting_cases *waiting, const lockdb_set *set, lockdb_code target)
{
    if (!ARRAY_RESERVE(&waiting->sets, 1) || !ARRAY_RESERVE(&waiting->targets, 1) ||
        !ARRAY_RESERVE(&waiting->deadends, set->count + 1))
        return false;
    for (size_t i = 0; i < set->count; i++)
        waiting->deadends.items[waiting->deadends.count++] = set->deadends[i];
    waiting->sets.items[waiting->sets.count++] = *set;
    waiting->targets.items[waiting->targets.count++] = target;
    return true;
}

/* Makes the cases ready for use and returns their number. They last until the next is added. */
static size_t take_waiting(struct waiting_cases *waiting)
{
    const size_t count = waiting->sets.count;
    for (size_t i = 0, at = 0; i < count; at += waiting->sets.items[i++].count)
        waiting->sets.items[i].deadends = waiting->deadends.items + at;
    waiting->sets.count = waiting->targets.count = waiting->deadends.count = 0;
    return count;
}

static void free_waiting(struct waiting_cases *waiting)
{
    free(waiting->sets.items);
    free(waiting->targets.items);
    free(waiting->deadends.items);
}

lockdb_status catches_start(struct catches *catches, struct call *call)
{
    const size_t count = lockdb_mistake_count();
    *catches = (struct catches){call, .catchers = allocate(count, sizeof *catches->catchers),
                                .caught_at = allocate_zeroed(count, sizeof *catches->caught_at)};
    if (!catches->catchers || !catches->caught_at)
        return FAIL_NO_MEMORY(&call->error);
    for (size_t i = 0; i < count; i++)
        catches->catchers[i] = LOCKDB_UNCAUGHT;
    return LOCKDB_OK;
}

lockdb_status catches_add(struct catches *catches, const lockdb_set *set, lockdb_code target,
                          struct place place)
{
    if (!ARRAY_RESERVE(&catches->places, 1) || !add_waiting(&catches->waiting, set, target))
        return FAIL_NO_MEMORY(&catches->call->error);
    catches->places.items[catches->places.count++] = place;
    return catches->places.count == CASES_PER_CATCH ? catches_settle(catches) : LOCKDB_OK;
}

lockdb_status catches_settle(struct catches *catches)
{
    struct waiting_cases *waiting = &catches->waiting;
    const size_t count = take_waiting(waiting);
    catches->places.count = 0;
    TRY(lockdb_coverage(waiting->sets.items, waiting->targets.items, count,
                        &(lockdb_options){.jobs = catches->call->jobs}, catches->catchers,
                        &catches->call->error));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (!catches->caught_at[i].file && catches->catchers[i] != LOCKDB_UNCAUGHT)
            catches->caught_at[i] = catches->places.items[catches->catchers[i]];
    }
    return LOCKDB_OK;
}

void catches_free(struct catches *catches)
{
    free_waiting(&catches->waiting);
    free(catches->places.items);
    free(catches->catchers);
    free(catches->caught_at);
}

lockdb_status diagnosis_start(struct diagnosis *diagnosis, struct call *call)
{
    *diagnosis = (struct diagnosis){call, .fits = allocate(lockdb_mistake_count(), sizeof(bool))};
    if (!diagnosis->fits)
        return FAIL_NO_MEMORY(&call->error);
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        diagnosis->fits[i] = true;
    return LOCKDB_OK;
}

lockdb_status diagnosis_add(struct diagnosis *diagnosis, const lockdb_set *set, lockdb_code target,
                            int32_t answer)
{
    struct waiting_cases *waiting = &diagnosis->waiting;
    if (!is_same_lock(&set->lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK)) {
        diagnosis_end(diagnosis);
        return LOCKDB_OK;
    }
    if (!diagnosis->fits)
        return LOCKDB_OK;
    if (!ARRAY_RESERVE(&diagnosis->answers, 1) || !add_waiting(waiting, set, target))
        return FAIL_NO_MEMORY(&diagnosis->call->error);
    diagnosis->answers.items[diagnosis->answers.count++] = answer;
    const bool is_full = waiting->sets.count == MOST_WAITING_CASES ||
                         waiting->deadends.count >= MOST_WAITING_DEADENDS;
    return is_full ? diagnosis_settle(diagnosis) : LOCKDB_OK;
}

lockdb_status diagnosis_settle(struct diagnosis *diagnosis)
{
    struct waiting_cases *waiting = &diagnosis->waiting;
    const size_t count = take_waiting(waiting);
    diagnosis->answers.count = 0;
    if (!diagnosis->fits)
        return LOCKDB_OK;
    return lockdb_diagnose(waiting->sets.items, waiting->targets.items, diagnosis->answers.items,
                           count, &(lockdb_options){.jobs = diagnosis->call->jobs}, diagnosis->fits,
                           &diagnosis->call->error);
}

void diagnosis_end(struct diagnosis *diagnosis)
{
    free_waiting(&diagnosis->waiting);
    free(diagnosis->answers.items);
    free(diagnosis->fits);
    *diagnosis = (struct diagnosis){.call = diagnosis->call};
}
