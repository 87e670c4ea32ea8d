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
    /* Only an entity such as &quot; can hide a separator. */
    size_t at = splitter->offset;
    for (int32_t byte; !ends_cell(splitter, byte = text_byte(splitter->text, at));)
        at += byte == '&' ? text_glyph(splitter->text, at).width : 1;
    splitter->offset = at;
    if (!cell->is_quoted)
        cell->end = splitter->offset;
    splitter->has_ended = text_byte(splitter->text, splitter->offset) != splitter->separator;
    splitter->offset += !splitter->has_ended;
    return LOCKDB_OK;
}

const char *csv_first_cell(struct text slice, char separator, struct cell *cell)
{
    struct splitter splitter = {.text = &slice, .separator = separator};
    return split_cell(&splitter, cell, NULL) == LOCKDB_OK && !slice.saw_end
               ? (const char *)slice.at + splitter.offset - !splitter.has_ended
               : NULL;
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
    const size_t begin = text_skip(&text, 0, " \n\"'");
    const size_t length = text_match(&text, begin, name);
    text.at += begin + length;
    return length > 0 && is_blank(text, " \n\"'");
}

/* Whether a word of the name, as in set_name or testCase, is set, group or case. */
static bool names_a_group(struct text name)
{
    for (int32_t before = ' '; name.at < name.end; before = *name.at++) {
        const size_t length = text_match(&name, 0, "set") + text_match(&name, 0, "group") +
                              text_match(&name, 0, "case");
        const int32_t after = text_byte(&name, length);
        if (length > 0 && (!is_ascii_letter(before) || (before >= 'a' && *name.at < 'a')) &&
            (!is_ascii_letter(after) || (after < 'a' && name.at[1] >= 'a')))
            return true;
    }
    return false;
}

size_t csv_record_end(struct text *text, size_t offset, size_t limit)
{
    size_t end = text_line_end(text, offset, limit);
    for (size_t at = offset; at < end; at++) {
        if (text->at[at] != '"' || (at > offset && !is_one_of(text->at[at - 1], CSV_SEPARATORS)) ||
            !(is_ascii_letter(text_byte(text, at + 1)) || text_byte(text, at + 1) >= 0x80))
            continue;
        size_t close = at + 1;
        while (close < limit && text_byte(text, close) != TEXT_END &&
               (text->at[close] != '"' || text_byte(text, close + 1) == '"'))
            close += text->at[close] == '"' ? 2 : 1;
        if (close >= limit || !is_one_of(text_byte(text, close + 1), CSV_SEPARATORS "\r\n"))
            break;
        end = MAX(end, text_line_end(text, close, limit));
        at = close;
    }
    return end;
}

struct header csv_survey(struct text line, char separator, const struct input_options *options)
{
    const char *const others[] = {options ? options->column : NULL,
                                  "deadend",
                                  "code",
                                  options ? options->name_column : NULL,
                                  "id",
                                  "set",
                                  "name"};
    struct splitter splitter = {.text = &line, .separator = separator};
    struct header header = {.separator = separator};
    size_t groups = 0;
    /* This is only a guess, so a cell that does not split just ends the line. */
    for (struct cell cell;
         !splitter.has_ended && split_cell(&splitter, &cell, NULL) == LOCKDB_OK;) {
        header.cells++;
        header.used = is_blank(cell_slice(&line, &cell), " ") ? header.used : header.cells;
        if (options && groups < MAX_GROUP_COLUMNS && names_a_group(cell_slice(&line, &cell)))
            header.groups[groups++] = header.cells;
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
    for (uint32_t other = COLUMN_ID; options->has_pairs && !options->name_column &&
                                     !header->column[COLUMN_OF_SETS] && other < COLUMN_COUNT;
         other++) {
        header->column[COLUMN_OF_SETS] = header->column[other];
        header->repeated[COLUMN_OF_SETS] = header->repeated[other];
    }
    header->has_cases = field == FIELD_DEADENDS && header->column[FIELD_TARGET] &&
                        header->column[field] == header->column[*use];
    header->may_have_cases = field == FIELD_DEADENDS && *use <= COLUMN_CHOSEN;
    header->field = field;
    header->column[field] = header->column[*use];
    header->repeated[field] = header->repeated[*use];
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

/* Among targets, "" is a gap that pandas wrote, and has to be answered. */
static lockdb_status skip_blank_rows(struct text *text, enum field field)
{
    for (;;) {
        size_t end = text_skip(text, 0, field == FIELD_TARGET ? " ,;" : " ,;\"");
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
    TRY(skip_blank_rows(text, header->field));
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
        if (header->column[COLUMN_OF_SETS] == count)
            cells->name = cell;
        for (size_t i = 0; i < MAX_GROUP_COLUMNS && header->groups[i]; i++) {
            if (header->groups[i] == count)
                cells->groups[i] = cell;
        }
        has_extra |= count > header->cells && !is_blank(cell_slice(text, &cell), " ");
    }
    if (splitter.offset > MAX_RECORD_BYTES)
        return text_fail_too_long(text, error);
    cells->row = (struct input_row){{(const char *)text->at, splitter.offset},
                                    header->separator,
                                    header->cells - MIN(count, header->cells)};

    /* An unquoted separator shifts the cells after it, but cannot reach a lone code in front. */
    const bool is_safe = !header->has_cases && header->cells > 1 &&
                         header->column[header->field] == 1 && !header->column[COLUMN_OF_SETS];
    if (has_extra && !is_safe)
        return FAIL_AT(error, &text->place, "this row has %zu cells and the header %zu; %s", count,
                       header->cells,
                       header->cells == 1 ? "name every column, or pass --form list"
                                          : "put quotes around a cell that holds the separator");
    return LOCKDB_OK;
}

/* Whether a cell of deadends in the first rows holds a bracket or several codes. */
static bool has_lists(struct text *text, const struct header *header, size_t length)
{
    text_byte(text, DETECT_BYTES);
    struct text rows = text_slice(text->at, MIN(text_rest(text).length, DETECT_BYTES), text->place);
    struct row_cells cells = {.row.text.length = MIN(length, DETECT_BYTES)};
    for (;;) {
        rows.at += cells.row.text.length;
        if (csv_next_row(&rows, header, &cells, NULL) != LOCKDB_OK || !cells.row.text.bytes)
            return false;
        struct text cell = cell_slice(&rows, &cells.of[FIELD_DEADENDS]);
        size_t words = 0;
        cell.is_value = true;
        for (struct token token; (void)token_next(&cell, &token, NULL), token.kind != TOKEN_END;) {
            if (token.kind == TOKEN_OPEN || (token.digits > 0 && ++words > 1))
                return true;
        }
    }
}

static lockdb_status fail_repeated(const struct text *text, const char *column, lockdb_error *error)
{
    return FAIL_AT(error, &text->place, "two columns are called %s; rename one",
                   show_string(column).text);
}

lockdb_status csv_settle_header(struct text *text, struct header *header, size_t length,
                                lockdb_error *error)
{
    header->has_cases =
        header->has_cases || (header->may_have_cases && has_lists(text, header, length));
    const size_t names = header->column[COLUMN_OF_SETS];
    if (names == header->column[header->field])
        return FAIL_AT(error, &text->place,
                       "one column cannot hold both the names and the codes; check --name-column "
                       "and --column");
    if (header->repeated[COLUMN_OF_SETS])
        return fail_repeated(text, header->repeated[COLUMN_OF_SETS], error);
    for (enum field field = 0; field < FIELD_NONE; field++) {
        if (field != header->field &&
            (!header->has_cases || header->column[field] == header->column[header->field] ||
             header->column[field] == names))
            header->column[field] = 0;
        if (header->column[field] && header->repeated[field])
            return fail_repeated(text, header->repeated[field], error);
    }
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

lockdb_status csv_cell_name(const struct text *text, const struct cell *cell,
                            struct byte_array *scratch, struct text *name, lockdb_error *error)
{
    TRY(csv_cell_text(text, cell, scratch, name, error));
    if (!cell->is_quoted)
        text_trim(name, " ");
    return LOCKDB_OK;
}
