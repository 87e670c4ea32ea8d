/* From 100,000 sets to a million. The larger input takes 3.5 GB of disk. */
#include "support/measure.h"
#include "support/workload.h"

static void compare_pairs(void)
{
    static const char check_sample[] =
        "paste -d ' ' pairs answers | mawk 'NR % 9973 == 0' | while read -r id code moves; do "
        "test $(lockdb query --db many.db $id $code) = $moves || exit; done";
    static const size_t sets[] = {10000, 100000, 200000, 1000000};
    struct contender runs[COUNT_OF(sets)];
    print_heading("--pairs, a pair, as a multiple of 10,000 sets");
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const size_t pairs = MIN(20 * sets[i], 4000000);
        char what[64];
        write_random_pairs("many.ids", sets[i], pairs);
        runs[i] = (struct contender){.input = "pairs", .output = "answers"};
        runs[i].argv = WORDS("lockdb", "query", "--pairs", "--db", "many.db");
        race(&runs[i], 1, i < 2 ? 5 : 1);
        shell(check_sample);
        runs[i].seconds /= (double)pairs;
        snprintf(what, sizeof what, "%zu sets, %zu pairs", sets[i], pairs);
        print_ratio(what, &runs[i], &runs[0], 1, (struct goal){AT_MOST, i == 1 ? 1.5 : 0});
        print_amount("  memory", runs[i].peak_mib, "MiB", (struct goal){AT_MOST, 256});
    }
}

/* With so few deadends, nearly all the time goes to the database. */
static void compare_small_sets(void)
{
    write_sets("few", 4, 40000, 8, false);
    write_sets("many", 4, 400000, 8, false);
    struct contender builds[] = {
        {.argv = WORDS("lockdb", "build", "few"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "many"), .fresh = "lock.db"},
    };
    race(builds, COUNT_OF(builds), 5);
    shell("lockdb verify");
    builds[0].seconds /= 4e4;
    builds[1].seconds /= 4e5;
    print_heading("400,000 sets of 8 deadends, as a multiple of 40,000");
    print_ratio("build, a set", &builds[1], &builds[0], 1, (struct goal){AT_MOST, 1.3});
}

int main(void)
{
    compare_small_sets();
    write_sets("few", 4, 100000, 500, false);
    write_sets("many", 4, 1000000, 500, false);
    struct contender builds[] = {
        {.argv = WORDS("lockdb", "build", "--db", "few.db", "few"),
         .output = "few.ids",
         .fresh = "few.db"},
        {.argv = WORDS("lockdb", "build", "--db", "many.db", "many"),
         .output = "many.ids",
         .fresh = "many.db"},
    };
    race(builds, COUNT_OF(builds), 3);
    CHECK(file_bytes("many.ids") == 1e6 * LOCKDB_ID_SIZE);
    builds[0].seconds /= 1e5;
    builds[1].seconds /= 1e6;

    char ids[2][LOCKDB_ID_SIZE];
    read_id("few.ids", 54321, ids[0]);
    read_id("many.ids", 654321, ids[1]);
    struct contender queries[] = {
        {.argv = WORDS("lockdb", "query", "--db", "few.db", ids[0], "0202")},
        {.argv = WORDS("lockdb", "query", "--db", "many.db", ids[1], "0202")},
    };
    race(queries, COUNT_OF(queries), 501);

    print_heading("A million sets, as a multiple of 100,000");
    print_ratio("build, a set", &builds[1], &builds[0], 1, (struct goal){AT_MOST, 1.5});
    print_ratio("one query, whole process", &queries[1], &queries[0], 1,
                (struct goal){AT_MOST, 1.2});
    print_amount("memory", builds[1].peak_mib, "MiB", (struct goal){AT_MOST, 128});
    print_amount("database, a set", file_bytes("many.db") / 1e6, "bytes",
                 (struct goal){AT_MOST, 600});
    compare_pairs();
    return 0;
}
