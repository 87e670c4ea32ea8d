/*
 * The fast path for rows. A plain row has no more cells than the header, and its name and code
 * stand in it as they are meant. Any other row ends the run, and is left to csv.h or the tokenizer.
 */
#ifndef INPUT_TEXT_PLAIN_ROWS_H
#define INPUT_TEXT_PLAIN_ROWS_H

#include "input/text/text.h"
#include "lock/code.h"

enum { PLAIN_SLACK = 64 }; /* bytes that may be read past any plain row */

/* Columns count from 1; 0 is none. */
struct plain_layout {
    char separator;
    size_t cells, code_column, name_column;
    bool is_strict; /* a blank line is not passed over */
};

/* A row in the text. With a separator for each missing cell, it is no longer than a token. */
struct plain_span {
    uint32_t begin;
    uint16_t length, missing_cells;
};

/* The caller provides the arrays. */
struct plain_rows {
    const char *text;
    size_t count;
    lockdb_pair *cells; /* without the quotes, or else the spaces, around them */
    struct plain_span *spans;
    bool is_line_a_row; /* there are no blank lines, and none inside a cell */
};

/* Splits the rows that follow in the window. It never waits, and consumes nothing. */
void plain_rows_split(const struct text *text, const struct plain_layout *layout, size_t most,
                      struct plain_rows *rows);

/* Consumes the first `count` rows, and returns how many bytes that was. */
size_t plain_rows_pass(struct text *text, const struct plain_rows *rows, size_t count);

/* The digits of a code cell under --pad, which passes over the end of 201.0. */
static inline uint32_t plain_digits(const lockdb_pair *cell)
{
    const uint32_t length = cell->target_length;
    return memcmp(cell->target + MAX(length, 3) - 2, ".0", 2) == 0 && length > 2 ? length - 2
                                                                                 : length;
}

/* Reads the rows' codes up to the first that is none, and returns how many it read. */
size_t plain_rows_codes(const struct plain_rows *rows, const struct input_options *options,
                        lockdb_code *codes);

#endif
