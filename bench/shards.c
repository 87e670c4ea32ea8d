/* Building in shards, and reading a folder of them. */
#include "support/measure.h"
#include "support/workload.h"

/* The recipe is that of docs/shards.md, with a shard for each of two cores. */
static void compare_with_one_build(void)
{
    static const char recipe[] =
        "rm -rf shards; mkdir shards; parallel --pipepart -a few --block -1 "
        "-j 2 -k lockdb build --jobs 1 --db shards/{#}.db";
    struct contender all[] = {
        {.argv = WORDS("lockdb", "build", "--jobs", "2", "few"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "--jobs", "1", "few"), .fresh = "lock.db"},
        {.argv = WORDS("sh", "-c", recipe), .output = "ours"},
        {.argv = WORDS("lockdb", "list"), .output = "listed"},
    };
    race(all, COUNT_OF(all), 7);
    shell("cmp ours few.ids && lockdb list --db shards | cmp - listed");
    print_heading("100,000 sets of 500 deadends, a set");
    print_ratio("two threads against one", &all[0], &all[1], 1e5, (struct goal){AT_LEAST, 1.7});
    print_ratio("two shards by GNU parallel, as a multiple of two threads", &all[2], &all[0], 1e5,
                (struct goal){AT_MOST, 1.3});
    print_ratio("list, likewise", &all[3], &all[0], 1e5, (struct goal){AT_MOST, 0});
}

static void compare_folder(unsigned shards, double goal)
{
    char text[256];
    snprintf(
        text, sizeof text,
        "rm -rf shards; mkdir shards; parallel --pipepart -a few --block $(($(wc -c < few) / %u + "
        "4000)) lockdb build --db shards/{#}.db >/dev/null",
        shards);
    shell(text);
    struct contender all[] = {
        {.argv = WORDS("lockdb", "query", "--pairs", "--db", "few.db", "pairs"),
         .output = "answers"},
        {.argv = WORDS("lockdb", "query", "--pairs", "--db", "shards", "pairs"), .output = "ours"},
    };
    race(all, COUNT_OF(all), 5);
    shell("cmp ours answers");
    snprintf(text, sizeof text, "%u shards", shards);
    print_ratio(text, &all[1], &all[0], 2e6, (struct goal){AT_MOST, goal});
    print_amount("  memory", all[1].peak_mib, "MiB", (struct goal){AT_MOST, 256});

    char id[LOCKDB_ID_SIZE];
    read_id("few.ids", 54321, id);
    struct contender single[] = {{.argv = WORDS("lockdb", "query", "--db", "few.db", id, "0202")},
                                 {.argv = WORDS("lockdb", "query", "--db", "shards", id, "0202")}};
    race(single, COUNT_OF(single), 21);
    print_ratio("  one query, whole process", &single[1], &single[0], 1, (struct goal){AT_MOST, 0});
}

int main(void)
{
    write_sets("few", 4, 100000, 500, false);
    run_once(WORDS("lockdb", "build", "--db", "few.db", "few"), NULL, "few.ids");
    compare_with_one_build();
    write_random_pairs("few.ids", 100000, 2000000);
    print_heading("--pairs over those sets in a folder, a pair, as a multiple of one file");
    compare_folder(16, 2);
    compare_folder(500, 0);
    return 0;
}
