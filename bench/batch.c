/* Many sets, from a file to a committed database. */
#include "base/kernel.h"
#include "support/measure.h"
#include "support/samples.h"
#include "support/workload.h"

enum { SETS = 20000 };

static bool add_bytes(void *total, const lockdb_info *info)
{
    *(double *)total += info->bytes;
    return true;
}

static double mean_table_bytes(const char *path, double sets)
{
    lockdb *db;
    double total = 0;
    CHECK(lockdb_open(path, LOCKDB_READ, NULL, &db, NULL) == LOCKDB_OK);
    CHECK(lockdb_list(db, add_bytes, &total, NULL) == LOCKDB_OK);
    lockdb_close(db);
    return total / sets;
}

static void check_sampled_rows(size_t sets)
{
    for (size_t set = 0; set < sets; set += sets / 20) {
        char id[LOCKDB_ID_SIZE];
        char row[24];
        read_id("ids", set, id);
        snprintf(row, sizeof row, "%zu", set + 1);
        check_same_answers(id, "4", row, "targets");
    }
}

static void check_merged(void)
{
    shell("lockdb list > ours && lockdb list --db merged.db | cmp - ours");
}

static void compare_standard(void)
{
    write_sets("sets", 4, SETS, 500, false);
    write_sets("objects", 4, SETS, 500, true);
    struct contender obvious = {.argv = WORDS("obvious", "build", "obvious.db", "4"),
                                .input = "sets",
                                .fresh = "obvious.db"};
    struct contender ours[] = {
        {.argv = WORDS("lockdb", "build", "--jobs", "1", "sets"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "objects"), .fresh = "lock.db"},
        {.argv = WORDS("sh", "-c", "cat sets | lockdb build"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "sets"), .output = "ids", .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "sets")},
        {.argv = WORDS("lockdb", "verify")},
        {.argv = WORDS("lockdb", "merge", "--db", "merged.db", "lock.db"), .fresh = "merged.db"},
        {.argv = WORDS("env", "LOCKDB_KERNEL=avx512", "lockdb", "build", "--db", "wide.db", "sets"),
         .fresh = "wide.db"},
    };
    const struct contender *plain = &ours[3];
    race(&obvious, 1, 3);
    const bool has_avx512 = kernel_runs_here(KERNEL_AVX512);
    race(ours, COUNT_OF(ours) - !has_avx512, 21);
    check_sampled_rows(SETS);
    check_merged();

    print_heading("20,000 sets of 500 deadends, a set, against the obvious program");
    print_ratio("all threads", plain, &obvious, SETS, (struct goal){AT_LEAST, 50});
    print_ratio("one thread", &ours[0], &obvious, SETS, (struct goal){0});
    print_ratio("all threads against one", plain, &ours[0], SETS, (struct goal){AT_LEAST, 1.7});
    print_amount("memory", plain->peak_mib, "MiB", (struct goal){AT_MOST, 128});
    print_amount("stored table", mean_table_bytes("lock.db", SETS), "bytes",
                 (struct goal){AT_MOST, 430});
    print_amount("database", file_bytes("lock.db") / SETS, "bytes", (struct goal){AT_MOST, 600});
    print_heading("The same, as a multiple of that build's time");
    print_ratio("through a pipe", &ours[2], plain, SETS, (struct goal){AT_MOST, 1.3});
    print_ratio("JSON Lines objects", &ours[1], plain, SETS, (struct goal){AT_MOST, 2});
    print_ratio("again, all stored already", &ours[4], plain, SETS, (struct goal){AT_MOST, 0});
    if (has_avx512)
        print_ratio("with the AVX-512 kernel", &ours[7], plain, SETS, (struct goal){AT_MOST, 0});
    print_ratio("verify", &ours[5], plain, SETS, (struct goal){AT_MOST, 1.2});
    print_ratio("merge into a new database", &ours[6], plain, SETS, (struct goal){AT_MOST, 1.2});
}

static void compare_threads(const char *name, size_t sets, double goal)
{
    struct contender all[] = {
        {.argv = WORDS("obvious", "build", "obvious.db", "4"),
         .input = "sets",
         .fresh = "obvious.db"},
        {.argv = WORDS("lockdb", "build", "--jobs", "1", "sets"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "--jobs", "2", "sets"),
         .output = "ids",
         .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "merge", "--db", "merged.db", "lock.db"), .fresh = "merged.db"},
    };
    race(all, 1, 3);
    race(all + 1, COUNT_OF(all) - 1, 9);
    check_sampled_rows(sets);
    check_merged();
    for (size_t jobs = 1; jobs <= 2; jobs++) {
        char what[64];
        snprintf(what, sizeof what, "%s, %s", name, jobs == 1 ? "one thread" : "two threads");
        print_ratio(what, &all[jobs], &all[0], (double)sets,
                    (struct goal){AT_LEAST, jobs == 2 ? goal : 0});
    }
    print_ratio("  merge, as a multiple of that build", &all[3], &all[2], (double)sets,
                (struct goal){AT_MOST, 0});
    print_amount("  stored table", mean_table_bytes("lock.db", (double)sets), "bytes",
                 (struct goal){0});
}

int main(void)
{
    enum { FEWER = 4000 };
    write_targets("targets", 4, 50000);
    compare_standard();
    print_heading("4,000 other sets, a set, against the obvious program");
    write_sets("sets", 4, FEWER, 5, false);
    compare_threads("5 deadends", FEWER, 0);
    write_sets("sets", 4, FEWER, 3000, false);
    compare_threads("3,000 deadends", FEWER, 0);
    write_mazes("corridor-624", FEWER);
    compare_threads("corridor-624", FEWER, 6);
    return 0;
}
