/* `path --all` and `path --count` against each other, and against the oracle's table. */
#include "lock/lock.h"
#include "support/sandbox.h"

enum { MOST_ROUTES = 3000 };

/* For each code, by the textbook sum over its nearer neighbours. */
static double *count_by_oracle(const struct puzzle *puzzle)
{
    struct lock lock;
    assert_ok(lock_init(&lock, &puzzle->set.lock, NULL));
    double *routes = must(calloc(puzzle->codes, sizeof *routes));
    routes[lock.start] = 1;
    for (int32_t distance = 1, most = puzzle->entries[puzzle_farthest(puzzle)]; distance <= most;
         distance++) {
        for (lockdb_code code = 0; code < puzzle->codes; code++) {
            lockdb_code near[MAX_NEIGHBOURS];
            const uint32_t count =
                puzzle->entries[code] == distance ? lock_neighbours(&lock, code, near) : 0;
            for (uint32_t i = 0; i < count; i += lock.slots == 2 ? 2 : 1)
                routes[code] += puzzle->entries[near[i]] == distance - 1 ? routes[near[i]] : 0;
        }
    }
    return routes;
}

static void assert_all_are_routes(const struct puzzle *puzzle, lockdb_code target, size_t due)
{
    char *text = read_file("routes", NULL);
    const lockdb_answer answer = puzzle_answer(puzzle, target);
    lockdb_code *route = must(calloc((size_t)answer.distance + 1, sizeof *route));
    char *word = strtok(text, " ->\n");
    for (; word; due--) {
        for (int32_t step = 0; step <= answer.distance; step++, word = strtok(NULL, " ->\n"))
            assert_ok(lockdb_code_parse(&puzzle->set.lock, must(word), &route[step], NULL));
        assert_answer(puzzle, target, answer, route);
    }
    assert_int_equal(due, 0);
    free(route);
    free(text);
}

TEST(the_count_is_the_number_of_routes_listed)
{
    size_t listed = 0;
    for (uint32_t round = 0; round < 50; round++) {
        struct puzzle puzzle = puzzle_dense(random_lock(round % 2 ? 300 : 120000), round % 5 * 15);
        const lockdb_lock lock = puzzle.set.lock;
        lockdb_set stored = puzzle.set;
        stored.lock.start = round % 3 ? random_below(puzzle.codes) : lock.start;
        lockdb *db = open_db("lock.db", LOCKDB_CREATE);
        const struct id id = add_set(db, &stored);
        lockdb_close(db);
        lockdb_code target = random_below(puzzle.codes);
        target = puzzle.entries[target] < 0 ? puzzle_farthest(&puzzle) : target;

        char path[96], command[256], due[40];
        double *routes = count_by_oracle(&puzzle);
        snprintf(path, sizeof path, "lockdb path %s %s --start %s", id.text,
                 code_text(&lock, target).text, code_text(&lock, lock.start).text);
        snprintf(command, sizeof command, "%s --count", path);
        snprintf(due, sizeof due, routes[target] < 0x1p53 ? "%.0f\n" : "%.5e\n", routes[target]);
        expect(command, 0, due, "");
        if (routes[target] <= MOST_ROUTES) {
            snprintf(command, sizeof command, "%s --all > routes && LC_ALL=C sort -c -u routes",
                     path);
            expect(command, 0, "", "");
            assert_all_are_routes(&puzzle, target, (size_t)routes[target]);
            listed++;
        }
        free(routes);
        puzzle_free(&puzzle);
    }
    assert_true(listed > 25);
}

/*
 * A corridor on five wheels, in two lanes of a sixth. Every third step one lane is shut, in turn,
 * and there are two places to change lanes before that.
 */
TEST(a_count_past_the_range_of_a_double)
{
    enum { STEPS = 6000, LANE = 100000 };
    struct puzzle snake = puzzle_snake(5);
    lockdb_code *deadends = must(calloc(10UL * LANE, sizeof *deadends));
    lockdb_set set = {{6, 10, snake.set.lock.start}, deadends, 0};
    lockdb_code target = 0;
    for (lockdb_code code = 0; code < 10 * LANE; code++) {
        const int32_t step = snake.entries[code % LANE];
        if (step < 0 || code >= 2 * LANE || step % 6 == (code < LANE ? 3 : 0))
            deadends[set.count++] = code;
        target = step == STEPS && code < LANE ? code : target;
    }
    char command[96];
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    snprintf(command, sizeof command, "lockdb path %s %06u --count", add_set(db, &set).text,
             target);
    expect(command, 0, "1.14813e+602\n", ""); /* 2^2000 */
    lockdb_close(db);
    free(deadends);
    puzzle_free(&snake);
}

/* Lanes that are shut at uneven steps have unequal counts, so one outgrows its scale first. */
TEST(counts_of_different_scales_add_up)
{
    enum { CODES = 100000, TARGETS = 20 };
    struct puzzle snake = puzzle_snake(4);
    lockdb_code *deadends = must(calloc(CODES, sizeof *deadends));
    size_t count = 0;
    for (lockdb_code code = 0; code < CODES; code++) {
        const int32_t step = snake.entries[code / 10];
        const uint32_t lane = code % 10;
        if (step < 0 || lane > 1 || step % 9 == (lane == 0 ? 4 : 0))
            deadends[count++] = code;
    }
    struct puzzle lanes =
        puzzle_of((lockdb_lock){5, 10, 10 * snake.set.lock.start}, deadends, count);
    double *routes = count_by_oracle(&lanes);
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    const struct id id = add_set(db, &lanes.set);
    lockdb_close(db);

    size_t asked = 0;
    for (lockdb_code target = 0; target < CODES && asked < TARGETS; target++) {
        if (routes[target] < 1e110)
            continue;
        char command[96], due[40];
        snprintf(command, sizeof command, "lockdb path %s %05u --count", id.text, target);
        snprintf(due, sizeof due, "%.5e\n", routes[target]);
        expect(command, 0, due, "");
        asked++;
    }
    assert_int_equal(asked, TARGETS);
    free(routes);
    free(deadends);
    puzzle_free(&lanes);
    puzzle_free(&snake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(the_count_is_the_number_of_routes_listed),
                                       SANDBOXED(a_count_past_the_range_of_a_double),
                                       SANDBOXED(counts_of_different_scales_add_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
