#include "cli/replies.h"

#include "cli/output/messages.h"

void append_to_row(const struct input_row *row)
{
    output_text(row->text.bytes, row->text.length);
    for (size_t i = 0; i <= row->missing_cells; i++)
        output_char(row->separator);
}

void print_answer(struct rows *rows, const struct finding *finding)
{
    if (rows->format == FORMAT_TEXT)
        output_number(finding->answer.distance);
    else
        row_finding(rows, finding);
    row_end(rows);
}

lockdb_status tolerate_bad_row(struct call *call, lockdb_status status)
{
    const bool is_unknown_set =
        call->given[OPTION_PAIRS] && (status == LOCKDB_NOT_FOUND || status == LOCKDB_AMBIGUOUS);
    if ((status != LOCKDB_INVALID && !is_unknown_set) || !call->given[OPTION_KEEP_GOING])
        return status;
    say(call->error.message);
    call->verdict = MAX(call->verdict, is_unknown_set ? EXIT_TROUBLE : EXIT_BAD_INPUT);
    return LOCKDB_OK;
}

void print_no_answer(struct rows *rows, struct excerpt target, bool wants_route)
{
    if (rows->format != FORMAT_TEXT) {
        row_bytes(rows, "target", target.bytes, target.length);
        row_null(rows, "distance");
        row_skip(rows);
        if (wants_route)
            row_skip(rows);
    }
    row_end(rows);
}
