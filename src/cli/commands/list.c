#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "cli/session.h"

static bool print_set(void *rows, const lockdb_info *info)
{
    row_info(rows, info);
    row_end(rows);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct rows rows = {call->format, INFO_COLUMNS, false};
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    /* A heading is for people; a script counts on a row a set. */
    if (call->format == FORMAT_TEXT && output_is_terminal())
        output_info_heading();
    TRY(lockdb_list(call->db, print_set, &rows, &call->error));
    rows_finish(&rows);
    return LOCKDB_OK;
}

const struct command list_command = {
    .name = "list",
    .operands = "",
    .summary = "list the stored sets",
    .details =
        "Prints a row for each stored set, in order of id: its id, wheels, slots and start,\n"
        "its numbers of deadends and of reachable codes, its greatest distance, and its bytes.\n",
    .example = "  $ lockdb list --format csv\n"
               "  " INFO_COLUMNS "\n"
               "  67cf2e8fb930da9d,4,10,0000,5,9995,20,18\n",
    .options = TAKES(FORMAT),
    .run = run,
};
