/* What people with bulk work have: a CSV to join, and other output formats. */
#include "support/measure.h"
#include "support/workload.h"

#include <string.h>

enum { ROWS = 5000000, TARGETS = 10000000 };

static const char join_by_awk[] =
    "NR == FNR { split($0, cell, \" \"); moves[cell[1]] = cell[2]; next }"
    "{ print $0 \",\" (FNR == 1 ? \"distance\" : moves[$3]) }";

static const char join_by_duckdb[] =
    "COPY (SELECT a.*, b.distance FROM read_csv('rows.csv', all_varchar = true) a JOIN "
    "read_csv('table', delim = ' ', columns = {code: 'VARCHAR', distance: 'INTEGER'}) b ON "
    "a.target = b.code) TO '/dev/stdout' (HEADER)";

/* The untidy copy is quoted, ends its lines with CR LF, and breaks every 20th note in two. */
static void write_rows(void)
{
    static const char *const notes[] = {"ok", "checked twice", "late", "from the archive"};
    FILE *clean = fopen("rows.csv", "w");
    FILE *untidy = fopen("untidy.csv", "w");
    FILE *objects = fopen("rows.jsonl", "w");
    CHECK(clean && untidy && objects);
    fputs("row,user,target,note\n", clean);
    fputs("row,user,target,note\r\n", untidy);
    for (size_t row = 0; row < ROWS; row++) {
        const uint32_t user = random_below(100000);
        const uint32_t target = random_below(10000);
        const char *note = notes[random_below(COUNT_OF(notes))];
        fprintf(clean, "%zu,user%u,%04u,%s\n", row, user, target, note);
        fprintf(untidy, "%zu,\"user%u\",\"%04u\",\"%s%s\"\r\n", row, user, target, note,
                row % 20 ? "" : ",\nsee above");
        fprintf(objects,
                "{\"row\": %zu, \"user\": \"user%u\", \"target\": \"%04u\", \"note\": \"%s\"}\n",
                row, user, target, note);
    }
    CHECK(fclose(clean) == 0 && fclose(untidy) == 0 && fclose(objects) == 0);
}

static void compare_joins(const char *id)
{
    write_rows();
    run_once(WORDS("lockdb", "dump", id), NULL, "table");
    struct contender joins[] = {
        {.argv = WORDS("lockdb", "query", id, "--append"), .input = "rows.csv"},
        {.argv = WORDS("lockdb", "query", id, "--append"), .input = "untidy.csv"},
        {.argv = WORDS("lockdb", "query", id, "--append"), .input = "rows.jsonl"},
        {.argv = WORDS("mawk", "-F,", join_by_awk, "table", "rows.csv")},
        {.argv = WORDS("duckdb", "-c", join_by_duckdb)},
    };
    const bool has_duckdb = is_installed("duckdb");
    run_once(joins[3].argv, NULL, "theirs");
    run_once(joins[1].argv, joins[1].input, "ours");
    shell("tr -d '\"\\r' < ours | sed '/,$/ { N; s/,\\nsee above//; }' | cmp - theirs");
    run_once(joins[2].argv, joins[2].input, "ours");
    shell("sed 's/\"[a-z]*\": *//g; s/, /,/g' ours | tr -d '{}\"' > cells && sed 1d theirs | cmp - "
          "cells");
    run_once(joins[0].argv, joins[0].input, "ours");
    shell("cmp ours theirs");
    if (has_duckdb) {
        run_once(joins[4].argv, NULL, "theirs");
        shell("export LC_ALL=C; sort -o ours ours && sort theirs | cmp - ours");
    }
    race(joins, COUNT_OF(joins) - !has_duckdb, 5);
    print_heading("query --append on a CSV of 4 columns and 5 million rows, a row");
    print_ratio("against a mawk join", &joins[0], &joins[3], ROWS, (struct goal){AT_LEAST, 10});
    if (has_duckdb)
        print_ratio("against DuckDB", &joins[0], &joins[4], ROWS, (struct goal){AT_LEAST, 1});
    else
        puts("  skipped DuckDB, which is not on the PATH");
    print_ratio("with quotes, CR LF and line breaks in cells, as a multiple", &joins[1], &joins[0],
                ROWS, (struct goal){AT_MOST, 0});
    print_ratio("as JSON Lines, likewise", &joins[2], &joins[0], ROWS, (struct goal){AT_MOST, 0});
    print_amount("memory", joins[0].peak_mib, "MiB", (struct goal){AT_MOST, 16});
}

static void compare_formats(const char *id)
{
    static const struct {
        const char *what, *option, *input, *distances;
        double goal;
    } ways[] = {
        {"--pad", "--pad", "unpadded", "cat", 6},
        {"--append", "--append", "targets", "cut -f 2", 6},
        {"--format=csv", "--format=csv", "targets", "tail -n +2 | cut -d , -f 2", 6},
        {"--format=json", "--format=json", "targets", "cut -d : -f 3 | tr , } | cut -d } -f 1", 6},
        {"a comment on every line", NULL, "commented", "cat", 2},
        {"extra cells on every row", NULL, "ragged", "cat", 2},
    };
    write_targets("targets", 4, TARGETS);
    shell("mawk '{ print $0 + 0 }' targets > unpadded;"
          "mawk '{ print $0 \" # row \" NR }' targets > commented;"
          "mawk 'BEGIN { print \"target,note\" } { print $0 \",rooms 4,floor \" NR }' targets > "
          "ragged");
    const char *argvs[COUNT_OF(ways)][5];
    struct contender all[COUNT_OF(ways) + 1];
    struct contender *loop = &all[COUNT_OF(ways)];
    *loop = (struct contender){.argv = WORDS("obvious", "query", "obvious.db", "4", "1"),
                               .input = "targets"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *const argv[] = {"lockdb", "query", id, ways[i].option, NULL};
        all[i] =
            (struct contender){.argv = memcpy(argvs[i], argv, sizeof argv), .input = ways[i].input};
    }
    race(all, COUNT_OF(all), 5);
    run_once(loop->argv, loop->input, "theirs");
    print_heading("10 million targets, a line, against fgets, lookup and printf");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        run_once(all[i].argv, all[i].input, "ours");
        run_once(WORDS("sh", "-c", "eval \"$0\" | cmp - theirs", ways[i].distances), "ours", NULL);
        print_ratio(ways[i].what, &all[i], loop, TARGETS, (struct goal){AT_LEAST, ways[i].goal});
    }
}

int main(void)
{
    char id[LOCKDB_ID_SIZE];
    write_sets("set", 4, 1, 500, false);
    run_once(WORDS("lockdb", "build", "set"), NULL, "ids");
    run_once(WORDS("obvious", "build", "obvious.db", "4"), "set", NULL);
    read_id("ids", 0, id);
    compare_joins(id);
    compare_formats(id);
    return 0;
}
