#include "cli/output/rows.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static lockdb_status redirect(struct call *call, const char *path)
{
    struct stat map;
    lockdb *db = NULL;
    const bool is_database = stat(path, &map) == 0 && S_ISREG(map.st_mode) && map.st_size > 0 &&
                             lockdb_open(path, LOCKDB_READ, NULL, &db, NULL) == LOCKDB_OK;
    lockdb_close(db);
    if (is_database)
        return FAIL(&call->error, LOCKDB_INVALID, "%s is a database; write the map to another file",
                    show_bare(path).text);
    return output_redirect(path, &call->error);
}

static lockdb_status check_destination(struct call *call, const char *path)
{
    static const char *const others[] = {".png", ".jpg",  ".jpeg", ".gif",  ".webp", ".bmp",
                                         ".tif", ".tiff", ".ico",  ".avif", ".heic", ".pdf",
                                         ".ps",  ".eps",  ".svgz", ".gz"};
    if (!path && output_is_terminal())
        return FAIL(&call->error, LOCKDB_INVALID,
                    "a map is SVG, which a terminal cannot show; pass -o map.svg, and open that in "
                    "a browser");
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < COUNT_OF(others); i++) {
        if (strcasecmp(ending, others[i]) == 0)
            return FAIL(
                &call->error, LOCKDB_INVALID,
                "%s: a map is SVG, not %s; pass -o map.svg, and convert that, as with rsvg-convert",
                show_bare(path).text, others[i] + 1);
    }
    return LOCKDB_OK;
}

static void print_text(void *context, const char *text, size_t length)
{
    (void)context;
    output_bytes(text, length);
}

static lockdb_status run(struct call *call)
{
    const struct loaded_set *set = call->sets;
    const char *path = call->given[OPTION_OUTPUT];
    TRY(check_destination(call, path));
    TRY(load_operand(call));
    TRY(search_from_start(call, call->sets));
    const char *target = call->given[OPTION_TARGET];
    struct finding finding = {.lock = &set->lock};
    if (target) {
        TRY(options_code(call, "--target", target, &set->lock, &finding.target));
        TRY(lockdb_explain(set->table, finding.target, &finding.answer, NULL, &call->error));
    }
    if (path && strcmp(path, "-") != 0)
        TRY(redirect(call, path));
    TRY(lockdb_map(set->table, target ? &finding.target : NULL, print_text, NULL, &call->error));
    if (finding.answer.distance < 0)
        say("%s", reason_in_words(&finding).text);
    return LOCKDB_OK;
}

const struct command map_command = {
    .name = "map",
    .operands = "SET",
    .summary = "draw a table as a heat map in SVG",
    .details = "Draws every code, coloured by its distance: the first wheels down, the last\n"
               "across. With --target it draws the route too, or else the wall that cuts the\n"
               "target off. The lock may have up to 10,000 codes.\n",
    .example = "  $ lockdb map 67cf2e8fb930da9d --target 0202 -o map.svg\n",
    .options = TAKES(TARGET) | TAKES(OUTPUT) | TAKES_INPUT | TAKES(DB),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
