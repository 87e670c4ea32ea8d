/*
 * Only a few bytes shape a row. These are its marks: control characters, the double quote, and
 * three that the splitter chooses. They are listed for a stretch of text at a time, so a splitter
 * steps from one to the next and never looks at what lies between.
 */
#ifndef INPUT_TEXT_MARKS_H
#define INPUT_TEXT_MARKS_H

#include "input/text/text.h"

enum { LONGEST_STRETCH = 2048 };

struct marks {
    char own[3];
    bool may_use_avx2;
    const char *stretch, *after, *end; /* `after` is the end of the stretch */
    const uint16_t *last;              /* the end of its places */
    uint16_t places[LONGEST_STRETCH + LIST_SLACK];
};

/* Where a splitter is among the places. It is kept apart, so that it can stay in a register. */
typedef const uint16_t *mark_cursor;

struct mark {
    const char *at;
    int32_t byte; /* TEXT_END when no mark is left, and `at` is the end */
};

static inline mark_cursor marks_start(struct marks *marks, const char *begin, const void *end)
{
    marks->stretch = marks->after = begin;
    marks->end = end;
    return marks->last = marks->places;
}

/* Lists the next stretch that has marks. False if there is none. */
bool marks_list_more(struct marks *marks);

static ALWAYS_INLINE struct mark marks_next(struct marks *marks, mark_cursor *cursor)
{
    if (__builtin_expect(*cursor == marks->last, false)) {
        *cursor = marks->places;
        if (!marks_list_more(marks))
            return (struct mark){marks->end, TEXT_END};
    }
    const char *at = marks->stretch + *(*cursor)++;
    return (struct mark){at, *(const uint8_t *)at};
}

/* Where the line after this line end begins. */
static ALWAYS_INLINE const char *marks_pass_line_end(struct marks *marks, mark_cursor *cursor,
                                                     struct mark end)
{
    if (end.byte == '\r' && end.at + 1 < marks->end && end.at[1] == '\n')
        end = marks_next(marks, cursor);
    return end.at + (end.byte != TEXT_END);
}

#endif
