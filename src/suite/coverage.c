/*
 * Trying the known mistakes on a suite, to find where each first departs from some answers: the
 * right ones, or a solver's. Workers share out the cases, and the earliest wins.
 */
#include "suite/suite.h"

#include <stdatomic.h>

struct comparison {
    const lockdb_set *sets;
    const lockdb_code *targets;
    const int32_t *answers; /* NULL for the right ones */
    /* By mistake: one more than the index of that case. 0 if it is not to be tried. */
    atomic_size_t departures[MAX_MISTAKES];
    struct trials trials;
};

#define NO_DEPARTURE SIZE_MAX

static void lower_to(atomic_size_t *least, size_t value)
{
    for (size_t old = *least; old > value && !atomic_compare_exchange_weak(least, &old, value);)
        continue;
}

static lockdb_status try_case(void *context, uint32_t index, uint32_t worker, lockdb_error *error)
{
    struct comparison *all = context;
    const lockdb_set *set = &all->sets[index];
    struct trial *trial = NULL;
    for (size_t mistake = 0; mistake < lockdb_mistake_count(); mistake++) {
        if (all->departures[mistake] <= index)
            continue;
        if (!trial) {
            if (!(trial = trials_get(&all->trials, worker)))
                return FAIL_NO_MEMORY(error);
            trial_begin(trial, set->deadends, set->count, all->targets[index]);
        }
        if (mistake_answer(trial, mistake) !=
            (all->answers ? all->answers[index] : trial->right.distance))
            lower_to(&all->departures[mistake], (size_t)index + 1);
    }
    return LOCKDB_OK;
}

static lockdb_status compare(struct comparison *all, size_t count, const lockdb_options *options,
                             lockdb_error *error)
{
    if (count > INT32_MAX)
        return FAIL(error, LOCKDB_INVALID, "too many cases at once; give them in parts");
    for (size_t i = 0; i < count; i++) {
        if (!is_same_lock(&all->sets[i].lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK))
            return FAIL(error, LOCKDB_INVALID,
                        "the known mistakes are those of the standard lock, from 0000");
        TRY(lock_check_codes(CODES, all->sets[i].deadends, all->sets[i].count, error));
        TRY(lock_check_codes(CODES, &all->targets[i], 1, error));
    }
    struct pool *pool = pool_new(options ? options->jobs : 0); /* else this thread does it all */
    const lockdb_status status =
        pool_loop(pool, &(struct loop){try_case, all, (uint32_t)count, options, "trying"}, error);
    pool_free(pool);
    trials_free(&all->trials);
    return status;
}

lockdb_status lockdb_coverage(const lockdb_set *sets, const lockdb_code *targets, size_t count,
                              const lockdb_options *options, size_t *catchers, lockdb_error *error)
{
    struct comparison all = {.sets = sets, .targets = targets};
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        all.departures[i] = catchers[i] == LOCKDB_UNCAUGHT ? NO_DEPARTURE : 0;
    TRY(compare(&all, count, options, error));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (catchers[i] == LOCKDB_UNCAUGHT && all.departures[i] != NO_DEPARTURE)
            catchers[i] = all.departures[i] - 1;
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_diagnose(const lockdb_set *sets, const lockdb_code *targets,
                              const int32_t *answers, size_t count, const lockdb_options *options,
                              bool *fits, lockdb_error *error)
{
    struct comparison all = {.sets = sets, .targets = targets, .answers = answers};
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        all.departures[i] = fits[i] ? NO_DEPARTURE : 0;
    TRY(compare(&all, count, options, error));
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        fits[i] = all.departures[i] == NO_DEPARTURE;
    return LOCKDB_OK;
}
