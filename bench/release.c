/* The bulk paths against release 2.0.0, which is built from the git history. */
#include "support/measure.h"
#include "support/samples.h"
#include "support/workload.h"

#include <sqlite3.h>

#define OLD "lockdb-2.0.0"

static void compare(const char *what, struct contender ours, struct contender theirs, double units,
                    double goal)
{
    ours.output = "ours";
    theirs.output = "theirs";
    struct contender both[] = {ours, theirs};
    race(both, COUNT_OF(both), 1);
    shell("cmp ours theirs");
    both[0].output = both[1].output = NULL;
    race(both, COUNT_OF(both), both[0].seconds > 2 ? 3 : 15);
    print_ratio(what, &both[0], &both[1], units, (struct goal){AT_LEAST, goal});
    print_amount("  memory", both[0].peak_mib, "MiB", (struct goal){AT_MOST, 256});
    print_amount("  memory of " OLD, both[1].peak_mib, "MiB", (struct goal){AT_MOST, 0});
}

static void compare_builds(const char *what, double sets, double goal)
{
    compare(what, (struct contender){.argv = WORDS("lockdb", "build", "sets"), .fresh = "lock.db"},
            (struct contender){.argv = WORDS(OLD, "build", "sets"), .fresh = "lock.db"}, sets,
            goal);
}

static void compare_appends(void)
{
    write_sets("set", 4, 1, 500, false);
    run_once(WORDS("lockdb", "build", "set", "--name", "north"), NULL, "id");
    run_once(WORDS("mawk",
                   "BEGIN { print \"row,user,target,note\"; for (i = 0; i < 5e6; i++) "
                   "printf \"%d,user%d,%04d,checked\\n\", i, rand() * 1e5, rand() * 9999 }"),
             NULL, "rows.csv");
    compare(
        "query --append, a row of CSV",
        (struct contender){.argv = WORDS("lockdb", "query", "north", "--append"),
                           .input = "rows.csv"},
        (struct contender){.argv = WORDS(OLD, "query", "north", "--append"), .input = "rows.csv"},
        5e6, 0.9);
    write_targets("targets", 4, 20000000);
    compare("query, a line of a list",
            (struct contender){.argv = WORDS("lockdb", "query", "north"), .input = "targets"},
            (struct contender){.argv = WORDS(OLD, "query", "north"), .input = "targets"}, 2e7, 0.9);
}

struct question {
    sqlite3 *db;
    int64_t *sum;
};

static void ask(const void *context)
{
    const struct question *question = context;
    sqlite3_stmt *statement;
    CHECK(sqlite3_prepare_v2(question->db, "SELECT sum(lock_distance(site, code)) FROM asked", -1,
                             &statement, NULL) == SQLITE_OK);
    CHECK(sqlite3_step(statement) == SQLITE_ROW);
    *question->sum = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
}

static void compare_sql(void)
{
    shell("sqlite3 lock.db \"CREATE TABLE asked AS "
          "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999999) "
          "SELECT id AS site, printf('%04d', i * 7919 % 10000) AS code "
          "FROM n CROSS JOIN lockdb_sets ON key = 1 + i * 613 % 1000\"");
    const char *const extensions[] = {getenv("LOCKDB_EXTENSION"), "../" OLD ".so"};
    int64_t sums[] = {0, 1};
    struct question questions[2];
    struct contender both[2];
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        questions[i].sum = &sums[i];
        CHECK(sqlite3_open_v2("lock.db", &questions[i].db,
                              SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK);
        sqlite3_enable_load_extension(questions[i].db, 1);
        CHECK(sqlite3_load_extension(questions[i].db, extensions[i], "sqlite3_lockdb_init", NULL) ==
              SQLITE_OK);
        both[i] = (struct contender){.call = ask, .context = &questions[i]};
    }
    race(both, COUNT_OF(both), 9);
    CHECK(sums[0] == sums[1]);
    print_ratio("lock_distance over 1,000 sets, a row", &both[0], &both[1], 1e6,
                (struct goal){AT_LEAST, 0});
    for (size_t i = 0; i < COUNT_OF(both); i++)
        sqlite3_close(questions[i].db);
}

#define PAIRS(program, ...)                                                        \
    {                                                                              \
        .argv = WORDS(program, "query", "--pairs", "--db", "many.db", __VA_ARGS__) \
    }

static void compare_pairs(void)
{
    write_sets("sets", 4, 400000, 500, false);
    run_once(WORDS("lockdb", "build", "--db", "many.db", "sets"), NULL, "ids");
    write_random_pairs("ids", 1000, 20000000);
    compare("--pairs over 1,000 sets, a pair", (struct contender)PAIRS("lockdb", "pairs"),
            (struct contender)PAIRS(OLD, "pairs"), 2e7, 0.8);
    write_random_pairs("ids", 50000, 4000000);
    compare("--pairs over 50,000 sets, a pair", (struct contender)PAIRS("lockdb", "pairs"),
            (struct contender)PAIRS(OLD, "pairs"), 4e6, 1.25);
    write_random_pairs("ids", 400000, 4000000);
    compare("--pairs over 400,000 sets, a pair", (struct contender)PAIRS("lockdb", "pairs"),
            (struct contender)PAIRS(OLD, "pairs"), 4e6, 1.5);

    struct contender ways[] = {PAIRS("lockdb", "pairs"), PAIRS("lockdb", "pairs", "--format=csv"),
                               PAIRS("lockdb", "pairs", "--wheels=4")};
    run_once(ways[1].argv, NULL, "ours");
    shell("sed 1d ours | cut -d , -f 3 | cmp - theirs");
    run_once(ways[2].argv, NULL, "ours");
    shell("cmp ours theirs");
    race(ways, COUNT_OF(ways), 3);
    print_heading("The same pairs, as a multiple of plain output");
    print_ratio("--format csv", &ways[1], &ways[0], 4e6, (struct goal){AT_MOST, 1.5});
    print_amount("  memory", ways[1].peak_mib, "MiB", (struct goal){AT_MOST, 256});
    print_ratio("--wheels 4", &ways[2], &ways[0], 4e6, (struct goal){AT_MOST, 1.5});
}

/* The two draw other puzzles, so there is no output to compare. */
static void compare_puzzles(void)
{
    struct contender both[] = {
        {.argv = WORDS("lockdb", "generate", "--count", "1000", "--distance", "12", "--unique")},
        {.argv = WORDS(OLD, "generate", "--count", "1000", "--distance", "12", "--unique")}};
    race(both, COUNT_OF(both), 5);
    print_ratio("1,000 puzzles of a unique 12, a puzzle", &both[0], &both[1], 1000,
                (struct goal){AT_LEAST, 0.5});
}

int main(void)
{
    if (!is_installed(OLD)) {
        puts("\nThe history lacks release 2.0.0, so that comparison is skipped.");
        return 0;
    }
    print_heading("Against release 2.0.0");
    write_mazes("corridor-624", 4000);
    compare_builds("build of 4,000 maze variants, a set", 4000, 0.9);
    write_sets("sets", 4, 20000, 500, false);
    compare_builds("build of 20,000 sets of 500, a set", 20000, 0.9);
    compare("the same build again, with all stored",
            (struct contender){.argv = WORDS("lockdb", "build", "sets")},
            (struct contender){.argv = WORDS(OLD, "build", "sets")}, 20000, 0);
    compare_appends();
    compare_puzzles();
    compare_sql();
    compare_pairs();
    return 0;
}
