/* The proof accepts the right table and no other. */
#include "lock/proof.h"
#include "support/oracle.h"

static bool holds(const struct puzzle *puzzle)
{
    struct lock lock;
    lockdb_code fault;
    assert_ok(lock_init(&lock, &puzzle->set.lock, NULL));
    for (uint32_t part = 0; part < proof_parts(&lock); part++) {
        if (!proof_holds(&lock, puzzle->entries, part, &fault))
            return false;
    }
    return true;
}

TEST(any_one_wrong_entry_is_caught)
{
    for (int round = 0; round < 300; round++) {
        struct puzzle puzzle =
            puzzle_dense(random_lock(round % 10 ? 3000 : 120000), random_below(80));
        assert_true(holds(&puzzle));
        for (int change = 0; change < 10; change++) {
            int32_t *entry = &puzzle.entries[random_below(puzzle.codes)];
            const int32_t right = *entry;
            const int32_t wrong =
                change == 0 ? LOCKDB_UNREACHED : right + (int32_t)random_below(7) - 3;
            if (right == LOCKDB_DEADEND || wrong == right || wrong < LOCKDB_UNREACHED)
                continue;
            *entry = wrong;
            assert_false(holds(&puzzle));
            *entry = right;
        }
        puzzle_free(&puzzle);
    }
}

TEST(tables_that_agree_with_themselves_are_caught)
{
    struct puzzle puzzle = puzzle_of((lockdb_lock){1, 10, 0}, (lockdb_code[]){2, 7}, 2);
    assert_true(holds(&puzzle));
    memcpy(puzzle.entries + 3, (int32_t[]){1, 0, 1, 2},
           4 * sizeof(int32_t)); /* an island with a start of its own */
    assert_false(holds(&puzzle));
    memcpy(puzzle.entries, (int32_t[]){1, 2, -2, -1, -1, -1, -1, -2, 3, 2},
           10 * sizeof(int32_t)); /* all one too far */
    assert_false(holds(&puzzle));
    puzzle_free(&puzzle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_wrong_entry_is_caught),
        cmocka_unit_test(tables_that_agree_with_themselves_are_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
