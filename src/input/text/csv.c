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

static struct text cell_slice(const struct text *text, const struct cell *cell)
{
    return text_slice(text->at + cell->begin, cell->end - cell->begin, text->place);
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

struct header csv_survey(struct text line, char separator, const struct input_options *options)
{
    const char *const others[] = {options ? options->column : NULL, "deadend", "code"};
    struct splitter splitter = {.text = &line, .separator = separator};
    struct header header = {.separator = separator};
    /* This is only a guess, so a cell that does not split just ends the line. */
    for (struct cell cell;
         !splitter.has_ended && split_cell(&splitter, &cell, NULL) == LOCKDB_OK;) {
        header.cells++;
        header.used = is_blank(cell_slice(&line, &cell), " ") ? header.used : header.cells;
        for (uint32_t use = 0; options && use < COLUMN_COUNT; use++) {
            const char *name = use < FIELD_NONE ? field_name(use) : others[use - FIELD_NONE];
            if (name && text_is_name(cell_slice(&line, &cell), name)) {
                header.repeated[use] = header.column[use] ? name : NULL;
                header.column[use] = header.cells;
            }
        }
    }
    return header;
}

static bool choose_column(struct header *header, enum field field,
                          const struct input_options *options)
{
    const uint32_t uses[] = {COLUMN_CHOSEN, field, field == FIELD_DEADENDS ? COLUMN_DEADEND : field,
                             COLUMN_CODE};
    const uint32_t *use = uses;
    while (!header->column[*use] && *use != COLUMN_CODE &&
           (!options->column || options->column_is_optional))
        use++;
    header->has_cases = field == FIELD_DEADENDS && header->column[FIELD_TARGET] &&
                        header->column[field] == header->column[*use];
    header->column[field] = header->column[*use];
    header->repeated[field] = header->repeated[*use];
    for (enum field other = 0; !header->has_cases && other < FIELD_NONE; other++)
        header->column[other] *= other == field;
    return header->column[field] > 0;
}

bool csv_find_header(struct text line, const char *separators, enum field field,
                     const struct input_options *options, struct header *header)
{
    header->cells = 0;
    for (; *separators; separators++) {
        struct header candidate = csv_survey(line, *separators, options);
        if (candidate.cells > header->cells && choose_column(&candidate, field, options))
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

lockdb_status csv_next_row(struct text *text, const struct header *header, struct row_cells *cells,
                           lockdb_error *error)
{
    *cells = (struct row_cells){0};
    TRY(skip_blank_rows(text));
    if (text_byte(text, 0) == TEXT_END)
        return LOCKDB_OK;
    struct splitter splitter = {.text = text, .separator = header->separator};
    size_t count = 0;
    bool has_extra = false;
    for (struct cell cell; !splitter.has_ended;) {
        TRY(split_cell(&splitter, &cell, error));
        count++;
        for (enum field field = 0; field < FIELD_NONE; field++) {
            if (header->column[field] == count)
                cells->of[field] = cell;
        }
        has_extra |= count > header->cells && !is_blank(cell_slice(text, &cell), " ");
    }
    cells->row = (struct input_row){{(const char *)text->at, splitter.offset},
                                    header->separator,
                                    header->cells - MIN(count, header->cells)};

    /* An unquoted separator shifts the cells after it, but cannot reach a lone code in front. */
    const bool is_safe = !header->has_cases && header->cells > 1 &&
                         header->column[FIELD_DEADENDS] + header->column[FIELD_TARGET] == 1;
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
