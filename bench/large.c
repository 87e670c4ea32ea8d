/* Eight wheels with five million random deadends, with 55 million, and with a wall. */
#include "lock/lock.h"
#include "support/measure.h"
#include "support/workload.h"

#include <sys/wait.h>
#include <unistd.h>

enum { TARGETS = 10000000 };

/* 55% of the codes, at random, but none near the start, which they might shut in. */
static void write_crowd(void)
{
    const lockdb_lock lock = {8, 10, 0};
    FILE *file = fopen("crowd", "w");
    CHECK(file != NULL);
    for (lockdb_code code = 100; code < code_count(&lock); code++) {
        if (random_below(100) < 55)
            CHECK(fputs(code_text(&lock, code).text, file) >= 0 && fputc('\n', file) >= 0);
    }
    CHECK(fclose(file) == 0);
}

/* Every code at 6 turns from the start, but one on the far side from the target 44444444. */
static void write_wall(void)
{
    struct lock lock;
    FILE *file = fopen("wall", "w");
    CHECK(file && lock_init(&lock, &(lockdb_lock){8, 10, 0}, NULL) == LOCKDB_OK);
    for (lockdb_code code = 0; code < lock.codes; code++) {
        if (lock_free_distance(&lock, code) == 6 && code != 888)
            fprintf(file, "%08u\n", code);
    }
    CHECK(fclose(file) == 0);
}

static void compare_hard_sets(void)
{
    struct contender all[] = {
        {.argv = WORDS("lockdb", "build", "--wheels", "8", "crowd"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "--wheels", "8", "wall"), .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "solve", "--wheels", "8", "--target", "44444444", "wall"),
         .output = "ours"},
    };
    race(all, 1, 1);
    shell("lockdb verify");
    race(all + 1, 2, 3);
    shell("lockdb query --wheels 8 wall 44444444 | cmp - ours");
    print_heading("8 wheels, hard sets");
    print_ratio("solve behind a wall with one gap, as a multiple of its build", &all[2], &all[1], 1,
                (struct goal){AT_MOST, 1.5});
    print_amount("build with 55% of the codes dead", all[0].seconds, "s", (struct goal){0});
    print_amount("  memory", all[0].peak_mib, "MiB", (struct goal){AT_MOST, 256});
}

static void compare_changes(const char *id, const struct contender *build)
{
    shell("tr -d '[]\"' < large | tr , '\\n' | sed 1,10d | lockdb build --wheels 8 --name changed "
          "> /dev/null");
    struct contender all[] = {
        {.argv = WORDS("lockdb", "whatif", id, "55555555")},
        {.argv = WORDS("lockdb", "whatif", id, "12340202")},
        {.argv = WORDS("sh", "-c", "lockdb diff $0 changed; test $? = 1", id), .output = "ours"}};
    race(all, COUNT_OF(all), 3);
    shell("test $(grep -c ' -1 [0-9]' ours) = 10");
    print_heading("8 wheels, as a multiple of the build");
    print_ratio("whatif for the farthest target", &all[0], build, 1, (struct goal){AT_MOST, 10});
    print_ratio("whatif for a nearer one", &all[1], build, 1, (struct goal){AT_MOST, 10});
    print_ratio("diff, with ten deadends changed", &all[2], build, 1, (struct goal){AT_MOST, 3});
    print_amount("  memory", all[2].peak_mib, "MiB", (struct goal){AT_MOST, 256});
}

/* In a child, because a process's peak memory starts from that of its parent. */
static void write_inputs(void)
{
    if (fork() == 0) {
        write_sets("large", 8, 1, 5000000, false);
        write_sets("standard", 4, 1, 500, false);
        write_targets("targets", 8, TARGETS);
        write_targets("standard.targets", 4, TARGETS);
        write_crowd();
        write_wall();
        _exit(EXIT_SUCCESS);
    }
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

int main(void)
{
    write_inputs();
    struct contender obvious = {.argv = WORDS("obvious", "build", "obvious.db", "8"),
                                .input = "large",
                                .fresh = "obvious.db"};
    struct contender builds[] = {
        {.argv = WORDS("lockdb", "build", "--wheels", "8", "--jobs", "1", "large"),
         .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "build", "--wheels", "8", "large"),
         .output = "ids",
         .fresh = "lock.db"},
    };
    race(&obvious, 1, 1);
    race(builds, COUNT_OF(builds), 11);
    print_heading("8 wheels, 5 million deadends, against the obvious program");
    print_ratio("build, all threads", &builds[1], &obvious, 1, (struct goal){AT_LEAST, 20});
    print_ratio("build, one thread", &builds[0], &obvious, 1, (struct goal){0});
    print_ratio("all threads against one", &builds[1], &builds[0], 1, (struct goal){AT_LEAST, 0});
    print_amount("memory", builds[1].peak_mib, "MiB", (struct goal){AT_MOST, 512});

    char large[LOCKDB_ID_SIZE];
    char standard[LOCKDB_ID_SIZE];
    read_id("ids", 0, large);
    check_same_answers(large, "8", "1", "targets");
    compare_changes(large, &builds[1]);
    run_once(WORDS("lockdb", "build", "standard"), NULL, "ids");
    run_once(WORDS("obvious", "build", "standard.db", "4"), "standard", NULL);
    read_id("ids", 0, standard);
    run_once(WORDS("echo", "[\"00000001\"]"), NULL, "one");

    struct contender bulk[] = {
        {.argv = WORDS("lockdb", "query", large), .input = "targets"},
        {.argv = WORDS("obvious", "query", "standard.db", "4", "1"), .input = "standard.targets"},
    };
    struct contender single[] = {
        {.argv = WORDS("lockdb", "query", large, "55550202")},
        {.argv = WORDS("lockdb", "query", standard, "0202")},
        {.argv = WORDS("lockdb", "solve", "--wheels", "8", "--target", "00120202", "one")},
    };
    struct contender far = {
        .argv = WORDS("lockdb", "solve", "--wheels", "8", "--target", "55555555", "one")};
    race(bulk, COUNT_OF(bulk), 5);
    race(single, COUNT_OF(single), 301);
    race(&far, 1, 1);
    print_heading("8 wheels, against the standard lock");
    print_ratio("10 million targets, a line, against fgets and printf", &bulk[0], &bulk[1], TARGETS,
                (struct goal){AT_LEAST, 1});
    print_amount("memory", bulk[0].peak_mib, "MiB", (struct goal){AT_MOST, 256});
    print_ratio("one query, whole process, as a multiple", &single[0], &single[1], 1,
                (struct goal){AT_MOST, 1.2});
    print_amount("solve with one deadend, 7 moves away, whole process", single[2].seconds * 1e3,
                 "ms", (struct goal){0});
    print_amount("solve with one deadend, 40 moves away", far.seconds * 1e3, "ms",
                 (struct goal){0});
    compare_hard_sets();
    return 0;
}
