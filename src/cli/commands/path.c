#include "cli/options.h"
#include "cli/output/answers.h"
#include "cli/output/messages.h"
#include "cli/set_operand.h"

static lockdb_status print_path(struct call *call, const struct loaded_set *set)
{
    struct finding finding = {.lock = &set->lock, .wants_route = true};
    TRY(options_code(call, "target", call->operands[1], &set->lock, &finding.target));
    TRY(lockdb_explain(set->table, finding.target, &finding.answer, &finding.route, &call->error));

    const bool wants_wall = call->given[OPTION_WALL];
    const struct code_array *wall = &finding.wall;
    if (wants_wall && !finding.route)
        TRY(find_wall(call, set, finding.target, &finding.wall));

    struct rows rows = {.format = call->format,
                        .csv_header =
                            wants_wall ? ANSWER_COLUMNS ",path,wall" : ANSWER_COLUMNS ",path"};
    if (call->format != FORMAT_TEXT) {
        row_finding(&rows, &finding);
        if (wants_wall)
            row_codes(&rows, "wall", &set->lock, wall->items, wall->count);
    } else if (finding.route) {
        output_route(&finding);
    } else {
        output_codes(&set->lock, wall->items, wall->count, "\n");
    }
    if (call->format != FORMAT_TEXT || finding.route || wants_wall)
        row_end(&rows);
    if (!finding.route) {
        say(reason_in_words(&finding).text);
        call->verdict = EXIT_NO;
    }
    lockdb_route_free(finding.route);
    lockdb_route_free(wall->items);
    return LOCKDB_OK;
}

const struct command path_command = {
    .name = "path",
    .operands = "SET TARGET",
    .summary = "show a shortest route to a target",
    .details = "Prints one shortest route, the same on every run. With no route, it says why\n"
               "and exits with 1.\n",
    .example = "  $ lockdb path 67cf2e8fb930da9d 0012\n"
               "  0000 -> 0010 -> 0011 -> 0012\n",
    .options = TAKES(FORMAT) | TAKES_INPUT | TAKES(WALL) | TAKES(DB),
    .min_operands = 2,
    .max_operands = 2,
    .run_on_set = print_path,
};
