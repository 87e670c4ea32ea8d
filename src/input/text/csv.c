#include "input/text/csv.h"

#include "input/text/token.h"

#include <string.h>

struct splitter {
    struct text *text;
    char separator;
    size_t offset;
    bool has_ended; /* `offset` is then that of the line end */
};

static bool ends_cell(const struct splitter *splitter, int32_t byte)
{
    return byte == splitter->separator || byte == '\n' || byte == '\r' || byte == TEXT_END;
}

static size_t skip_padding(const struct splitter *splitter, size_t offset)
{
    for (struct glyph next; (next = text_glyph(splitter->text, offset)).c == ' ' &&
                            !ends_cell(splitter, splitter->text->at[offset]);)
        offset += next.width;
    return offset;
}

/* Finds the closing quote. A stray opening one must not swallow the rows below in silence. */
static lockdb_status split_quoted(struct splitter *splitter, size_t opening, struct cell *cell,
                                  lockdb_error *error)
{
    struct text *text = splitter->text;
    bool spans_lines = false;
    size_t at = opening + 1;
    for (int32_t byte; (byte = text_byte(text, at)) != TEXT_END &&
                       (byte != '"' || text_byte(text, at + 1) == '"');) {
        spans_lines |= byte == '\n' || byte == '\r';
        at += byte == '"' ? 2 : 1;
        TRY(text_pace_ahead(text, at));
    }
    if (text_byte(text, at) != TEXT_END) {
        splitter->offset = skip_padding(splitter, at + 1);
        if (ends_cell(splitter, text_byte(text, splitter->offset)))
            *cell = (struct cell){opening + 1, at, true};
        if (cell->is_quoted || !spans_lines)
            return LOCKDB_OK;
    }
    const struct place place = text_place_at(text, opening);
    return FAIL_AT(error, &place,
                   "this quote is never closed; close it, or get the rest of the file");
}

static lockdb_status split_cell(struct splitter *splitter, struct cell *cell, lockdb_error *error)
{
    *cell = (struct cell){.begin = splitter->offset};
    const size_t first = skip_padding(splitter, splitter->offset);
    if (text_byte(splitter->text, first) == '"')
        TRY(split_quoted(splitter, first, cell, error));
    while (!ends_cell(splitter, text_byte(splitter->text, splitter->offset)))
        splitter->offset += text_glyph(splitter->text, splitter->offset).width;
    if (!cell->is_quoted)
        cell->end = splitter->offset;
    splitter->has_ended = text_byte(splitter->text, splitter->offset) != splitter->separator;
    splitter->offset += !splitter->has_ended;
    return LOCKDB_OK;
}

/* For guessing at a line: a cell that does not split ends it. */
static bool next_cell(struct splitter *splitter, struct text *content)
{
    struct cell cell;
    if (splitter->has_ended || split_cell(splitter, &cell, NULL) != LOCKDB_OK)
        return false;
    *content =
        text_slice(splitter->text->at + cell.begin, cell.end - cell.begin, splitter->text->place);
    return true;
}

static bool is_blank(struct text text, const char *blanks)
{
    for (size_t bytes; (bytes = text_skip(&text, 0, blanks)) > 0;)
        text.at += bytes;
    return text.at == text.end;
}

bool text_is_name(struct text text, const char *name)
{
    const size_t begin = text_skip(&text, 0, " \"'");
    const size_t length = text_match(&text, begin, name);
    text.at += begin + length;
    return length > 0 && is_blank(text, " \"'");
}

struct cell_count csv_count_cells(struct text line, char separator)
{
    struct splitter splitter = {.text = &line, .separator = separator};
    struct cell_count count = {0};
    for (struct text cell; next_cell(&splitter, &cell);) {
        count.all++;
        if (!is_blank(cell, " "))
            count.used = count.all;
    }
    return count;
}

/* The column called `name`. If there are two, the header notes it. */
static size_t find_column(struct text line, const char *name, struct header *header)
{
    struct splitter splitter = {.text = &line, .separator = header->separator};
    size_t found = NO_COLUMN;
    struct text cell;
    for (size_t column = 0; name && next_cell(&splitter, &cell); column++) {
        if (!text_is_name(cell, name))
            continue;
        if (found != NO_COLUMN)
            header->repeated_name = name;
        found = column;
    }
    return found;
}

static bool find_columns(struct text line, enum field field, const struct input_options *options,
                         struct header *header)
{
    const bool may_guess = !options->column || options->column_is_optional;
    const char *const names[] = {options->column, field_name(field),
                                 field == FIELD_DEADENDS ? "deadend" : NULL, "code"};
    size_t chosen = NO_COLUMN;
    for (size_t i = 0; chosen == NO_COLUMN && i < (may_guess ? COUNT_OF(names) : 1); i++)
        chosen = find_column(line, names[i], header);
    if (chosen == NO_COLUMN)
        return false;

    struct header cases = *header;
    cases.has_cases = true;
    for (enum field each = 0; each < FIELD_NONE; each++) {
        header->column[each] = each == field ? chosen : NO_COLUMN;
        cases.column[each] = find_column(line, field_name(each), &cases);
    }
    if (field == FIELD_DEADENDS && cases.column[field] == chosen &&
        cases.column[FIELD_TARGET] != NO_COLUMN)
        *header = cases;
    return true;
}

bool csv_find_header(struct text line, char separator, enum field field,
                     const struct input_options *options, struct header *header)
{
    const char declared[] = {separator, '\0'};
    header->cells = 0;
    for (const char *each = separator ? declared : CSV_SEPARATORS; *each; each++) {
        struct header candidate = {.separator = *each, .cells = csv_count_cells(line, *each).all};
        if (candidate.cells > header->cells && find_columns(line, field, options, &candidate))
            *header = candidate;
    }
    return header->cells > 0;
}

static lockdb_status skip_blank_rows(struct text *text)
{
    for (;;) {
        TRY(text_pace(text));
        size_t end = text_skip(text, 0, " ,;\"");
        end = text_skip(text, end + fence_length(text, end), " ");
        const struct glyph next = text_glyph(text, end);
        /* With an odd number of quotes, a cell goes on below. */
        size_t quotes = 0;
        for (size_t i = 0; i < end; i++)
            quotes += text->at[i] == '"';
        if ((next.c != '\n' && next.c != TEXT_END) || quotes % 2)
            return LOCKDB_OK;
        text_advance(text, end + next.width);
        if (next.c == TEXT_END)
            return LOCKDB_OK;
    }
}

lockdb_status csv_next_row(struct text *text, const struct header *header, struct row_cells *row,
                           lockdb_error *error)
{
    *row = (struct row_cells){0};
    TRY(skip_blank_rows(text));
    struct splitter splitter = {text, header->separator, 0, text_byte(text, 0) == TEXT_END};
    size_t count = 0;
    bool has_extra = false;
    for (struct cell cell; !splitter.has_ended; count++) {
        TRY(split_cell(&splitter, &cell, error));
        for (enum field field = 0; field < FIELD_NONE; field++) {
            if (header->column[field] == count)
                row->of[field] = cell;
        }
        has_extra |=
            count >= header->cells &&
            !is_blank(text_slice(text->at + cell.begin, cell.end - cell.begin, text->place), " ");
    }
    row->count = count;
    row->length = splitter.offset;

    /* A separator left unquoted shifts the cells after it, but cannot reach a lone code in front.
     */
    const bool is_safe = !header->has_cases && header->cells > 1 &&
                         (header->column[FIELD_DEADENDS] == 0 || header->column[FIELD_TARGET] == 0);
    if (has_extra && !is_safe)
        return FAIL_AT(error, &text->place, "this row has %zu cells and the header %zu; %s", count,
                       header->cells,
                       header->cells == 1 ? "name every column, or pass --form list"
                                          : "put quotes around a cell that holds the separator");
    return LOCKDB_OK;
}

lockdb_status csv_cell_text(const struct text *text, const struct cell *cell,
                            struct byte_array *scratch, struct text *content, lockdb_error *error)
{
    const uint8_t *bytes = text->at + cell->begin;
    const size_t length = cell->end - cell->begin;
    *content = text_slice(bytes, length, text_place_at(text, cell->begin));
    if (!cell->is_quoted || !memchr(bytes, '"', length))
        return LOCKDB_OK;

    scratch->count = 0;
    if (!ARRAY_RESERVE(scratch, length))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < length; i += bytes[i] == '"' ? 2 : 1)
        scratch->items[scratch->count++] = (char)bytes[i];
    *content = text_slice(scratch->items, scratch->count, content->place);
    return LOCKDB_OK;
}
