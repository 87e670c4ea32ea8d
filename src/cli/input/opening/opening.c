#include "cli/input/opening/opening.h"

#include "cli/input/opening/detect.h"
#include "cli/input/text/values.h"

static struct shown quote(const struct text *text, struct span span)
{
    return show_quoted(line_at(text, span).bytes, line_at(text, span).length);
}

static lockdb_status fail_no_column(const struct text *text, enum field field, const char *column,
                                    const struct detection *seen, lockdb_error *error)
{
    const struct span span = seen->unknown_header.end ? seen->unknown_header : seen->last_title;
    const struct place place = text_place_at(text, span.begin);
    if (span.end == 0)
        return FAIL_AT(error, &place,
                       "the table has no header; add one and name its column with --column, or "
                       "pass --form list");
    if (column)
        return FAIL_AT(error, &place, "%s has no column %s; check --column", quote(text, span).text,
                       show_string(column).text);
    return FAIL_AT(error, &place,
                   "%s has no column called %s or code; name one with --column, or pass --form "
                   "list if this is a title",
                   quote(text, span).text, field_name(field));
}

static lockdb_status check_for_names(const struct text *text, const struct input_options *options,
                                     const struct opening *opening, lockdb_error *error)
{
    if (opening->form == FORM_JSON || !(options->name_column || options->has_pairs))
        return LOCKDB_OK;
    if (opening->form != FORM_TABLE)
        return !options->name_column ? LOCKDB_OK
                                     : FAIL_AT(error, &text->place,
                                               "--name-column needs a table with a header, or JSON "
                                               "objects; add one, or leave the option out");
    if (opening->header.column[COLUMN_OF_SETS] || header_is_of_pairs(&opening->header, options))
        return LOCKDB_OK;
    const struct shown header = quote(text, (struct span){0, opening->csv.rows->text.length});
    if (options->name_column)
        return FAIL_AT(error, &text->place, "%s has no column %s; check --name-column", header.text,
                       show_string(options->name_column).text);
    return FAIL_AT(error, &text->place,
                   "%s has no column called id, set or name; name the one that holds the sets with "
                   "--name-column",
                   header.text);
}

/* An option that names a column other than those of the codes and the sets. */
static lockdb_status check_for_column(const struct text *text, const struct opening *opening,
                                      const char *option, const char *name, uint32_t use,
                                      lockdb_error *error)
{
    if (!name || opening->form == FORM_JSON ||
        (opening->form == FORM_TABLE && opening->header.column[use]))
        return LOCKDB_OK;
    if (opening->form != FORM_TABLE)
        return FAIL_AT(
            error, &text->place,
            "%s needs a table with a header, or JSON objects; add one, or leave the option out",
            option);
    return FAIL_AT(error, &text->place, "%s has no separate column %s; check %s",
                   quote(text, (struct span){0, opening->csv.rows->text.length}).text,
                   show_string(name).text, option);
}

/* Refuses, or warns of, what may not be as it seems. */
static lockdb_status judge(const struct text *text, enum field field,
                           const struct input_options *options, const struct detection *seen,
                           lockdb_error *error)
{
    const enum form found = seen->form;
    const bool is_unlabelled = found == FORM_ANY || found == FORM_LIST || found == FORM_BRACKETS;
    const bool wants_column = options->column && !options->column_is_optional;
    const bool seems_a_table = seen->unknown_header.end || (wants_column && seen->last_title.end);
    if (options->form == FORM_ANY ? is_unlabelled && seems_a_table
                                  : options->form == FORM_TABLE && found != FORM_TABLE)
        return fail_no_column(text, field, options->column, seen, error);

    struct place place = text_place_at(text, seen->spaced_digits.begin);
    if (seen->spaced_digits.end && !options->pad)
        return fail_spaced_digits(&place, error);
    if (seen->spaced_digits.end)
        WARN_AT(options, &place,
                "each of these digits is read as a code; if they are one code, join them");

    const bool is_above_targets = field == FIELD_TARGET;
    const struct span doubtful = is_above_targets ? seen->first_title : seen->title_with_code;
    place = text_place_at(text, doubtful.begin);
    if (doubtful.end && found != FORM_ANY && (is_unlabelled || is_above_targets))
        WARN_AT(options, &place, "skipped %s as a title; if it is data, %s",
                quote(text, doubtful).text,
                is_above_targets ? "pass --strict, which makes each line a target"
                                 : "put each code on a line of its own");
    return LOCKDB_OK;
}

lockdb_status opening_read(struct text *text, enum field field, const struct input_options *options,
                           struct opening *opening, lockdb_error *error)
{
    const struct detection seen = detect_form(text, field, options);
    *opening = (struct opening){.form = seen.form, .header = seen.header};
    if (seen.binary.end)
        return FAIL_AT(error, &(struct place){.file = text->place.file},
                       "this is %s, not text; save it as CSV, in UTF-8",
                       text_match(text, 0, "PK") || text->at[0] == 0xd0
                           ? "a spreadsheet's own file or an archive"
                           : "a binary file");
    const bool has_names = seen.form == FORM_TABLE || seen.form == FORM_JSON;
    if (options->has_pairs && !options->name_column && !has_names) {
        opening->form = FORM_LINES;
    } else if (seen.form != FORM_SOURCE) {
        TRY(judge(text, field, options, &seen, error));
        /* Words with no targets below them are not a title, but bad targets. */
        text_advance(text, seen.form == FORM_ANY && field == FIELD_TARGET ? 0 : seen.body.begin);
        if (seen.form == FORM_TABLE)
            TRY(header_read(text, options, &opening->header, &opening->csv, error));
        /* A JSON array of targets is a list like any other. */
        const bool is_told = options->form != FORM_ANY && field == FIELD_DEADENDS;
        opening->form = is_told ? options->form : seen.form;
        opening->form = opening->form != FORM_ANY ? opening->form : FORM_LIST;
    }
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    if (field == FIELD_TARGET && text_rest(text).length == 0)
        return LOCKDB_OK;
    TRY(check_for_column(text, opening, "--start-column", options->start_column, FIELD_START,
                         error));
    TRY(check_for_column(text, opening, "--route-column", options->route_column, COLUMN_ROUTE,
                         error));
    const bool uses_column =
        opening->form == FORM_TABLE || (opening->form == FORM_JSON && field == FIELD_TARGET);
    if (options->column && !options->column_is_optional && !uses_column)
        WARN_AT(options, &text->place,
                "--column is not used, because this is no table; leave it out");
    return check_for_names(text, options, opening, error);
}
