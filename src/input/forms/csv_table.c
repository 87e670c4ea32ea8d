/* The form `table`: a column of deadends, or a case a row. */
#include "base/hash.h"
#include "input/forms/forms.h"

/* Warns of columns that may not mean what they are taken for, or that are not taken at all. */
static void doubt_columns(struct cases *cases, const struct row_cells *cells, bool is_first)
{
    struct table_state *state = &cases->table;
    const struct header *header = &cases->opening.header;
    const struct text *text = &cases->text;
    const struct place place = text->place;
    if (cases->draft.parts.set.lock.start != cases->options->lock.start)
        warn_once(
            cases->options, &state->has_warned, &place,
            "the column \"start\" moves the lock's start; if it means something else, rename it");
    for (size_t i = 0; !header->has_cases && i < MAX_GROUP_COLUMNS && header->groups[i]; i++) {
        const struct cell *cell = &cells->groups[i];
        const uint64_t value =
            hash_of((const char *)text->at + cell->begin, cell->end - cell->begin);
        if (!is_first && value != state->groups[i] &&
            header->groups[i] != header->column[FIELD_DEADENDS])
            warn_once(cases->options, &state->has_warned, &place,
                      "column %zu seems to name several sets, and all rows are read as one; pass "
                      "--name-column to build a set for each name",
                      header->groups[i]);
        state->groups[i] = value;
    }
}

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
        doubt_columns(cases, &cells, !*found);
        text_advance(text, cells.row.text.length);
        if (header->cells == 1)
            TRY(add_fast_codes(text, GAPS_COLUMN, cases->options, &draft->deadends, error));
    }
}
