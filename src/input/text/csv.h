/* Cells, rows and headers of a table. Splitting goes by the bytes, before any are made plain. */
#ifndef INPUT_TEXT_CSV_H
#define INPUT_TEXT_CSV_H

#include "base/array.h"
#include "input/fields.h"
#include "input/text/text.h"

#define CSV_SEPARATORS ",;\t"

/* What a column can be for: a field, another name for the codes, or the set of each row. */
enum {
    COLUMN_CHOSEN = FIELD_NONE,
    COLUMN_DEADEND,
    COLUMN_CODE,
    COLUMN_OF_SETS,
    COLUMN_ID,
    COLUMN_SET,
    COLUMN_NAME,
    COLUMN_COUNT
};

/* Columns whose names suggest that the rows are of several sets. */
enum { MAX_GROUP_COLUMNS = 4 };

struct header {
    char separator;
    enum field field;                   /* that it was chosen for */
    size_t cells, used;                 /* with and without the empty ones at its end */
    size_t column[COLUMN_COUNT];        /* counted from 1; 0 where there is none */
    const char *repeated[COLUMN_COUNT]; /* the column's name, if it stands twice */
    size_t groups[MAX_GROUP_COLUMNS];   /* counted from 1, up to a 0 */
    bool may_have_cases;                /* its deadends may be several to a cell */
    bool has_cases;                     /* a case a row */
};

/* Offsets into the text. A quoted cell's span leaves out its outer quotes. */
struct cell {
    size_t begin, end;
    bool is_quoted;
};

struct row_cells {
    struct input_row row;       /* its bytes are NULL at the end */
    struct cell of[FIELD_NONE]; /* empty where the table or the row lacks the column */
    struct cell name;
    struct cell groups[MAX_GROUP_COLUMNS];
};

/* Whether `text`, without the spaces and quotes around it, is `name` in any letter case. */
bool text_is_name(struct text text, const char *name);

/* What `line` would be as a header. `options` may be NULL, to count its cells only. */
struct header csv_survey(struct text line, char separator, const struct input_options *options);

/* Splits the cell that a slice begins with. Returns the byte that ends it, or NULL. */
const char *csv_first_cell(struct text slice, char separator, struct cell *cell);

/* Where the line at `offset` ends, unless a quoted cell goes on below it; at most `limit`. */
size_t csv_record_end(struct text *text, size_t offset, size_t limit);

/*
 * Whether `line` is a header with a column for `field`, which is FIELD_DEADENDS or FIELD_TARGET.
 */
bool csv_find_header(struct text line, const char *separators, enum field field,
                     const struct input_options *options, struct header *header);

/* Looks below the header, which is `length` bytes, and keeps only the columns that are in use. */
lockdb_status csv_settle_header(struct text *text, struct header *header, size_t length,
                                lockdb_error *error);

/*
 * Consumes blank rows, and splits the next one without consuming it. A row with too many cells is
 * an error that still gives the row, so that it can be passed over.
 */
lockdb_status csv_next_row(struct text *text, const struct header *header, struct row_cells *cells,
                           lockdb_error *error);

/* The cell as text of its own, good until `text` or `scratch` next moves. */
lockdb_status csv_cell_text(const struct text *text, const struct cell *cell,
                            struct byte_array *scratch, struct text *content, lockdb_error *error);

/* The name in a cell, likewise: a bare one without the spaces around it, a quoted one as it is. */
lockdb_status csv_cell_name(const struct text *text, const struct cell *cell,
                            struct byte_array *scratch, struct text *name, lockdb_error *error);

#endif
