/*
 * Only a few bytes shape a row. These are its delimiters: control characters, the double quote, and
 * three that the splitter chooses. They are listed for a stretch of text at a time, so a splitter
 * steps from one to the next and never looks at what lies between.
 */
#ifndef CLI_INPUT_TEXT_DELIMITERS_H
#define CLI_INPUT_TEXT_DELIMITERS_H

#include "cli/input/text/text.h"

enum { LONGEST_STRETCH = 2048 };

struct delimiters {
    char own[3];
    const char *stretch, *after, *end; /* `after` is the end of the stretch */
    const uint16_t *last;              /* the end of its places */
    uint16_t places[LONGEST_STRETCH + LIST_SLACK];
};

/* Where a splitter is among the places. It is kept apart, so that it can stay in a register. */
typedef const uint16_t *delimiter_cursor;

struct delimiter {
    const char *at;
    int32_t byte; /* TEXT_END when no delimiter is left, and `at` is the end */
};

static inline delimiter_cursor delimiters_start(struct delimiters *delimiters, const char *begin,
                                                const void *end)
{
    delimiters->stretch = delimiters->after = begin;
    delimiters->end = end;
    return delimiters->last = delimiters->places;
}

/* Lists the next stretch that has delimiters. False if there is none. */
bool delimiters_list_more(struct delimiters *delimiters);

static ALWAYS_INLINE struct delimiter delimiters_next(struct delimiters *delimiters,
                                                      delimiter_cursor *cursor)
{
    if (__builtin_expect(*cursor == delimiters->last, false)) {
        *cursor = delimiters->places;
        if (!delimiters_list_more(delimiters))
            return (struct delimiter){delimiters->end, TEXT_END};
    }
    const char *at = delimiters->stretch + *(*cursor)++;
    return (struct delimiter){at, *(const uint8_t *)at};
}

/* Where the line after this line end begins. */
static ALWAYS_INLINE const char *delimiters_pass_line_end(struct delimiters *delimiters,
                                                          delimiter_cursor *cursor,
                                                          struct delimiter end)
{
    if (end.byte == '\r' && end.at + 1 < delimiters->end && end.at[1] == '\n')
        end = delimiters_next(delimiters, cursor);
    return end.at + (end.byte != TEXT_END);
}

#endif
