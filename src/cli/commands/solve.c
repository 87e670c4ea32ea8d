#include "cli/commands/solve.h"

#include "base/hash.h"
#include "cli/options.h"
#include "cli/replies.h"
#include "cli/session.h"

lockdb_status solving_begin(struct solving *solving, struct call *call, const char *csv_header)
{
    *solving =
        (struct solving){.call = call, .rows = {.format = call->format, .csv_header = csv_header}};
    const char *target = call->given[OPTION_TARGET];
    call->input.needs_target = !target;
    return target ? options_code(call, "--target", target, &call->input.lock, &solving->target)
                  : LOCKDB_OK;
}

lockdb_status solve_case(struct solving *solving, const struct puzzle_case *each,
                         struct finding *finding)
{
    struct call *call = solving->call;
    finding->lock = &each->set.lock;
    finding->target = call->given[OPTION_TARGET] ? solving->target : each->target;
    return lockdb_solve(&each->set, finding->target, &finding->answer,
                        finding->wants_route ? &finding->route : NULL, &call->error);
}

/* Files that have the same header make one table. */
static void print_header(struct solving *solving, const struct input_row *header)
{
    const uint64_t hash = hash_of(header->text.bytes, header->text.length) | 1;
    if (hash == solving->header_hash)
        return;
    solving->header_hash = hash;
    append_to_row(header);
    output_string("distance");
    if (solving->call->given[OPTION_PATH])
        output_format("%cpath", header->separator);
    output_char('\n');
}

static lockdb_status meet_row(void *context, struct case_rows rows, lockdb_status status)
{
    struct solving *solving = context;
    struct call *call = solving->call;
    const bool appends = call->given[OPTION_APPEND];
    const bool wants_route = call->given[OPTION_PATH];
    solving->row = rows.row;
    if (!rows.row.text.bytes && status == LOCKDB_OK && appends)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--append needs a table with a case a row; leave it out, or pass --format csv");
    if (!rows.row.text.bytes)
        return status;
    TRY(tolerate_bad_row(call, status));
    if (appends) {
        print_header(solving, &rows.header);
        append_to_row(&rows.row);
    }
    if (status != LOCKDB_OK) {
        if (appends && wants_route)
            output_char(rows.row.separator);
        print_no_answer(&solving->rows, (struct excerpt){"", 0}, wants_route);
    }
    return LOCKDB_OK;
}

static lockdb_status print_solution(void *context, const struct puzzle_case *each, size_t file)
{
    (void)file;
    struct solving *solving = context;
    struct finding finding = {.wants_route = solving->call->given[OPTION_PATH]};
    TRY(solve_case(solving, each, &finding));
    if (solving->rows.format != FORMAT_TEXT) {
        row_finding(&solving->rows, &finding);
    } else {
        output_number(finding.answer.distance);
        if (solving->call->given[OPTION_APPEND] ? finding.wants_route : finding.route != NULL)
            output_char(
                (char)(solving->call->given[OPTION_APPEND] ? solving->row.separator : '\t'));
        if (finding.route)
            output_route(&finding);
    }
    row_end(&solving->rows);
    lockdb_route_free(finding.route);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct solving solving;
    TRY(solving_begin(&solving, call,
                      call->given[OPTION_PATH] ? ANSWER_COLUMNS ",path" : ANSWER_COLUMNS));
    return each_case(call, &(struct case_visitor){print_solution, &solving, meet_row});
}

const struct command solve_command = {
    .name = "solve",
    .operands = "[FILE...]",
    .summary = "answer one-off cases, with no database",
    .details = "Answers each case in the files, or in standard input, by searching from both\n"
               "ends. It stores nothing: for many targets on one set, build and query are\n"
               "faster. --append and --keep-going are for a table with a case a row.\n",
    .example = "  $ echo 'deadends = [\"8888\"], target = \"0009\"' | lockdb solve\n"
               "  1\n",
    .options = TAKES(TARGET) | TAKES(PATH) | TAKES(FORMAT) | TAKES_INPUT | TAKES(APPEND) |
               TAKES(KEEP_GOING),
    .max_operands = ANY_NUMBER,
    .run = run,
};
