/* Keeping a collection: export, removal, and verifying some sets of a large folder. */
#include "support/measure.h"
#include "support/workload.h"

static void compare_export(void)
{
    write_sets("sets", 4, 20000, 500, false);
    struct contender both[] = {{.argv = WORDS("lockdb", "build", "sets"), .fresh = "lock.db"},
                               {.argv = WORDS("lockdb", "export")}};
    race(both, COUNT_OF(both), 9);
    shell("lockdb export | lockdb build --db copy.db > /dev/null; lockdb list > ours; lockdb list "
          "--db copy.db | cmp - ours");
    print_ratio("export of 20,000 sets", &both[1], &both[0], 20000, (struct goal){AT_MOST, 1});
    print_amount("  memory", both[1].peak_mib, "MiB", (struct goal){AT_MOST, 16});
}

static void copy_database(const void *context)
{
    (void)context;
    shell("cp whole.db lock.db && sync");
}

static void compare_removal(void)
{
    write_sets("named", 4, 10000, 500, true);
    write_sets("sets", 4, 100000, 500, false);
    shell("mawk '{ print \"{\\\"n\\\":\\\"site\" NR \"\\\",\" substr($0, 2) }' named | lockdb "
          "build --name-column n --db whole.db > /dev/null;"
          "lockdb build --db whole.db sets > /dev/null");
    struct contender all[] = {{.argv = WORDS("lockdb", "build", "sets"), .fresh = "lock.db"},
                              {.call = copy_database},
                              {.argv = WORDS("lockdb", "remove", "--unnamed"), .output = "ours"}};
    race(all, COUNT_OF(all), 5);
    shell("test $(wc -l < ours) = 100000 && test $(lockdb list | wc -l) = 10000 && lockdb verify");
    print_ratio("remove --unnamed of 100,000 sets among 110,000", &all[2], &all[0], 1e5,
                (struct goal){AT_MOST, 1});
    shell("lockdb export --db whole.db > /dev/null");
    struct contender more = {.argv = WORDS("lockdb", "export", "--db", "whole.db")};
    race(&more, 1, 1);
    print_amount("memory of an export of those 110,000", more.peak_mib, "MiB",
                 (struct goal){AT_MOST, 16});
}

static void compare_verify(void)
{
    shell("mkdir shards; head -n 40000 sets | mawk '{ print \"{\\\"n\\\":\\\"site\" NR "
          "\"\\\",\\\"deadends\\\":\" $0 \"}\" }' | split -l 20 -a 3 - part.;"
          "ls part.* | xargs -P 4 -I @ lockdb build --name-column n --db shards/@.db @ > /dev/null;"
          "seq -f site%.0f 7 40 40000 > chosen");
    struct contender both[] = {
        {.argv = WORDS("xargs", "lockdb", "verify", "--db", "shards"), .input = "chosen"},
        {.argv = WORDS("lockdb", "verify", "--db", "shards")}};
    race(both, COUNT_OF(both), 5);
    print_heading("2,000 shards, as a multiple of verifying all their 40,000 sets");
    print_ratio("verify of 1,000 named sets", &both[0], &both[1], 1, (struct goal){AT_MOST, 1});
}

int main(void)
{
    print_heading("Upkeep, a set, as a multiple of building those sets");
    compare_export();
    compare_removal();
    compare_verify();
    return 0;
}
