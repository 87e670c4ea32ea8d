#include "cli/replies.h"

#include "cli/output/messages.h"

void append_to_row(struct excerpt row, char separator, size_t missing_cells)
{
    output_text(row.bytes, row.length);
    for (size_t i = 0; i <= missing_cells; i++)
        output_char(separator);
}

lockdb_status find_answer(struct call *call, lockdb_table *table, struct finding *finding)
{
    /* A reason can take further blocks to find, and text does not show it. */
    if (call->format == FORMAT_TEXT)
        return lockdb_distance(table, finding->target, &finding->answer.distance, &call->error);
    return lockdb_explain(table, finding->target, &finding->answer, NULL, &call->error);
}

void print_answer(struct rows *rows, const struct finding *finding)
{
    if (rows->format == FORMAT_TEXT)
        output_number(finding->answer.distance);
    else
        row_finding(rows, finding);
    row_end(rows);
}

lockdb_status tolerate_bad_target(struct call *call)
{
    if (!call->given[OPTION_KEEP_GOING])
        return LOCKDB_INVALID;
    say(call->error.message);
    call->verdict = EXIT_BAD_INPUT;
    return LOCKDB_OK;
}

void print_no_answer(struct rows *rows, struct excerpt value)
{
    if (rows->format != FORMAT_TEXT) {
        row_bytes(rows, "target", value.bytes, value.length);
        row_null(rows, "distance");
        row_skip(rows);
    }
    row_end(rows);
}
