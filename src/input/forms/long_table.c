/*
 * A table with a name and one code a row. A set's rows may stand anywhere, so none is handed out
 * before the end: a set that was cut short by a bad row would be a wrong one.
 */
#include "base/memory.h"
#include "input/forms/forms.h"
#include "input/text/plain_rows.h"

enum { RUN_ROWS = 256 };

static struct named_rows *take_first(struct long_table_state *state)
{
    struct named_rows *first = state->first;
    state->first = first->next;
    free(first->plain);
    return first;
}

void long_table_free(struct long_table_state *state)
{
    while (state->first) {
        struct named_rows *rows = take_first(state);
        free(rows->deadends.items);
        free(rows);
    }
    hash_free(&state->by_name);
    hash_free(&state->by_plain_name);
}

static lockdb_status add_code(const struct cases *cases, struct named_rows *rows, lockdb_code code,
                              lockdb_error *error)
{
    if (rows->deadends.count == rows->deadends.capacity)
        TRY(make_room_for_deadends(cases->options, &rows->deadends, 1, error));
    rows->deadends.items[rows->deadends.count++] = code;
    return LOCKDB_OK;
}

/* Names are compared exactly, so a slip in one splits its set in two. */
static lockdb_status doubt_new_name(struct cases *cases, struct named_rows *rows,
                                    lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    struct text name = text_slice(hashed_text(&rows->name), rows->name.length, rows->place);
    char plain[MAX_NAME_BYTES];
    size_t length = 0;
    text_trim(&name, " .");
    for (struct glyph next; (next = text_glyph(&name, 0)).c != TEXT_END; name.at += next.width) {
        if (next.c >= 0x80)
            length =
                (size_t)((char *)memcpy(plain + length, name.at, next.width) - plain) + next.width;
        else
            plain[length++] = (char)(is_ascii_letter(next.c) ? next.c | 0x20 : next.c);
    }
    const struct plain_name *twin =
        HASH_FIND(&state->by_plain_name, plain, length, struct plain_name);
    if (twin) {
        warn_once(cases->options, &cases->table.has_warned, &rows->place,
                  "%s and %s are read as two sets; if they are one, spell them alike",
                  show_string(hashed_text(twin->written)).text,
                  show_string(hashed_text(&rows->name)).text);
        return LOCKDB_OK;
    }
    if (!(rows->plain = HASH_ADD(&state->by_plain_name, plain, length, struct plain_name)))
        return FAIL_NO_MEMORY(error);
    rows->plain->written = &rows->name;
    return LOCKDB_OK;
}

static lockdb_status add_row(struct cases *cases, const struct row_cells *cells,
                             lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    const char *name = cases->draft.name;
    struct text cell;
    TRY(csv_cell_name(&cases->text, &cells->name, &cases->scratch, &cell, error));
    TRY(draft_set_name(&cases->draft, &cell, error));
    struct named_rows *rows = HASH_FIND(&state->by_name, name, strlen(name), struct named_rows);
    if (!rows) {
        if (!(rows = HASH_ADD(&state->by_name, name, strlen(name), struct named_rows)))
            return FAIL_NO_MEMORY(error);
        rows->place = cases->text.place;
        *(state->first ? &state->last->next : &state->first) = rows;
        state->last = rows;
        TRY(doubt_new_name(cases, rows, error));
    }

    struct token word;
    lockdb_code code;
    TRY(csv_cell_text(&cases->text, &cells->of[FIELD_DEADENDS], &cases->scratch, &cell, error));
    if (text_is_name(cell, "[]")) /* a set without deadends */
        return LOCKDB_OK;
    TRY(read_only_word(&cell, &word, error));
    TRY(token_code(&word, &cases->options->lock, cases->options->pad, &code, error));
    return add_code(cases, rows, code, error);
}

/* Takes the plain rows that follow, up to the first with a new name. */
static lockdb_status add_plain_rows(struct cases *cases, lockdb_error *error)
{
    const struct header *header = &cases->opening.header;
    const struct plain_layout layout = {header->separator, header->cells,
                                        header->column[FIELD_DEADENDS],
                                        header->column[COLUMN_OF_SETS], false};
    lockdb_pair cells[RUN_ROWS];
    struct plain_span spans[RUN_ROWS];
    lockdb_code codes[RUN_ROWS];
    struct plain_rows run = {.cells = cells, .spans = spans};
    for (size_t most = 4;; most = MIN(2 * most, RUN_ROWS)) {
        plain_rows_split(&cases->text, &layout, most, &run);
        const size_t count = plain_rows_codes(&run, cases->options, codes);
        size_t done = 0;
        for (struct named_rows *rows;
             done < count && (rows = HASH_FIND(&cases->long_table.by_name, cells[done].name,
                                               cells[done].name_length, struct named_rows));
             done++)
            TRY(add_code(cases, rows, codes[done], error));
        plain_rows_pass(&cases->text, &run, done);
        if (done < most)
            return LOCKDB_OK;
    }
}

lockdb_status read_long_table(struct cases *cases, bool *found, lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    struct text *text = &cases->text;
    while (!state->is_read) {
        struct row_cells cells;
        TRY(csv_next_row(text, &cases->opening.header, &cells, error));
        state->is_read = !cells.row.text.bytes;
        if (state->is_read)
            break;
        TRY(add_row(cases, &cells, error));
        const size_t length = cells.row.text.length;
        text_advance(text, length + (length < text_rest(text).length));
        TRY(add_plain_rows(cases, error));
    }
    if (!(*found = state->first != NULL))
        return LOCKDB_OK;

    struct draft *draft = &cases->draft;
    struct named_rows *rows = take_first(state);
    const struct text name = text_slice(hashed_text(&rows->name), rows->name.length, rows->place);
    const lockdb_status status = draft_set_name(draft, &name, error);
    free(draft->deadends.items);
    draft->deadends = rows->deadends;
    draft->has[FIELD_DEADENDS] = true;
    draft->parts.place = rows->place;
    free(rows);
    return status;
}
