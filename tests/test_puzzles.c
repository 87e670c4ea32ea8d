/* Puzzles and their shapes, against the oracle and a search of every symmetry. */
#include "base/dictionary.h"
#include "suite/shape.h"
#include "support/sandbox.h"

enum { MOST_PUZZLES = 120 };

struct order {
    lockdb_lock lock;
    uint32_t distance;
    bool is_unique;
    uint32_t count;
};

struct delivery {
    const struct order *order;
    size_t count;
    char shapes[MOST_PUZZLES][24];
    uint64_t forms[MOST_PUZZLES]; /* as least_form gives them */
};

static bool fills(const struct order *order, const lockdb_code *deadends, size_t count,
                  lockdb_code target)
{
    struct puzzle puzzle = puzzle_of(order->lock, deadends, count);
    double *routes = puzzle_count_routes(&puzzle);
    const bool is_right = puzzle.entries[target] == (int32_t)order->distance &&
                          (!order->is_unique || routes[target] == 1);
    free(routes);
    puzzle_free(&puzzle);
    return is_right;
}

static bool check_puzzle(void *context, const lockdb_case *each)
{
    struct delivery *delivery = context;
    const struct order *order = delivery->order;
    const size_t count = each->set.count;
    struct puzzle open = puzzle_of(order->lock, NULL, 0);
    assert_memory_equal(&each->set.lock, &order->lock, sizeof order->lock);
    assert_int_equal(each->expected, order->distance);
    assert_true(each->expected > open.entries[each->target]);
    puzzle_free(&open);
    assert_true(fills(order, each->set.deadends, count, each->target));
    for (size_t dropped = 0; dropped < count; dropped++) {
        lockdb_code fewer[500];
        memcpy(fewer, each->set.deadends, count * sizeof *fewer);
        fewer[dropped] = fewer[count - 1];
        assert_false(fills(order, fewer, count - 1, each->target));
    }
    delivery->count++;
    return true;
}

static struct delivery *deliver(const struct order *order, uint64_t seed, lockdb_case_fn *visit)
{
    struct delivery *delivery = must(calloc(1, sizeof *delivery));
    delivery->order = order;
    assert_ok(lockdb_puzzles_on(&order->lock, order->distance, order->is_unique, order->count, 500,
                                seed, NULL, visit, delivery, NULL));
    assert_int_equal(delivery->count, order->count);
    return delivery;
}

TEST(a_puzzle_is_as_ordered_and_needs_each_deadend)
{
    static const struct order orders[] = {
        {{4, 10, 0}, 4, false, 2},   {{4, 10, 0}, 5, true, 6},    {{4, 10, 3917}, 9, false, 6},
        {{4, 10, 0}, 12, true, 6},   {{4, 10, 0}, 60, true, 1},   {{1, 10, 7}, 8, true, 2},
        {{2, 9, 40}, 25, false, 30}, {{7, 2, 100}, 11, true, 30}, {{4, 3, 80}, 7, false, 30},
        {{5, 5, 1234}, 14, true, 6}};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        free(deliver(&orders[i], 752, check_puzzle));
}

/* Wheel w goes to the place that digit w of `places` names, reversed if that bit of `signs` is set.
 */
static lockdb_code turned(const struct lock *lock, lockdb_code code, uint32_t places,
                          uint32_t signs)
{
    lockdb_code result = 0;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++, places /= lock->wheels) {
        const uint32_t up =
            lock_digit(lock, code, wheel) + lock->slots - lock_digit(lock, lock->start, wheel);
        const uint32_t digit = (signs >> wheel & 1 ? 2 * lock->slots - up : up) % lock->slots;
        result += digit * lock->stride[places % lock->wheels];
    }
    return result;
}

static bool is_permutation(uint32_t places, uint32_t wheels)
{
    uint32_t taken = 0;
    for (uint32_t wheel = 0; wheel < wheels; wheel++, places /= wheels)
        taken |= 1U << places % wheels;
    return taken == (1U << wheels) - 1;
}

/* The least fingerprint of all the puzzles of this shape. */
static uint64_t least_form(const lockdb_case *each)
{
    static struct drawn_puzzle image;
    struct lock lock;
    assert_ok(lock_init(&lock, &each->set.lock, NULL));
    uint64_t least = UINT64_MAX;
    const uint32_t ways = code_count(&(lockdb_lock){lock.wheels, lock.wheels, 0});
    for (uint32_t way = 0; way < ways << lock.wheels; way++) {
        if (!is_permutation(way % ways, lock.wheels))
            continue;
        image.target = turned(&lock, each->target, way % ways, way / ways);
        for (image.count = 0; image.count < each->set.count; image.count++)
            image.deadends[image.count] =
                turned(&lock, each->set.deadends[image.count], way % ways, way / ways);
        least = MIN(least, puzzle_fingerprint(&image));
    }
    return least;
}

static bool note_shape(void *context, const lockdb_case *each)
{
    struct delivery *delivery = context;
    snprintf(delivery->shapes[delivery->count], sizeof *delivery->shapes, "%s", each->shape);
    delivery->forms[delivery->count++] = least_form(each);
    return true;
}

/* Each order asks for more puzzles than there are shapes. */
TEST(shapes_are_equal_just_for_turned_copies_and_new_ones_come_first)
{
    static const struct order orders[] = {{{4, 10, 2718}, 6, false, MOST_PUZZLES},
                                          {{3, 4, 27}, 5, true, MOST_PUZZLES},
                                          {{5, 2, 9}, 6, false, 60},
                                          {{5, 3, 0}, 4, false, 60}};
    for (const struct order *order = orders; order < orders + COUNT_OF(orders); order++) {
        struct delivery *all = deliver(order, 1, note_shape);
        size_t repeats = 0;
        for (size_t i = 0; i < all->count; i++) {
            bool is_new = true;
            for (size_t j = 0; j < i; j++) {
                assert_int_equal(strcmp(all->shapes[i], all->shapes[j]) == 0,
                                 all->forms[i] == all->forms[j]);
                is_new &= all->forms[i] != all->forms[j];
            }
            assert_false(is_new && repeats > 0);
            repeats += !is_new;
        }
        assert_in_range(repeats, 1, all->count - 2);
        free(all);
    }
}

/* Ten million arrangements tie here, so it would not end if each were tried. */
TEST(a_puzzle_with_every_symmetry_has_a_shape_too)
{
    static struct drawn_puzzle puzzle;
    struct lock lock;
    assert_ok(lock_init(&lock, &(lockdb_lock){8, 5, 0}, NULL));
    puzzle.count = lock_neighbours(&lock, 0, puzzle.deadends);
    assert_int_equal(puzzle_shape(&lock, &puzzle), mix_bits(puzzle_fingerprint(&puzzle)));
}

TEST(the_program_writes_puzzles_that_carry_their_lock)
{
    run("lockdb generate --distance 12 --unique --jobs 1 > one");
    run("lockdb generate --distance 12 --unique --jobs 3 | cmp - one");
    expect("lockdb generate --distance 9 --start 123 --slots 6 -o judge && "
           "cat judge/*.ans | lockdb audit judge/*.in --expected -",
           0, "60 cases, 0 wrong\n", "");
    expect("lockdb generate --distance 9 --start 123 --slots 6 | lockdb audit", 0,
           "60 cases, 0 wrong\n", "");
    expect("lockdb generate --distance 9 --wheels 6 --count 2 --format csv | lockdb audit", 0,
           "2 cases, 0 wrong\n", "changes the lock");
    /* Users keep shapes, so this one must stay. */
    expect("lockdb generate --distance 6 --wheels 1 --count 3 > few; echo $?; head -n 1 few | cut "
           "-d , -f 5-",
           0, "1\n\"wheels\":1,\"slots\":10,\"start\":\"0\",\"shape\":\"s0b6980175e3a792e\"}\n",
           "found only 2");
    expect("lockdb generate --distance 40 --wheels 3 --slots 3", 1, "", "found only 0");
    expect("lockdb generate --distance 9 --wheels 7", 2, "", "up to a million codes");
    expect("lockdb generate --wheels 5", 2, "", "--wheels is for puzzles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_puzzle_is_as_ordered_and_needs_each_deadend),
        cmocka_unit_test(shapes_are_equal_just_for_turned_copies_and_new_ones_come_first),
        cmocka_unit_test(a_puzzle_with_every_symmetry_has_a_shape_too),
        SANDBOXED(the_program_writes_puzzles_that_carry_their_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
