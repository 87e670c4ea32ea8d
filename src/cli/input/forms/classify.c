/* Telling a table with a case in each row from one with a code in each row, and from a list. */
#include "cli/input/forms/forms.h"

/* Whether a cell of deadends holds a bracket or several codes. */
static bool holds_list(const struct cell *cell)
{
    struct text text = text_over(cell ? between(cell->begin, cell->end) : NOTHING);
    size_t words = 0;
    text.is_value = true;
    for (struct token token; (void)token_next(&text, &token, NULL), token.kind != TOKEN_END;) {
        if (token.kind == TOKEN_OPEN || (token.digits > 0 && ++words > 1))
            return true;
    }
    return false;
}

static bool holds_one_code(const struct splitter *splitter)
{
    const struct cell *cell = splitter_cell(splitter, 0, ROLE_DEADENDS);
    return cell && cell->type <= CELL_FRACTION && !splitter->columns.of[ROLE_TARGET] &&
           read_digits(between(cell->begin, cell->end), true) != LOCKDB_NO_DIGITS;
}

/* What the rows in the 64 KiB from the text's place on show. */
struct outlook {
    bool has_list;      /* in a cell */
    bool has_two_codes; /* the second row has one code too */
    bool has_bare_list; /* a row of several codes, with no quotes or brackets around them all */
    bool has_marked_list, has_row_names;
};

/* For a table of one column. */
static void note_lone_row(const struct splitter *splitter, bool is_first, struct outlook *outlook)
{
    const struct excerpt row = splitter->rows->text;
    struct text text = text_over(row);
    struct token words[3];
    size_t count = 0;
    for (; count < COUNT_OF(words); count++) {
        (void)token_next(&text, &words[count], NULL); /* a fault comes up when it is read */
        if (words[count].kind == TOKEN_END)
            break;
    }
    if (count < 2 || (words[0].digits == 0 && words[0].kind != TOKEN_OPEN))
        return;
    const bool is_one_quoted_cell =
        splitter->cells->type == CELL_QUOTED && shape_of(row, splitter->csv.separator).used == 1;
    if (is_one_quoted_cell || words[0].kind == TOKEN_OPEN)
        outlook->has_marked_list = true;
    else if (is_first && count == 2 && words[0].glyphs < splitter->options->lock.wheels &&
             words[0].glyphs < words[1].glyphs)
        outlook->has_row_names = true;
    else if (codes_are_under(splitter, "deadends") ||
             shape_of(row, splitter->csv.separator).used == 1)
        outlook->has_bare_list = true; /* else the second cell may be a year with no heading */
}

static bool has_one_column(const struct splitter *splitter)
{
    const struct excerpt header = {splitter->header.items, splitter->header.count};
    return !splitter->is_json && !splitter->csv.is_ruled && header.length > 0 &&
           shape_of(header, splitter->csv.separator).used == 1;
}

static lockdb_status look_ahead(struct cases *cases, struct outlook *outlook, lockdb_error *error)
{
    struct text *text = &cases->text;
    text_byte(text, DETECT_BYTES);
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    const struct excerpt first = {text_rest(text).bytes, MIN(text_rest(text).length, DETECT_BYTES)};
    char *copy = walkable_copy(first);
    if (!copy)
        return FAIL_NO_MEMORY(error);
    struct text rows = text_over((struct excerpt){copy, first.length});
    const bool is_lone = has_one_column(&cases->splitter);
    struct splitter probe;
    const lockdb_status status = splitter_copy(&probe, &cases->splitter, &rows, error);
    for (size_t row = 0; status == LOCKDB_OK && (splitter_next(&probe, 1, NULL), probe.count > 0);
         row++) {
        outlook->has_list |= holds_list(splitter_cell(&probe, 0, ROLE_DEADENDS));
        outlook->has_two_codes |= row == 1 && holds_one_code(&probe);
        if (is_lone)
            note_lone_row(&probe, row == 0, outlook);
    }
    splitter_close(&probe);
    free(copy);
    return status;
}

/* For a first object that has no codes, which stands in the splitter. */
static lockdb_status classify_other_json(struct cases *cases, lockdb_error *error)
{
    const struct input_options *options = cases->options;
    const struct excerpt object = cases->splitter.rows->text;
    struct draft trial = {.options = *options};
    size_t count;
    trial.options.warn = NULL;
    const bool has_case = read_input(cases, &trial, &count, NULL) != LOCKDB_OK || count == 1;
    draft_free(&trial);
    if (has_case || options->form != FORM_ANY || options->name_column || options->route_column)
        return LOCKDB_OK;
    /* As source, the rows of such a table would be taken for a list and its target. */
    if (memmem(object.bytes, MIN(object.length, 24), "\"columns\"", 9) &&
        !memmem(object.bytes, object.length, "\"target\"", 8))
        return FAIL_AT(error, &cases->text.place,
                       "this table is not an object for each row; " PANDAS_CURE);
    cases->form = FORM_SOURCE;
    return LOCKDB_OK;
}

/* The first row is in hand, unless there is none or it is broken. */
static lockdb_status classify(struct cases *cases, lockdb_error *error)
{
    const struct input_options *options = cases->options;
    const struct splitter *splitter = &cases->splitter;
    const struct cell *first = splitter->count ? splitter_cell(splitter, 0, ROLE_DEADENDS) : NULL;
    const bool is_chosen = codes_are_under(splitter, options->column);
    const bool is_plural = codes_are_under(splitter, "deadends");
    const bool is_lone = first && holds_one_code(splitter);
    if (splitter->is_json && splitter->count == 0)
        return LOCKDB_OK;
    /* In a data set, the key "code" is more likely to hold a program. */
    if (splitter->is_json &&
        (!first || (!is_chosen && !is_lone && codes_are_under(splitter, "code"))))
        return classify_other_json(cases, error);
    if (options->column && !options->column_is_optional && !is_chosen)
        WARN_AT(options, &cases->text.place,
                "--column is not used, because this object has no such key; leave it out");
    const bool may_have_lists = is_chosen || is_plural;
    const bool is_object_of_case = splitter->is_json && is_plural && !is_chosen;
    if ((may_have_lists && holds_list(first)) || (is_object_of_case && !is_lone) ||
        (is_plural && (splitter->columns.of[ROLE_TARGET] || splitter->columns.of[ROLE_ROUTE])))
        return LOCKDB_OK;
    struct outlook outlook = {0};
    if (may_have_lists)
        TRY(look_ahead(cases, &outlook, error));
    if (is_object_of_case && outlook.has_two_codes)
        return doubt(options, &cases->text.place, "each is a set", "json", error,
                     "these objects have one code each; if they are the rows of a table, pass "
                     "--column deadends");
    cases->rows.kind = is_object_of_case || outlook.has_list ? ROWS_OF_CASES : ROWS_OF_CODES;
    return LOCKDB_OK;
}

/* A lone heading above codes that have neither quotes nor brackets around them heads one list. */
static lockdb_status look_for_list(struct cases *cases, lockdb_error *error)
{
    struct splitter *splitter = &cases->splitter;
    struct outlook outlook = {0};
    /* Whoever sends a set a line may be waiting, so the first row decides where it can. */
    if (splitter->count > 0)
        note_lone_row(splitter, true, &outlook);
    if (outlook.has_marked_list)
        return LOCKDB_OK;
    TRY(look_ahead(cases, &outlook, error));
    if (outlook.has_row_names)
        return doubt(cases->options, &cases->text.place, "both are deadends", "list", error,
                     "this row has a short number and then a code, under one heading; if the "
                     "numbers are row names, save the table as CSV without them");
    if (outlook.has_bare_list && !outlook.has_marked_list)
        cases->form = FORM_LIST;
    splitter_restart(splitter); /* the window may have moved */
    splitter_peek(splitter);
    return LOCKDB_OK;
}

lockdb_status classify_rows(struct cases *cases, lockdb_error *error)
{
    struct splitter *splitter = &cases->splitter;
    splitter_peek(splitter);
    if (cases->options->form == FORM_ANY && has_one_column(splitter))
        TRY(look_for_list(cases, error));
    if (cases->form == FORM_LIST)
        return LOCKDB_OK;
    TRY(classify(cases, error));
    splitter_restart(splitter);
    splitter->csv.looks_below = cases->rows.kind == ROWS_OF_CASES && !cases->options->is_sure;
    splitter->csv.takes_surplus &= cases->rows.kind == ROWS_OF_CODES;
    splitter->wants_groups &= cases->rows.kind == ROWS_OF_CODES;
    return LOCKDB_OK;
}
