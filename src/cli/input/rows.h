/*
 * Rows of cells under headings. CSV, tables that are ruled with bars, and JSON objects are split
 * into the same thing, and one piece of code says what their headings mean. An object brings its
 * own headings, so it comes alone.
 */
#ifndef CLI_INPUT_ROWS_H
#define CLI_INPUT_ROWS_H

#include "cli/input/headings.h"
#include "cli/input/text/json.h"

enum { MAX_GROUPS = 16, OBJECT_CELLS = ROLE_COUNT + MAX_GROUPS };

/* A column whose heading suggests that the rows are of several sets. */
struct group_column {
    uint32_t column;
    struct shown heading;
};

struct splitter {
    struct text *text;
    const struct input_options *options;
    enum role subject; /* ROLE_DEADENDS for cases, and ROLE_TARGET for questions */
    bool is_json, is_piece, has_begun, wants_groups;
    role_set unjudged; /* see lock_columns.h */
    struct vocabulary vocabulary;
    struct columns columns;
    struct group_column groups[MAX_GROUPS];
    uint32_t group_count;
    struct code_array headless; /* the columns after the codes that have no heading */
    struct byte_array header, scratch;
    struct csv csv;
    struct json json;

    /* The rows in hand. */
    size_t count, width;
    const struct input_row *rows;
    const struct cell *cells;
    struct input_row object;
    /* An object's members stand as if it were a row with a column for each role, then its groups.
     */
    struct cell members[OBJECT_CELLS];
    struct json_item items[OBJECT_CELLS]; /* the same, by offsets, until the object is whole */
};

/* Reads the header at the text's place. JSON has a `separator` of 0. Close it even on failure. */
lockdb_status splitter_open(struct splitter *splitter, struct text *text, char separator,
                            enum role subject, const struct input_options *options,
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
                                               enum role role)
{
    const uint32_t column = splitter->columns.of[role];
    return column ? &splitter->cells[row * splitter->width + column - 1] : NULL;
}

/* The known heading that a role's column has. */
static inline const char *heading_of(const struct splitter *splitter, enum role role)
{
    return splitter->vocabulary.known[splitter->columns.heading[role]].name;
}

/* Whether the codes stand under that heading. */
static inline bool codes_are_under(const struct splitter *splitter, const char *name)
{
    const char *heading = heading_of(splitter, splitter->subject);
    return name && splitter->columns.of[splitter->subject] &&
           is_called((struct excerpt){heading, strlen(heading)}, name);
}

static inline struct place splitter_place(const struct splitter *splitter, size_t row,
                                          const char *byte)
{
    return text_place_in(splitter->text, splitter->rows[row].text.bytes, byte);
}

/* Fails if one of the `used` roles has two columns, or one of the `needed` has none. */
lockdb_status splitter_check(const struct splitter *splitter, role_set used, role_set needed,
                             lockdb_error *error);

/* Its bytes are NULL if out of memory. */
struct excerpt cell_unescaped(const struct cell *cell, struct byte_array *scratch);

/* As cell_unescaped, but copies only if it must. Good until the text or `scratch` next moves. */
static inline struct excerpt cell_content(const struct cell *cell, struct byte_array *scratch)
{
    return cell->escaped ? cell_unescaped(cell, scratch) : between(cell->begin, cell->end);
}

/* SQL puts an id between single quotes. A name may really have them. */
static inline struct excerpt unquoted_id(struct excerpt name)
{
    const bool is_quoted = name.length > 2 && name.bytes[0] == '\'' &&
                           name.bytes[name.length - 1] == '\'' &&
                           is_id_prefix(name.bytes + 1, name.length - 2);
    return is_quoted ? (struct excerpt){name.bytes + 1, name.length - 2} : name;
}

/* A bare name loses the spaces around it, and a quoted one stays as it is. */
static inline struct excerpt name_in(const struct cell *cell, struct excerpt content)
{
    return cell->type != CELL_BARE || has_plain_ends(content) ? content : trimmed(content, " ");
}

/* The content of a role's cell, which must be one value. Empty if that role has no column. */
lockdb_status splitter_value(const struct splitter *splitter, size_t row, enum role role,
                             struct byte_array *scratch, struct excerpt *value,
                             lockdb_error *error);

/* For messages about JSON that is a table, but not an object for each row. */
#define PANDAS_CURE "if pandas wrote it, write it again with orient=\"records\""

#endif
