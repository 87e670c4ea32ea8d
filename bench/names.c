/* Named sets: building them from a long table, and joining answers onto a table of pairs. */
#include "support/measure.h"
#include "support/workload.h"

enum { SETS = 20000, LONG_ROWS = 10000000, FEW_SETS = 100, ROWS = 5000000 };

static const char join_by_awk[] =
    "NR == FNR { moves[$1 \",\" $2] = $3; next }"
    "{ print $0 \",\" (FNR == 1 ? \"distance\" : moves[$2 \",\" $3]) }";

static void write_inputs(void)
{
    FILE *file = fopen("long.csv", "w");
    CHECK(file && fputs("site,deadend\n", file) >= 0);
    for (size_t row = 0; row < LONG_ROWS; row++)
        fprintf(file, "site-%u,%04u\n", random_below(SETS), 1 + random_below(9999));
    CHECK(fclose(file) == 0 && (file = fopen("asked.csv", "w")) &&
          fputs("row,site,target,note\n", file) >= 0);
    for (size_t row = 0; row < ROWS; row++)
        fprintf(file, "%zu,site-%u,%04u,ok\n", row, random_below(FEW_SETS), random_below(10000));
    CHECK(fclose(file) == 0);
}

static void measure_one_set_of_many_names(void)
{
    shell("mawk 'BEGIN { print \"site,deadend\"; for (i = 0; i < 2e5; i++) print \"n\" i \",0201\" "
          "}' "
          "| lockdb build --name-column site --db one.db;"
          "mawk 'BEGIN { for (i = 0; i < 2e5; i++) print \"n\" i, \"0202\" }' > aliases");
    struct contender query = {
        .argv = WORDS("lockdb", "query", "--pairs", "--db", "one.db", "aliases"), .output = "ours"};
    race(&query, 1, 1);
    shell("test $(grep -c '^4$' ours) = 200000");
    print_heading("--pairs over 200,000 names of one set");
    print_amount("memory", query.peak_mib, "MiB", (struct goal){AT_MOST, 64});
}

static void measure_comparing(void)
{
    shell("for day in 0 1; do mawk -v day=$day 'BEGIN { print \"site,deadend\"; srand(1); "
          "for (i = 0; i < 2e6; i++) printf \"site-%d,%04d\\n\", i / 20, 1 + rand() * 9990 + "
          "(day && i % 2000 == 0) }' | lockdb build --name-column site --db day$day.db; done");
    struct contender all[] = {
        {.argv = WORDS("sh", "-c", "lockdb list --db day1.db")},
        {.argv = WORDS("sh", "-c", "! lockdb diff --against day0.db --db day1.db"),
         .output = "ours"},
        {.argv = WORDS("sh", "-c", "! lockdb diff --against day0.db --db day1.db --format json"),
         .output = "theirs"},
    };
    race(all, COUNT_OF(all), 5);
    shell("test $(grep -c ^change ours) = 1000 && test $(grep -c '\"codes\":[1-9]' theirs) = 1000");
    print_heading("diff --against for 100,000 names, 1% changed, as a multiple of list");
    print_ratio("as text", &all[1], &all[0], 1, (struct goal){AT_MOST, 2});
    print_ratio("as JSON, which counts the codes that differ", &all[2], &all[0], 1,
                (struct goal){AT_MOST, 2});
}

int main(void)
{
    write_inputs();
    struct contender build = {.argv = WORDS("lockdb", "build", "long.csv", "--name-column", "site"),
                              .fresh = "lock.db"};
    race(&build, 1, 3);
    shell("grep '^site-7,' long.csv | cut -d , -f 2 > seven && lockdb dump seven > ours && lockdb "
          "dump site-7 | cmp - ours");
    print_heading("10 million shuffled rows in 20,000 named sets");
    print_amount("build", build.seconds, "s", (struct goal){0});
    print_amount("memory", build.peak_mib, "MiB", (struct goal){AT_MOST, 256});

    shell("for i in $(seq 0 99); do lockdb dump site-$i | sed \"s/^/site-$i,/; s/ /,/\"; done > "
          "tables;"
          "lockdb query --pairs asked.csv --name-column site --format csv | cut -d , -f 1,2 | sed "
          "1d > by-id;"
          "cut -d , -f 2,3 asked.csv | sed 1d > by-name");
    char id[LOCKDB_ID_SIZE];
    read_id("by-id", 0, id);
    struct contender joins[] = {
        {.argv =
             WORDS("lockdb", "query", "--pairs", "asked.csv", "--name-column", "site", "--append")},
        {.argv = WORDS("mawk", "-F,", join_by_awk, "tables", "asked.csv")},
    };
    struct contender lookups[] = {
        {.argv = WORDS("lockdb", "query", "--pairs", "by-name")},
        {.argv = WORDS("lockdb", "query", "--pairs", "by-id")},
        {.argv = WORDS("lockdb", "query", "site-7", "0202")},
        {.argv = WORDS("lockdb", "query", id, "0202")},
    };
    for (size_t i = 0; i < 2; i++) {
        run_once(i ? joins[0].argv : lookups[0].argv, NULL, "ours");
        run_once(i ? joins[1].argv : lookups[1].argv, NULL, "theirs");
        shell("cmp ours theirs");
    }
    race(joins, COUNT_OF(joins), 3);
    race(lookups, 2, 11);
    race(lookups + 2, 2, 301);
    print_heading("5 million pairs over 100 sets, a pair");
    print_ratio("--append on a CSV, against a mawk join", &joins[0], &joins[1], ROWS,
                (struct goal){AT_LEAST, 5});
    print_ratio("by name, as a multiple of by id", &lookups[0], &lookups[1], ROWS,
                (struct goal){AT_MOST, 1.2});
    print_ratio("the same for one query, whole process", &lookups[2], &lookups[3], 1,
                (struct goal){AT_MOST, 1.2});
    measure_one_set_of_many_names();
    measure_comparing();
    return 0;
}
