/* The form `table`: a column of deadends, or a case a row. */
#include "cli/input/forms/forms.h"

/* Warns of columns that may not mean what they are taken for, or that are not taken at all. */
static void doubt_columns(struct cases *cases, bool is_first)
{
    struct table_state *state = &cases->table;
    const struct header *header = &cases->opening.header;
    const struct place place = cases->text.place;
    if (cases->draft.parts.set.lock.start != cases->options->lock.start)
        warn_once(
            cases->options, &state->has_warned, &place,
            "the column \"start\" moves the lock's start; if it means something else, rename it");
    for (size_t i = 0; !header->has_cases && i < MAX_GROUP_COLUMNS && header->groups[i]; i++) {
        const struct cell cell = *csv_cell(&cases->opening.csv, 0, header->groups[i]);
        const uint64_t value = hash_of(cell.begin, (size_t)(cell.end - cell.begin));
        if (!is_first && value != state->groups[i] &&
            header->groups[i] != header->column[FIELD_DEADENDS])
            warn_once(cases->options, &state->has_warned, &place,
                      "column %zu seems to name several sets, and all rows are read as one; pass "
                      "--name-column to build a set for each name",
                      header->groups[i]);
        state->groups[i] = value;
    }
}

static lockdb_status take_cells(struct cases *cases, lockdb_error *error)
{
    const struct header *header = &cases->opening.header;
    const struct csv *csv = &cases->opening.csv;
    struct draft *draft = &cases->draft;
    const char *row = csv->rows->text.bytes;
    for (enum field field = 0; field < FIELD_NONE; field++) {
        if (!header->column[field])
            continue;
        const struct cell *cell = csv_cell(csv, 0, header->column[field]);
        const struct excerpt content = cell_content(cell, &cases->scratch);
        if (!content.bytes)
            return FAIL_NO_MEMORY(error);
        struct text text =
            text_slice(content.bytes, content.length, text_place_in(csv->text, row, cell->begin));
        TRY(header->has_cases ? draft_set_cell(draft, field, &text, error)
                              : draft_add_code(draft, &text, error));
    }
    if (header->column[COLUMN_KIND])
        draft_set_kind(draft,
                       cell_name(csv_cell(csv, 0, header->column[COLUMN_KIND]), &cases->scratch));
    if (header->column[COLUMN_ROUTE]) {
        const struct excerpt route =
            cell_content(csv_cell(csv, 0, header->column[COLUMN_ROUTE]), &cases->scratch);
        TRY(route.bytes ? draft_add_route(draft, is_called(route, "null") ? NOTHING : route, error)
                        : FAIL_NO_MEMORY(error));
    }
    if (!header->column[COLUMN_OF_SETS])
        return LOCKDB_OK;
    const struct cell *cell = csv_cell(csv, 0, header->column[COLUMN_OF_SETS]);
    const struct excerpt name = cell_name(cell, &cases->scratch);
    return name.bytes
               ? draft_set_name(draft, name, text_place_in(csv->text, row, cell->begin), error)
               : FAIL_NO_MEMORY(error);
}

lockdb_status read_table(struct cases *cases, bool *found, lockdb_error *error)
{
    struct csv *csv = &cases->opening.csv;
    struct draft *draft = &cases->draft;
    const struct header *header = &cases->opening.header;
    do {
        const lockdb_status shape = csv_split(csv, 1, error);
        if (header->has_cases)
            cases->row = csv->count ? *csv->rows : (struct input_row){0};
        if (shape != LOCKDB_OK || csv->count == 0)
            return shape;
        text_arrive(csv->text, csv->rows->text.bytes);
        if (!*found)
            draft->parts.place = cases->text.place;
        TRY(take_cells(cases, error));
        doubt_columns(cases, !*found);
        *found = true;
        if (header->cells == 1 && !header->has_cases) {
            text_advance(csv->text, csv->rows->text.length);
            TRY(add_fast_codes(csv->text, GAPS_COLUMN, cases->options, &draft->deadends, error));
            csv_start(csv, csv->text, header->separator);
        }
    } while (!header->has_cases);
    return LOCKDB_OK;
}
