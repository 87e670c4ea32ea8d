/*
 * Only a few bytes shape a row. These are its marks: control characters, the double quote, and
 * three that the splitter chooses. They are found for 64 bytes at a time, as a bit mask, so a
 * splitter steps from one to the next and never looks at what lies between.
 */
#ifndef INPUT_TEXT_MARKS_H
#define INPUT_TEXT_MARKS_H

#include "input/text/text.h"

enum { MARK_SPAN = 64 };

typedef uint8_t byte_vector __attribute__((vector_size(16)));

/* Each byte fills a vector. */
struct own_marks {
    byte_vector bytes[3];
};

#define ALL(c)                                         \
    {                                                  \
        c, c, c, c, c, c, c, c, c, c, c, c, c, c, c, c \
    }

struct marks {
    const char *span, *end;
    uint64_t left; /* in the span */
    const struct own_marks *own;
};

struct mark {
    const char *at;
    int32_t byte; /* TEXT_END when no mark is left, and `at` is the end */
};

uint64_t marks_among(const char *bytes, const char *end, const struct own_marks *own);

/* `own` must last. */
static inline struct marks marks_of(struct excerpt piece, const struct own_marks *own)
{
    const char *end = piece.bytes + piece.length;
    return (struct marks){piece.bytes, end, marks_among(piece.bytes, end, own), own};
}

static ALWAYS_INLINE struct mark marks_next(struct marks *marks)
{
    while (!marks->left) {
        if (marks->end - marks->span <= MARK_SPAN)
            return (struct mark){marks->end, TEXT_END};
        marks->span += MARK_SPAN;
        marks->left = marks_among(marks->span, marks->end, marks->own);
    }
    const char *at = marks->span + lowest_bit(marks->left);
    marks->left &= marks->left - 1;
    return (struct mark){at, *(const uint8_t *)at};
}

/* Where the line after this line end begins. */
static ALWAYS_INLINE const char *marks_pass_line_end(struct marks *marks, struct mark end)
{
    if (end.byte == '\r' && end.at + 1 < marks->end && end.at[1] == '\n')
        end = marks_next(marks);
    return end.at + (end.byte != TEXT_END);
}

#endif
