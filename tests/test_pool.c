/* The thread pool when a step fails or the caller asks to stop. */
#include "base/pool.h"
#include "support/test.h"

#include <sched.h>
#include <stdatomic.h>

enum { STEPS = 100000 };

struct trial {
    atomic_uint started, lowest_failure, failures;
    uint32_t failures_due; /* the owner holds its step until that many others have failed */
};

static lockdb_status fail_off_the_owner(void *context, uint32_t index, uint32_t worker,
                                        lockdb_error *error)
{
    struct trial *trial = context;
    trial->started++;
    for (unsigned lowest = trial->lowest_failure;
         worker > 0 && index < lowest &&
         !atomic_compare_exchange_weak(&trial->lowest_failure, &lowest, index);)
        continue;
    trial->failures += worker > 0;
    while (trial->failures < trial->failures_due)
        sched_yield();
    return worker == 0 ? LOCKDB_OK : FAIL(error, LOCKDB_NO_MEMORY, "%u", index);
}

TEST(the_lowest_failure_of_any_worker_ends_a_loop)
{
    struct pool *pool = must(pool_new(4));
    for (uint32_t round = 0; round < 30; round++) { /* the pool outlives each failure */
        struct trial trial = {.lowest_failure = STEPS, .failures_due = 1 + round % 3};
        lockdb_error error;
        const struct loop loop = {.step = fail_off_the_owner, .context = &trial, .count = STEPS};
        assert_int_equal(pool_loop(pool, &loop, &error), LOCKDB_NO_MEMORY);
        assert_int_equal(strtoul(error.message, NULL, 10), trial.lowest_failure);
    }
    pool_free(pool);
}

static lockdb_status count_step(void *context, uint32_t index, uint32_t worker, lockdb_error *error)
{
    (void)worker;
    ((struct trial *)context)->started++;
    return index == 7 ? FAIL(error, LOCKDB_DAMAGED, "seven") : LOCKDB_OK;
}

TEST(no_step_begins_after_a_failure)
{
    struct trial trial = {0};
    const struct loop loop = {.step = count_step, .context = &trial, .count = STEPS};
    assert_int_equal(pool_loop(NULL, &loop, NULL), LOCKDB_DAMAGED);
    assert_int_equal(trial.started, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_failure_of_any_worker_ends_a_loop),
        cmocka_unit_test(no_step_begins_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
