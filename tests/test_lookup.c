/* Storing a set and looking its targets up, through the public calls. */
#include "lookup/table_cache.h"
#include "store/database.h"
#include "support/sandbox.h"

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

static int32_t distance_in(const lockdb_set *set, lockdb_code target)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_table *table;
    int32_t distance;
    assert_ok(lockdb_load(db, add_set(db, set).text, &table, NULL));
    assert_ok(lockdb_distance(table, target, &distance, NULL));
    lockdb_unload(table);
    lockdb_close(db);
    return distance;
}

#define SET(...)                                                                         \
    &(lockdb_set)                                                                        \
    {                                                                                    \
        standard, (lockdb_code[]){__VA_ARGS__}, COUNT_OF(((lockdb_code[]){__VA_ARGS__})) \
    }

TEST(the_three_examples)
{
    assert_int_equal(distance_in(&example_set, 202), 6);
    assert_int_equal(distance_in(SET(8888), 9), 1);
    assert_int_equal(distance_in(SET(8887, 8889, 8878, 8898, 8788, 8988, 7888, 9888), 8888), -1);
}

TEST(the_faults_of_published_solvers)
{
    assert_int_equal(distance_in(SET(8888), 0), 0);
    assert_int_equal(distance_in(SET(0), 0), -1);
    assert_int_equal(distance_in(SET(0), 8888), -1);
    assert_int_equal(distance_in(SET(1), 1), -1);
    assert_int_equal(distance_in(SET(8888), 9999), 4); /* wraps from 0 to 9 */
    assert_int_equal(distance_in(&(lockdb_set){.lock = {4, 10, 9999}}, 0), 4); /* and from 9 to 0 */
    assert_int_equal(distance_in(SET(201, 201, 101, 102, 101, 1212, 2002, 201), 202), 6);

    static const int32_t beyond_36_and_a_byte[MAZES] = {196, 624, 3392};
    for (size_t i = 0; i < MAZES; i++) {
        struct puzzle maze = puzzle_maze(i);
        assert_int_equal(distance_in(&maze.set, puzzle_farthest(&maze)), beyond_36_and_a_byte[i]);
        puzzle_free(&maze);
    }
}

TEST(ids_are_those_of_sha256sum)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    char due[32];
    assert_string_equal(add_set(db, SET(2002, 201, 101, 102, 1212, 101)).text, EXAMPLE_ID);
    assert_string_equal(add_set(db, &(lockdb_set){.lock = standard}).text, "e3b0c44298fc1c14");
    snprintf(due, sizeof due, "%s\n",
             add_set(db, &(lockdb_set){{5, 7, 8}, (lockdb_code[]){49, 6}, 2}).text);
    expect(
        "printf 'wheels=5 slots=7 start=00011\\n00006\\n00100\\n' | python3 -c"
        " 'import hashlib, sys; print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest()[:16])'",
        0, due, "");
    lockdb_close(db);
}

static void check_every_call(lockdb *db, struct puzzle puzzle)
{
    enum { TARGETS = 300 };
    const struct id id = add_set(db, &puzzle.set);
    assert_stored(db, id.text, &puzzle);

    lockdb_table *table;
    lockdb_code targets[TARGETS] = {puzzle_farthest(&puzzle)};
    int32_t distances[TARGETS];
    for (size_t i = 1; i < TARGETS; i++)
        targets[i] = random_below(puzzle.codes);
    assert_ok(lockdb_load(db, id.text, &table, NULL));
    assert_ok(lockdb_distances(table, targets, TARGETS, distances, NULL, NULL));
    for (size_t i = 0; i < TARGETS; i++)
        assert_int_equal(distances[i], puzzle_answer(&puzzle, targets[i]).distance);
    for (size_t i = 0; i < 12; i++) {
        lockdb_answer answer;
        lockdb_code *route;
        assert_ok(lockdb_explain(table, targets[i], &answer, &route, NULL));
        assert_answer(&puzzle, targets[i], answer, route);
        lockdb_route_free(route);
    }
    assert_int_equal(lockdb_table_info(table)->max_distance, distances[0]);
    lockdb_unload(table);
    puzzle_free(&puzzle);
}

TEST(entries_routes_and_reasons_on_many_locks)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    for (int round = 0; round < 80; round++)
        check_every_call(db, puzzle_dense(random_lock(60000), random_below(90)));
    for (size_t maze = 0; maze < MAZES; maze++)
        check_every_call(db, puzzle_maze(maze));
    check_every_call(db, puzzle_of(standard, (lockdb_code[]){0}, 1));
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(db);
}

TEST(every_entry_of_six_wheels_and_of_a_long_corridor)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    check_every_call(db, puzzle_dense((lockdb_lock){6, 10, 123456}, 5));
    check_every_call(db, puzzle_dense((lockdb_lock){6, 10, 0}, 70));
    check_every_call(db, puzzle_snake(IS_SANITIZED ? 6 : 7));
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(db);
}

/* Too large for the oracle, but these distances follow by hand. */
TEST(eight_wheels)
{
    /* Of the neighbours of 33333333 only 43333333 is alive, and 77777777 has none. */
    lockdb_code deadends[32] = {0};
    size_t count = 0;
    for (lockdb_code unit = 1; unit <= 10000000; unit *= 10) {
        deadends[count++] = 33333333 - unit;
        deadends[count++] = unit < 10000000 ? 33333333 + unit : 99999999;
        deadends[count++] = 77777777 - unit;
        deadends[count++] = 77777777 + unit;
    }
    static const lockdb_code targets[] = {0, 55555555, 43333333, 33333333, 77777777, 99999999};
    static const int32_t due[] = {0, 40, 25, 26, -1, -1};
    int32_t distances[COUNT_OF(targets)];
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_table *table;
    assert_ok(lockdb_load(db, add_set(db, &(lockdb_set){{8, 10, 0}, deadends, count}).text, &table,
                          NULL));
    assert_ok(lockdb_distances(table, targets, COUNT_OF(targets), distances, NULL, NULL));
    assert_memory_equal(distances, due, sizeof due);
    assert_int_equal(lockdb_table_info(table)->reachable, 100000000 - 32 - 1);
    lockdb_unload(table);
    if (!IS_SANITIZED) /* 400 MB, and several times that with a sanitizer's shadow */
        assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(db);
}

/* Of every `period` codes, one is dead and one unreached; the others get a detour in the range. */
static void check_cached(struct block_cache *cache, uint32_t size, uint32_t period, uint32_t least,
                         uint32_t range, uint32_t step)
{
    static struct decoded_block lists;
    int32_t due[BLOCK_CODES];
    lists = (struct decoded_block){.size = size};
    for (uint32_t at = 0; at < size; at++) {
        const uint32_t detour = at % period < 2 ? 0 : least + random_below(range + 1) / step * step;
        due[at] = at % period < 2 ? -1 - (int32_t)(at % period) : (int32_t)detour + 7;
        if (due[at] == LOCKDB_DEADEND) {
            lists.dead[lists.dead_count++] = (uint16_t)at;
        } else if (due[at] != 7) {
            lists.indirect[lists.indirect_count] = (uint16_t)at;
            lists.detour[lists.indirect_count++] = detour;
        }
    }
    struct cached_block block;
    assert_true(block_cache_put(cache, &block, &lists));
    for (uint32_t at = 0; at < size; at++)
        assert_int_equal(block_entry(&block, at, 7), due[at]);
    block_cache_drop(cache, &block);
}

TEST(a_cached_block_keeps_any_range_of_detours)
{
    static const uint32_t ranges[][2] = {{0, 0},   {0, 2},        {0, 3},        {0, 28},
                                         {5, 250}, {1000, 70000}, {0, 99999998}, {99999990, 9}};
    static const uint32_t shapes[][2] = {{777, 5}, {40, 5}, {BLOCK_CODES, 300}, {333, 2}};
    struct block_cache *cache = must(block_cache_new(NULL));
    for (size_t i = 0; i < 2 * COUNT_OF(ranges); i++) {
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            check_cached(cache, shapes[shape][0], shapes[shape][1], ranges[i / 2][0],
                         ranges[i / 2][1], 1 + i % 2);
    }
    assert_int_equal(cache->bytes, 0);
    free(cache);
}

TEST(blocks_load_on_demand_within_the_budget)
{
    struct puzzle puzzle = puzzle_dense((lockdb_lock){5, 10, 0}, 5);
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_table *table;
    int32_t distance;
    assert_ok(lockdb_load(db, add_set(db, &puzzle.set).text, &table, NULL));
    assert_ok(lockdb_distance(table, 54321, &distance, NULL));
    for (uint32_t block = 0; block < 10; block++)
        assert_int_equal(table->blocks[block].cells != NULL, block == 5);
    lockdb_unload(table);
    puzzle_free(&puzzle);

    db->blocks->budget = 12000;
    check_every_call(db, puzzle_dense((lockdb_lock){5, 10, 0}, 20));
    assert_ok(lockdb_load(db, add_set(db, &(lockdb_set){.lock = {5, 10, 0}}).text, &table, NULL));
    for (lockdb_code target = 0; target < 100000; target += 10000) {
        assert_ok(lockdb_distance(table, target, &distance, NULL));
        assert_in_range(db->blocks->bytes, 1, 12000);
    }
    lockdb_unload(table);
    lockdb_close(db);
}

TEST(a_bad_target_keeps_the_answers_before_it)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_table *table;
    int32_t distances[3];
    size_t done;
    assert_ok(lockdb_load(db, add_set(db, &example_set).text, &table, NULL));
    assert_int_equal(
        lockdb_distances(table, (lockdb_code[]){202, 10000, 1}, 3, distances, &done, NULL),
        LOCKDB_INVALID);
    assert_int_equal(done, 1);
    assert_int_equal(distances[0], 6);
    assert_int_equal(lockdb_entries(table, 9999, 2, distances, NULL), LOCKDB_INVALID);
    lockdb_unload(table);
    lockdb_close(db);
}

TEST(a_loaded_table_outlives_the_place_of_its_set)
{
    const lockdb_set set = {.lock = {5, 10, 0}};
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    const struct id id = add_set(db, &set);
    lockdb_table *table;
    int32_t distance;
    assert_ok(lockdb_load(db, id.text, &table, NULL));
    assert_ok(lockdb_remove(db, (const char *[]){id.text}, 1, NULL));
    add_set(db, &example_set);
    assert_int_equal(lockdb_distance(table, 202, &distance, NULL), LOCKDB_NOT_FOUND);
    add_set(db, &set);
    assert_ok(lockdb_distance(table, 202, &distance, NULL));
    assert_int_equal(distance, 4);
    lockdb_unload(table);
    lockdb_close(db);
}

TEST(pairs_over_more_names_than_the_cache_holds)
{
    enum { SETS = 1600, SPELLINGS = 11, PAIRS = 2 * SETS * SPELLINGS };
    static struct id ids[SETS];
    static lockdb_pair pairs[PAIRS];
    static int32_t distances[PAIRS];
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_batch *batch;
    assert_ok(lockdb_batch_open(db, NULL, NULL, &batch, NULL));
    /* Each set has its own start, so each has its own answer. */
    for (lockdb_code set = 0; set < SETS; set++)
        assert_ok(lockdb_batch_add(batch, &(lockdb_set){.lock = {4, 7, set}}, 0, NULL));
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);
    for (lockdb_code set = 0; set < SETS; set++)
        assert_ok(lockdb_find(db, &(lockdb_set){.lock = {4, 7, set}}, ids[set].text, NULL));
    for (uint32_t i = 0; i < PAIRS; i++)
        pairs[i] = (lockdb_pair){ids[i / 2 % SETS].text, "0000", 6 + i / 2 / SETS, 4};

    lockdb_cache *cache;
    assert_ok(lockdb_cache_open(db, &cache, NULL));
    cache->tables.budget = 1 << 20;
    for (size_t first = 0; first + 500 <= PAIRS / 2; first += 500)
        assert_ok(lockdb_cache_distances(cache, pairs + first, 500, distances, NULL, NULL));
    assert_in_range(cache->tables.held, 100, SETS - 1);

    /* The second failure in order of name is the first in order of place. */
    size_t done;
    pairs[PAIRS - 9].target = "0007";
    pairs[PAIRS - 5].name = "0000000000000000";
    assert_int_equal(lockdb_cache_distances(cache, pairs, PAIRS, distances, &done, NULL),
                     LOCKDB_INVALID);
    assert_int_equal(done, PAIRS - 9);
    for (uint32_t i = 0; i < done; i++) {
        int32_t due = 0;
        for (int32_t start = (int32_t)(i / 2 % SETS); start > 0; start /= 7)
            due += MIN(start % 7, 7 - start % 7);
        assert_int_equal(distances[i], due);
    }

    /* The rows after a failure are answered too. */
    for (size_t i = done; i < PAIRS; i++)
        assert_int_equal(distances[i] == LOCKDB_UNANSWERED, i == PAIRS - 9 || i == PAIRS - 5);
    lockdb_cache_close(cache);
    lockdb_close(db);
}

TEST(all_names_of_a_set_share_one_table)
{
    enum { NAMES = 9000 };
    static char names[NAMES][8];
    static lockdb_pair pairs[NAMES];
    static int32_t distances[NAMES];
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    lockdb_batch *batch;
    assert_ok(lockdb_batch_open(db, NULL, NULL, &batch, NULL));
    for (uint32_t i = 0; i < NAMES; i++) {
        pairs[i] = (lockdb_pair){names[i], "0202", (uint32_t)sprintf(names[i], "n%u", i), 4};
        assert_ok(lockdb_batch_add_named(batch, &example_set, names[i], 0, NULL));
    }
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);

    lockdb_cache *cache;
    assert_ok(lockdb_cache_open(db, &cache, NULL));
    assert_ok(lockdb_cache_distances(cache, pairs, NAMES, distances, NULL, NULL));
    assert_int_equal(cache->tables.held, 1);
    const lockdb_table *shared = cache->tables.tables.items[0];
    assert_in_range(db->blocks->bytes, 1000, 2000);
    /* The table outlives the names, which a write puts in doubt. */
    assert_ok(lockdb_name(db, "n0", "another", NULL));
    assert_ok(lockdb_cache_distances(cache, pairs, NAMES, distances, NULL, NULL));
    assert_ptr_equal(cache->tables.tables.items[0], shared);
    for (size_t i = 0; i < NAMES; i++)
        assert_int_equal(distances[i], 6);
    lockdb_cache_close(cache);
    assert_int_equal(db->blocks->bytes, 0);
    lockdb_close(db);
}

/* A code as the integer that reads as its digits. */
static lockdb_digits digits_of(lockdb_lock lock, lockdb_code code)
{
    lockdb_digits digits = 0;
    for (lockdb_digits unit = 1; code > 0; unit *= 10, code /= lock.slots)
        digits += code % lock.slots * unit;
    return digits;
}

TEST(one_call_answers_any_mix_of_sets_and_starts)
{
    enum { SETS = 6, STARTS = 3, ROWS = 600, BAD_TARGET = 200, BAD_SET = 400 };
    struct puzzle puzzles[SETS][STARTS];
    struct id ids[SETS];
    lockdb_key keys[SETS + 1] = {[SETS] = {.name = "unknown", .length = 7}};
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    for (size_t set = 0; set < SETS; set++) {
        const struct puzzle own = puzzles[set][0] = puzzle_dense(random_lock(30000), 55);
        ids[set] = add_set(db, &own.set);
        keys[set] = (lockdb_key){.name = ids[set].text, .length = LOCKDB_ID_SIZE - 1};
        for (size_t start = 1; start < STARTS; start++) {
            lockdb_lock lock = own.set.lock;
            lock.start = random_below(own.codes);
            puzzles[set][start] = puzzle_of(lock, own.set.deadends, own.set.count);
        }
    }

    const struct puzzle *asked[ROWS];
    lockdb_code codes[ROWS];
    uint32_t sets[ROWS];
    lockdb_digits starts[ROWS];
    lockdb_digits targets[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        const uint32_t start = random_below(STARTS);
        sets[row] = random_below(SETS);
        asked[row] = &puzzles[sets[row]][start];
        const lockdb_lock lock = asked[row]->set.lock;
        codes[row] = random_below(asked[row]->codes);
        starts[row] = start ? digits_of(lock, lock.start) : LOCKDB_OWN_START;
        targets[row] = digits_of(lock, codes[row]);
    }
    targets[BAD_TARGET] = LOCKDB_NO_DIGITS;
    sets[BAD_SET] = SETS;

    int32_t distances[ROWS];
    uint8_t reasons[ROWS];
    lockdb_code *routes[ROWS];
    lockdb_questions all = {keys,    SETS + 1,  ROWS,    sets,  starts,
                            targets, distances, reasons, routes};
    lockdb_cache *cache;
    assert_ok(lockdb_cache_open(db, &cache, NULL));
    /* First with no room for tables, then loading them, and then with all at hand. */
    for (size_t round = 0; round < 3; round++) {
        cache->tables.budget = round == 0 ? 0 : 1 << 20;
        assert_int_equal(lockdb_cache_answer(cache, &all, NULL), LOCKDB_INVALID);
        assert_int_equal(keys[SETS].status, LOCKDB_NOT_FOUND);
        for (size_t set = 0; set < SETS; set++)
            assert_string_equal(keys[set].id, ids[set].text);
        for (size_t row = 0; row < ROWS; row++) {
            const lockdb_answer answer = {distances[row], (lockdb_reason)reasons[row]};
            if (row == BAD_TARGET || row == BAD_SET)
                assert_int_equal(answer.distance, LOCKDB_UNANSWERED);
            else
                assert_answer(asked[row], codes[row], answer, routes[row]);
            lockdb_route_free(routes[row]);
        }
    }
    lockdb_cache_close(cache);
    lockdb_close(db);
    for (size_t i = 0; i < (size_t)SETS * STARTS; i++)
        puzzle_free(&puzzles[i / STARTS][i % STARTS]);
}

TEST(codes_as_text)
{
    const lockdb_lock lock = {3, 7, 0};
    char text[LOCKDB_CODE_SIZE];
    lockdb_code code;
    assert_ok(lockdb_code_parse(&lock, "106", &code, NULL));
    assert_int_equal(code, 55);
    assert_ok(lockdb_code_format(&lock, 6, text, NULL));
    assert_string_equal(text, "006");
    assert_ok(lockdb_code_format(&(lockdb_lock){8, 10, 0}, 99999999, text, NULL));
    assert_string_equal(text, "99999999");
    assert_int_equal(lockdb_code_parse(&lock, "107", &code, NULL), LOCKDB_INVALID);
    assert_int_equal(lockdb_code_parse(&lock, "10", &code, NULL), LOCKDB_INVALID);
    assert_int_equal(lockdb_code_format(&lock, 343, text, NULL), LOCKDB_INVALID);
}

/* More than the cache takes, so they are decoded on other threads, and one of them is damaged. */
TEST(tables_that_pass_the_cache_by_give_the_same_answers)
{
    enum { SETS = 700, ROWS = 3 * SETS, BROKEN = 500 };
    static struct id ids[SETS];
    static lockdb_key keys[SETS];
    static uint32_t sets[ROWS];
    static lockdb_digits targets[ROWS];
    static int32_t distances[ROWS];
    run("seq -f '[\"%04g\"]' 1 700 | lockdb build > ids");
    char *listed = read_file("ids", NULL);
    for (size_t set = 0; set < SETS; set++) {
        memcpy(ids[set].text, listed + set * LOCKDB_ID_SIZE, ID_DIGITS);
        keys[set] = (lockdb_key){.name = ids[set].text, .length = ID_DIGITS};
    }
    free(listed);
    run("sqlite3 lock.db \"UPDATE lockdb_blocks SET data = x'000000000000' WHERE key = (SELECT key "
        "* "
        "10000 FROM lockdb_sets WHERE id = '$(sed -n 501p ids)')\"");
    for (uint32_t row = 0; row < ROWS; row++) {
        sets[row] = row % SETS;
        targets[row] = row < SETS ? row + 1 : row / SETS * 1000;
    }
    lockdb *db;
    lockdb_cache *cache;
    lockdb_error error;
    assert_ok(lockdb_open("lock.db", LOCKDB_READ, &(lockdb_options){.jobs = 3}, &db, NULL));
    assert_ok(lockdb_cache_open(db, &cache, NULL));
    cache->tables.budget = 1 << 16;
    lockdb_questions all = {keys, SETS, ROWS, sets, .targets = targets, .distances = distances};
    assert_int_equal(lockdb_cache_answer(cache, &all, &error), LOCKDB_DAMAGED);
    assert_non_null(strstr(error.message, ids[BROKEN].text));
    for (uint32_t row = 0; row < ROWS; row++) {
        const int32_t due = row < SETS ? -1 : (int32_t)(row / SETS);
        assert_int_equal(distances[row], sets[row] == BROKEN ? LOCKDB_UNANSWERED : due);
    }
    assert_int_equal(cache->tables.held, 0);
    lockdb_cache_close(cache);
    lockdb_close(db);
}

/* The second call finds the tables of the first kept, and only looks into them. */
TEST(very_many_starts_are_answered_as_few_are)
{
    enum { ROWS = 50000 };
    static lockdb_digits starts[ROWS];
    static lockdb_digits targets[ROWS];
    static int32_t distances[ROWS];
    static uint8_t reasons[ROWS];
    struct puzzle puzzle = puzzle_dense((lockdb_lock){3, 10, 7}, 45);
    lockdb_table *table;
    lockdb_key key = {0};
    assert_ok(lockdb_table_of(&puzzle.set, &table, NULL));
    for (size_t call = 0; call < 2; call++) {
        for (size_t row = 0; row < ROWS; row++) {
            starts[row] = random_below(puzzle.codes);
            targets[row] = random_below(puzzle.codes);
        }
        lockdb_questions all = {&key, 1, ROWS, NULL, starts, targets, distances, reasons, NULL};
        assert_ok(lockdb_table_answer(table, &all, NULL));
    }
    for (size_t row = 0; row < ROWS; row += 97) {
        struct puzzle from =
            puzzle_of((lockdb_lock){3, 10, starts[row]}, puzzle.set.deadends, puzzle.set.count);
        const lockdb_answer due = puzzle_answer(&from, targets[row]);
        assert_int_equal(distances[row], due.distance);
        assert_int_equal(reasons[row], due.reason);
        puzzle_free(&from);
    }
    lockdb_unload(table);
    puzzle_free(&puzzle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_three_examples),
        SANDBOXED(the_faults_of_published_solvers),
        SANDBOXED(ids_are_those_of_sha256sum),
        SANDBOXED(entries_routes_and_reasons_on_many_locks),
        SANDBOXED(every_entry_of_six_wheels_and_of_a_long_corridor),
        SANDBOXED(eight_wheels),
        cmocka_unit_test(a_cached_block_keeps_any_range_of_detours),
        SANDBOXED(blocks_load_on_demand_within_the_budget),
        SANDBOXED(a_bad_target_keeps_the_answers_before_it),
        SANDBOXED(a_loaded_table_outlives_the_place_of_its_set),
        SANDBOXED(pairs_over_more_names_than_the_cache_holds),
        SANDBOXED(all_names_of_a_set_share_one_table),
        SANDBOXED(one_call_answers_any_mix_of_sets_and_starts),
        cmocka_unit_test(codes_as_text),
        SANDBOXED(tables_that_pass_the_cache_by_give_the_same_answers),
        cmocka_unit_test(very_many_starts_are_answered_as_few_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
