#include "cli/input/text/csv.h"

#include "base/memory.h"
#include "cli/input/text/token.h"

enum { CELLS_IN_HAND = 512 }; /* they stay in the nearest cache */

void csv_start(struct csv *csv, struct text *text, char separator)
{
    csv->delimiters.own[0] = csv->delimiters.own[1] = separator;
    csv->delimiters.own[2] =
        (char)(separator == ';' ? '&' : separator); /* the ; of &quot; separates nothing */
    csv->separator = separator;
    csv->text = text;
    csv->delimiters.may_use_avx2 = text->may_use_avx2;
    csv->next = text_rest(text).bytes;
    csv->cursor = delimiters_start(&csv->delimiters, csv->next, text->end);
}

lockdb_status csv_set_width(struct csv *csv, size_t width, lockdb_error *error)
{
    csv_free(csv);
    csv->width = width;
    csv->capacity = MAX(CELLS_IN_HAND / width, 1);
    csv->rows = allocate(csv->capacity, sizeof *csv->rows);
    /* With a row to spare, a reader may step down a column past the last. */
    csv->cells = allocate((csv->capacity + 1) * width, sizeof *csv->cells);
    return csv->rows && csv->cells ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

void csv_free(struct csv *csv)
{
    free(csv->rows);
    free(csv->cells);
}

static bool is_entity(struct excerpt rest)
{
    struct text text = text_over(rest);
    return text_glyph(&text, 0).width > 1;
}

/* What the delimiters of a cell have shown so far. */
struct quoting {
    enum { BEFORE_QUOTES, INSIDE, AFTER_QUOTES, NOT_QUOTED } state;
    const char *opening, *closing;
    bool has_escapes, has_break, has_tab;
};

static void follow_quote(struct quoting *quoting, const char *cell, const char *quote)
{
    if (quoting->state == BEFORE_QUOTES) {
        quoting->opening = quote;
        quoting->state = is_blank(between(cell, quote), " ") ? INSIDE : NOT_QUOTED;
    } else if (quoting->state == INSIDE) {
        quoting->closing = quote;
        quoting->state = AFTER_QUOTES;
    } else if (quoting->state == AFTER_QUOTES && quote == quoting->closing + 1) { /* doubled */
        quoting->has_escapes = true;
        quoting->state = INSIDE;
    }
}

/*
 * For a cell whose first delimiter does not end it; returns the one that does. Only spaces may
 * stand outside its quotes. Otherwise they are just text, but must not swallow the rows below in
 * silence.
 */
static NEVER_INLINE struct delimiter split_quoted(struct csv *csv, struct delimiter delimiter,
                                                  struct cell *cell)
{
    struct quoting seen = {.state = BEFORE_QUOTES};
    for (; delimiter.byte != TEXT_END;
         delimiter = delimiters_next(&csv->delimiters, &csv->cursor)) {
        if (seen.state != INSIDE && (delimiter.byte == csv->separator || ends_line(delimiter.byte)))
            break;
        if (delimiter.byte == '"')
            follow_quote(&seen, cell->begin, delimiter.at);
        else if (delimiter.byte == '&' && seen.state != INSIDE &&
                 is_entity(between(delimiter.at, csv->delimiters.end)))
            delimiters_next(&csv->delimiters, &csv->cursor);
        seen.has_break |= ends_line(delimiter.byte);
        seen.has_tab |= delimiter.byte == '\t' && csv->separator == '\t';
    }
    const bool is_quoted =
        seen.state == AFTER_QUOTES && is_blank(between(seen.closing + 1, delimiter.at), " ");
    *cell = is_quoted ? (struct cell){seen.opening + 1, seen.closing, true, seen.has_escapes}
                      : (struct cell){cell->begin, delimiter.at, false, false};
    if (!is_quoted && (seen.state == INSIDE || seen.has_break) && !csv->doubts.unclosed)
        csv->doubts.unclosed = seen.opening;
    if (seen.has_break && seen.has_tab && !csv->has_warned)
        csv->doubts.swallowing = seen.opening;
    csv->doubts.any |= csv->doubts.unclosed || csv->doubts.swallowing;
    return delimiter;
}

/* Returns the delimiter that ends the cell. `cursor` may be a copy of the table's, in a register.
 */
static ALWAYS_INLINE struct delimiter split_cell(struct csv *csv, delimiter_cursor *cursor,
                                                 int32_t separator, const char *begin,
                                                 struct cell *cell)
{
    struct delimiter delimiter = delimiters_next(&csv->delimiters, cursor);
    *cell = (struct cell){begin, delimiter.at, false, false};
    if (__builtin_expect(delimiter.byte == separator, true) || delimiter.byte == '\n' ||
        delimiter.byte == '\r')
        return delimiter;
    /* Two quotes and no other delimiter are the commonest case of what follows. */
    const uint16_t *next = *cursor;
    const char *stretch = csv->delimiters.stretch;
    if (delimiter.at == begin && delimiter.byte == '"' && csv->delimiters.last - next >= 2 &&
        next[1] == next[0] + 1 && stretch[next[0]] == '"' &&
        (stretch[next[1]] == separator || ends_line(stretch[next[1]]))) {
        *cell = (struct cell){begin + 1, stretch + next[0], true, false};
        *cursor += 1;
        return delimiters_next(&csv->delimiters, cursor);
    }
    csv->cursor = *cursor;
    delimiter = split_quoted(csv, delimiter, cell);
    *cursor = csv->cursor;
    return delimiter;
}

bool csv_next_cell(struct csv *csv, struct cell *cell)
{
    const struct delimiter end = split_cell(csv, &csv->cursor, csv->separator, csv->next, cell);
    csv->next = end.at + (end.byte != TEXT_END);
    return end.byte == csv->separator;
}

static NEVER_INLINE bool is_blank_row(const struct csv *csv, struct excerpt row)
{
    struct text text = text_over(row);
    const size_t blanks = text_skip(&text, 0, csv->keeps_gaps ? " ,;" : " ,;\"");
    text.at += blanks + fence_length(&text, blanks);
    return is_blank(text_rest(&text), " ");
}

static inline bool has_content(const struct csv *csv, struct excerpt row)
{
    return (row.length > 1 && is_name_part(row.bytes[1])) || !is_blank_row(csv, row);
}

lockdb_status fail_surplus(const struct place *row, size_t count, size_t width, lockdb_error *error)
{
    return FAIL_AT(error, row, "this row has %zu cells and the header %zu; %s", count, width,
                   width == 1 ? "name every column, or pass --form list"
                              : "put quotes around a cell that holds the separator, or name every "
                                "column");
}

/* Counts the cells that the header has no column for, and notes whether they are a fault. */
static struct delimiter split_surplus(struct csv *csv, struct delimiter end)
{
    bool is_fault = csv->options->appends; /* the answer would stand under the wrong heading */
    size_t count = csv->width;
    for (struct cell cell; end.byte == csv->separator; count++) {
        end = split_cell(csv, &csv->cursor, csv->separator, end.at + 1, &cell);
        is_fault |= !csv->takes_surplus && !is_blank(between(cell.begin, cell.end), " ");
    }
    csv->doubts.cells = is_fault ? count : 0;
    csv->doubts.any |= is_fault;
    return end;
}

/* For a row that has not come out at the header's width. Returns the delimiter that ends it. */
static NEVER_INLINE struct delimiter even_out(struct csv *csv, struct input_row *row,
                                              struct delimiter end, struct cell *missing,
                                              const struct cell *last)
{
    for (; missing < last; row->missing_cells++)
        *missing++ = (struct cell){row->text.bytes, row->text.bytes, false, false};
    end = end.byte == csv->separator ? split_surplus(csv, end) : end;
    row->text = between(row->text.bytes, end.at);
    return end;
}

/* Splits rows from the window. One that needs a closer look comes alone, and makes this false. */
static NEVER_INLINE bool split_rows(struct csv *csv, size_t most)
{
    const int32_t separator = (uint8_t)csv->separator;
    delimiter_cursor cursor = csv->cursor;
    struct cell *cell = csv->cells;
    const char *begin = csv->next;
    struct input_row *row = csv->rows;
    bool is_usual = true;
    csv->doubts = (struct doubts){0};
    for (const struct input_row *full = row + most; row < full;) {
        struct cell *const last = cell + csv->width;
        struct delimiter end;
        for (const char *at = begin;; at = end.at + 1) {
            end = split_cell(csv, &cursor, separator, at, cell++);
            if (end.byte != separator || __builtin_expect(cell == last, false))
                break;
        }
        *row = (struct input_row){between(begin, end.at), 0, (char)separator, false};
        if (__builtin_expect(end.byte == separator || cell != last, false)) {
            csv->cursor = cursor;
            end = even_out(csv, row, end, cell, last);
            cursor = csv->cursor;
        }
        if (end.byte == TEXT_END || csv->doubts.any || row->text.length > MAX_RECORD_BYTES) {
            is_usual = row > csv->rows;
            begin = is_usual ? begin : delimiters_pass_line_end(&csv->delimiters, &cursor, end);
            cursor = delimiters_start(&csv->delimiters, begin, csv->delimiters.end);
            break;
        }
        cell = last;
        if (__builtin_expect(has_content(csv, row->text), true))
            row++;
        else
            cell -= csv->width;
        begin = delimiters_pass_line_end(&csv->delimiters, &cursor, end);
    }
    csv->count = (size_t)(row - csv->rows);
    csv->next = begin;
    csv->cursor = cursor;
    return is_usual;
}

static lockdb_status heed_doubts(struct csv *csv, lockdb_error *error)
{
    const struct doubts doubts = csv->doubts;
    const struct excerpt row = csv->rows->text;
    const char *quote = doubts.unclosed ? doubts.unclosed : doubts.swallowing;
    const struct place place = text_place_in(csv->text, row.bytes, quote ? quote : row.bytes);
    csv->count = !doubts.unclosed && row.length <= MAX_RECORD_BYTES && has_content(csv, row);
    if (doubts.unclosed)
        return FAIL_AT(error, &place,
                       "this quote is never closed; close it, or get the rest of the file");
    if (row.length > MAX_RECORD_BYTES)
        return text_fail_too_long(csv->text, error);
    if (doubts.swallowing && text_outcome(csv->text, LOCKDB_OK, NULL) == LOCKDB_OK)
        warn_once(csv->options, &csv->has_warned, &place,
                  "this quote holds tabs and line breaks, which are read as one cell; if they are "
                  "rows, take the quote out");
    return doubts.cells && csv->count
               ? fail_surplus(&csv->text->place, doubts.cells, csv->width, error)
               : LOCKDB_OK;
}

lockdb_status csv_split(struct csv *csv, size_t most, lockdb_error *error)
{
    for (bool has_more = true; !split_rows(csv, MIN(most, csv->capacity));) {
        const struct excerpt row = csv->rows->text;
        if (row.bytes + row.length == csv->delimiters.end && has_more) {
            has_more = text_read_on(csv->text, row.bytes);
            csv_start(csv, csv->text, csv->separator);
            continue;
        }
        const lockdb_status status = heed_doubts(csv, error);
        if (status != LOCKDB_OK || csv->count > 0 || !has_more)
            return status;
    }
    return LOCKDB_OK;
}

struct excerpt csv_unescaped(struct excerpt content, struct byte_array *scratch)
{
    scratch->count = 0;
    if (!ARRAY_RESERVE(scratch, content.length + 1))
        return (struct excerpt){0};
    for (size_t i = 0; i < content.length; i += content.bytes[i] == '"' ? 2 : 1)
        scratch->items[scratch->count++] = content.bytes[i];
    return (struct excerpt){scratch->items, scratch->count};
}
