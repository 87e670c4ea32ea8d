/* Trying the known mistakes on a suite. Workers share out the cases; the earliest catch wins. */
#include "suite/suite.h"

#include <stdatomic.h>

struct coverage {
    const lockdb_set *sets;
    const lockdb_code *targets;
    struct mistakes wanted;
    atomic_size_t first[MAX_MISTAKES];
    struct trials trials;
};

static lockdb_status try_case(void *context, uint32_t index, uint32_t worker, lockdb_error *error)
{
    struct coverage *coverage = context;
    struct trial *trial = trials_get(&coverage->trials, worker);
    if (!trial)
        return FAIL_NO_MEMORY(error);
    struct mistakes tried = coverage->wanted;
    for (uint32_t i = 0; i < MAX_MISTAKES; i++) {
        if (coverage->first[i] <= index)
            bits_remove(tried.bits, i);
    }
    const lockdb_set *set = &coverage->sets[index];
    trial_begin(trial, set->deadends, set->count, coverage->targets[index]);
    const struct mistakes caught = mistakes_caught(trial, tried);
    for (uint32_t i = 0; i < MAX_MISTAKES; i++) {
        atomic_size_t *first = &coverage->first[i];
        if (!bits_has(caught.bits, i))
            continue;
        for (size_t old = *first; old > index && !atomic_compare_exchange_weak(first, &old, index);)
            continue;
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_coverage(const lockdb_set *sets, const lockdb_code *targets, size_t count,
                              const lockdb_options *options, size_t *catchers, lockdb_error *error)
{
    if (count > INT32_MAX)
        return FAIL(error, LOCKDB_INVALID, "too many cases at once; give them in parts");
    for (size_t i = 0; i < count; i++) {
        if (!is_same_lock(&sets[i].lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK))
            return FAIL(error, LOCKDB_INVALID,
                        "the known mistakes are those of the standard lock, from 0000");
        TRY(lock_check_codes(CODES, sets[i].deadends, sets[i].count, error));
        TRY(lock_check_codes(CODES, &targets[i], 1, error));
    }
    struct coverage coverage = {.sets = sets, .targets = targets};
    for (uint32_t i = 0; i < lockdb_mistake_count(); i++) {
        if (catchers[i] == LOCKDB_UNCAUGHT)
            bits_add(coverage.wanted.bits, i);
        coverage.first[i] = catchers[i];
    }
    struct pool *pool = pool_new(options ? options->jobs : 0); /* else this thread does it all */
    const lockdb_status status = pool_loop(
        pool, &(struct loop){try_case, &coverage, (uint32_t)count, options, "trying"}, error);
    pool_free(pool);
    trials_free(&coverage.trials);
    for (uint32_t i = 0; i < lockdb_mistake_count(); i++)
        catchers[i] = bits_has(coverage.wanted.bits, i) ? coverage.first[i] : catchers[i];
    return status;
}
