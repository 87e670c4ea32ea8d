#include "cli/commands/solve.h"

#include "cli/options.h"
#include "cli/session.h"

lockdb_status solving_begin(struct solving *solving, struct call *call, const char *csv_header)
{
    *solving = (struct solving){.call = call, .rows = {call->format, csv_header, false}};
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
        if (finding.route) {
            output_char('\t');
            output_route(&finding);
        }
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
    return each_case(call, &(struct case_visitor){print_solution, NULL, &solving});
}

const struct command solve_command = {
    .name = "solve",
    .operands = "[FILE...]",
    .summary = "answer one-off cases, with no database",
    .details =
        "Answers each case in the files, or in standard input, by searching from both ends.\n"
        "It stores nothing: for many targets on one set, build and query are faster.\n",
    .example = "  $ echo 'deadends = [\"8888\"], target = \"0009\"' | lockdb solve\n"
               "  1\n",
    .options = TAKES(TARGET) | TAKES(PATH) | TAKES(FORMAT) | TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .run = run,
};
