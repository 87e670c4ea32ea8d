/* Routes, their number, and what lies behind a distance, all against brute force. */
#include "lock/lock.h"
#include "routes/bypass.h"
#include "support/sandbox.h"

enum { MOST_ROUTES = 3000 };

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
        double *routes = puzzle_count_routes(&puzzle);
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
    double *routes = puzzle_count_routes(&lanes);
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

/* Its table is built from another start, and any code may be dead. */
struct trip {
    struct puzzle puzzle;
    lockdb_table *table;
    lockdb_code start, target;
};

/* Frees `stored`. */
static struct trip trip_in(struct puzzle stored, uint32_t round)
{
    struct trip asked = {.start = random_below(stored.codes), .target = random_below(stored.codes)};
    lockdb_lock lock = stored.set.lock;
    asked.start = lock.start = round % 3 ? asked.start : lock.start;
    asked.puzzle = puzzle_of(lock, stored.set.deadends, stored.set.count);
    assert_ok(lockdb_table_of(&stored.set, &asked.table, NULL));
    puzzle_free(&stored);
    return asked;
}

static struct trip random_trip(uint32_t round)
{
    return trip_in(puzzle_dense(random_lock(round % 8 ? 130 : 1000), round % 7 * 12), round);
}

static void trip_free(struct trip *asked)
{
    lockdb_unload(asked->table);
    puzzle_free(&asked->puzzle);
}

static bool is_dead(const struct puzzle *puzzle, lockdb_code code)
{
    return puzzle->entries[code] == LOCKDB_DEADEND;
}

static int32_t distance_after_change(const struct trip *asked, lockdb_code changed)
{
    const struct puzzle *puzzle = &asked->puzzle;
    lockdb_code *deadends = must(calloc(puzzle->codes, sizeof *deadends));
    size_t count = 0;
    for (lockdb_code code = 0; code < puzzle->codes; code++) {
        if (is_dead(puzzle, code) != (code == changed))
            deadends[count++] = code;
    }
    struct puzzle other = puzzle_of(puzzle->set.lock, deadends, count);
    const int32_t distance = MAX(other.entries[asked->target], -1);
    puzzle_free(&other);
    free(deadends);
    return distance;
}

static bool write_change(void *text, lockdb_code code, bool is_dropped, int32_t distance)
{
    return fprintf(text, "%c%u: %d ", is_dropped ? '-' : '+', code, distance) > 0;
}

/* Counts the additions and the drops, and frees the trip. */
static void check_what_if(struct trip asked, size_t changes[2])
{
    char *texts[2];
    size_t sizes[2];
    FILE *got = open_memstream(&texts[0], &sizes[0]);
    FILE *due = open_memstream(&texts[1], &sizes[1]);
    assert_ok(
        lockdb_what_if(asked.table, asked.start, asked.target, NULL, write_change, got, NULL));
    for (lockdb_code code = 0; code < asked.puzzle.codes; code++) {
        const bool is_dropped = is_dead(&asked.puzzle, code);
        const int32_t distance = distance_after_change(&asked, code);
        if (distance != MAX(asked.puzzle.entries[asked.target], -1) &&
            (is_dropped || (code != asked.start && code != asked.target)))
            changes[is_dropped] += write_change(due, code, is_dropped, distance);
    }
    assert_true(fclose(got) == 0 && fclose(due) == 0);
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
    trip_free(&asked);
}

TEST(what_if_is_every_change_tried_in_turn)
{
    size_t changes[2] = {0};
    for (uint32_t round = 0; round < 600; round++)
        check_what_if(random_trip(round), changes);
    assert_true(changes[false] > 100 && changes[true] > 100);
}

/* Called directly, since a route with few bottlenecks would not come to it. */
static void check_bypasses(const struct trip *asked)
{
    int32_t around[1000];
    lockdb_code *route;
    lockdb_answer answer;
    struct bypass_question question = {0};
    assert_ok(table_read_deadends(asked->table, NULL));
    assert_ok(table_at(asked->table, asked->start, NULL, &question.from, NULL));
    assert_ok(table_at(asked->table, asked->target, NULL, &question.to, NULL));
    assert_ok(lockdb_explain(question.from, asked->target, &answer, &route, NULL));
    question.deadends = asked->table->starts->bits;
    if ((question.distance = answer.distance) > 1)
        assert_ok(find_bypasses(&question, around, NULL));
    for (int32_t place = 1; place < answer.distance; place++)
        assert_int_equal(around[place] == NO_WAY ? -1 : around[place],
                         distance_after_change(asked, route[place]));
    lockdb_route_free(route);
}

TEST(what_if_in_mazes_with_and_without_loops)
{
    static const lockdb_lock locks[] = {{3, 7, 0}, {2, 10, 55}, {8, 2, 3}, {5, 3, 100}, {4, 4, 9}};
    size_t changes[2] = {0};
    for (uint32_t round = 0; round < 300; round++) {
        const uint32_t holes = round / COUNT_OF(locks) % 6 * 3;
        struct trip asked = trip_in(puzzle_branching(locks[round % COUNT_OF(locks)], holes), round);
        if (asked.puzzle.entries[asked.start] == 0)
            asked.target = puzzle_farthest(&asked.puzzle);
        check_bypasses(&asked);
        check_what_if(asked, changes);
    }
    assert_true(changes[false] > 2000 && changes[true] > 2000);
}

enum { DEADEND_COST = 10000 }; /* more than any route is long */

static uint32_t cost_of(const struct puzzle *puzzle, lockdb_code code)
{
    return is_dead(puzzle, code) ? DEADEND_COST + 1 : 1;
}

/* By Bellman and Ford. */
static uint32_t least_cost(const struct trip *asked)
{
    const struct puzzle *puzzle = &asked->puzzle;
    uint32_t costs[1000];
    for (lockdb_code code = 0; code < puzzle->codes; code++)
        costs[code] = code == asked->start ? cost_of(puzzle, code) : UINT32_MAX / 2;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (lockdb_code code = 0; code < puzzle->codes; code++) {
            lockdb_code near[16];
            for (size_t i = list_neighbours(puzzle->set.lock, code, near); i-- > 0;) {
                const uint32_t cost = costs[near[i]] + cost_of(puzzle, code);
                has_changed |= cost < costs[code];
                costs[code] = MIN(costs[code], cost);
            }
        }
    }
    return costs[asked->target];
}

TEST(a_breach_is_the_cheapest_route)
{
    size_t thick_walls = 0;
    for (uint32_t round = 0; round < 600; round++) {
        struct trip asked = random_trip(round);
        const lockdb_lock *lock = &asked.puzzle.set.lock;
        lockdb_code *route;
        size_t length, passed, seen = 0;
        assert_ok(lockdb_breach(asked.table, asked.start, asked.target, NULL, &route, &length,
                                &passed, NULL));
        assert_true(route[0] == asked.start && route[length - 1] == asked.target);
        for (size_t step = 0; step < length; step++) {
            assert_true(step == 0 || is_one_move(*lock, route[step - 1], route[step]));
            if (is_dead(&asked.puzzle, route[step]))
                assert_int_equal(route[length + seen++], route[step]);
        }
        assert_int_equal(seen, passed);
        assert_int_equal(passed * DEADEND_COST + length, least_cost(&asked));
        thick_walls += passed > 2;
        lockdb_route_free(route);
        trip_free(&asked);
    }
    assert_true(thick_walls > 10);
}

TEST(one_pass_counts_the_routes_to_every_code)
{
    for (uint32_t round = 0; round < 200; round++) {
        struct trip asked = random_trip(round);
        lockdb_count counts[1000];
        double *due = puzzle_count_routes(&asked.puzzle);
        assert_ok(lockdb_count_routes(asked.table, asked.start, NULL, NULL, counts, NULL));
        for (lockdb_code code = 0; code < asked.puzzle.codes; code++)
            assert_true(counts[code].value == due[code] && counts[code].exponent == 0);
        free(due);
        trip_free(&asked);
    }
}

/* Distances are the same both ways, so the puzzle's start serves as the target. */
TEST(moves_are_all_the_neighbours_with_the_best_first)
{
    for (uint32_t round = 0; round < 200; round++) {
        struct trip asked = random_trip(round);
        const lockdb_lock *lock = &asked.puzzle.set.lock;
        lockdb_move moves[LOCKDB_MOST_MOVES];
        size_t count;
        assert_ok(lockdb_moves(asked.table, asked.target, asked.start, moves, &count, NULL));
        assert_int_equal(count, lock->wheels * (lock->slots > 2 ? 2 : 1));
        uint64_t before = 0;
        for (const lockdb_move *move = moves; move < moves + count; move++) {
            const uint64_t rank = (uint64_t)(uint32_t)move->distance << 32 | (move->code + 1);
            assert_true(is_one_move(*lock, asked.target, move->code) && rank > before);
            assert_int_equal(move->distance, MAX(asked.puzzle.entries[move->code], -1));
            before = rank;
        }
        trip_free(&asked);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_count_is_the_number_of_routes_listed),
        SANDBOXED(a_count_past_the_range_of_a_double),
        SANDBOXED(counts_of_different_scales_add_up),
        cmocka_unit_test(what_if_is_every_change_tried_in_turn),
        cmocka_unit_test(what_if_in_mazes_with_and_without_loops),
        cmocka_unit_test(a_breach_is_the_cheapest_route),
        cmocka_unit_test(one_pass_counts_the_routes_to_every_code),
        cmocka_unit_test(moves_are_all_the_neighbours_with_the_best_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
