/*
 * A table with a name and one code a row. A set's rows may stand anywhere, so none is handed out
 * before the end: a set that was cut short by a bad row would be a wrong one.
 */
#include "base/memory.h"
#include "cli/input/forms/forms.h"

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

static struct excerpt name_of(const struct named_rows *rows)
{
    return (struct excerpt){hashed_text(&rows->name), rows->name.length};
}

/* Names are compared exactly, so a slip in one splits its set in two. */
static lockdb_status doubt_new_name(struct cases *cases, struct named_rows *rows,
                                    lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    struct text name = text_over(trimmed(name_of(rows), " ."));
    char plain[MAX_NAME_BYTES];
    size_t length = 0;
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

static lockdb_status begin_set(struct cases *cases, size_t row, struct excerpt name,
                               struct named_rows **rows, lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    const struct csv *csv = &cases->opening.csv;
    const char *cell = csv_cell(csv, row, cases->opening.header.column[COLUMN_OF_SETS])->begin;
    const struct place place = text_place_in(csv->text, csv->rows[row].text.bytes, cell);
    TRY(locate(name_check(name.bytes, name.length, error), place, error));
    if (!(*rows = HASH_ADD(&state->by_name, name.bytes, name.length, struct named_rows)))
        return FAIL_NO_MEMORY(error);
    (*rows)->place = cases->text.place;
    *(state->first ? &state->last->next : &state->first) = *rows;
    state->last = *rows;
    return doubt_new_name(cases, *rows, error);
}

static lockdb_status add_row(struct cases *cases, size_t row, lockdb_error *error)
{
    const struct input_options *options = cases->options;
    const struct csv *csv = &cases->opening.csv;
    const size_t *columns = cases->opening.header.column;
    const struct excerpt name =
        cell_name(csv_cell(csv, row, columns[COLUMN_OF_SETS]), &cases->scratch);
    if (!name.bytes)
        return FAIL_NO_MEMORY(error);
    struct named_rows *rows =
        HASH_FIND(&cases->long_table.by_name, name.bytes, name.length, struct named_rows);
    if (!rows)
        TRY(begin_set(cases, row, name, &rows, error));

    const struct cell *cell = csv_cell(csv, row, columns[FIELD_DEADENDS]);
    const struct excerpt content = cell_content(cell, &cases->scratch);
    lockdb_code code;
    if (!content.bytes)
        return FAIL_NO_MEMORY(error);
    const lockdb_status status = read_code(content, &options->lock, options->pad, &code, error);
    if (status != LOCKDB_OK && is_called(content, "[]")) /* a set without deadends */
        return LOCKDB_OK;
    if (status != LOCKDB_OK)
        return locate(status, text_place_in(csv->text, csv->rows[row].text.bytes, cell->begin),
                      error);
    if (rows->deadends.count == rows->deadends.capacity)
        TRY(make_room_for_deadends(options, &rows->deadends, 1, error));
    rows->deadends.items[rows->deadends.count++] = code;
    return LOCKDB_OK;
}

lockdb_status read_long_table(struct cases *cases, bool *found, lockdb_error *error)
{
    struct long_table_state *state = &cases->long_table;
    struct csv *csv = &cases->opening.csv;
    while (csv->count > 0) { /* at first, it has the header */
        TRY(csv_split(csv, SIZE_MAX, error));
        for (size_t row = 0; row < csv->count; row++) { /* the sets lie all over the heap */
            const struct cell *name =
                csv_cell(csv, row, cases->opening.header.column[COLUMN_OF_SETS]);
            __builtin_prefetch(
                hash_first(&state->by_name, name->begin, (size_t)(name->end - name->begin)));
        }
        for (size_t row = 0; row < csv->count; row++)
            TRY(add_row(cases, row, error));
    }
    if (!(*found = state->first != NULL))
        return LOCKDB_OK;

    struct draft *draft = &cases->draft;
    struct named_rows *rows = take_first(state);
    const lockdb_status status = draft_set_name(draft, name_of(rows), rows->place, error);
    free(draft->deadends.items);
    draft->deadends = rows->deadends;
    draft->has[FIELD_DEADENDS] = true;
    draft->parts.place = rows->place;
    free(rows);
    return status;
}
