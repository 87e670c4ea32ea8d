/* Making candidates on all threads, and choosing the suite among them. */
#include "suite/suite.h"

enum { MAX_CASES = 100000, MAX_DEADENDS = CODES - 2, FIRST_OTHERS = 24 };

struct candidate {
    lockdb_code *list; /* NULL if none was found */
    uint32_t count, number;
    lockdb_code target;
    int32_t expected;
    enum kind kind;
    struct mistakes caught;
    uint64_t fingerprint; /* the same for the same set and target */
    bool is_chosen;
};

struct suite {
    uint32_t count, max_deadends, chosen;
    uint64_t seed;
    ARRAY_OF(struct candidate) candidates;
    size_t made;    /* before the current round */
    uint64_t *seen; /* the chosen ones' fingerprints, by open addressing */
    struct trials trials;
};

lockdb_status check_suite_size(uint32_t count, uint32_t max_deadends, lockdb_error *error)
{
    if (count < 1 || count > MAX_CASES)
        return FAIL(error, LOCKDB_INVALID, "a suite cannot have %u cases; ask for 1 to 100,000",
                    count);
    if (max_deadends < 1 || max_deadends > MAX_DEADENDS)
        return FAIL(error, LOCKDB_INVALID, "a case cannot have up to %u deadends; allow 1 to 9,998",
                    max_deadends);
    return LOCKDB_OK;
}

lockdb_status confirm_answer(const lockdb_set *set, lockdb_code target, int32_t expected,
                             lockdb_error *error)
{
    lockdb_answer second;
    TRY(lockdb_solve(set, target, &second, NULL, error));
    return second.distance == expected
               ? LOCKDB_OK
               : FAIL(error, LOCKDB_DAMAGED,
                      "two searches disagree on a case; report this, with the seed");
}

static lockdb_status make_one(void *context, uint32_t index, uint32_t worker, lockdb_error *error)
{
    struct suite *suite = context;
    const uint32_t number = (uint32_t)suite->made + index;
    struct candidate *made = &suite->candidates.items[number];
    struct trial *trial = trials_get(&suite->trials, worker);
    struct generator generator = {trial, random_state(suite->seed, number), suite->max_deadends};
    struct test_case test;
    if (!trial)
        return FAIL_NO_MEMORY(error);
    TRY(make_candidate(&generator, number, &test, &made->kind, error));
    if (test.count == 0)
        return LOCKDB_OK;
    if (!(made->list = allocate(test.count, sizeof *made->list)))
        return FAIL_NO_MEMORY(error);
    memcpy(made->list, test.list, test.count * sizeof *made->list);
    made->count = (uint32_t)test.count;
    made->number = number;
    made->target = test.target;
    case_try(&test, trial);
    made->expected = trial->right.distance;
    if (suite->made == 0)
        made->caught = mistakes_caught(trial, all_mistakes());
    made->fingerprint =
        mix_bits(hash_of((const char *)trial->dead, CODES) ^ mix_bits(made->target)) | 1;
    return confirm_answer(&(lockdb_set){LOCKDB_STANDARD_LOCK, made->list, made->count},
                          made->target, made->expected, error);
}

static lockdb_status make_round(struct suite *suite, struct pool *pool, size_t count,
                                const lockdb_options *options, lockdb_error *error)
{
    if (!ARRAY_RESERVE(&suite->candidates, count))
        return FAIL_NO_MEMORY(error);
    suite->made = suite->candidates.count;
    while (suite->candidates.count < suite->made + count)
        suite->candidates.items[suite->candidates.count++] = (struct candidate){0};
    return pool_loop(pool, &(struct loop){make_one, suite, (uint32_t)count, options, "searching"},
                     error);
}

/* Unless the suite is full, or has an equal case. */
static void choose(struct suite *suite, struct candidate *candidate)
{
    const size_t slots = 2 * (size_t)suite->count;
    size_t slot = (candidate->fingerprint >> 1) % slots;
    while (suite->seen[slot] && suite->seen[slot] != candidate->fingerprint)
        slot = (slot + 1) % slots;
    if (!candidate->list || suite->seen[slot] || suite->chosen == suite->count)
        return;
    suite->seen[slot] = candidate->fingerprint;
    candidate->is_chosen = true;
    suite->chosen++;
}

/* First a few cases that catch all between them, so that even a short suite does. */
static void choose_cover(struct suite *suite)
{
    struct candidate *all = suite->candidates.items;
    for (struct mistakes missed = all_mistakes(); suite->chosen < suite->count;) {
        struct candidate *best = NULL;
        uint32_t fewest = mistakes_count(missed);
        for (struct candidate *each = all; each < all + suite->candidates.count; each++) {
            const uint32_t left = mistakes_count(mistakes_without(missed, each->caught));
            best = left < fewest ? each : best;
            fewest = MIN(left, fewest);
        }
        if (!best)
            return;
        choose(suite, best);
        missed = mistakes_without(missed, best->caught);
    }
}

static int compare_sizes(const void *a, const void *b)
{
    const struct candidate *both[] = {a, b};
    const int64_t difference =
        both[0]->count != both[1]->count         ? (int64_t)both[0]->count - both[1]->count
        : both[0]->expected != both[1]->expected ? both[0]->expected - both[1]->expected
                                                 : (int64_t)both[0]->number - both[1]->number;
    return (difference > 0) - (difference < 0);
}

/* Then each mistake's own small case, unless a smaller one catches it too. Traps all differ. */
static void choose_hunted(struct suite *suite)
{
    struct candidate *hunted = suite->candidates.items + FIRST_HUNT;
    struct mistakes missed = all_mistakes();
    qsort(hunted, lockdb_mistake_count(), sizeof *hunted, compare_sizes);
    for (struct candidate *each = hunted; each < hunted + lockdb_mistake_count(); each++) {
        if (each->list &&
            (each->kind == KIND_TRAP || bits_has(missed.bits, each->number - FIRST_HUNT)))
            choose(suite, each);
        if (each->is_chosen)
            missed = mistakes_without(missed, each->caught);
    }
}

static lockdb_status fill(struct suite *suite, struct pool *pool, const lockdb_options *options,
                          lockdb_error *error)
{
    size_t next = FIRST_HUNT + lockdb_mistake_count();
    TRY(make_round(suite, pool, next + FIRST_OTHERS, options, error));
    choose_cover(suite);
    choose(suite, &suite->candidates.items[0]);
    choose_hunted(suite);
    for (size_t last = next; suite->chosen < suite->count; next++) {
        /* The more have been drawn in vain since the last that was chosen, the more are drawn. */
        if (next == suite->candidates.count)
            TRY(make_round(suite, pool, suite->count - suite->chosen + next - last, options,
                           error));
        choose(suite, &suite->candidates.items[next]);
        last = suite->candidates.items[next].is_chosen ? next : last;
    }
    qsort(suite->candidates.items, suite->candidates.count, sizeof(struct candidate),
          compare_sizes);
    return LOCKDB_OK;
}

lockdb_status lockdb_generate(uint32_t count, uint32_t max_deadends, uint64_t seed,
                              const lockdb_options *options, lockdb_case_fn *visit, void *context,
                              lockdb_error *error)
{
    TRY(check_suite_size(count, max_deadends, error));
    struct suite suite = {count, max_deadends, .seed = seed};
    suite.seen = allocate_zeroed(2 * (size_t)suite.count, sizeof *suite.seen);
    struct pool *pool = pool_new(options ? options->jobs : 0); /* else this thread does it all */
    lockdb_status status = suite.seen ? fill(&suite, pool, options, error) : FAIL_NO_MEMORY(error);
    pool_free(pool);
    for (size_t i = 0; i < suite.candidates.count; i++) {
        const struct candidate *each = &suite.candidates.items[i];
        const lockdb_case made = {{LOCKDB_STANDARD_LOCK, each->list, each->count},
                                  each->target,
                                  each->expected,
                                  kind_name(each->kind),
                                  NULL};
        if (status == LOCKDB_OK && each->is_chosen && !visit(context, &made))
            status = FAIL_STOPPED(error);
        free(each->list);
    }
    free(suite.candidates.items);
    free(suite.seen);
    trials_free(&suite.trials);
    return status;
}
