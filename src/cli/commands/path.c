#include "cli/options.h"
#include "cli/output/answers.h"
#include "cli/output/messages.h"
#include "cli/routes/routes.h"
#include "cli/set_operand.h"

struct printer {
    struct call *call;
    struct rows rows;
};

/* Or, where there is none, the wall. */
static lockdb_status print_route(void *context, const struct finding *finding)
{
    struct printer *printer = context;
    struct rows *rows = &printer->rows;
    const bool wants_wall = printer->call->given[OPTION_WALL];
    const struct code_array *wall = &finding->wall;
    if (rows->format != FORMAT_TEXT) {
        row_finding(rows, finding);
        if (wants_wall)
            row_codes(rows, "wall", finding->lock, wall->items, wall->count);
    } else if (finding->route) {
        output_route(finding);
    } else {
        output_codes(finding->lock, wall->items, wall->count, "\n");
    }
    if (rows->format != FORMAT_TEXT || finding->route || wants_wall)
        row_end(rows);
    return output_status(&printer->call->error);
}

static lockdb_status print_routes(struct call *call, const struct loaded_set *set,
                                  struct finding *finding)
{
    const bool wants_wall = call->given[OPTION_WALL];
    struct printer printer = {
        call,
        {.format = call->format,
         .csv_header = wants_wall ? ANSWER_COLUMNS ",path,wall" : ANSWER_COLUMNS ",path"}};
    if (wants_wall && !finding->route)
        TRY(find_wall(call, set, finding->target, &finding->wall));
    return call->given[OPTION_ALL] && finding->route
               ? routes_visit(set->table, finding, print_route, &printer, &call->error)
               : print_route(&printer, finding);
}

static lockdb_status print_count(struct call *call, const struct loaded_set *set,
                                 const struct finding *finding)
{
    struct rows rows = {.format = call->format, .csv_header = ANSWER_COLUMNS ",routes"};
    struct route_count count = {"0"};
    if (finding->answer.distance >= 0)
        TRY(routes_count(set->table, finding, &count, &call->error));
    if (call->format != FORMAT_TEXT) {
        row_finding(&rows, finding);
        row_key(&rows, "routes");
    }
    output_string(count.text);
    row_end(&rows);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call, const struct loaded_set *set)
{
    const bool counts = call->given[OPTION_COUNT_ROUTES];
    if (counts && (call->given[OPTION_ALL] || call->given[OPTION_WALL]))
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--count prints only a number; leave out --all and --wall");
    struct finding finding = {.lock = &set->lock, .wants_route = !counts};
    TRY(options_code(call, "target", call->operands[1], &set->lock, &finding.target));
    TRY(lockdb_explain_from(set->table, set->lock.start, finding.target, &finding.answer,
                            counts ? NULL : &finding.route, &call->error));
    const lockdb_status status =
        counts ? print_count(call, set, &finding) : print_routes(call, set, &finding);
    if (status == LOCKDB_OK && finding.answer.distance < 0) {
        say(reason_in_words(&finding).text);
        call->verdict = EXIT_NO;
    }
    lockdb_route_free(finding.route);
    lockdb_route_free(finding.wall.items);
    return status;
}

const struct command path_command = {
    .name = "path",
    .operands = "SET TARGET",
    .summary = "show a shortest route to a target",
    .details = "Prints one shortest route, the same on every run; or all of them, in ascending\n"
               "order; or their number. With no route, it says why and exits with 1.\n",
    .example = "  $ lockdb path 67cf2e8fb930da9d 0012\n"
               "  0000 -> 0010 -> 0011 -> 0012\n",
    .options =
        TAKES(FORMAT) | TAKES_INPUT | TAKES(ALL) | TAKES(COUNT_ROUTES) | TAKES(WALL) | TAKES(DB),
    .min_operands = 2,
    .max_operands = 2,
    .run_on_set = run,
};
