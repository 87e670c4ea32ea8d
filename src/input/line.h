/* What one line near the top of a file looks like, taken alone. */
#ifndef INPUT_LINE_H
#define INPUT_LINE_H

#include "input/text/text.h"

enum line_kind {
    LINE_BLANK,   /* nothing but separators, comments or a fence */
    LINE_TITLE,   /* words */
    LINE_BRACKET, /* begins with one */
    LINE_CODES,   /* begins with a code, or with an attempt at one */
};

struct line_facts {
    enum line_kind kind;
    bool has_words;
    bool has_code_lookalike;
    uint32_t codes; /* words that are codes */
};

struct line_facts line_examine(struct text line, const struct input_options *options);

/* Whether the line has a `deadends` label with a value after it, or with nothing. */
bool line_has_deadends_label(struct text line);

/* The separator that a spreadsheet's "sep=;" line declares, or 0. */
char line_declared_separator(struct text line);

/* Whether `title` splits into as many cells as `row`, and at least two. */
bool line_could_head(struct text title, struct text row);

/* Whether `{"key":` or `[{"key":` begins at `offset`, on however many lines. */
bool json_begins_at(struct text *text, size_t offset);

#endif
