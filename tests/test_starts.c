/* Tables in memory, and questions from any start, against the oracle. */
#include "lookup/table.h"
#include "support/sandbox.h"

enum { MOST_CODES = 40000, STARTS = 6, QUESTIONS = 700 };

static struct puzzle random_puzzle(size_t round)
{
    static const uint32_t percents[] = {0, 5, 30, 55, 70, 95};
    return round < MAZES
               ? puzzle_maze(round)
               : puzzle_dense(random_lock(MOST_CODES), percents[round % COUNT_OF(percents)]);
}

static struct puzzle from_start(const struct puzzle *puzzle, lockdb_code start)
{
    const lockdb_set *set = &puzzle->set;
    return puzzle_of((lockdb_lock){set->lock.wheels, set->lock.slots, start}, set->deadends,
                     set->count);
}

static void assert_entries(lockdb_table *table, const struct puzzle *puzzle)
{
    static int32_t entries[MOST_CODES];
    const lockdb_code first = random_below(puzzle->codes);
    assert_ok(lockdb_entries(table, first, puzzle->codes - first, entries + first, NULL));
    assert_ok(lockdb_entries(table, 0, first, entries, NULL));
    assert_memory_equal(entries, puzzle->entries, puzzle->codes * sizeof *entries);
}

static void assert_same_route(lockdb_table *asked, lockdb_table *model, const struct puzzle *puzzle)
{
    const lockdb_code target =
        random_below(2) ? puzzle_farthest(puzzle) : random_below(puzzle->codes);
    lockdb_answer answers[2];
    lockdb_code *routes[2];
    assert_ok(
        lockdb_explain_from(asked, puzzle->set.lock.start, target, &answers[0], &routes[0], NULL));
    assert_ok(lockdb_explain(model, target, &answers[1], &routes[1], NULL));
    assert_answer(puzzle, target, answers[0], routes[0]);
    if (routes[0])
        assert_memory_equal(routes[0], routes[1],
                            (size_t)(answers[0].distance + 1) * sizeof **routes);
    lockdb_route_free(routes[0]);
    lockdb_route_free(routes[1]);
}

TEST(a_table_from_another_start_equals_one_built_with_it)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    for (size_t round = 0; round < 60; round++) {
        struct puzzle puzzle = random_puzzle(round);
        struct puzzle moved = from_start(&puzzle, random_below(puzzle.codes));
        struct puzzle back = from_start(&moved, puzzle.set.lock.start);
        lockdb_table *stored, *built, *other, *again;
        assert_ok(lockdb_load(db, add_set(db, &puzzle.set).text, &stored, NULL));
        assert_ok(lockdb_load(db, add_set(db, &moved.set).text, &built, NULL));
        assert_same_route(stored, built, &moved);
        assert_ok(lockdb_table_from(stored, moved.set.lock.start, &other, NULL));
        assert_ok(lockdb_table_from(other, puzzle.set.lock.start, &again, NULL));
        assert_same_route(built, again, &back); /* whose own start may be dead */
        lockdb_unload(stored);
        assert_entries(other, &moved);
        assert_entries(again, &puzzle);

        const lockdb_info *due = lockdb_table_info(built);
        const lockdb_info *info = lockdb_table_info(other);
        assert_string_equal(info->id, due->id);
        assert_memory_equal(&info->lock, &due->lock,
                            offsetof(lockdb_info, bytes) - offsetof(lockdb_info, lock));
        lockdb_table *all[] = {built, other, again};
        for (size_t i = 0; i < COUNT_OF(all); i++)
            lockdb_unload(all[i]);
        puzzle_free(&puzzle);
        puzzle_free(&moved);
        puzzle_free(&back);
    }
    lockdb_close(db);
}

static void ask_in_pieces(lockdb_table *table, const struct puzzle *puzzles, bool swaps)
{
    lockdb_code starts[QUESTIONS], targets[QUESTIONS];
    int32_t distances[QUESTIONS], due[QUESTIONS];
    for (size_t i = 0; i < QUESTIONS; i++) {
        const struct puzzle *puzzle =
            &puzzles[i < QUESTIONS / 2 ? random_below(STARTS) : i * STARTS / QUESTIONS];
        const lockdb_code code = random_below(puzzle->codes);
        (swaps ? targets : starts)[i] = puzzle->set.lock.start;
        (swaps ? starts : targets)[i] = code;
        due[i] = MAX(puzzle->entries[code], -1);
    }
    for (size_t at = 0, count; at < QUESTIONS; at += count) {
        count = 1 + random_below((uint32_t)at / 2 + 1);
        count = MIN(count, QUESTIONS - at);
        assert_ok(lockdb_distances_from(table, starts + at, targets + at, count, distances + at,
                                        NULL, NULL));
    }
    assert_memory_equal(distances, due, sizeof due);
}

TEST(pairs_of_codes_whether_solved_searched_or_dropped)
{
    for (size_t round = 0; round < 40; round++) {
        struct puzzle puzzles[STARTS] = {random_puzzle(round)};
        for (size_t i = 1; i < STARTS; i++)
            puzzles[i] = from_start(&puzzles[0], random_below(puzzles[0].codes));
        lockdb_table *table;
        assert_ok(lockdb_table_of(&puzzles[round % 2].set, &table, NULL));
        if (round % 4 == 3) /* so that blocks are dropped all the time */
            table->cache->budget = table->cache->bytes;
        ask_in_pieces(table, puzzles, round % 3 == 0);
        assert_entries(table, &puzzles[round % 2]);

        lockdb_code *deadends;
        size_t count;
        assert_ok(lockdb_deadends(table, &deadends, &count, NULL));
        for (lockdb_code code = puzzles[0].codes; code-- > 0;) {
            if (puzzles[0].entries[code] == LOCKDB_DEADEND)
                assert_true(count > 0 && deadends[--count] == code);
        }
        assert_int_equal(count, 0);
        lockdb_route_free(deadends);
        lockdb_unload(table);
        for (size_t i = 0; i < STARTS; i++)
            puzzle_free(&puzzles[i]);
    }
}

TEST(only_a_start_that_comes_often_is_searched)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_table *table;
    int32_t distance;
    assert_ok(lockdb_load(
        db, add_set(db, &(lockdb_set){{6, 10, 0}, (lockdb_code[]){111112}, 1}).text, &table, NULL));
    assert_ok(lockdb_distances_from(table, (lockdb_code[]){111111}, (lockdb_code[]){444444}, 1,
                                    &distance, NULL, NULL));
    assert_int_equal(distance, 18);
    assert_null(table->starts);
    assert_ok(lockdb_distances_from(table, (lockdb_code[]){111111}, (lockdb_code[]){111113}, 1,
                                    &distance, NULL, NULL));
    assert_int_equal(distance, 4);
    assert_int_equal(table->starts->kept.count, 0);
    for (lockdb_code target = 1; target < 20000; target++)
        assert_ok(lockdb_distances_from(table, (lockdb_code[]){111111}, &target, 1, &distance, NULL,
                                        NULL));
    assert_int_equal(table->starts->kept.count, 1);
    lockdb_unload(table);
    assert_int_equal(db->blocks->bytes, 0);
    lockdb_close(db);
}

TEST(a_bad_code_keeps_the_answers_before_it)
{
    lockdb_table *table, *other;
    int32_t distances[2];
    size_t done;
    assert_int_equal(lockdb_table_of(&(lockdb_set){{9, 10, 0}, NULL, 0}, &table, NULL),
                     LOCKDB_INVALID);
    assert_ok(lockdb_table_of(&example_set, &table, NULL));
    assert_int_equal(lockdb_table_from(table, 10000, &other, NULL), LOCKDB_INVALID);
    assert_int_equal(lockdb_distances_from(table, (lockdb_code[]){203, 10000},
                                           (lockdb_code[]){202, 1}, 2, distances, &done, NULL),
                     LOCKDB_INVALID);
    assert_true(done == 1 && distances[0] == 1 && !other);
    lockdb_unload(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_table_from_another_start_equals_one_built_with_it),
        SANDBOXED(pairs_of_codes_whether_solved_searched_or_dropped),
        SANDBOXED(only_a_start_that_comes_often_is_searched),
        SANDBOXED(a_bad_code_keeps_the_answers_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
