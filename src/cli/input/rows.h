/*
 * Rows of cells under headings. CSV, tables that are ruled with bars, and JSON objects are split
 * into the same thing, and one piece of code says what their headings mean. An object brings its
 * own headings, so it comes alone.
 */
#ifndef CLI_INPUT_ROWS_H
#define CLI_INPUT_ROWS_H

#include "cli/input/text/csv.h"
#include "cli/input/text/json.h"

/* What a column can be for, besides the fields of a case. */
enum role {
    ROLE_DISTANCE = FIELD_NONE,
    ROLE_WHEELS,
    ROLE_SLOTS,
    ROLE_NAME,
    ROLE_NAMES,
    ROLE_ROUTE,
    ROLE_KIND,
    ROLE_INPUT,
    ROLE_ADDED, /* --append would add another of its name */
    ROLE_COUNT
};

enum { MAX_GROUPS = 16, MAX_HEADINGS = 24 };

/* The headings that have a role, best first. */
struct vocabulary {
    struct heading {
        const char *name;
        uint32_t role;
    } known[MAX_HEADINGS];
    uint32_t count;
    uint32_t initials; /* a bit for each letter that one of them begins with */
    bool wants_groups;
};

struct columns {
    uint32_t of[ROLE_COUNT]; /* counted from 1; 0 where there is none */
    uint8_t heading[ROLE_COUNT];
    uint32_t repeated; /* a bit for each role whose heading stands twice */
    uint32_t group_count;
};

/* A column whose heading suggests that the rows are of several sets. */
struct group_column {
    uint32_t column;
    struct shown heading;
};

struct splitter {
    struct text *text;
    const struct input_options *options;
    enum field field; /* FIELD_DEADENDS for cases, and FIELD_TARGET for questions */
    bool is_json, is_piece, has_begun, has_judged_start;
    struct vocabulary vocabulary;
    struct columns columns;
    struct group_column groups[MAX_GROUPS];
    struct code_array headless; /* the columns after the codes that have no heading */
    struct byte_array header, scratch;
    struct csv csv;
    struct json json;

    /* The rows in hand. */
    size_t count, width;
    const struct input_row *rows;
    const struct cell *cells;
    struct input_row object;
    struct cell members[ROLE_COUNT + MAX_GROUPS];
    struct json_item
        items[ROLE_COUNT + MAX_GROUPS]; /* the same, by their offsets, until the object is whole */
};

/* How many cells a line has: with the empty ones at its end, and without. */
struct shape {
    size_t cells, used;
};

struct shape shape_of(struct excerpt line, char separator);

/* The one of `separators` that makes `line` a header with a column for `field`; else 0. */
char header_separator(struct excerpt line, const char *separators, enum field field,
                      const struct input_options *options);

/* Reads the header at the text's place. JSON has a `separator` of 0. Close it even on failure. */
lockdb_status splitter_open(struct splitter *splitter, struct text *text, char separator,
                            enum field field, const struct input_options *options,
                            lockdb_error *error);
void splitter_close(struct splitter *splitter);

/* Makes another that splits `text` as the rest of the same table. Close it even if this fails. */
lockdb_status splitter_copy(struct splitter *copy, const struct splitter *splitter,
                            struct text *text, lockdb_error *error);

/* Goes on from the text's place, which may be that of a row in hand. */
void splitter_restart(struct splitter *splitter);

/* Splits the first row, unless it is broken, and consumes none of it. Follow with a restart. */
void splitter_peek(struct splitter *splitter);

/* As csv_split. */
lockdb_status splitter_next(struct splitter *splitter, size_t most, lockdb_error *error);

/* Where the rows in hand end. */
const char *splitter_end(const struct splitter *splitter);

/* NULL if no column has that role. */
static inline const struct cell *splitter_cell(const struct splitter *splitter, size_t row,
                                               uint32_t role)
{
    const uint32_t column = splitter->columns.of[role];
    return column ? &splitter->cells[row * splitter->width + column - 1] : NULL;
}

/* Whether the codes stand under that heading. */
static inline bool codes_are_under(const struct splitter *splitter, const char *name)
{
    const char *heading =
        splitter->vocabulary.known[splitter->columns.heading[splitter->field]].name;
    return name && splitter->columns.of[splitter->field] &&
           is_called((struct excerpt){heading, strlen(heading)}, name);
}

static inline struct place splitter_place(const struct splitter *splitter, size_t row,
                                          const char *byte)
{
    return text_place_in(splitter->text, splitter->rows[row].text.bytes, byte);
}

/* Fails if one of these roles, a bit for each, has two columns; or one of `needed` has none. */
lockdb_status splitter_check(const struct splitter *splitter, uint32_t used, uint32_t needed,
                             lockdb_error *error);

/* Its bytes are NULL if out of memory. */
struct excerpt cell_unescaped(const struct cell *cell, struct byte_array *scratch);

/* As cell_unescaped, but copies only if it must. Good until the text or `scratch` next moves. */
static inline struct excerpt cell_content(const struct cell *cell, struct byte_array *scratch)
{
    return cell->escaped ? cell_unescaped(cell, scratch) : between(cell->begin, cell->end);
}

/* A bare name loses the spaces around it, and a quoted one stays as it is. */
static inline struct excerpt name_in(const struct cell *cell, struct excerpt content)
{
    return cell->type != CELL_BARE || has_plain_ends(content) ? content : trimmed(content, " ");
}

/* The content of a role's cell, which must be one value. Empty if that role has no column. */
lockdb_status splitter_value(const struct splitter *splitter, size_t row, uint32_t role,
                             struct byte_array *scratch, struct excerpt *value,
                             lockdb_error *error);

/* A column of starts that no option asks for is in doubt, unless its first value is no code. */
lockdb_status splitter_judge_start(struct splitter *splitter, size_t row, lockdb_error *error);

/* For messages about JSON that is a table, but not an object for each row. */
#define PANDAS_CURE "if pandas wrote it, write it again with orient=\"records\""

/* Telling the form of an input from its first lines, and passing or refusing its title. */

/*
 * Leaves the text at the first line of data. For a table or JSON it opens `splitter`, which starts
 * zeroed, and is to be closed even if this fails. `field` is FIELD_DEADENDS for cases, and
 * FIELD_TARGET for questions. A list of pairs is FORM_LINES.
 */
lockdb_status detect_form(struct text *text, enum field field, const struct input_options *options,
                          enum form *form, struct splitter *splitter, lockdb_error *error);

/* Whether `{"key":` or `[{"key":` begins at `offset`, on however many lines. */
bool json_begins_at(struct text *text, size_t offset);

#endif
