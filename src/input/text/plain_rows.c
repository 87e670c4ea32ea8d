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

static inline uint64_t find_marks(const struct marks *marks)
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
static inline const char *next_mark(struct marks *marks)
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
static inline const char *close_quote(struct marks *marks, bool may_hold_quotes, const char **after)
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

static inline void keep_cell(const char *begin, const char *end, const char **bytes,
                             uint32_t *length)
{
    while (begin < end && *begin == ' ')
        begin++;
    while (begin < end && end[-1] == ' ')
        end--;
    *bytes = begin;
    *length = (uint32_t)(end - begin);
}

/* Returns the row's line end, or NULL if it is not plain. */
static inline const char *split_row(struct marks *marks, const struct plain_layout *layout,
                                    const char *begin, lockdb_pair *cells)
{
    for (size_t column = 1;; column++) {
        const char *mark = next_mark(marks);
        const char *end = mark;
        if (*mark == '"' &&
            (mark != begin++ || !(end = close_quote(marks, column != layout->name_column, &mark))))
            return NULL;
        if (column == layout->cells ? *mark != '\n' && *mark != '\r' : *mark != marks->separator)
            return NULL;
        if (column == layout->code_column)
            keep_cell(begin, end, &cells->target, &cells->target_length);
        if (column == layout->name_column)
            keep_cell(begin, end, &cells->name, &cells->name_length);
        if (column == layout->cells)
            return *mark == '\n' || (mark[1] == '\n' && *next_mark(marks)) ? mark : NULL;
        begin = mark + 1;
    }
}

void plain_rows_split(const struct text *text, const struct plain_layout *layout, size_t most,
                      struct plain_rows *rows)
{
    const struct excerpt rest = text_rest(text);
    rows->text = rest.bytes;
    rows->count = 0;
    if (rest.length < SPAN + PLAIN_SLACK)
        return;
    /* Copies, which the stores below cannot change, and so can stay in registers. */
    const struct plain_layout shape = *layout;
    const struct plain_rows out = *rows;
    struct marks marks = {rest.bytes, rest.bytes + rest.length - SPAN - PLAIN_SLACK, 0,
                          shape.separator, shape.separator == ';' ? '&' : '"'};
    marks.left = find_marks(&marks);
    size_t count = 0;
    for (const char *begin = rest.bytes, *end;
         count < most && (end = split_row(&marks, &shape, begin, &out.cells[count])) &&
         end - begin < MAX_TOKEN_BYTES;
         begin = end + 1 + (*end == '\r'))
        out.ends[count++] = (uint32_t)(end - rest.bytes);
    rows->count = count;
}

void plain_rows_pass(struct text *text, const struct plain_rows *rows, size_t count)
{
    text->at += plain_row_begin(rows, count);
    text->place.line += count;
}

size_t plain_rows_codes(const struct plain_rows *rows, const struct input_options *options,
                        lockdb_code *codes)
{
    const lockdb_lock lock = options->lock;
    const bool pad = options->pad;
    const uint32_t fewest = pad ? 1 : lock.wheels;
    for (size_t row = 0; row < rows->count; row++) {
        const lockdb_pair *cell = &rows->cells[row];
        const uint32_t digits = pad ? plain_digits(cell) : cell->target_length;
        if (digits < fewest || digits > lock.wheels ||
            !code_from_word(load_little(cell->target, 8), digits, lock.slots, &codes[row]))
            return row;
    }
    return rows->count;
}
