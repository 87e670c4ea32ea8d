/* The form `table`: a column of deadends, or a case a row. */
#include "input/forms/forms.h"

lockdb_status read_table(struct cases *cases, bool *found, lockdb_error *error)
{
    struct text *text = &cases->text;
    struct draft *draft = &cases->draft;
    const struct header *header = &cases->opening.header;
    text_advance(text, cases->opening.header_length);
    cases->opening.header_length = 0;
    for (;;) {
        struct row_cells cells;
        *found = draft->has[FIELD_DEADENDS];
        if (*found && header->has_cases)
            return LOCKDB_OK;
        TRY(csv_next_row(text, header, &cells, error));
        if (!cells.row.text.bytes)
            return LOCKDB_OK;
        if (!*found)
            draft->parts.place = text->place;
        for (enum field field = 0; field < FIELD_NONE; field++) {
            struct text cell;
            if (!header->column[field])
                continue;
            TRY(csv_cell_text(text, &cells.of[field], &cases->scratch, &cell, error));
            TRY(header->has_cases ? draft_set_cell(draft, field, &cell, error)
                                  : draft_add_code(draft, &cell, error));
        }
        text_advance(text, cells.row.text.length);
        if (header->cells == 1)
            TRY(add_fast_codes(text, GAPS_COLUMN, cases->options, &draft->deadends, error));
    }
}
