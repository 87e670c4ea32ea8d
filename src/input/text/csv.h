/* Cells, rows and headers of a table. Splitting goes by the bytes, before any are made plain. */
#ifndef INPUT_TEXT_CSV_H
#define INPUT_TEXT_CSV_H

#include "base/array.h"
#include "input/fields.h"
#include "input/text/text.h"

#define CSV_SEPARATORS ",;\t"
#define NO_COLUMN SIZE_MAX

/* Offsets into the text. A quoted cell's span leaves out its outer quotes. */
struct cell {
    size_t begin, end;
    bool is_quoted;
};

struct header {
    char separator;
    size_t cells;
    size_t column[FIELD_NONE];
    bool has_cases;            /* a case a row */
    const char *repeated_name; /* of a column in use, or NULL */
};

struct row_cells {
    struct cell of[FIELD_NONE]; /* empty where the table or the row lacks the column */
    size_t count;
    size_t length; /* bytes before the row's line end */
};

/* Whether `text`, without the spaces and quotes around it, is `name` in any letter case. */
bool text_is_name(struct text text, const char *name);

/* How many cells a line has, with and without the empty ones at its end. */
struct cell_count {
    size_t all, used;
};

struct cell_count csv_count_cells(struct text line, char separator);

/*
 * Whether `line` is a header with a column for `field`, which is FIELD_DEADENDS or FIELD_TARGET.
 * `separator` is 0 unless the file has declared one.
 */
bool csv_find_header(struct text line, char separator, enum field field,
                     const struct input_options *options, struct header *header);

/*
 * Consumes blank rows, and splits the next one without consuming it; `count` is 0 at the end.
 * A row with too many cells is an error that leaves `count` above 0, so it can be passed over.
 */
lockdb_status csv_next_row(struct text *text, const struct header *header, struct row_cells *row,
                           lockdb_error *error);

/* The cell as text of its own, good until `text` or `scratch` next moves. */
lockdb_status csv_cell_text(const struct text *text, const struct cell *cell,
                            struct byte_array *scratch, struct text *content, lockdb_error *error);

#endif
