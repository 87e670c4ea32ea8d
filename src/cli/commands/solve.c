#include "cli/commands/solve.h"

#include "base/hash.h"
#include "cli/options.h"
#include "cli/output/replies.h"
#include "cli/session.h"

struct solver {
    struct solving solving;
    struct replies replies;
    struct input_row row; /* of the case in hand */
    uint64_t header_hash; /* of the last header that was printed, or 0 */
};

lockdb_status solving_begin(struct solving *solving, struct call *call)
{
    *solving = (struct solving){.call = call};
    const char *target = call->given[OPTION_TARGET];
    call->input.needs_target = !target;
    return target ? options_code(call, "--target", target, &call->input.lock, &solving->target)
                  : LOCKDB_OK;
}

lockdb_status solve_case(const struct solving *solving, const struct puzzle_case *each,
                         struct finding *finding)
{
    struct call *call = solving->call;
    finding->lock = &each->set.lock;
    finding->target = call->given[OPTION_TARGET] ? solving->target : each->target;
    return lockdb_solve(&each->set, finding->target, &finding->answer,
                        finding->wants_route ? &finding->route : NULL, &call->error);
}

static lockdb_status meet_row(void *context, struct case_rows rows, lockdb_status status)
{
    struct solver *solver = context;
    struct call *call = solver->solving.call;
    solver->row = rows.row;
    solver->replies.is_in_json = call->input.appends && rows.header.text.length == 0;
    if (!rows.row.text.bytes && status == LOCKDB_OK && call->input.appends)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--append needs a table with a case a row, or JSON objects; leave it out, or "
                    "pass --format csv");
    if (!rows.row.text.bytes || (status != LOCKDB_OK && !call->input.keeps_going))
        return status;
    /* Files that have the same header make one table. */
    const uint64_t hash = hash_of(rows.header.text.bytes, rows.header.text.length) | 1;
    if (hash != solver->header_hash)
        reply_to_header(&solver->replies, &rows.header);
    solver->header_hash = hash;
    return reply_to_bad_row(call, &solver->replies, &(struct question){.row = rows.row}, status);
}

static lockdb_status print_solution(void *context, const struct puzzle_case *each, size_t file)
{
    (void)file;
    struct solver *solver = context;
    struct finding finding = {.wants_route = solver->replies.wants_routes};
    TRY(solve_case(&solver->solving, each, &finding));
    reply(&solver->replies, &solver->row, NULL, &finding);
    lockdb_route_free(finding.route);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct solver solver = {.replies = replies_for(call)};
    TRY(solving_begin(&solver.solving, call));
    return each_case(call, &(struct case_visitor){print_solution, &solver, meet_row});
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
    .options = TAKES(TARGET) | TAKES(PATH) | TAKES(FORMAT) | TAKES_INPUT | TAKES(APPEND) |
               TAKES(KEEP_GOING),
    .max_operands = ANY_NUMBER,
    .run = run,
};
