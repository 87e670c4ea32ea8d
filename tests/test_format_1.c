/* Databases as earlier releases wrote them. Never remake a fixture: add one for a new format. */
#include "support/sandbox.h"

static struct puzzle multiples(lockdb_lock lock, lockdb_code step, size_t count)
{
    lockdb_code deadends[2000];
    for (size_t i = 0; i < count; i++)
        deadends[i] = step * (lockdb_code)(i + 1);
    return puzzle_of(lock, deadends, count);
}

TEST(format_1)
{
    const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
    struct {
        const char *id;
        struct puzzle puzzle;
    } sets[] = {
        {EXAMPLE_ID, puzzle_of(standard, example_set.deadends, example_set.count)},
        {"6b9ebacafe046336", multiples(standard, 19, 500)},
        {"686ed5e85c2c36bb", puzzle_maze(0)},
        {"8982b0e36eb1bacb", puzzle_of(standard, (lockdb_code[]){0}, 1)},
        {"876f0038ea92f95c",
         multiples((lockdb_lock){5, 7, 8}, 9, 1800)}, /* a whole block and a short one */
    };
    run("cp \"$SOURCE/tests/fixtures/format-1.db\" lock.db && chmod u+w lock.db");
    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    assert_int_equal(count_sets(db), COUNT_OF(sets));
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        char id[LOCKDB_ID_SIZE];
        assert_ok(lockdb_find(db, &sets[i].puzzle.set, id, NULL));
        assert_string_equal(id, sets[i].id);
        assert_stored(db, id, &sets[i].puzzle);
        puzzle_free(&sets[i].puzzle);
    }
    add_set(db, &(lockdb_set){.lock = standard});
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(db);
}

TEST(format_1_with_the_names_of_release_1_1)
{
    run("cp \"$SOURCE/tests/fixtures/format-1-names.db\" lock.db && chmod u+w lock.db");
    expect("lockdb verify && lockdb list | cut -s -f 2- | LC_ALL=C sort", 0,
           "67cf2e\t北門 \"b\"\nharbour\nnorth\nwide\n", "");
    expect("printf '%s\\n' 'north 0202' '67cf2e 0202' 'harbour 0002' 'wide 00001' 'wide 01235' | "
           "lockdb query --pairs",
           0, "6\n4\n4\n-1\n1\n", "");
    expect("lockdb name north gate && lockdb name --delete 67cf2e && lockdb query 67cf2e 0202 && "
           "lockdb verify",
           0, "6\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(format_1),
                                       SANDBOXED(format_1_with_the_names_of_release_1_1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
