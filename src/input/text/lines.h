/* Whole lines, for inputs in which each line is one item. */
#ifndef INPUT_TEXT_LINES_H
#define INPUT_TEXT_LINES_H

#include "input/text/text.h"

/* A zeroed one, with `is_strict` set or not, is at the start. */
struct lines {
    bool is_strict; /* once a line has ended in a bare line feed, a stray CR ends none */
    bool has_fed;
    bool is_in_long_line;
};

/*
 * Consumes a line, and gives it without its end; `line->at` is NULL at the end of the text. A line
 * over 4 KiB is an error that still gives its beginning, so that reading can go on.
 */
lockdb_status lines_next(struct lines *lines, struct text *text, struct text *line,
                         lockdb_error *error);

#endif
