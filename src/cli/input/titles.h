/* What a line above the data may show: a code, or that it heads a table that cannot be read. */
#ifndef CLI_INPUT_TITLES_H
#define CLI_INPUT_TITLES_H

#include "cli/input/headings.h"

/* The length of the date that begins the text, such as 2024-03-01 or 1.3.2024; or 0. */
size_t date_length(struct text *text);

/* Whether a line has so many digits in a row, outside any date. */
bool has_run_of_digits(struct text line, uint32_t length);

/* Whether a title holds a code, other than in a date or as a year that follows no colon. */
bool title_holds_code(struct text title, const lockdb_lock *lock);

/* The first thing in a file that looks like a code, to be shown if the file has no case. */
struct first_code {
    struct place place; /* its line is 0 until there is one */
    struct code_text code;
};

/* Looks at the text's next `length` bytes, unless there is one already. */
void look_for_first_code(struct first_code *first, const struct text *text, size_t length,
                         const lockdb_lock *lock);

/* Whether a line has a digit, and the upright of a drawn box. */
bool is_boxed_row(struct excerpt line);

/* Whether two lines are the header and the next line of a table that is lined up by spaces. */
bool are_lined_up(struct excerpt header, struct excerpt below, const struct vocabulary *vocabulary);

#endif
