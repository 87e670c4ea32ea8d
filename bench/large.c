/* Eight wheels with five million random deadends. */
#include "support/measure.h"
#include "support/workload.h"

#include <sys/wait.h>
#include <unistd.h>

enum { TARGETS = 10000000 };

/* In a child, because a process's peak memory starts from that of its parent. */
static void write_inputs(void)
{
    if (fork() == 0) {
        write_sets("large", 8, 1, 5000000, false);
        write_sets("standard", 4, 1, 500, false);
        write_targets("targets", 8, TARGETS);
        write_targets("standard.targets", 4, TARGETS);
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
    race(builds, COUNT_OF(builds), 5);
    print_heading("8 wheels, 5 million deadends, against the obvious program");
    print_ratio("build, all threads", &builds[1], &obvious, 1, (struct goal){AT_LEAST, 20});
    print_ratio("build, one thread", &builds[0], &obvious, 1, (struct goal){0});
    print_amount("memory", builds[1].peak_mib, "MiB", (struct goal){AT_MOST, 512});

    char large[LOCKDB_ID_SIZE];
    char standard[LOCKDB_ID_SIZE];
    read_id("ids", 0, large);
    check_same_answers(large, "8", "1", "targets");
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
    return 0;
}
