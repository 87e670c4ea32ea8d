#include "cli/input/text/csv.h"

#include <inttypes.h>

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
    bool has_escapes, has_break;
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
    }
    const bool is_quoted =
        seen.state == AFTER_QUOTES && is_blank(between(seen.closing + 1, delimiter.at), " ");
    *cell = is_quoted ? (struct cell){seen.opening + 1, seen.closing, CELL_QUOTED,
                                      seen.has_escapes ? '"' : 0}
                      : (struct cell){cell->begin, delimiter.at, CELL_BARE, 0};
    if (!is_quoted && (seen.state == INSIDE || seen.has_break) && !csv->oddities.unclosed)
        csv->oddities.unclosed = seen.opening;
    csv->oddities.has_line_break |= seen.has_break && !csv->options->is_sure;
    csv->oddities.any |= csv->oddities.unclosed || csv->oddities.has_line_break;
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

/* The whole of a line that psql or mysql ends a table with: "(2 rows)", "2 rows in set (0.00 sec)"
 */
static bool read_count_of_rows(struct excerpt row, uint64_t *count)
{
    struct text line = text_over(trimmed(row, " "));
    const size_t number = text_match(&line, 0, "(");
    size_t at = text_skip(&line, number, "0123456789");
    const size_t word = at > number ? text_match(&line, at, " row") : 0;
    if (word == 0)
        return false;
    *count = strtoull(text_rest(&line).bytes + number, NULL, 10);
    at += word;
    at += text_match(&line, at, "s");
    if (number == 0) {
        const size_t opening = text_match(&line, at, " in set (");
        at = text_skip(&line, at + opening, "0123456789.,");
        const size_t unit = text_match(&line, at, " sec");
        if (!opening || !unit)
            return false;
        at += unit;
    }
    return text_byte(&line, at) == ')' && at + 1 == text_rest(&line).length;
}

static NEVER_INLINE bool is_blank_row(const struct csv *csv, struct excerpt row)
{
    struct text text = text_over(row);
    const size_t blanks = text_skip(&text, 0, csv->keeps_gaps ? " ,;|" : " ,;|\"");
    text.at += blanks + fence_length(&text, blanks);
    return is_blank(text_rest(&text), " ");
}

static inline bool has_content(const struct csv *csv, struct excerpt row)
{
    return (row.length > 1 && is_name_part(row.bytes[1])) || !is_blank_row(csv, row);
}

lockdb_status doubt_headless(const struct input_options *options, struct place place,
                             lockdb_error *error)
{
    return doubt(options, &place, "it can be ignored", "table", error,
                 "this code stands in a cell without a heading of its own; if the first cells "
                 "are row names, as R writes them, put a heading in front for them; if it belongs "
                 "with the other codes, give it a row of its own");
}

/* Whether a cell holds a code, or a list that begins with one. */
static bool begins_with_code(struct excerpt cell, const struct input_options *options)
{
    struct text text = text_over(cell);
    const size_t first = text_skip(&text, 0, " \"'[=");
    const size_t end = text_skip(&text, first, "0123456789");
    return is_code(cell, options) ||
           (is_one_of(text_byte(&text, end), "\"'],;") &&
            is_code((struct excerpt){cell.bytes + first, end - first}, options));
}

/* Whether a line of a row, were it split without regard to quotes, has its code inside `quoted`. */
static bool would_be_row(const struct csv *csv, struct excerpt line, const struct cell *quoted)
{
    const char *const end = line.bytes + line.length;
    bool has_code = false;
    size_t cells = 0;
    for (const char *at = line.bytes, *stop; at <= end; at = stop + 1) {
        stop = memchr(at, csv->separator, (size_t)(end - at));
        stop = stop ? stop : end;
        if (++cells == csv->code_column)
            has_code = at >= quoted->begin && stop <= quoted->end + 1 &&
                       begins_with_code(between(at, MIN(stop, quoted->end)), csv->options);
    }
    const bool ends_in_ditto = end == quoted->end + 1 && end[-2] == csv->separator;
    return has_code && (cells == csv->width || ends_in_ditto);
}

/* The opening quote of a cell that holds rows, as a stray quote or a ditto mark would; or NULL. */
static const char *find_swallowing(const struct csv *csv, struct excerpt row,
                                   const struct cell *cells)
{
    const char *const end = row.bytes + row.length;
    for (size_t column = 1; column <= csv->width; column++) {
        const struct cell *cell = &cells[column - 1];
        if (cell->type != CELL_QUOTED || column == csv->code_column || column == csv->reply_column)
            continue;
        const char *line = cell->begin;
        while (line > row.bytes && !ends_line(line[-1]))
            line--;
        for (const char *stop; line <= cell->end; line = stop + 1) {
            for (stop = MAX(line, cell->begin); stop < end && !ends_line(*stop);)
                stop++;
            const bool is_whole_cell = line < cell->begin && stop > cell->end;
            if (!is_whole_cell && would_be_row(csv, between(line, stop), cell))
                return cell->begin - 1;
        }
    }
    return NULL;
}

/* Completes the oddities of a row that has been split, and says whether it needs a closer look. */
static NEVER_INLINE bool is_odd(struct csv *csv, struct excerpt row, const struct cell *cells)
{
    struct oddities *seen = &csv->oddities;
    if (seen->has_line_break && !seen->unclosed)
        seen->swallowing = find_swallowing(csv, row, cells);
    /* With row names in front, the code stands one cell after its heading. */
    for (size_t column = csv->code_column + 1;
         seen->has_surplus && !seen->second_code && !csv->options->is_sure && column <= csv->width;
         column++) {
        const struct cell *cell = &cells[column - 1];
        if (is_code(between(cell->begin, cell->end), csv->options))
            seen->second_code = cell->begin;
    }
    if (seen->unclosed || seen->swallowing || seen->second_code || seen->cells || seen->is_count)
        return true;
    *seen = (struct oddities){0};
    return false;
}

static lockdb_status fail_surplus(const struct csv *csv, size_t count, lockdb_error *error)
{
    const char *cure = "put quotes around a cell that holds the separator, or name every column, a "
                       "first one of row names too";
    if (csv->is_ruled)
        cure = "write a bar inside a cell as \\|, or save the table as CSV";
    else if (csv->width == 1)
        cure = "name every column, or pass --form list";
    return FAIL_AT(error, &csv->text->place, "this row has %zu cells and the header %zu; %s", count,
                   csv->width, cure);
}

/* Notes what is wrong with one more cell than the header has. */
static void note_surplus(struct csv *csv, struct cell cell, size_t count)
{
    const struct input_options *options = csv->options;
    struct oddities *seen = &csv->oddities;
    const struct excerpt text = between(cell.begin, cell.end);
    const bool is_empty = is_blank(text, " ");
    const bool has_code = !options->appends && is_code(text, options);
    if (has_code && !options->is_sure && !seen->second_code)
        seen->second_code = cell.begin;
    /* Under --append, the answer would stand under the wrong heading. */
    if (options->appends || seen->cells || (!csv->takes_surplus && !has_code && !is_empty))
        seen->cells = count;
    seen->has_surplus |= csv->takes_surplus && (!is_empty || cell.type == CELL_QUOTED);
    seen->any |= seen->cells || seen->second_code || seen->has_surplus;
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
    if (csv->code_column && row->text.length > 0 && *row->text.bytes == '(')
        csv->oddities.any |= csv->oddities.is_count = read_count_of_rows(row->text, &(uint64_t){0});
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
        if (__builtin_expect(end.byte == separator || cell != last || *begin == '(', false)) {
            csv->cursor = cursor;
            end = even_out(csv, row, end, cell, last);
            cursor = csv->cursor;
        }
        if ((csv->oddities.any && is_odd(csv, row->text, last - csv->width)) ||
            end.byte == TEXT_END || row->text.length > MAX_RECORD_BYTES) {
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

static lockdb_status take_count(struct csv *csv, const struct place *place, lockdb_error *error)
{
    uint64_t due = 0;
    read_count_of_rows(csv->rows->text, &due);
    csv->count = 0;
    csv->is_closed = true;
    if (!place->file) /* a piece, or a look ahead, has not seen all the rows */
        return LOCKDB_STOPPED;
    if (due == csv->rows_split)
        return LOCKDB_OK;
    return FAIL_AT(
        error, place,
        "this counts %" PRIu64 " row%s, and the table has %" PRIu64
        "; a row of nulls looks like a blank line, so leave those out, or save the table "
        "as CSV",
        due, plural(due), csv->rows_split);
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
    if (oddities.is_count)
        return take_count(csv, &place, error);
    if (oddities.swallowing) {
        csv->count = 0;
        return doubt(csv->options, &place, "they are one cell", "table", error,
                     "this quote runs on over lines that look like rows; if they are, take the "
                     "quote out, or write out what a ditto mark stands for");
    }
    if (csv->count && oddities.second_code)
        return doubt_headless(csv->options,
                              text_place_in(csv->text, row.bytes, oddities.second_code), error);
    return oddities.cells && csv->count ? fail_surplus(csv, oddities.cells, error) : LOCKDB_OK;
}

/* The cells of a ruled table's line, one after the other. */
struct bars {
    const char *at, *end;
    bool has_outer_bars;
};

static struct bars bars_of(const struct csv *csv, struct excerpt line)
{
    const struct excerpt bare = trimmed(line, " ");
    const bool has_first = csv->has_outer_bars && bare.length > 0 && *bare.bytes == '|';
    return (struct bars){bare.bytes + has_first, bare.bytes + bare.length, csv->has_outer_bars};
}

static bool next_between_bars(struct bars *bars, struct cell *cell)
{
    const char *at = bars->at;
    if (at > bars->end)
        return false;
    *cell = (struct cell){.begin = at};
    for (; at < bars->end && *at != '|'; at++) {
        if (*at == '\\' && at + 1 < bars->end && at[1] == '|')
            cell->escaped = *++at;
    }
    cell->end = at;
    const bool is_last = bars->has_outer_bars && at + 1 == bars->end;
    bars->at = at + 1 + is_last;
    return true;
}

size_t csv_count_between_bars(const struct csv *csv, struct excerpt line)
{
    struct bars bars = bars_of(csv, line);
    size_t count = 0;
    for (struct cell cell; next_between_bars(&bars, &cell);)
        count++;
    return count;
}

static void split_at_bars(struct csv *csv, struct excerpt line)
{
    struct bars bars = bars_of(csv, line);
    size_t count = 0;
    for (struct cell cell; next_between_bars(&bars, &cell);) {
        if (++count > csv->width)
            note_surplus(csv, cell, count);
        else
            csv->cells[count - 1] = cell;
    }
    for (size_t missing = count; missing < csv->width; missing++)
        csv->cells[missing] = (struct cell){.begin = bars.end, .end = bars.end};
}

bool csv_may_wrap_below(const struct csv *csv)
{
    if (!csv->below.bytes)
        return false;
    struct bars bars = bars_of(csv, csv->below);
    bool has_list = false;
    size_t column = 1;
    for (struct cell cell; next_between_bars(&bars, &cell); column++) {
        const struct excerpt text = trimmed(between(cell.begin, cell.end), " ,;\"'");
        if (text.length > 0 && column != csv->code_column)
            return false;
        has_list |= text.length > 0 && is_digit(*text.bytes);
    }
    return has_list && !read_count_of_rows(csv->below, &(uint64_t){0});
}

static lockdb_status split_ruled(struct csv *csv, lockdb_error *error)
{
    struct text *text = csv->text;
    for (csv->count = 0; csv->count == 0;) {
        text_arrive(text, csv->next);
        const size_t length = text_line_end(text, 0, MAX_RECORD_BYTES + 1);
        const size_t below = csv->looks_below ? text_skip(text, length, "\n") : 0;
        const size_t end = below ? text_line_end(text, below, below + MAX_RECORD_BYTES) : 0;
        const struct excerpt line = {text_rest(text).bytes, length};
        csv->below =
            below ? (struct excerpt){line.bytes + below, end - below} : (struct excerpt){0};
        csv->next = line.bytes + length + (length < text_rest(text).length);
        if (csv->next == line.bytes)
            return LOCKDB_OK;
        csv->oddities = (struct oddities){0};
        *csv->rows = (struct input_row){line, 0, '|', false};
        /* Below the header's own rule, dashes between bars are a row. */
        if (is_blank_row(csv, line) || (is_rule_line(line) && memchr(line.bytes, '+', length)))
            continue;
        split_at_bars(csv, line);
        csv->oddities.is_count = csv->code_column && read_count_of_rows(line, &(uint64_t){0});
        TRY(judge_row(csv, error));
    }
    return LOCKDB_OK;
}

static lockdb_status split_unruled(struct csv *csv, size_t most, lockdb_error *error)
{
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

lockdb_status csv_split(struct csv *csv, size_t most, lockdb_error *error)
{
    const lockdb_status status =
        csv->is_ruled ? split_ruled(csv, error) : split_unruled(csv, most, error);
    csv->rows_split += csv->count;
    if (!csv->is_closed || csv->count == 0)
        return status;
    const char *row = csv->rows->text.bytes;
    const struct place place = text_place_in(csv->text, row, row);
    csv->count = 0;
    return FAIL_AT(error, &place,
                   "this follows the count of rows that closes the table; give each table a file "
                   "of its own");
}
