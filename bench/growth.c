/* From 100,000 sets to a million. The larger input takes 3.5 GB of disk. */
#include "support/measure.h"
#include "support/workload.h"

int main(void)
{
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
    return 0;
}
