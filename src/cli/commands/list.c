#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "cli/session.h"

/* A row is left open for its names. */
static bool print_set(void *context, const lockdb_info *info)
{
    struct rows *rows = context;
    if (rows->is_inside_row)
        row_end_with_names(rows);
    row_info(rows, info);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct rows rows = {.format = call->format, .csv_header = INFO_COLUMNS ",names"};
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    /* A heading is for people; a script counts on a row a set. */
    if (call->format == FORMAT_TEXT && output_is_terminal())
        output_info_heading();
    const lockdb_status status =
        lockdb_list_named(call->db, print_set, row_name, &rows, &call->error);
    if (rows.is_inside_row)
        row_end_with_names(&rows);
    TRY(status);
    rows_finish(&rows);
    return LOCKDB_OK;
}

const struct command list_command = {
    .name = "list",
    .operands = "",
    .summary = "list the stored sets",
    .details = "Prints a row for each stored set, in order of id: its id, wheels, slots and\n"
               "start, its numbers of deadends and of reachable codes, its greatest distance,\n"
               "its bytes, and its names.\n",
    .example = "  $ lockdb list --format csv\n"
               "  " INFO_COLUMNS ",names\n"
               "  67cf2e8fb930da9d,4,10,0000,5,9995,20,18,[]\n",
    .options = TAKES(FORMAT) | TAKES(DB),
    .run = run,
};
