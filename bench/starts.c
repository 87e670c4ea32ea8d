/* Questions from any start, and routes in bulk. */
#include "baseline/queue_bfs.h"
#include "support/measure.h"
#include "support/samples.h"
#include "support/workload.h"

enum { ROWS = 5000000, TARGETS = 1000000 };

static void write_rows(void)
{
    FILE *file = fopen("rows.csv", "w");
    CHECK(file != NULL);
    fputs("row,origin,target,note\n", file);
    for (size_t row = 0; row < ROWS; row++)
        fprintf(file, "%zu,%04u,%04u,checked\n", row, random_below(CODES), random_below(CODES));
    CHECK(fclose(file) == 0);
}

/* The file "set" has its deadends. */
static void compare_starts(const char *what, double goal)
{
    static const char check_sample[] =
        "mawk -F, 'NR % 49999 == 0 { print $2, $3, $5 }' answers | while read -r start target "
        "moves; do "
        "test $(lockdb solve set --start $start --target $target) = $moves || exit; done";
    run_once(WORDS("lockdb", "build", "set"), NULL, NULL);
    struct contender both[] = {
        {.argv = WORDS("lockdb", "query", "set", "--append", "--start-column", "origin"),
         .input = "rows.csv"},
        {.argv = WORDS("lockdb", "query", "set", "--append"), .input = "rows.csv"}};
    run_once(both[0].argv, "rows.csv", "answers");
    shell(check_sample);
    race(both, COUNT_OF(both), 5);
    print_ratio(what, &both[0], &both[1], ROWS, (struct goal){AT_MOST, goal});
    print_amount("  memory", both[0].peak_mib, "MiB", (struct goal){AT_MOST, 256});
}

static void compare_routes(void)
{
    write_targets("targets", 4, TARGETS);
    shell("for i in 1 2 3 4 5 6 7 8 9 10; do cat targets; done > many");
    struct contender both[] = {
        {.argv = WORDS("lockdb", "query", "set", "--path"), .input = "targets"},
        {.argv = WORDS("lockdb", "query", "set", "--format=csv"), .input = "many"}};
    run_once(both[0].argv, "targets", "routes");
    shell("head -n 2000 routes | paste - targets | head -n 2000 | mawk -F '\\t' -v set=\"$(cat "
          "set)\" '{ printf "
          "\"{\\\"deadends\\\":%s,\\\"target\\\":\\\"%s\\\",\\\"route\\\":\\\"%s\\\"}\\n\", set, "
          "$NF, "
          "(NF > 2 ? $2 : -1) }' | lockdb audit --route-column route > /dev/null");
    shell("mawk '{ codes += $1 + 1 } END { while (codes-- > 0) printf \"x\" }' routes > codes");
    race(both, COUNT_OF(both), 5);
    both[0].seconds /= file_bytes("codes");
    both[1].seconds /= 10.0 * TARGETS;
    print_heading("query --path, a code of route, as a multiple of a target in CSV");
    print_ratio("500 deadends", &both[0], &both[1], 1, (struct goal){AT_MOST, 0});
}

/* Walls across the first wheel, each with one gap, among so many deadends that routes wind. */
static void write_large_maze(void)
{
    FILE *file = fopen("maze", "w");
    CHECK(file != NULL);
    for (uint32_t code = 100; code < 10000000; code++) {
        const uint32_t layer = code / 1000000;
        if (layer % 2 ? code % 1000000 / 100 != layer * 1111 : random_below(100) < 45)
            fprintf(file, "%07u\n", code);
    }
    CHECK(fclose(file) == 0);
}

static void compare_turns(void)
{
    write_large_maze();
    run_once(WORDS("lockdb", "build", "--wheels", "7", "maze", "--name", "large"), NULL, NULL);
    shell("mawk 'BEGIN { for (i = 0; i < 2e6; i++) printf \"%07d,%07d\\n\", 1 + i % 16, rand() * "
          "9999999 }' > rows;"
          "{ echo origin,target; cat rows; } > in-turn; { echo origin,target; sort -s -t , -k 1,1 "
          "rows; } > sorted");
    const char *const *argv =
        WORDS("lockdb", "query", "large", "--append", "--start-column", "origin");
    struct contender both[] = {{.argv = argv, .input = "in-turn", .output = "ours"},
                               {.argv = argv, .input = "sorted", .output = "theirs"}};
    race(both, COUNT_OF(both), 3);
    shell("sort -o ours ours; sort theirs | cmp - ours");
    print_heading("16 starts in turn on seven wheels, as a multiple of the same rows sorted");
    print_ratio("2 million rows", &both[0], &both[1], 2e6, (struct goal){AT_MOST, 1.5});
    print_amount("  memory", both[0].peak_mib, "MiB", (struct goal){AT_MOST, 256});
}

int main(void)
{
    write_rows();
    print_heading("--append with a random start on each row, as a multiple of one start");
    shell("cp \"$LOCKDB_SOURCE\"/data/mazes/snake-3392* set");
    compare_starts("the maze snake-3392", 0);
    write_sets("set", 4, 1, 3000, false);
    compare_starts("3,000 deadends", 0);
    write_sets("set", 4, 1, 500, false);
    compare_starts("500 deadends", 4);
    compare_routes();
    compare_turns();
    return 0;
}
