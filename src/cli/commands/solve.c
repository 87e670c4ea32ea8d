#include "cli/output/replies.h"

struct solving {
    struct call *call;
    struct replies replies;
};

static lockdb_status print_solution(void *context, const struct puzzle_case *each)
{
    struct solving *solver = context;
    struct call *call = solver->call;
    TRY(reply_to_cases(&solver->replies, call));
    if (!each) {
        reply_emptily(&solver->replies,
                      &(struct written_row){NOTHING, NOTHING, NOTHING, call->rows.row});
        return LOCKDB_OK;
    }
    struct finding finding = {.lock = &each->set.lock};
    TRY(target_of(call, each, &finding.target));
    TRY(lockdb_solve(&each->set, finding.target, &finding.answer,
                     solver->replies.wants_routes ? &finding.route : NULL, &call->error));
    reply(&solver->replies, &call->rows.row, NULL, &finding);
    lockdb_route_free(finding.route);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    call->input.needs_target = !call->given[OPTION_TARGET];
    return each_case(call, print_solution, &(struct solving){call, replies_for(call)});
}

const struct command solve_command = {
    .name = "solve",
    .operands = "[FILE...]",
    .summary = "answer one-off cases, with no database",
    .details = "Answers each case in the files, or in standard input, by searching from both\n"
               "ends. It stores nothing: for many targets on one set, build and query are\n"
               "faster. --append and --keep-going are for a table with a case a row, or for\n"
               "JSON Lines.\n",
    .example = "  $ echo 'deadends = [\"8888\"], target = \"0009\"' | lockdb solve\n"
               "  1\n",
    .options = TAKES(TARGET) | TAKES(PATH) | TAKES(FORMAT) | TAKES_INPUT | TAKES_APPEND,
    .appends = "distance",
    .max_operands = ANY_NUMBER,
    .run = run,
};
