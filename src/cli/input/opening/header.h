/* What the names in a table's first row say about its columns. */
#ifndef CLI_INPUT_OPENING_HEADER_H
#define CLI_INPUT_OPENING_HEADER_H

#include "cli/input/input.h"
#include "cli/input/text/csv.h"

/* What a column can be for: a field, another name for the codes, or the set of each row. */
enum {
    COLUMN_CHOSEN = FIELD_NONE,
    COLUMN_DEADEND,
    COLUMN_CODE,
    COLUMN_ROUTE,
    COLUMN_KIND,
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

/* What `line` would be as a header. `options` may be NULL, to count its cells only. */
struct header header_survey(struct excerpt line, char separator,
                            const struct input_options *options);

/* Whether `line` is a header with a column for `field`: FIELD_DEADENDS or FIELD_TARGET. */
bool header_find(struct excerpt line, const char *separators, enum field field,
                 const struct input_options *options, struct header *header);

/* Two columns such as id,target are read like a list of pairs: with comments, and any separator. */
static inline bool header_is_of_pairs(const struct header *header,
                                      const struct input_options *options)
{
    return options->has_pairs && !options->name_column && !options->start_column &&
           header->cells == 2 && header->column[FIELD_TARGET] == 2 &&
           !header->column[COLUMN_NAME] && !header->column[COLUMN_CHOSEN] &&
           is_one_of(header->separator, CSV_SEPARATORS);
}

/*
 * Reads the whole of a header that was found, and keeps only the columns that are in use. It is
 * then the row of `csv`, which is to be freed even if this fails.
 */
lockdb_status header_read(struct text *text, const struct input_options *options,
                          struct header *header, struct csv *csv, lockdb_error *error);

#endif
