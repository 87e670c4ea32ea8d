/* Every kernel against the oracle. */
#include "search/state.h"
#include "support/oracle.h"

/* The AVX-512 kernel's source without its instructions, so that any processor tests that width. */
static void sweep_wide(struct search *search);
#define SWEEP sweep_wide
#define VECTOR_BYTES 64
#define TARGET
#include "search/sweep_template.h"

/* Kept from one test to the next, as a worker keeps its own from one set to the next. */
static struct search *searches[8];
static size_t search_count;

static int make_searches(void **state)
{
    (void)state;
    searches[search_count++] = must(search_new(KERNEL_PORTABLE));
    searches[0]->sweep = sweep_wide;
    for (enum kernel kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        print_message("kernel %s: %s\n", kernel_name(kernel),
                      kernel_runs_here(kernel) ? "tested" : "does not run here");
        if (kernel_runs_here(kernel))
            searches[search_count++] = must(search_new(kernel));
    }
    return 0;
}

static int free_searches(void **state)
{
    (void)state;
    while (search_count > 0)
        search_free(searches[--search_count]);
    return 0;
}

static int32_t entry_of(const struct lock *lock, const struct deadends *deadends,
                        const struct detours *table, lockdb_code code)
{
    if (bits_has(deadends->bits, code))
        return bits_has(table->indirect, code) ? INT32_MIN : LOCKDB_DEADEND;
    if (!bits_has(table->indirect, code))
        return (int32_t)lock_free_distance(lock, code);
    return detour_of(table, code)
               ? (int32_t)(lock_free_distance(lock, code) + detour_of(table, code))
               : LOCKDB_UNREACHED;
}

/* Returns the greatest distance. */
static int32_t check(struct puzzle puzzle)
{
    struct lock lock;
    struct deadends deadends;
    assert_ok(lock_init(&lock, &puzzle.set.lock, NULL));
    assert_ok(deadends_from(&deadends, &puzzle.set, NULL));
    deadends_identify(&deadends, &lock.spec);
    const int32_t greatest = MAX(puzzle.entries[puzzle_farthest(&puzzle)], -1);
    for (size_t i = 0; i < search_count; i++) {
        const struct detours *table;
        assert_ok(search_table(searches[i], &lock.spec, &deadends, NULL, &table, NULL));
        uint32_t reachable = 0;
        for (lockdb_code code = 0; code < puzzle.codes; code++) {
            reachable += puzzle.entries[code] >= 0;
            if (entry_of(&lock, &deadends, table, code) != puzzle.entries[code])
                fail_msg("search %zu is wrong at %u of lock %u^%u from %u", i, code, lock.slots,
                         lock.wheels, lock.start);
        }
        assert_int_equal(table->reachable, reachable);
        assert_int_equal(table->max_distance, greatest);
    }
    free(deadends.bits);
    puzzle_free(&puzzle);
    return greatest;
}

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

TEST(random_sets_from_empty_to_full)
{
    for (uint32_t percent = 0; percent <= 100; percent++)
        check(puzzle_dense(standard, percent));
    for (size_t count = 0; count < 1000; count += 10)
        check(puzzle_random(standard, count));
}

TEST(mazes)
{
    static const int32_t lengths[MAZES] = {196, 624, 3392};
    for (size_t maze = 0; maze < MAZES; maze++)
        assert_int_equal(check(puzzle_maze(maze)), lengths[maze]);
}

/* Holes in the walls give long corridors forks, loops and short cuts; the start moves too. */
TEST(mazes_with_holes)
{
    struct puzzle snake = puzzle_maze(MAZES - 1);
    static lockdb_code walls[10000];
    size_t long_ones = 0;
    for (uint32_t round = 0; round < 60; round++) {
        size_t count = snake.set.count;
        memcpy(walls, snake.set.deadends, count * sizeof *walls);
        for (uint32_t holes = round % 6; holes > 0; holes--) {
            const uint32_t hole = random_below((uint32_t)count);
            walls[hole] = walls[--count];
        }
        const lockdb_lock lock = {4, 10, round % 4 ? 0 : random_below(10000)};
        long_ones += check(puzzle_of(lock, walls, count)) > 500;
    }
    assert_true(long_ones > 20);
    puzzle_free(&snake);
}

static bool touches_only(const struct lock *lock, const bool *is_live, lockdb_code code,
                         lockdb_code tip)
{
    lockdb_code around[MAX_NEIGHBOURS];
    bool is_clear = !is_live[code];
    for (uint32_t i = lock_neighbours(lock, code, around); i > 0; i--)
        is_clear &= around[i - 1] == tip || !is_live[around[i - 1]];
    return is_clear;
}

/* The snake is cut short, and as many ways lead on from its tip as have room there. */
TEST(long_corridors_end_in_forks_of_many_sizes)
{
    struct puzzle snake = puzzle_snake(4);
    struct lock lock;
    assert_ok(lock_init(&lock, &standard, NULL));
    uint32_t sizes_met = 0;
    for (int32_t length = 250; length < 280; length++) {
        static bool is_live[10000];
        static lockdb_code walls[10000];
        lockdb_code tip = 0;
        for (lockdb_code code = 0; code < 10000; code++) {
            is_live[code] = snake.entries[code] >= 0 && snake.entries[code] <= length;
            tip = snake.entries[code] == length ? code : tip;
        }
        lockdb_code around[MAX_NEIGHBOURS];
        for (uint32_t i = lock_neighbours(&lock, tip, around), ways = 0; i > 0; i--) {
            if (!touches_only(&lock, is_live, around[i - 1], tip))
                continue;
            is_live[around[i - 1]] = true;
            size_t count = 0;
            for (lockdb_code code = 0; code < 10000; code++) {
                if (!is_live[code])
                    walls[count++] = code;
            }
            assert_int_equal(check(puzzle_of(standard, walls, count)), length + 1);
            sizes_met |= 1U << ++ways;
        }
    }
    assert_true(sizes_met >> 5); /* with the way in, that is six: two, in two bits */
    puzzle_free(&snake);
}

TEST(every_way_to_block_the_start)
{
    static const lockdb_code around[] = {1, 9, 10, 90, 100, 900, 1000, 9000, 0};
    for (uint32_t chosen = 0; chosen <= 257; chosen++) {
        lockdb_code deadends[COUNT_OF(around)];
        size_t count = 0;
        for (size_t i = 0; i < COUNT_OF(around); i++) {
            if (chosen >> i & 1)
                deadends[count++] = around[i];
        }
        check(puzzle_of(standard, deadends, count));
    }
}

TEST(other_locks_from_any_start)
{
    for (int round = 0; round < 600; round++)
        check(puzzle_dense(random_lock(20000), random_below(90)));
}

TEST(locks_with_several_outer_wheels)
{
    static const lockdb_lock locks[] = {{6, 7, 31415}, {8, 5, 271828}, {5, 10, 99999}, {7, 6, 1}};
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        check(puzzle_dense(locks[i], 5));
        check(puzzle_dense(locks[i], 75));
    }
}

TEST(a_corridor_longer_than_65535)
{
    assert_int_equal(check(puzzle_snake(7)), 156248);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sets_from_empty_to_full),
        cmocka_unit_test(mazes),
        cmocka_unit_test(mazes_with_holes),
        cmocka_unit_test(long_corridors_end_in_forks_of_many_sizes),
        cmocka_unit_test(every_way_to_block_the_start),
        cmocka_unit_test(other_locks_from_any_start),
        cmocka_unit_test(locks_with_several_outer_wheels),
        cmocka_unit_test(a_corridor_longer_than_65535),
    };
    return cmocka_run_group_tests(tests, make_searches, free_searches);
}
