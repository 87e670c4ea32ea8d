/* The form `table`: a column of deadends, or a case a row. */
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

static lockdb_status take_cells(struct cases *cases, const struct row_cells *cells,
                                lockdb_error *error)
{
    const struct header *header = &cases->opening.header;
    struct draft *draft = &cases->draft;
    struct text cell;
    for (enum field field = 0; field < FIELD_NONE; field++) {
        if (!header->column[field])
            continue;
        TRY(csv_cell_text(&cases->text, &cells->of[field], &cases->scratch, &cell, error));
        TRY(header->has_cases ? draft_set_cell(draft, field, &cell, error)
                              : draft_add_code(draft, &cell, error));
    }
    if (!header->column[COLUMN_OF_SETS])
        return LOCKDB_OK;
    TRY(csv_cell_name(&cases->text, &cells->name, &cases->scratch, &cell, error));
    return draft_set_name(draft, &cell, error);
}

static lockdb_status read_case_row(struct cases *cases, bool *found, lockdb_error *error)
{
    struct row_cells cells;
    text_advance(&cases->text, cases->table.row.text.length);
    const lockdb_status shape = csv_next_row(&cases->text, &cases->opening.header, &cells, error);
    cases->table.row = cells.row;
    if (!cells.row.text.bytes || shape != LOCKDB_OK)
        return shape;
    *found = true;
    cases->draft.parts.place = cases->text.place;
    TRY(take_cells(cases, &cells, error));
    doubt_columns(cases, &cells, true);
    return LOCKDB_OK;
}

lockdb_status read_table(struct cases *cases, bool *found, lockdb_error *error)
{
    struct text *text = &cases->text;
    struct draft *draft = &cases->draft;
    const struct header *header = &cases->opening.header;
    if (header->has_cases)
        return read_case_row(cases, found, error);
    for (;;) {
        struct row_cells cells;
        *found = draft->has[FIELD_DEADENDS];
        TRY(csv_next_row(text, header, &cells, error));
        if (!cells.row.text.bytes)
            return LOCKDB_OK;
        if (!*found)
            draft->parts.place = text->place;
        TRY(take_cells(cases, &cells, error));
        doubt_columns(cases, &cells, !*found);
        text_advance(text, cells.row.text.length);
        if (header->cells == 1)
            TRY(add_fast_codes(text, GAPS_COLUMN, cases->options, &draft->deadends, error));
    }
}
