/*
 * Only a few bytes shape a row: separators, quotes and line ends. These marks are found for 64
 * bytes at a time, as a bit mask, and the splitter steps from one to the next without looking at
 * what lies between.
 */
#include "input/text/plain_rows.h"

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

static ALWAYS_INLINE void keep_cell(const char *begin, const char *end, bool is_bare,
                                    const char **bytes, uint32_t *length)
{
    while (__builtin_expect(*begin == ' ', false) && is_bare && begin < end)
        begin++;
    while (__builtin_expect(begin < end && end[-1] == ' ', false) && is_bare)
        end--;
    *bytes = begin;
    *length = (uint32_t)(end - begin);
}

/* Returns the mark that ends the cell at `begin`. Keeps the cell unless `bytes` is NULL. */
static ALWAYS_INLINE const char *split_cell(struct marks *marks, const char *begin,
                                            const char **bytes, uint32_t *length)
{
    const char *mark = next_mark(marks);
    const char *end = mark;
    if (__builtin_expect(*mark == '"', false) &&
        (mark != begin++ || !(end = close_quote(marks, !bytes, &mark))))
        return "";
    if (bytes && *mark)
        keep_cell(begin, end, end == mark, bytes, length);
    return mark;
}

/* Goes on from the mark that ends a cell, past `count` more cells. */
static ALWAYS_INLINE const char *skip_cells(struct marks *marks, const char *mark, size_t count)
{
    for (; count > 0; count--) {
        if (*mark != marks->separator)
            return "";
        mark = split_cell(marks, mark + 1, NULL, NULL);
    }
    return mark;
}

/* The same from the cell `from`, which is 0 at the start of a row, keeping the cell `to`. */
static ALWAYS_INLINE const char *split_to(struct marks *marks, const char *mark, size_t from,
                                          size_t to, const char **bytes, uint32_t *length)
{
    if (from == 0 && to == 1)
        return split_cell(marks, mark, bytes, length);
    if (from == 0)
        mark = split_cell(marks, mark, NULL, NULL);
    mark = skip_cells(marks, mark, to - MAX(from, 1) - 1);
    return *mark == marks->separator ? split_cell(marks, mark + 1, bytes, length) : "";
}

/* Returns the mark after the row's last cell. */
static ALWAYS_INLINE const char *split_row(struct marks *marks, struct plain_layout layout,
                                           const char *at, lockdb_pair *cells)
{
    const size_t name = layout.name_column;
    const size_t code = layout.code_column;
    if (name && name < code)
        at = split_to(marks, at, 0, name, &cells->name, &cells->name_length);
    at = split_to(marks, at, name < code ? name : 0, code, &cells->target, &cells->target_length);
    if (name > code)
        at = split_to(marks, at, code, name, &cells->name, &cells->name_length);
    return skip_cells(marks, at, layout.cells - MAX(name, code));
}

static ALWAYS_INLINE size_t split_rows(struct excerpt rest, struct plain_layout layout, size_t most,
                                       struct plain_rows rows)
{
    struct marks marks = {rest.bytes, rest.bytes + rest.length - SPAN - PLAIN_SLACK, 0,
                          layout.separator, layout.separator == ';' ? '&' : '"'};
    marks.left = find_marks(&marks);
    const char *begin = rest.bytes;
    for (size_t count = 0; count < most; count++) {
        const char *end = split_row(&marks, layout, begin, &rows.cells[count]);
        const char *feed = *end == '\r' && end[1] == '\n' ? next_mark(&marks) : end;
        if (*feed != '\n' || end - begin >= MAX_TOKEN_BYTES)
            return count;
        rows.ends[count] = (uint32_t)(end - rest.bytes);
        begin = feed + 1;
    }
    return most;
}

void plain_rows_split(const struct text *text, const struct plain_layout *layout, size_t most,
                      struct plain_rows *rows)
{
    const struct excerpt rest = text_rest(text);
    const char separator = layout->separator;
    rows->text = rest.bytes;
    /* Constants leave only the steps that each of the usual layouts needs. */
    if (rest.length < SPAN + PLAIN_SLACK || layout->name_column == layout->code_column)
        rows->count = 0;
    else if (layout->cells == 1)
        rows->count = split_rows(rest, (struct plain_layout){separator, 1, 1, 0}, most, *rows);
    else if (layout->cells == 2 && layout->name_column == 1)
        rows->count = split_rows(rest, (struct plain_layout){separator, 2, 2, 1}, most, *rows);
    else if (layout->name_column == 0)
        rows->count = split_rows(
            rest, (struct plain_layout){separator, layout->cells, layout->code_column, 0}, most,
            *rows);
    else
        rows->count = split_rows(rest, *layout, most, *rows);
}

void plain_rows_pass(struct text *text, const struct plain_rows *rows, size_t count)
{
    text->at += plain_row_begin(rows, count);
    text->place.line += count;
}

static inline bool read_padded(const lockdb_lock *lock, const lockdb_pair *cell, lockdb_code *code)
{
    const uint32_t digits = plain_digits(cell);
    return digits > 0 && digits <= lock->wheels &&
           code_from_word(load_little(cell->target, 8), digits, lock->slots, code);
}

size_t plain_rows_codes(const struct plain_rows *rows, const struct input_options *options,
                        lockdb_code *codes)
{
    const lockdb_lock lock = options->lock;
    const bool pad = options->pad;
    const lockdb_pair *cells = rows->cells;
    size_t row = 0;
    for (const size_t count = rows->count; row < count; row++) {
        if (pad ? !read_padded(&lock, &cells[row], &codes[row])
                : !code_read(&lock, cells[row].target, cells[row].target_length, &codes[row]))
            break;
    }
    return row;
}
