/* Targets from a cached file to /dev/null, and one target as a whole process. */
#include "support/measure.h"
#include "support/workload.h"

enum { SETS = 1000, TARGETS = 20000000 };

static void write_pairs(void)
{
    static char ids[SETS][LOCKDB_ID_SIZE];
    for (size_t set = 0; set < SETS; set++)
        read_id("ids", set, ids[set]);
    FILE *file = fopen("pairs", "w");
    CHECK(file != NULL);
    for (size_t i = 0; i < TARGETS; i++)
        fprintf(file, "%s %04u\n", ids[random_below(SETS)], random_below(10000));
    CHECK(fclose(file) == 0);
}

/* One set's lines among the pairs must have the obvious program's answers. */
static void check_pairs(const char *id)
{
    run_once(
        WORDS("sh", "-c", "lockdb query --pairs pairs | paste -d ' ' pairs - | grep \"^$0\"", id),
        NULL, "answered");
    run_once(WORDS("sh", "-c", "cut -d ' ' -f 2 answered | obvious query obvious.db 4 1"), NULL,
             "theirs");
    run_once(WORDS("sh", "-c", "cut -d ' ' -f 3 answered | cmp - theirs"), NULL, NULL);
}

int main(void)
{
    char id[LOCKDB_ID_SIZE];
    write_sets("sets", 4, SETS, 500, false);
    write_sets("set", 4, 1, 500, false);
    write_targets("targets", 4, TARGETS);
    run_once(WORDS("lockdb", "build", "sets"), NULL, "ids");
    run_once(WORDS("obvious", "build", "obvious.db", "4"), "sets", NULL);
    read_id("ids", 0, id);
    write_pairs();
    check_same_answers(id, "4", "1", "targets");
    check_pairs(id);

    struct contender bulk[] = {
        {.argv = WORDS("lockdb", "query", id), .input = "targets"},
        {.argv = WORDS("wc", "-l"), .input = "targets"},
        {.argv = WORDS("lockdb", "query", "--pairs"), .input = "pairs"},
        {.argv = WORDS("obvious", "query", "obvious.db", "4", "1"), .input = "targets"},
        {.argv = WORDS("lockdb", "query", "--pairs", "--jobs", "1"), .input = "pairs"},
    };
    const struct contender *loop = &bulk[3];
    race(bulk, COUNT_OF(bulk), 9);
    print_heading("20 million targets, a line");
    print_ratio("against fgets, lookup and printf", &bulk[0], loop, TARGETS,
                (struct goal){AT_LEAST, 30});
    print_ratio("as a multiple of wc -l", &bulk[0], &bulk[1], TARGETS, (struct goal){AT_MOST, 3});
    print_amount("memory", bulk[0].peak_mib, "MiB", (struct goal){AT_MOST, 16});
    print_ratio("--pairs over 1,000 sets, against the same loop", &bulk[2], loop, TARGETS,
                (struct goal){AT_LEAST, 5});

    print_ratio("--pairs on one thread", &bulk[4], loop, TARGETS, (struct goal){0});

    struct contender single[] = {
        {.argv = WORDS("lockdb", "query", id, "0202")},
        {.argv = WORDS("sqlite3", "lock.db", "SELECT 1 FROM lockdb_sets LIMIT 1")},
        {.argv = WORDS("lockdb", "solve", "--target", "0202", "set")},
    };
    struct contender first = {.argv = WORDS("lockdb", "build", "--db", "new.db", "set"),
                              .fresh = "new.db"};
    race(single, COUNT_OF(single), 501);
    race(&first, 1, 21);
    print_heading("One whole process, as a multiple of the sqlite3 shell");
    print_ratio("query one target", &single[0], &single[1], 1, (struct goal){AT_MOST, 1.1});
    print_ratio("solve one target", &single[2], &single[1], 1, (struct goal){AT_MOST, 0});
    print_ratio("build one set into a new database", &first, &single[1], 1,
                (struct goal){AT_MOST, 0});
    return 0;
}
