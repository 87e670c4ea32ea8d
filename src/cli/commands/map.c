#include "cli/options.h"
#include "cli/output/heat_map.h"
#include "cli/output/messages.h"
#include "cli/set_operand.h"

#include <string.h>
#include <sys/stat.h>

static lockdb_status redirect(struct call *call, const char *path)
{
    struct stat map;
    struct stat database;
    if (stat(path, &map) == 0 && stat(call->db_path, &database) == 0 &&
        map.st_dev == database.st_dev && map.st_ino == database.st_ino)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "%s is the database; write the map to another file", show_bare(path).text);
    return output_redirect(path, &call->error);
}

static lockdb_status draw(struct call *call, const struct loaded_set *set)
{
    if (set->codes > MAX_MAP_CODES)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "a map shows at most 10,000 codes, and this lock has %u; try `lockdb info`",
                    set->codes);
    int32_t entries[MAX_MAP_CODES];
    TRY(lockdb_entries(set->table, 0, set->codes, entries, &call->error));

    const char *target = call->given[OPTION_TARGET];
    struct finding finding = {.lock = &set->lock, .wants_route = target};
    if (target) {
        TRY(options_code(call, "--target", target, &set->lock, &finding.target));
        TRY(lockdb_explain(set->table, finding.target, &finding.answer, &finding.route,
                           &call->error));
    }
    /* Only now, so that a failure leaves an earlier map as it was. */
    const char *path = call->given[OPTION_OUTPUT];
    const lockdb_status status = path && strcmp(path, "-") != 0 ? redirect(call, path) : LOCKDB_OK;
    if (status == LOCKDB_OK)
        output_heat_map(set->info, entries, &finding);
    if (status == LOCKDB_OK && target && !finding.route)
        say(reason_in_words(&finding).text);
    lockdb_route_free(finding.route);
    return status;
}

const struct command map_command = {
    .name = "map",
    .operands = "SET",
    .summary = "draw a table as a heat map in SVG",
    .details =
        "Draws every code, coloured by its distance: the first wheels down, the last across.\n"
        "With --target it draws the route too. The lock may have up to 10,000 codes.\n",
    .example = "  $ lockdb map 67cf2e8fb930da9d --target 0202 -o map.svg\n",
    .options = TAKES(TARGET) | TAKES(OUTPUT) | TAKES_INPUT,
    .min_operands = 1,
    .max_operands = 1,
    .run_on_set = draw,
};
