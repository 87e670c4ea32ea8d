#include "cli/options.h"
#include "cli/output/answers.h"
#include "cli/output/messages.h"
#include "cli/set_operand.h"

static lockdb_status print_path(struct call *call, const struct loaded_set *set)
{
    struct finding finding = {.lock = &set->lock, .wants_route = true};
    TRY(options_code(call, "target", call->operands[1], &set->lock, &finding.target));
    TRY(lockdb_explain(set->table, finding.target, &finding.answer, &finding.route, &call->error));

    struct rows rows = {call->format, ANSWER_COLUMNS ",path", false};
    if (call->format != FORMAT_TEXT)
        row_finding(&rows, &finding);
    else if (finding.route)
        output_route(&finding);
    if (call->format != FORMAT_TEXT || finding.route)
        row_end(&rows);
    if (!finding.route) {
        say(reason_in_words(&finding).text);
        call->verdict = EXIT_NO;
    }
    lockdb_route_free(finding.route);
    return LOCKDB_OK;
}

const struct command path_command = {
    .name = "path",
    .operands = "SET TARGET",
    .summary = "show a shortest route to a target",
    .details = "Prints one shortest route, the same on every run. With no route, it says why and\n"
               "exits with 1.\n",
    .example = "  $ lockdb path 67cf2e8fb930da9d 0012\n"
               "  0000 -> 0010 -> 0011 -> 0012\n",
    .options = TAKES(FORMAT) | TAKES_INPUT,
    .min_operands = 2,
    .max_operands = 2,
    .run_on_set = print_path,
};
