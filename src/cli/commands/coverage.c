#include "cli/commands/mistakes.h"
#include "cli/output/rows.h"

#include <inttypes.h>
#include <stdio.h>

struct coverage {
    struct catches catches;
    uint64_t cases;
};

static lockdb_status add_case(void *context, const struct puzzle_case *each)
{
    struct coverage *coverage = context;
    struct catches *catches = &coverage->catches;
    if (!is_same_lock(&each->set.lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK))
        return FAIL_AT(&catches->call->error, &each->place,
                       "this case is on another lock, and the known mistakes are those of 4 wheels "
                       "of 10 slots from 0000; leave it out");
    terminal_show_progress(&(struct progress){"trying", 0, 0, ++coverage->cases, "cases"});
    return catches_add(catches, &each->set, each->target, each->place);
}

static void print_mistake(struct rows *rows, lockdb_mistake mistake, const struct place *catcher)
{
    if (rows->format == FORMAT_TEXT && catcher->file) {
        output_format("caught  %s: by %s:%" PRIu64, mistake.name, show_bare(catcher->file).text,
                      catcher->line);
    } else if (rows->format == FORMAT_TEXT) {
        output_format("MISSED  %s: %s. Add a \"%s\" case from `lockdb generate`.", mistake.name,
                      mistake.description, mistake.kind);
    } else {
        row_string(rows, "mistake", mistake.name);
        row_string(rows, "description", mistake.description);
        row_key(rows, "caught");
        output_string(catcher->file ? "true" : "false");
        row_string(rows, "file", catcher->file);
        if (catcher->file)
            row_number(rows, "line", (int64_t)catcher->line);
        else
            row_null(rows, "line");
    }
    row_end(rows);
}

static lockdb_status report(struct call *call, struct coverage *coverage)
{
    struct catches *catches = &coverage->catches;
    TRY(catches_start(catches, call));
    call->input.needs_target = true;
    TRY(each_case(call, add_case, coverage));
    TRY(catches_settle(catches));

    struct rows rows = {.format = call->format,
                        .csv_header = "mistake,description,caught,file,line"};
    size_t caught = 0;
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        print_mistake(&rows, lockdb_mistake_at(i), &catches->caught_at[i]);
        caught += catches->caught_at[i].file != NULL;
    }
    char summary[64];
    snprintf(summary, sizeof summary, "%zu of %zu mistakes caught\n", caught,
             lockdb_mistake_count());
    rows_sum_up(&rows, summary);
    call->verdict = caught < lockdb_mistake_count() ? EXIT_NO : EXIT_DONE;
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct coverage coverage = {0};
    terminal_start_clock();
    const lockdb_status status = report(call, &coverage);
    catches_free(&coverage.catches);
    return status;
}

const struct command coverage_command = {
    .name = "coverage",
    .operands = "[FILE...]",
    .summary = "show which known mistakes a test suite lets through",
    .details = "Runs small wrong solvers on the cases in the files, or in standard input. Prints\n"
               "the first case that catches each, or the kind of generated case that would.\n"
               "Exits with 1 if any gets through. Expected answers are not read: see audit.\n",
    .example = "  $ echo '[\"0000\"] \"0202\"' | lockdb coverage | sed -n 1p\n"
               "  caught  dead-start-missed: by -:1\n"
               "  [exit 1]\n",
    .options = TAKES(FORMAT) | TAKES(FORM) | TAKES(COLUMN) | TAKES(PAD) | TAKES(JOBS),
    .idle_options = TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .run = run,
};
