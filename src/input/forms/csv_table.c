/* The form `table`: a column of deadends, or a case a row. */
#include "input/forms/forms.h"

static lockdb_status read_case_row(struct cases *cases, bool *found, lockdb_error *error)
{
    struct text *text = &cases->text;
    struct row_cells row;
    TRY(csv_next_row(text, &cases->opening.header, &row, error));
    *found = row.count > 0;
    cases->draft.parts.place = text->place;
    for (enum field field = 0; *found && field < FIELD_NONE; field++) {
        struct text cell;
        TRY(csv_cell_text(text, &row.of[field], &cases->scratch, &cell, error));
        TRY(draft_set_cell(&cases->draft, field, &cell, error));
    }
    text_advance(text, row.length);
    return LOCKDB_OK;
}

static lockdb_status read_column(struct cases *cases, bool *found, lockdb_error *error)
{
    struct text *text = &cases->text;
    const struct header *header = &cases->opening.header;
    for (;;) {
        struct row_cells row;
        TRY(csv_next_row(text, header, &row, error));
        *found = cases->draft.has[FIELD_DEADENDS];
        if (row.count == 0)
            return LOCKDB_OK;
        if (!*found)
            cases->draft.parts.place = text->place;
        *found = cases->draft.has[FIELD_DEADENDS] = true;

        struct text cell;
        lockdb_code code;
        TRY(csv_cell_text(text, &row.of[FIELD_DEADENDS], &cases->scratch, &cell, error));
        TRY(read_only_code(&cell, cases->options, &code, error));
        TRY(add_deadend(code, cases->options, &cases->draft.deadends, error));
        text_advance(text, row.length);
        if (header->cells == 1)
            TRY(add_fast_codes(text, GAPS_COLUMN, cases->options, &cases->draft.deadends, NULL,
                               error));
    }
}

lockdb_status read_table(struct cases *cases, bool *found, lockdb_error *error)
{
    text_advance(&cases->text, cases->opening.header_length);
    cases->opening.header_length = 0;
    return cases->opening.header.has_cases ? read_case_row(cases, found, error)
                                           : read_column(cases, found, error);
}
