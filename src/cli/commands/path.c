#include "cli/output/rows.h"

static lockdb_status print_route(struct call *call, struct rows *rows,
                                 const struct finding *finding, const lockdb_code *wall,
                                 size_t wall_count)
{
    if (rows->format != FORMAT_TEXT) {
        row_finding(rows, finding);
        if (wall_count > 0)
            row_codes(rows, "wall", finding->lock, wall, wall_count);
        else if (call->given[OPTION_WALL])
            row_skip(rows);
    } else if (finding->route) {
        output_route(finding);
    } else {
        output_codes(finding->lock, wall, wall_count, "\n");
    }
    if (rows->format != FORMAT_TEXT || finding->route || wall_count > 0)
        row_end(rows);
    return output_status(&call->error);
}

static lockdb_status print_wall(struct call *call, struct rows *rows, const struct finding *finding)
{
    lockdb_code *deadends;
    lockdb_code *wall = NULL;
    size_t count;
    TRY(lockdb_deadends(call->sets->table, &deadends, &count, &call->error));
    lockdb_status status = lockdb_wall(&(lockdb_set){*finding->lock, deadends, count},
                                       finding->target, &wall, &count, &call->error);
    if (status == LOCKDB_OK)
        status = print_route(call, rows, finding, wall, count);
    lockdb_route_free(deadends);
    lockdb_route_free(wall);
    return status;
}

/* Leaves a route in `finding` for the caller to free. */
static lockdb_status print_routes(struct call *call, struct finding *finding)
{
    lockdb_table *table = call->sets->table;
    const lockdb_code start = finding->lock->start;
    struct rows rows = {.format = call->format,
                        .csv_header = call->given[OPTION_WALL] ? ANSWER_COLUMNS ",path,wall"
                                                               : ANSWER_COLUMNS ",path"};
    finding->wants_route = true;
    TRY(lockdb_explain_from(table, start, finding->target, &finding->answer,
                            call->given[OPTION_ALL] ? NULL : &finding->route, &call->error));
    if (finding->answer.distance < 0 && call->given[OPTION_WALL])
        return print_wall(call, &rows, finding);
    if (finding->answer.distance < 0 || finding->route)
        return print_route(call, &rows, finding, NULL, 0);
    for (size_t length;;) {
        TRY(lockdb_next_route(table, start, finding->target, &finding->route, &length,
                              &call->error));
        if (!finding->route)
            return LOCKDB_OK;
        TRY(print_route(call, &rows, finding, NULL, 0));
    }
}

static lockdb_status print_count(struct call *call, struct finding *finding)
{
    struct rows rows = {.format = call->format, .csv_header = ANSWER_COLUMNS ",routes"};
    const lockdb_options options = work_options(call);
    lockdb_count count;
    TRY(lockdb_explain_from(call->sets->table, finding->lock->start, finding->target,
                            &finding->answer, NULL, &call->error));
    TRY(lockdb_count_routes(call->sets->table, finding->lock->start, &finding->target, &options,
                            &count, &call->error));
    if (call->format != FORMAT_TEXT)
        row_finding(&rows, finding);
    row_count(&rows, count);
    row_end(&rows);
    return LOCKDB_OK;
}

static lockdb_status print_breach(struct call *call, struct finding *finding)
{
    struct rows rows = {.format = call->format, .csv_header = "target,distance,path,breach"};
    const lockdb_options options = work_options(call);
    size_t length;
    size_t passed;
    TRY(lockdb_breach(call->sets->table, finding->lock->start, finding->target, &options,
                      &finding->route, &length, &passed, &call->error));
    finding->answer.distance = (int32_t)length - 1;
    if (call->format == FORMAT_TEXT) {
        output_route(finding);
        output_string(passed > 0 ? "\n" : "");
    } else {
        row_code(&rows, "target", finding->lock, finding->target);
        row_number(&rows, "distance", finding->answer.distance);
        row_route(&rows, finding);
    }
    row_codes(&rows, "breach", finding->lock, finding->route + length, passed);
    row_end(&rows);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    const bool counts = call->given[OPTION_COUNT_ROUTES];
    const bool breaches = call->given[OPTION_BREACH];
    if (counts + breaches + (call->given[OPTION_ALL] || call->given[OPTION_WALL]) > 1)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--count and --breach each go alone; leave out the others of --all, --wall, "
                    "--count and --breach");
    struct finding finding = {.lock = &call->sets->lock};
    terminal_start_clock();
    TRY(load_operand(call));
    TRY(options_code(call, "target", call->operands[1], finding.lock, &finding.target));
    const lockdb_status status = (counts     ? print_count
                                  : breaches ? print_breach
                                             : print_routes)(call, &finding);
    if (status == LOCKDB_OK && finding.answer.distance < 0) {
        say("%s", reason_in_words(&finding).text);
        call->verdict = EXIT_NO;
    }
    lockdb_route_free(finding.route);
    return status;
}

const struct command path_command = {
    .name = "path",
    .operands = "SET TARGET",
    .summary = "show a shortest route to a target",
    .details = "Prints one shortest route, the same on every run; or all of them, in ascending\n"
               "order; or their number. With no route, it says why and exits with 1.\n"
               "With --breach the route may pass deadends, and a second line lists those.\n",
    .example = "  $ lockdb path 67cf2e8fb930da9d 0012\n"
               "  0000 -> 0010 -> 0011 -> 0012\n",
    .options = TAKES(FORMAT) | TAKES_INPUT | TAKES(ALL) | TAKES(COUNT_ROUTES) | TAKES(WALL) |
               TAKES(BREACH) | TAKES(DB),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
