/* The proof accepts the right table and no other. */
#include "lock/proof.h"
#include "support/oracle.h"

enum { STRETCH = 4096 };

/* False for an entry below its free distance, which no stored table can express. */
static bool enter(struct proof *proof, const struct lock *lock, const int32_t *entries,
                  lockdb_code first, uint32_t count)
{
    uint16_t dead[STRETCH];
    uint16_t indirect[STRETCH];
    uint32_t detours[STRETCH];
    struct block_lists claim = {first, count, 0, 0, dead, indirect, detours};
    for (uint32_t i = 0; i < count; i++) {
        const int32_t entry = entries[first + i];
        const int32_t detour = entry - (int32_t)lock_free_distance(lock, first + i);
        if (entry >= 0 && detour < 0)
            return false;
        if (entry == LOCKDB_DEADEND) {
            dead[claim.dead_count++] = (uint16_t)i;
        } else if (detour != 0) {
            indirect[claim.indirect_count] = (uint16_t)i;
            detours[claim.indirect_count++] = (uint32_t)MAX(detour, 0);
        }
    }
    proof_enter(proof, &claim);
    return true;
}

static bool holds(const struct puzzle *puzzle)
{
    struct lock lock;
    assert_ok(lock_init(&lock, &puzzle->set.lock, NULL));
    struct proof *proof = must(proof_new(&lock.spec));
    bool is_right = true;
    for (lockdb_code first = 0; first < lock.codes; first += STRETCH)
        is_right &= enter(proof, &lock, puzzle->entries, first, MIN(lock.codes - first, STRETCH));
    int32_t farthest = -1;
    lockdb_code fault;
    for (uint32_t part = 0; is_right && part < proof_parts(proof); part++)
        is_right = proof_holds(proof, part, &farthest, &fault);
    if (is_right)
        assert_int_equal(farthest, MAX(puzzle->entries[puzzle_farthest(puzzle)], -1));
    proof_free(proof);
    return is_right;
}

/* The likeliest forgery, and the one that only the bitsets can catch. */
TEST(a_detour_left_out_is_caught)
{
    size_t forged = 0;
    for (int round = 0; round < 200; round++) {
        struct lock lock;
        bool is_forged = false;
        struct puzzle puzzle = puzzle_dense(random_lock(round % 5 ? 3000 : 120000), 60);
        assert_ok(lock_init(&lock, &puzzle.set.lock, NULL));
        for (lockdb_code code = 0; code < puzzle.codes; code++) {
            const int32_t free_distance = (int32_t)lock_free_distance(&lock, code);
            if (puzzle.entries[code] != LOCKDB_DEADEND && puzzle.entries[code] != free_distance) {
                puzzle.entries[code] = free_distance;
                is_forged = true;
            }
        }
        forged += is_forged;
        assert_int_equal(holds(&puzzle), !is_forged);
        puzzle_free(&puzzle);
    }
    assert_true(forged > 100);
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
        cmocka_unit_test(a_detour_left_out_is_caught),
        cmocka_unit_test(any_one_wrong_entry_is_caught),
        cmocka_unit_test(tables_that_agree_with_themselves_are_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
