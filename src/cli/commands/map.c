#include "cli/options.h"
#include "cli/output/answers.h"
#include "cli/output/terminal.h"
#include "cli/set_operand.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct picture {
    struct byte_array text;
    bool is_whole;
};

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

static void keep_text(void *context, const char *text, size_t length)
{
    struct picture *picture = context;
    picture->is_whole &= byte_array_append(&picture->text, text, length);
}

/* Only a whole map takes the place of an old file. */
static lockdb_status print_picture(struct call *call, const struct picture *picture)
{
    const char *path = call->given[OPTION_OUTPUT];
    if (!picture->is_whole)
        return FAIL_NO_MEMORY(&call->error);
    if (path && strcmp(path, "-") != 0)
        TRY(redirect(call, path));
    output_bytes(picture->text.items, picture->text.count);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    const struct loaded_set *set = call->sets;
    TRY(check_destination(call, call->given[OPTION_OUTPUT]));
    TRY(load_whole_table(call, 0));
    const char *target = call->given[OPTION_TARGET];
    struct finding finding = {.lock = &set->lock};
    if (target) {
        TRY(options_code(call, "--target", target, &set->lock, &finding.target));
        TRY(lockdb_explain(set->table, finding.target, &finding.answer, NULL, &call->error));
    }
    struct picture picture = {.is_whole = true};
    lockdb_status status =
        lockdb_map(set->table, target ? &finding.target : NULL, keep_text, &picture, &call->error);
    if (status == LOCKDB_OK)
        status = print_picture(call, &picture);
    free(picture.text.items);
    if (status == LOCKDB_OK && finding.answer.distance < 0)
        say("%s", reason_in_words(&finding).text);
    return status;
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
