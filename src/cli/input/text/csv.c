#include "cli/input/text/csv.h"

enum { CELLS_IN_HAND = 512 }; /* they stay in the nearest cache */

void csv_start(struct csv *csv, struct text *text, char separator)
{
    csv->delimiters.own[0] = csv->delimiters.own[1] = separator;
    csv->delimiters.own[2] =
        (char)(separator == ';' ? '&' : separator); /* the ; of &quot; separates nothing */
    csv->separator = separator;
    csv->text = text;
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
    bool has_escapes, has_break, has_tab; /* or a bar, if that separates */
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
        seen.has_tab |= delimiter.byte == csv->separator && is_one_of(csv->separator, "\t|");
    }
    const bool is_quoted =
        seen.state == AFTER_QUOTES && is_blank(between(seen.closing + 1, delimiter.at), " ");
    *cell = is_quoted ? (struct cell){seen.opening + 1, seen.closing, CELL_QUOTED,
                                      seen.has_escapes ? '"' : 0}
                      : (struct cell){cell->begin, delimiter.at, CELL_BARE, 0};
    if (!is_quoted && (seen.state == INSIDE || seen.has_break) && !csv->oddities.unclosed)
        csv->oddities.unclosed = seen.opening;
    if (seen.has_break && seen.has_tab && !csv->options->is_sure)
        csv->oddities.swallowing = seen.opening;
    csv->oddities.any |= csv->oddities.unclosed || csv->oddities.swallowing;
    return delimiter;
}

/* Returns the delimiter that ends the cell. `cursor` may be a copy of the table's. */
static ALWAYS_INLINE struct delimiter split_cell(struct csv *csv, delimiter_cursor *cursor,
                                                 int32_t separator, const char *begin,
                                                 struct cell *cell)
{
    struct delimiter delimiter = delimiters_next(&csv->delimiters, cursor);
    *cell = (struct cell){begin, delimiter.at, CELL_BARE, 0};
    if (__builtin_expect(delimiter.byte == separator, true) || delimiter.byte == '\n' ||
        delimiter.byte == '\r')
        return delimiter;
    /* Two quotes and no other delimiter are the commonest case of what follows. */
    const uint16_t *next = *cursor;
    const char *stretch = csv->delimiters.stretch;
    if (delimiter.at == begin && delimiter.byte == '"' && csv->delimiters.last - next >= 2 &&
        next[1] == next[0] + 1 && stretch[next[0]] == '"' &&
        (stretch[next[1]] == separator || ends_line(stretch[next[1]]))) {
        *cell = (struct cell){begin + 1, stretch + next[0], CELL_QUOTED, 0};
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

bool is_rule_line(struct excerpt line)
{
    return is_blank(line, " -=:+|") &&
           (memchr(line.bytes, '-', line.length) || memchr(line.bytes, '=', line.length));
}

/* As psql and mysql end a table: "(2 rows)", and "2 rows in set (0.00 sec)". */
static bool is_count_of_rows(struct text line)
{
    const size_t number = text_skip(&line, 0, "(");
    const size_t end = text_skip(&line, number, "0123456789");
    const size_t word = text_match(&line, end, " row");
    const size_t rest = text_skip(&line, end + word, "s");
    return end > number && word &&
           (number ? text_match(&line, rest, ")") && line.at + rest + 1 == line.end
                   : text_match(&line, rest, " in set (") > 0);
}

static NEVER_INLINE bool is_blank_row(const struct csv *csv, struct excerpt row)
{
    struct text text = text_over(row);
    const size_t blanks = text_skip(&text, 0, csv->keeps_gaps ? " ,;|" : " ,;|\"");
    text.at += blanks + fence_length(&text, blanks);
    return is_blank(text_rest(&text), " ") || is_count_of_rows(text);
}

static inline bool has_content(const struct csv *csv, struct excerpt row)
{
    return (row.length > 1 && is_name_part(row.bytes[1]) && *row.bytes != '(') ||
           !is_blank_row(csv, row);
}

lockdb_status doubt_headless(const struct input_options *options, struct place place,
                             lockdb_error *error)
{
    return doubt(options, &place, "it can be ignored", "table", error,
                 "this code stands in a cell without a heading; if it belongs with the others, "
                 "give it a row of its own, or put quotes around them all");
}

static lockdb_status fail_surplus(const struct place *row, size_t count, size_t width,
                                  lockdb_error *error)
{
    return FAIL_AT(error, row, "this row has %zu cells and the header %zu; %s", count, width,
                   width == 1 ? "name every column, or pass --form list"
                              : "put quotes around a cell that holds the separator, or name every "
                                "column");
}

/* Notes what is wrong with one more cell than the header has. */
static void note_surplus(struct csv *csv, struct cell cell, size_t count)
{
    const struct input_options *options = csv->options;
    const struct excerpt text = between(cell.begin, cell.end);
    const bool has_code = !options->appends && is_code(text, options);
    if (has_code && !options->is_sure && !csv->oddities.headless)
        csv->oddities.headless = cell.begin;
    /* Under --append, the answer would stand under the wrong heading. */
    if (options->appends || csv->oddities.cells ||
        (!csv->takes_surplus && !has_code && !is_blank(text, " ")))
        csv->oddities.cells = count;
    csv->oddities.any |= csv->oddities.cells || csv->oddities.headless;
}

static struct delimiter split_surplus(struct csv *csv, struct delimiter end)
{
    struct cell cell;
    for (size_t count = csv->width + 1; end.byte == csv->separator; count++) {
        end = split_cell(csv, &csv->cursor, csv->separator, end.at + 1, &cell);
        note_surplus(csv, cell, count);
    }
    return end;
}

/* For a row that has not come out at the header's width. Returns the delimiter that ends it. */
static NEVER_INLINE struct delimiter even_out(struct csv *csv, struct input_row *row,
                                              struct delimiter end, struct cell *missing,
                                              const struct cell *last)
{
    for (; missing < last; row->missing_cells++)
        *missing++ = (struct cell){row->text.bytes, row->text.bytes, CELL_BARE, 0};
    end = end.byte == csv->separator ? split_surplus(csv, end) : end;
    row->text = between(row->text.bytes, end.at);
    return end;
}

/* Splits rows from the window. One that needs a closer look comes alone, and makes this false. */
static NEVER_INLINE bool split_usual_rows(struct csv *csv, size_t most)
{
    const int32_t separator = (uint8_t)csv->separator;
    delimiter_cursor cursor = csv->cursor;
    struct cell *cell = csv->cells;
    const char *begin = csv->next;
    struct input_row *row = csv->rows;
    bool is_usual = true;
    csv->oddities = (struct oddities){0};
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
        if (end.byte == TEXT_END || csv->oddities.any || row->text.length > MAX_RECORD_BYTES) {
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

static lockdb_status judge_row(struct csv *csv, lockdb_error *error)
{
    const struct oddities oddities = csv->oddities;
    const struct excerpt row = csv->rows->text;
    const char *quote = oddities.unclosed ? oddities.unclosed : oddities.swallowing;
    const struct place place = text_place_in(csv->text, row.bytes, quote ? quote : row.bytes);
    csv->count = !oddities.unclosed && row.length <= MAX_RECORD_BYTES && has_content(csv, row);
    if (oddities.unclosed)
        return FAIL_AT(error, &place,
                       "this quote is never closed; close it, or get the rest of the file");
    if (row.length > MAX_RECORD_BYTES)
        return text_fail_too_long(csv->text, error);
    if (oddities.swallowing) {
        csv->count = 0;
        return doubt(
            csv->options, &place, "they are one cell", "table", error,
            "this quote holds separators and line breaks; if they are rows, take the quote out");
    }
    if (csv->count && oddities.headless)
        return doubt_headless(csv->options, text_place_in(csv->text, row.bytes, oddities.headless),
                              error);
    return oddities.cells && csv->count
               ? fail_surplus(&csv->text->place, oddities.cells, csv->width, error)
               : LOCKDB_OK;
}

/* Splits a line of a ruled table. */
static void split_at_bars(struct csv *csv, struct excerpt line)
{
    const struct excerpt bare = trimmed(line, " ");
    const char *end = bare.bytes + bare.length;
    const char *at = bare.bytes + (csv->has_outer_bars && bare.length > 0 && *bare.bytes == '|');
    size_t count = 0;
    for (; at <= end; at++) {
        struct cell cell = {.begin = at};
        for (; at < end && *at != '|'; at++) {
            if (*at == '\\' && at + 1 < end && at[1] == '|')
                cell.escaped = *++at;
        }
        cell.end = at;
        if (++count > csv->width)
            note_surplus(csv, cell, count);
        else
            csv->cells[count - 1] = cell;
        at += csv->has_outer_bars && at + 1 == end;
    }
    for (size_t missing = count; missing < csv->width; missing++)
        csv->cells[missing] = (struct cell){.begin = end, .end = end};
}

static lockdb_status split_ruled(struct csv *csv, lockdb_error *error)
{
    struct text *text = csv->text;
    for (csv->count = 0; csv->count == 0;) {
        text_arrive(text, csv->next);
        const size_t length = text_line_end(text, 0, MAX_RECORD_BYTES + 1);
        const struct excerpt line = {text_rest(text).bytes, length};
        csv->next = line.bytes + length + (length < text_rest(text).length);
        if (csv->next == line.bytes)
            return LOCKDB_OK;
        csv->oddities = (struct oddities){0};
        *csv->rows = (struct input_row){line, 0, '|', false};
        /* Below the header's own rule, dashes between bars are a row. */
        if (is_blank_row(csv, line) || (is_rule_line(line) && memchr(line.bytes, '+', length)))
            continue;
        split_at_bars(csv, line);
        TRY(judge_row(csv, error));
    }
    return LOCKDB_OK;
}

lockdb_status csv_split(struct csv *csv, size_t most, lockdb_error *error)
{
    if (csv->is_ruled)
        return split_ruled(csv, error);
    for (bool has_more = true; !split_usual_rows(csv, MIN(most, csv->capacity));) {
        const struct excerpt row = csv->rows->text;
        if (row.bytes + row.length == csv->delimiters.end && has_more) {
            has_more = text_read_on(csv->text, row.bytes);
            csv_start(csv, csv->text, csv->separator);
            continue;
        }
        const lockdb_status status = judge_row(csv, error);
        if (status != LOCKDB_OK || csv->count > 0 || !has_more)
            return status;
    }
    return LOCKDB_OK;
}
