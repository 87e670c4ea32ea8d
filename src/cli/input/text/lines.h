/* Splits whole lines, for inputs in which each line is one item. */
#ifndef CLI_INPUT_TEXT_LINES_H
#define CLI_INPUT_TEXT_LINES_H

#include "cli/input/text/delimiters.h"

#define LINE_GAP " ,;"

struct line {
    const char *begin, *end;
    const char *first_delimiter; /* its end, if it has none */
    size_t delimiters;
};

/* It runs ahead of its text: text_arrive brings that up to a line. */
struct lines {
    struct text *text;
    bool is_in_long_line;
    struct delimiters delimiters;
    delimiter_cursor cursor;
    const char *next;
    size_t count;
    struct line items[128];
};

void lines_start(struct lines *lines, struct text *text);

/*
 * Splits up to `most` lines, and waits only for the first. False at the end. Of a line that is too
 * long, it may give only the beginning.
 */
bool lines_read(struct lines *lines, size_t most);

static inline bool line_is_too_long(const struct line *line)
{
    return line->end - line->begin > MAX_TOKEN_BYTES;
}

#endif
