/* Splits a table into rows and cells. It goes by the bytes, before any are made plain. */
#ifndef CLI_INPUT_TEXT_CSV_H
#define CLI_INPUT_TEXT_CSV_H

#include "cli/input/text/delimiters.h"
#include "cli/input/text/token.h"

#define CSV_SEPARATORS ",;\t|"

/* A quoted one leaves out its outer quotes. Only JSON has the types after that. */
struct cell {
    const char *begin, *end;
    enum {
        CELL_BARE,
        CELL_QUOTED,
        CELL_INTEGER,
        CELL_FRACTION,
        CELL_BOOLEAN,
        CELL_NULL,
        CELL_ARRAY,
        CELL_OBJECT
    } type;
    char escaped; /* a quote that is doubled, a bar after a backslash, or JSON's backslash; or 0 */
};

/* It runs ahead of its text: text_arrive brings that up to a row. */
struct csv {
    struct text *text;
    const struct input_options *options;
    char separator;
    struct delimiters delimiters;
    delimiter_cursor cursor;
    const char *next;
    size_t width;       /* the cells of the header */
    bool keeps_gaps;    /* a row of "" is not blank: among targets, pandas wrote it for a gap */
    bool takes_surplus; /* more cells than the header has can do no harm */
    bool is_ruled;      /* it is drawn for people, as by Markdown or psql, and so has no quoting */
    bool has_outer_bars;
    size_t code_column;  /* counted from 1; 0 while the header is read */
    size_t reply_column; /* its cells may hold anything, even what looks like rows; or 0 */
    uint64_t rows_split;
    bool is_closed;       /* by a count of its rows */
    bool looks_below;     /* in a ruled table, for `below` */
    struct excerpt below; /* the line after the row in hand */
    struct oddities {
        bool any;
        bool has_line_break; /* in a quoted cell */
        bool has_surplus;    /* it has cells beyond the header's that are not empty */
        bool is_count;
        const char *unclosed, *swallowing; /* quotes that look wrong */
        const char *second_code;           /* in a row that has a surplus */
        size_t cells;                      /* if there are too many */
    } oddities;                            /* about the last row */

    /* The rows in hand, and the cells of each. Columns count from 1. */
    size_t count, capacity;
    struct input_row *rows;
    struct cell *cells;
};

/* Goes on from the text's place. */
void csv_start(struct csv *csv, struct text *text, char separator);

/* Makes room for rows of that many cells. */
lockdb_status csv_set_width(struct csv *csv, size_t width, lockdb_error *error);
void csv_free(struct csv *csv);

/*
 * Splits up to `most` rows that are not blank, and waits only for the first. There are none at the
 * end. A row that is bad in itself comes alone, with an error, so that it can be passed over.
 */
lockdb_status csv_split(struct csv *csv, size_t most, lockdb_error *error);

/* Splits one cell of a line, and says whether more follow. See `oddities` for whether it could. */
bool csv_next_cell(struct csv *csv, struct cell *cell);

/* Such as the |---|:-:| of Markdown, or the +---+ of mysql. */
bool is_rule_line(struct excerpt line);

/* How many cells a line of a ruled table has. */
size_t csv_count_between_bars(const struct csv *csv, struct excerpt line);

/* Whether the line below a ruled table's row has a list without brackets, and nothing else. */
bool csv_may_wrap_below(const struct csv *csv);

/* For a code in a cell that has no heading. */
lockdb_status doubt_headless(const struct input_options *options, struct place place,
                             lockdb_error *error);

#endif
