/*
 * Only a few bytes shape a row: separators, quotes and line ends. These marks are found for 64
 * bytes at a time, as a bit mask, and the splitter steps from one to the next without looking at
 * what lies between. A row whose marks leave any doubt is split by csv.h.
 */
#include "input/text/plain_rows.h"

#include "input/text/csv.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SPAN = 64 };

struct marks {
    const char *span, *last_span;
    uint64_t left;
    char separator;
    char ampersand; /* marked where it matters: the ; of &quot; separates nothing */
};

static ALWAYS_INLINE uint64_t find_marks(const struct marks *marks)
{
    uint64_t found = 0;
#ifdef __SSE2__
    for (size_t at = 0; at < SPAN; at += 16) {
        const __m128i bytes = _mm_loadu_si128((const void *)(marks->span + at));
        const char wanted[] = {marks->separator, marks->ampersand, '"', '\n', '\r'};
        __m128i hits = _mm_setzero_si128();
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            hits = _mm_or_si128(hits, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted[i])));
        found |= (uint64_t)_mm_movemask_epi8(hits) << at;
    }
#else
    for (size_t at = 0; at < SPAN; at++) {
        const char c = marks->span[at];
        found |= (uint64_t)(c == marks->separator || c == marks->ampersand || c == '"' ||
                            c == '\n' || c == '\r')
                 << at;
    }
#endif
    return found;
}

/* Past the last span this gives an empty string, which fits nowhere in a row. */
static ALWAYS_INLINE const char *next_mark(struct marks *marks)
{
    while (!marks->left) {
        marks->span += SPAN;
        if (marks->span > marks->last_span)
            return "";
        marks->left = find_marks(marks);
    }
    const char *mark = marks->span + lowest_bit(marks->left);
    marks->left &= marks->left - 1;
    return mark;
}

static ALWAYS_INLINE void find_marks_from(struct marks *marks, const char *at)
{
    marks->span = at;
    marks->left = find_marks(marks);
}

/* From an opening quote on: gives the closing one and the mark right after it, or returns NULL. */
static ALWAYS_INLINE const char *close_quote(struct marks *marks, bool may_hold_quotes,
                                             const char **after)
{
    for (;;) {
        const char *mark;
        while (*(mark = next_mark(marks)) != '"') {
            if (*mark != marks->separator && *mark != '&')
                return NULL;
        }
        if ((*after = next_mark(marks)) != mark + 1)
            return NULL;
        if (**after != '"')
            return mark;
        if (!may_hold_quotes)
            return NULL;
    }
}

enum role { ROLE_NONE, ROLE_NAME, ROLE_CODE };

static ALWAYS_INLINE void keep_cell(const char *begin, const char *end, bool is_bare,
                                    enum role role, lockdb_pair *cells)
{
    while (__builtin_expect(*begin == ' ', false) && is_bare && begin < end)
        begin++;
    while (__builtin_expect(begin < end && end[-1] == ' ', false) && is_bare)
        end--;
    *(role == ROLE_NAME ? &cells->name : &cells->target) = begin;
    *(role == ROLE_NAME ? &cells->name_length : &cells->target_length) = (uint32_t)(end - begin);
}

/* Returns the mark that ends the cell at `begin`. */
static ALWAYS_INLINE const char *split_cell(struct marks *marks, const char *begin, enum role role,
                                            lockdb_pair *cells)
{
    const char *mark = next_mark(marks);
    const char *end = mark;
    if (__builtin_expect(*mark == '"', false)) {
        begin += role == ROLE_CODE && *begin == '='; /* ="0202" keeps its zero in a spreadsheet */
        if (mark != begin++ || !(end = close_quote(marks, role == ROLE_NONE, &mark)))
            return "";
    }
    if (role != ROLE_NONE && *mark)
        keep_cell(begin, end, end == mark, role, cells);
    return mark;
}

/* Goes on from the mark that ends a cell, past up to `count` more. Leaves there how many lack. */
static ALWAYS_INLINE const char *skip_cells(struct marks *marks, const char *mark, size_t *count)
{
    for (; *count > 0 && *mark == marks->separator; --*count)
        mark = split_cell(marks, mark + 1, ROLE_NONE, NULL);
    return mark;
}

/* The same from the cell `from`, which is 0 at the start of a row, keeping the cell `to`. */
static ALWAYS_INLINE const char *split_to(struct marks *marks, const char *mark, size_t from,
                                          size_t to, enum role role, lockdb_pair *cells)
{
    if (from == 0 && to == 1)
        return split_cell(marks, mark, role, cells);
    if (from == 0)
        mark = split_cell(marks, mark, ROLE_NONE, NULL);
    mark = skip_cells(marks, mark, &(size_t){to - MAX(from, 1) - 1});
    return *mark == marks->separator ? split_cell(marks, mark + 1, role, cells) : "";
}

/* Returns the mark after the row's last cell. */
static ALWAYS_INLINE const char *split_row(struct marks *marks, struct plain_layout layout,
                                           const char *at, lockdb_pair *cells, size_t *missing)
{
    const size_t name = layout.name_column;
    const size_t code = layout.code_column;
    if (name && name < code)
        at = split_to(marks, at, 0, name, ROLE_NAME, cells);
    while (layout.separator == ' ' && name && *at == ' ' && at[1] == ' ') /* aligned columns */
        at = next_mark(marks);
    at = split_to(marks, at, name < code ? name : 0, code, ROLE_CODE, cells);
    if (name > code)
        at = split_to(marks, at, code, name, ROLE_NAME, cells);
    *missing = layout.cells - MAX(name, code);
    return skip_cells(marks, at, missing);
}

/* The same without marks, looking no further than `limit`. Returns the line end, or NULL. */
static NEVER_INLINE const char *split_odd_row(const char *at, const char *limit,
                                              struct plain_layout layout, lockdb_pair *cells)
{
    for (size_t column = 1; at < limit; column++, at++) {
        struct cell cell;
        const char *begin = at;
        const struct text rest = text_slice(at, (size_t)(limit - at), (struct place){0});
        if (!(at = csv_first_cell(rest, layout.separator, &cell)))
            return NULL;
        const bool is_name = column == layout.name_column;
        if (is_name || column == layout.code_column) {
            if (memchr(begin + cell.begin, '"', cell.end - cell.begin))
                return NULL;
            keep_cell(begin + cell.begin, begin + cell.end, !cell.is_quoted,
                      is_name ? ROLE_NAME : ROLE_CODE, cells);
        }
        if (is_one_of(*at, "\r\n"))
            return column == layout.cells ? at : NULL;
    }
    return NULL;
}

static ALWAYS_INLINE void split_rows(struct excerpt rest, struct plain_layout layout, size_t most,
                                     struct plain_rows *rows)
{
    lockdb_pair *const cells = rows->cells;
    struct plain_span *const spans = rows->spans;
    struct marks marks = {.last_span = rest.bytes + rest.length - SPAN - PLAIN_SLACK,
                          .separator = layout.separator,
                          .ampersand = layout.separator == ';' ? '&' : '"'};
    find_marks_from(&marks, rest.bytes);
    rows->is_line_a_row = true;
    size_t count = 0;
    for (const char *begin = rest.bytes; count < most;) {
        size_t missing;
        const char *end = split_row(&marks, layout, begin, &cells[count], &missing);
        const char *last = end;
        const bool is_ended =
            *end == '\n' || (*end == '\r' && (end[1] != '\n' || *(last = next_mark(&marks))));
        if (__builtin_expect(!is_ended || end == begin ||
                                 (size_t)(end - begin) + missing >= MAX_TOKEN_BYTES,
                             false)) {
            const char *limit = begin + MIN(marks.last_span - begin, MAX_TOKEN_BYTES);
            const bool is_blank = begin < limit && is_one_of(*begin, "\r\n") && !layout.is_strict;
            if (!(end = is_blank ? begin : split_odd_row(begin, limit, layout, &cells[count])))
                break;
            last = end + (end[0] == '\r' && end[1] == '\n');
            find_marks_from(&marks, last + 1);
            rows->is_line_a_row = false;
            missing = 0;
            if (is_blank) {
                begin = last + 1;
                continue;
            }
        }
        spans[count++] = (struct plain_span){(uint32_t)(begin - rest.bytes),
                                             (uint16_t)(end - begin), (uint16_t)missing};
        begin = last + 1;
    }
    rows->count = count;
}

static ALWAYS_INLINE struct plain_layout with_columns(struct plain_layout layout, size_t cells,
                                                      size_t code, size_t name)
{
    return (struct plain_layout){layout.separator, cells, code, name, layout.is_strict};
}

void plain_rows_split(const struct text *text, const struct plain_layout *layout, size_t most,
                      struct plain_rows *rows)
{
    const struct excerpt rest = text_rest(text);
    rows->text = rest.bytes;
    /* Constants leave only the steps that each of the usual layouts needs. */
    if (rest.length < SPAN + PLAIN_SLACK || layout->name_column == layout->code_column)
        rows->count = 0;
    else if (layout->cells == 1)
        split_rows(rest, with_columns(*layout, 1, 1, 0), most, rows);
    else if (layout->cells == 2 && layout->name_column == 1)
        split_rows(rest, with_columns(*layout, 2, 2, 1), most, rows);
    else if (layout->name_column == 0)
        split_rows(rest, with_columns(*layout, layout->cells, layout->code_column, 0), most, rows);
    else
        split_rows(rest, *layout, most, rows);
}

/* Not text_advance, which follows the column too, and so cannot be vectorised. */
static uint32_t count_lines(const char *bytes, size_t length)
{
    uint32_t lines = 0;
    for (size_t i = 0; i < length; i++)
        lines += (uint32_t)((bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n')));
    return lines;
}

size_t plain_rows_pass(struct text *text, const struct plain_rows *rows, size_t count)
{
    if (count == 0)
        return 0;
    const size_t end = (size_t)rows->spans[count - 1].begin + rows->spans[count - 1].length;
    const size_t bytes = end + 1 + (memcmp(rows->text + end, "\r\n", 2) == 0);
    text->at += bytes;
    text->place.line += rows->is_line_a_row ? count : count_lines(rows->text, bytes);
    return bytes;
}

static ALWAYS_INLINE bool read_padded(const lockdb_lock *lock, const char *text, uint32_t digits,
                                      lockdb_code *code)
{
    return digits - 1 < lock->wheels &&
           code_from_word(load_little(text, 8), digits, lock->slots, code);
}

static ALWAYS_INLINE size_t read_codes(struct plain_rows rows, lockdb_lock lock, bool pad,
                                       lockdb_code *codes)
{
    for (size_t row = 0; row < rows.count; row++) {
        const lockdb_pair *cell = &rows.cells[row];
        const bool is_code =
            pad ? read_padded(&lock, cell->target, cell->target_length, &codes[row]) ||
                      read_padded(&lock, cell->target, plain_digits(cell), &codes[row])
                : code_read(&lock, cell->target, cell->target_length, &codes[row]);
        if (!is_code)
            return row;
    }
    return rows.count;
}

size_t plain_rows_codes(const struct plain_rows *rows, const struct input_options *options,
                        lockdb_code *codes)
{
    const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
    if (!has_standard_wheels(&options->lock))
        return read_codes(*rows, options->lock, options->pad, codes);
    return options->pad ? read_codes(*rows, standard, true, codes)
                        : read_codes(*rows, standard, false, codes);
}
