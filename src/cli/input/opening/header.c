#include "cli/input/opening/header.h"

#include "cli/input/text/token.h"

/* For rows that are only looked at, and will be read again. */
static const struct input_options silent;

/* NULL if no column is for that use. */
static const char *heading_for(uint32_t use, const struct input_options *options)
{
    const char *const others[] = {options->column,
                                  "deadend",
                                  "code",
                                  options->route_column,
                                  "kind",
                                  options->name_column,
                                  "id",
                                  "set",
                                  "name"};
    if (use == FIELD_START && options->start_column)
        return options->start_column;
    return use < FIELD_NONE ? field_name(use) : others[use - FIELD_NONE];
}

struct header header_survey(struct excerpt line, char separator,
                            const struct input_options *options)
{
    static const char *const group_words[] = {"set", "group", "case", NULL};
    struct text text = text_over(line);
    struct csv csv = {0};
    csv_start(&csv, &text, separator);
    struct header header = {.separator = separator};
    size_t groups = 0;
    /* This is only a guess, so a cell that does not split just ends the line. */
    struct cell cell;
    for (bool has_more = true;
         has_more && (has_more = csv_next_cell(&csv, &cell), !csv.doubts.unclosed);) {
        const struct excerpt heading = between(cell.begin, cell.end);
        header.cells++;
        header.used = is_blank(heading, " ") ? header.used : header.cells;
        if (options && groups < MAX_GROUP_COLUMNS && has_part(heading, group_words))
            header.groups[groups++] = header.cells;
        for (uint32_t use = 0; options && use < COLUMN_COUNT; use++) {
            const char *name = heading_for(use, options);
            if (name && is_called(heading, name)) {
                header.repeated[use] = header.column[use] ? name : NULL;
                header.column[use] = header.cells;
            }
        }
    }
    return header;
}

static bool choose_column(struct header *header, enum field field,
                          const struct input_options *options)
{
    const uint32_t uses[] = {COLUMN_CHOSEN, field, field == FIELD_DEADENDS ? COLUMN_DEADEND : field,
                             COLUMN_CODE};
    const uint32_t *use = uses;
    while (!header->column[*use] && *use != COLUMN_CODE &&
           (!options->column || options->column_is_optional))
        use++;
    for (uint32_t other = COLUMN_ID; options->has_pairs && !options->name_column &&
                                     !header->column[COLUMN_OF_SETS] && other < COLUMN_COUNT;
         other++) {
        header->column[COLUMN_OF_SETS] = header->column[other];
        header->repeated[COLUMN_OF_SETS] = header->repeated[other];
    }
    header->has_cases = field == FIELD_DEADENDS &&
                        (header->column[FIELD_TARGET] || header->column[COLUMN_ROUTE]) &&
                        header->column[field] == header->column[*use];
    header->may_have_cases = field == FIELD_DEADENDS && *use <= COLUMN_CHOSEN;
    header->field = field;
    header->column[field] = header->column[*use];
    header->repeated[field] = header->repeated[*use];
    return header->column[field] > 0;
}

bool header_find(struct excerpt line, const char *separators, enum field field,
                 const struct input_options *options, struct header *header)
{
    header->cells = 0;
    for (; *separators; separators++) {
        struct header candidate = header_survey(line, *separators, options);
        if (candidate.cells > header->cells && choose_column(&candidate, field, options))
            *header = candidate;
    }
    return header->cells > 0;
}

/* Whether a cell of deadends in the first rows holds a bracket or several codes. */
static bool has_lists(struct csv csv, size_t column)
{
    text_byte(csv.text, DETECT_BYTES);
    struct text rows =
        text_slice(csv.text->at, MIN(text_rest(csv.text).length, DETECT_BYTES), csv.text->place);
    csv_start(&csv, &rows, csv.separator);
    csv.options = &silent;
    csv_split(&csv, 1, NULL); /* the header */
    while (csv_split(&csv, 1, NULL) == LOCKDB_OK && csv.count > 0) {
        struct text cell =
            text_over(between(csv.cells[column - 1].begin, csv.cells[column - 1].end));
        size_t words = 0;
        cell.is_value = true;
        for (struct token token; (void)token_next(&cell, &token, NULL), token.kind != TOKEN_END;) {
            if (token.kind == TOKEN_OPEN || (token.digits > 0 && ++words > 1))
                return true;
        }
    }
    return false;
}

static lockdb_status fail_repeated(const struct text *text, const char *column, lockdb_error *error)
{
    return FAIL_AT(error, &text->place, "two columns are called %s; rename one",
                   show_string(column).text);
}

static lockdb_status drop_idle_columns(const struct text *text, const struct input_options *options,
                                       struct header *header, lockdb_error *error)
{
    const size_t names = header->column[COLUMN_OF_SETS];
    if (names == header->column[header->field])
        return FAIL_AT(error, &text->place,
                       "one column cannot hold both the names and the codes; check --name-column "
                       "and --column");
    if (header->repeated[COLUMN_OF_SETS])
        return fail_repeated(text, header->repeated[COLUMN_OF_SETS], error);
    if (header->repeated[COLUMN_ROUTE])
        return fail_repeated(text, header->repeated[COLUMN_ROUTE], error);
    for (enum field field = 0; field < FIELD_NONE; field++) {
        const size_t column = header->column[field];
        const bool is_in_use = header->has_cases || (field == FIELD_START && options->start_column);
        if (field == FIELD_START && column && header->field == FIELD_TARGET && !is_in_use &&
            column != names && column != header->column[FIELD_TARGET])
            warn_of_idle_start(options, &(bool){false}, &text->place);
        if (field != header->field && (!is_in_use || column == header->column[header->field] ||
                                       column == names || column == header->column[COLUMN_ROUTE]))
            header->column[field] = 0;
        if (header->column[field] && header->repeated[field])
            return fail_repeated(text, header->repeated[field], error);
    }
    return LOCKDB_OK;
}

lockdb_status header_read(struct text *text, const struct input_options *options,
                          struct header *header, struct csv *csv, lockdb_error *error)
{
    /* Detection may have seen only its beginning. */
    const char separator[] = {header->separator, '\0'};
    *csv = (struct csv){.options = &silent, .takes_surplus = true};
    csv_start(csv, text, *separator);
    TRY(csv_set_width(csv, 1, error));
    TRY(csv_split(csv, 1, error));
    if (!csv->count || !header_find(csv->rows->text, separator, header->field, options, header))
        return FAIL_AT(error, &text->place,
                       "this header has no column of codes; name one with --column");
    TRY(csv_set_width(csv, header->cells, error));
    csv->options = options;
    csv->keeps_gaps = header->field == FIELD_TARGET;

    /* An unquoted separator shifts the cells after it, but cannot reach a lone code in front. */
    const size_t column = header->column[header->field];
    csv->takes_surplus = header->cells > 1 && column == 1 && !header->column[COLUMN_OF_SETS] &&
                         !options->start_column;
    if (!header->has_cases && header->may_have_cases)
        header->has_cases = has_lists(*csv, column);
    csv->takes_surplus &= !header->has_cases;
    TRY(drop_idle_columns(text, options, header, error));
    csv_start(csv, text, *separator);
    return csv_split(csv, 1, error);
}
