/* Splits a table into rows and cells. It goes by the bytes, before any are made plain. */
#ifndef CLI_INPUT_TEXT_CSV_H
#define CLI_INPUT_TEXT_CSV_H

#include "base/array.h"
#include "cli/input/text/delimiters.h"
#include "cli/input/text/token.h"

#define CSV_SEPARATORS ",;\t"

/* A quoted one leaves out its outer quotes. */
struct cell {
    const char *begin, *end;
    bool is_quoted, has_escapes;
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
    bool has_warned;
    struct doubts {
        bool any;
        const char *unclosed, *swallowing; /* quotes that look wrong */
        size_t cells;                      /* if there are too many */
    } doubts;                              /* about the last row */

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
 * end. A row with too many cells comes alone, with an error, so that it can be passed over.
 */
lockdb_status csv_split(struct csv *csv, size_t most, lockdb_error *error);

static inline const struct cell *csv_cell(const struct csv *csv, size_t row, size_t column)
{
    return &csv->cells[row * csv->width + column - 1];
}

/* Splits one cell of a line, and says whether more follow. See `doubts` for whether it could. */
bool csv_next_cell(struct csv *csv, struct cell *cell);

lockdb_status fail_surplus(const struct place *row, size_t count, size_t width,
                           lockdb_error *error);

/* Its bytes are NULL if out of memory. */
struct excerpt csv_unescaped(struct excerpt content, struct byte_array *scratch);

/* What a cell holds, likewise. It is good until the text or `scratch` next moves. */
static inline struct excerpt cell_content(const struct cell *cell, struct byte_array *scratch)
{
    const struct excerpt content = between(cell->begin, cell->end);
    return cell->has_escapes ? csv_unescaped(content, scratch) : content;
}

/* The same for a name: a bare one loses the spaces around it, and a quoted one stays as it is. */
static inline struct excerpt cell_name(const struct cell *cell, struct byte_array *scratch)
{
    const struct excerpt name = cell_content(cell, scratch);
    return cell->is_quoted || has_plain_ends(name) ? name : trimmed(name, " ");
}

#endif
