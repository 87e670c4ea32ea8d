/* The bidirectional search against the oracle. */
#include "support/oracle.h"

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
static size_t reasons_met[LOCKDB_CUT_OFF + 1];

static void check_target(const struct puzzle *puzzle, lockdb_code target)
{
    lockdb_answer answer;
    lockdb_code *route;
    lockdb_answer without_route;
    assert_ok(lockdb_solve(&puzzle->set, target, &answer, &route, NULL));
    assert_ok(lockdb_solve(&puzzle->set, target, &without_route, NULL, NULL));
    assert_memory_equal(&answer, &without_route, sizeof answer);
    assert_answer(puzzle, target, answer, route);
    reasons_met[answer.reason]++;
    lockdb_route_free(route);
}

static void check(struct puzzle puzzle, int targets)
{
    check_target(&puzzle, puzzle.set.lock.start);
    check_target(&puzzle, puzzle_farthest(&puzzle));
    while (targets-- > 0)
        check_target(&puzzle, random_below(puzzle.codes));
    puzzle_free(&puzzle);
}

TEST(random_cases_with_every_reason)
{
    for (uint32_t percent = 0; percent <= 100; percent++)
        check(puzzle_dense(standard, percent), 60);
    check(puzzle_of(standard, (lockdb_code[]){0}, 1), 5);
    for (size_t reason = 0; reason < COUNT_OF(reasons_met); reason++)
        assert_true(reasons_met[reason] > 0);
}

TEST(mazes)
{
    for (size_t maze = 0; maze < MAZES; maze++)
        check(puzzle_maze(maze), 100);
    check(puzzle_snake(6), 2);
}

TEST(other_locks_from_any_start)
{
    for (int round = 0; round < 600; round++)
        check(puzzle_dense(random_lock(20000), random_below(80)), 15);
}

TEST(a_long_search_is_handed_to_the_sweep)
{
    check(puzzle_dense((lockdb_lock){6, 10, 123456}, 80), 6);
}

TEST(a_wall_alone_cuts_the_target_off)
{
    size_t walls = 0;
    for (int round = 0; round < 300; round++) {
        struct puzzle puzzle = puzzle_dense(random_lock(3000), 40 + random_below(55));
        const lockdb_code target = random_below(puzzle.codes);
        lockdb_set wall = {.lock = puzzle.set.lock};
        lockdb_code *codes;
        lockdb_answer whole;
        lockdb_answer part;
        assert_ok(lockdb_wall(&puzzle.set, target, &codes, &wall.count, NULL));
        wall.deadends = codes;
        assert_ok(lockdb_solve(&puzzle.set, target, &whole, NULL, NULL));
        assert_ok(lockdb_solve(&wall, target, &part, NULL, NULL));
        assert_int_equal(wall.count > 0, whole.distance < 0);
        assert_int_equal(part.distance < 0, whole.distance < 0);
        assert_true(whole.reason != LOCKDB_ENCLOSED || wall.count <= 2UL * wall.lock.wheels);
        walls += whole.reason == LOCKDB_CUT_OFF;
        lockdb_route_free(codes);
        puzzle_free(&puzzle);
    }
    assert_true(walls > 0);
}

TEST(the_largest_lock)
{
    const lockdb_set set = {{8, 10, 0}, (lockdb_code[]){1}, 1};
    lockdb_answer answer;
    assert_ok(lockdb_solve(&set, 2, &answer, NULL, NULL));
    assert_int_equal(answer.distance, 4);
    assert_ok(lockdb_solve(&set, 98700123, &answer, NULL, NULL));
    assert_int_equal(answer.distance, 12);
}

TEST(codes_must_fit_a_possible_lock)
{
    static const lockdb_lock impossible[] = {
        {0, 10, 0}, {9, 10, 0}, {4, 1, 0}, {4, 11, 0}, {4, 10, 10000}};
    lockdb_answer answer;
    for (size_t i = 0; i < COUNT_OF(impossible); i++)
        assert_int_equal(lockdb_solve(&(lockdb_set){.lock = impossible[i]}, 0, &answer, NULL, NULL),
                         LOCKDB_INVALID);
    assert_int_equal(lockdb_solve(&(lockdb_set){.lock = standard}, 10000, &answer, NULL, NULL),
                     LOCKDB_INVALID);
    assert_int_equal(
        lockdb_solve(&(lockdb_set){standard, (lockdb_code[]){1, 10000}, 2}, 0, &answer, NULL, NULL),
        LOCKDB_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_with_every_reason),
        cmocka_unit_test(mazes),
        cmocka_unit_test(other_locks_from_any_start),
        cmocka_unit_test(the_largest_lock),
        cmocka_unit_test(codes_must_fit_a_possible_lock),
        cmocka_unit_test(a_long_search_is_handed_to_the_sweep),
        cmocka_unit_test(a_wall_alone_cuts_the_target_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
