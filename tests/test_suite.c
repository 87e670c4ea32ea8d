/* The known mistakes, and the suites that catch them. */
#include "suite/suite.h"
#include "support/sandbox.h"

enum { MAX_CASES = 200 };

struct kept {
    size_t count;
    struct puzzle puzzles[MAX_CASES];
    lockdb_set sets[MAX_CASES];
    lockdb_code targets[MAX_CASES];
    int32_t deepest;
    size_t repeats[2]; /* near and far */
};

/* Checks the answer against the oracle, the published limits, the order, and that it is new. */
static bool keep_case(void *context, const lockdb_case *each)
{
    struct kept *kept = context;
    const struct puzzle puzzle = puzzle_of(each->set.lock, each->set.deadends, each->set.count);
    assert_int_equal(each->expected, MAX(puzzle.entries[each->target], -1));
    assert_int_not_equal(puzzle.entries[each->target], LOCKDB_DEADEND);
    assert_true(each->set.count >= (kept->count ? kept->sets[kept->count - 1].count : 1));
    for (size_t i = 0; i < kept->count; i++)
        assert_true(
            kept->targets[i] != each->target ||
            memcmp(kept->puzzles[i].entries, puzzle.entries, CODES * sizeof *puzzle.entries) != 0);
    const int32_t turns = (int32_t)turns_between(0, each->target);
    assert_true(strcmp(each->kind, "detour") != 0 || each->expected > turns);
    assert_true(strcmp(each->kind, "wall") != 0 || each->expected < 0);
    assert_true(strcmp(each->kind, "deep") != 0 || each->expected > MIN(turns + 10, 20));
    assert_true(strcmp(each->kind, "long-list") != 0 || each->set.count > 256);
    kept->repeats[turns > 3] += strcmp(each->kind, "repeats") == 0;
    kept->deepest = MAX(kept->deepest, each->expected);
    kept->sets[kept->count] = puzzle.set;
    kept->targets[kept->count] = each->target;
    kept->puzzles[kept->count++] = puzzle;
    return true;
}

/* Returns how many mistakes it lets through. */
static size_t check_suite(uint32_t count, uint32_t max_deadends, uint64_t seed, int32_t least_depth)
{
    struct kept *kept = must(calloc(1, sizeof *kept));
    size_t catchers[MAX_MISTAKES];
    memset(catchers, 0xff, sizeof catchers);
    assert_ok(lockdb_generate(count, max_deadends, seed, NULL, keep_case, kept, NULL));
    assert_int_equal(kept->count, count);
    assert_true(kept->sets[count - 1].count <= max_deadends && kept->deepest >= least_depth);
    assert_ok(lockdb_coverage(kept->sets, kept->targets, count, NULL, catchers, NULL));
    assert_true(count < 60 || max_deadends < 500 || MIN(kept->repeats[0], kept->repeats[1]) >= 3);
    size_t missed = 0;
    for (size_t i = 0; i < lockdb_mistake_count(); i++)
        missed += catchers[i] == LOCKDB_UNCAUGHT;
    for (size_t i = 0; i < count; i++)
        puzzle_free(&kept->puzzles[i]);
    free(kept);
    return missed;
}

TEST(a_suite_catches_every_mistake)
{
    assert_int_equal(check_suite(MAX_CASES, 500, 752, 180), 0);
}

TEST(a_short_suite_does_too_and_one_of_single_deadends_cannot)
{
    if (IS_SANITIZED) /* it takes the paths of the test above, ten times as slowly */
        skip();
    assert_int_equal(check_suite(19, 500, UINT64_MAX, 150), 0);
    assert_in_range(check_suite(100, 1, 1, 20), 10, 50);
}

TEST(every_mistake_has_a_case_that_no_seed_can_miss)
{
    if (IS_SANITIZED)
        skip();
    static struct test_case test;
    struct trials trials = {0};
    for (size_t mistake = 0; mistake < lockdb_mistake_count(); mistake++) {
        struct generator generator = {must(trials_get(&trials, 0)), 0, 500};
        assert_ok(hunt_unseeded(&generator, mistake, &test, NULL));
        case_try(&test, generator.trial);
        if (test.count == 0 ||
            mistake_answer(generator.trial, mistake) == generator.trial->right.distance)
            fail_msg("no case for %s", lockdb_mistake_at(mistake).name);
    }
    trials_free(&trials);
    assert_int_equal(check_suite(60, 500, 9, 150), 0);
}

static int32_t answer_of(const char *name, const lockdb_code *list, size_t count,
                         lockdb_code target)
{
    struct trials trials = {0};
    struct trial *trial = must(trials_get(&trials, 0));
    size_t mistake = 0;
    while (strcmp(lockdb_mistake_at(mistake).name, name) != 0)
        mistake++;
    trial_begin(trial, list, count, target);
    const int32_t answer = mistake_answer(trial, mistake);
    trials_free(&trials);
    return answer;
}

/* Each of these can be followed by hand. */
TEST(the_solvers_make_the_mistakes_that_they_are_named_for)
{
    static const struct {
        const char *name;
        lockdb_code list[9];
        size_t count;
        lockdb_code target;
        int32_t answer;
    } cases[] = {
        {"dead-start-missed", {0}, 1, 12, 3},
        {"start-as-target-missed", {1}, 1, 0, -1},
        {"wheel-1-never-down", {1}, 1, 9000, 9},
        {"wheel-4-stops-at-0", {5000}, 1, 8, 8},
        {"wheel-3-wraps-to-8", {1}, 1, 80, 1},
        {"wheels-carry", {1}, 1, 9999, 1},
        {"formula", {1}, 1, 2, 2},
        {"only-toward", {1}, 1, 2, -1},
        {"detour-limit-2", {1}, 1, 2, 4},
        {"astar-closes-early-deepest", {10, 100, 108, 119, 201, 209, 299, 1209, 9209}, 9, 309, 8},
        {"two-ends-one-short", {1}, 1, 30, 2},
        {"two-ends-counts-rounds", {1}, 1, 30, 4},
        {"two-ends-pass-each-other", {1}, 1, 30, -1},
        {"list-assumed-sorted", {2, 1, 0}, 3, 10, 1},
        {"list-assumed-distinct", {1, 1}, 2, 2, 2},
        {"repeats-shut-start", {1, 1, 1, 1, 9, 9, 9, 9}, 8, 20, -1},
        {"repeats-shut-target", {1, 1, 1, 1, 9, 9, 9, 9}, 8, 20, 2},
        {"repeats-block-target", {10, 10}, 2, 11, 4},
        {"repeats-open-start", {1, 9, 10, 90, 100, 900, 1000, 9000, 1}, 9, 33, 6},
        {"list-first-lost", {1, 7}, 2, 2, 2},
        {"list-last-lost", {1, 7}, 2, 2, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int32_t answer =
            answer_of(cases[i].name, cases[i].list, cases[i].count, cases[i].target);
        if (answer != cases[i].answer)
            fail_msg("%s gives %d", cases[i].name, answer);
    }
}

TEST(a_mistake_is_named_only_if_it_gives_every_answer)
{
    run("printf '[0000] \"0012\"\\n[0001] \"0002\"\\n[0001] \"0000\"\\n' > cases");
    expect("echo 3 4 0 | lockdb audit cases --expected - | tail -n 2", 0,
           "every answer fits the known mistake dead-start-missed: sets out from 0000 even if that "
           "is a deadend\n3 cases, 1 wrong\n",
           "");
    /* The second is right, and most mistakes would fit it. The third has a word for an answer. */
    expect("for answers in '3 4 7' '-1 4 0' '3 4 zero'; do printf '%s\\n' $answers | "
           "lockdb audit cases --strict --expected - | grep -c fits || true; done",
           0, "0\n0\n0\n", "");
    run("echo 'deadends = [0001], start = 0001, target = 0002' > other");
    expect("echo 3 4 0 1 | lockdb audit cases other --expected - | tail -n 2 | cut -c 1-16", 0,
           "    start-dead: \n4 cases, 2 wrong\n", "");
}

TEST(what_cannot_be_done_is_refused)
{
    static const uint32_t wishes[][2] = {{0, 500}, {100001, 1}, {60, 0}, {60, 9999}};
    for (size_t i = 0; i < COUNT_OF(wishes); i++)
        assert_int_equal(
            lockdb_generate(wishes[i][0], wishes[i][1], 0, NULL, keep_case, NULL, NULL),
            LOCKDB_INVALID);
    size_t catchers[MAX_MISTAKES];
    assert_int_equal(lockdb_coverage(&(lockdb_set){.lock = {4, 10, 1}}, &(lockdb_code){0}, 1, NULL,
                                     catchers, NULL),
                     LOCKDB_INVALID);
    expect("mkdir full && echo mine > full/01-dead-start.in && lockdb generate -o full", 2, "",
           "not empty");
    expect("cat full/*", 0, "mine\n", "");
    expect("lockdb generate --max-deadends 9999", 2, "", "from 1 to 9998");
    expect("echo 'deadends = [], start = 0001, target = 0002' | lockdb coverage", 2, "",
           "-:1:1: this case is on another lock");
}

TEST(threads_change_nothing)
{
    if (IS_SANITIZED)
        skip();
    expect("lockdb generate --max-deadends 100 --jobs 1 > one", 0, "",
           "no case that catches list-cut-short");
    run("lockdb generate --max-deadends 100 --jobs 3 2>/dev/null | cmp - one");
    run("yes one | head -10 | xargs cat > many");
    expect("lockdb coverage --jobs 1 one > due", 1, "", "");
    expect("lockdb coverage --jobs 3 many > got", 1, "", "");
    run("sed 's/by many/by one/' got | cmp - due");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suite_catches_every_mistake),
        cmocka_unit_test(a_short_suite_does_too_and_one_of_single_deadends_cannot),
        cmocka_unit_test(every_mistake_has_a_case_that_no_seed_can_miss),
        cmocka_unit_test(the_solvers_make_the_mistakes_that_they_are_named_for),
        SANDBOXED(a_mistake_is_named_only_if_it_gives_every_answer),
        SANDBOXED(what_cannot_be_done_is_refused),
        SANDBOXED(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
