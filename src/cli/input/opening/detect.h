/* Telling an input's form from its first lines. It only looks, and neither consumes nor refuses. */
#ifndef CLI_INPUT_OPENING_DETECT_H
#define CLI_INPUT_OPENING_DETECT_H

#include "cli/input/opening/header.h"

/* A line by its offsets, which unlike pointers survive further reading. Unset if `end` is 0. */
struct span {
    size_t begin, end;
};

struct detection {
    enum form form;       /* FORM_ANY if no line decided */
    struct header header; /* of a table */
    struct span body;     /* the line that decided */
    struct span first_title, last_title, title_with_code, unknown_header, spaced_digits, binary;
};

/* `field` is FIELD_DEADENDS for cases, and FIELD_TARGET for questions. */
struct detection detect_form(struct text *text, enum field field,
                             const struct input_options *options);

/* Whether `{"key":` or `[{"key":` begins at `offset`, on however many lines. */
bool json_begins_at(struct text *text, size_t offset);

static inline struct excerpt line_at(const struct text *text, struct span span)
{
    return (struct excerpt){(const char *)text->at + span.begin, span.end - span.begin};
}

#endif
