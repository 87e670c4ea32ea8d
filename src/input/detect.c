#include "input/detect.h"

#include "input/forms/labels.h"
#include "input/line.h"

#include <string.h>

enum { WINDOW_BYTES = 64 << 10 };

/* A line by its offsets, which unlike pointers survive further reading. Unset if `end` is 0. */
struct span {
    size_t begin, end;
};

struct detector {
    struct text *text;
    const struct input_options *options;
    enum field field;
    struct opening *opening; /* its form is FORM_ANY until a line decides */
    bool is_settled;         /* no later line can change the form */
    bool is_header_alone;    /* a header of one name, which may yet prove to be a title */
    char separator[2];       /* as declared, or empty */
    size_t body;
    struct span first_title, last_title, title_with_code, title_with_list, unknown_header;
};

static struct text slice(const struct detector *detector, struct span line)
{
    return text_slice(detector->text->at + line.begin, line.end - line.begin,
                      (struct place){.column = 1});
}

static void keep_first(struct span *kept, bool applies, struct span line)
{
    if (applies && kept->end == 0)
        *kept = line;
}

static void decide(struct detector *detector, struct span line, enum form form, bool is_settled)
{
    detector->opening->form = form;
    detector->body = line.begin;
    detector->is_settled =
        is_settled || detector->field == FIELD_TARGET || detector->options->form != FORM_ANY;
}

static void note_unknown_header(struct detector *detector, struct span row)
{
    const struct span title = detector->last_title;
    keep_first(&detector->unknown_header,
               title.end > 0 && line_could_head(slice(detector, title), slice(detector, row)),
               title);
}

static void note_title(struct detector *detector, struct span line, const struct line_facts *facts)
{
    struct text text = slice(detector, line);
    if (facts->codes > 0) /* a row can begin with words too */
        note_unknown_header(detector, line);
    keep_first(&detector->first_title, true, line);
    keep_first(&detector->title_with_code, facts->has_code_lookalike, line);
    keep_first(&detector->title_with_list, facts->has_code_lookalike && line_has_list(&text), line);
    detector->last_title = line;
}

static bool try_header(struct detector *detector, struct span line, const struct line_facts *facts)
{
    struct text text = slice(detector, line);
    const enum form wanted = detector->options->form;
    /* "#" can be the name of a first column, but "# year,code" is a comment. */
    const bool is_comment =
        facts->kind == LINE_BLANK && !is_one_of(text_byte(&text, 1), CSV_SEPARATORS);
    const bool has_names =
        facts->has_words || facts->kind == LINE_BLANK || detector->options->column;
    struct header header;
    if ((wanted != FORM_ANY && wanted != FORM_TABLE) || is_comment || !has_names ||
        !csv_find_header(text, detector->separator[0] ? detector->separator : CSV_SEPARATORS,
                         detector->field, detector->options, &header))
        return false;
    detector->opening->header = header;
    detector->opening->header_length = line.end - line.begin;
    detector->is_header_alone = header.used == 1;
    /* `def f(self, deadends, target):` splits like a header, so a label below still counts. */
    const size_t length = detector->opening->header_length;
    const bool may_be_prose = memchr(text.at, '(', length) || memchr(text.at, ':', length);
    decide(detector, line, FORM_TABLE, !detector->is_header_alone && !may_be_prose);
    return true;
}

/* "Input:" above an object makes it part of a statement; any other title is passed over. */
static bool try_json(struct detector *detector, struct span line)
{
    const struct span title = detector->last_title;
    if (detector->field != FIELD_DEADENDS ||
        (title.end > 0 && detector->text->at[title.end - 1] == ':') ||
        !json_begins_at(detector->text, line.begin))
        return false;
    decide(detector, line, FORM_JSON, true);
    return true;
}

static void examine_undecided(struct detector *detector, struct span line)
{
    const char separator = line_declared_separator(slice(detector, line));
    if (separator) {
        detector->separator[0] = separator;
        return;
    }
    const struct line_facts facts = line_examine(slice(detector, line), detector->options);
    if (try_header(detector, line, &facts))
        return;
    if (facts.kind == LINE_TITLE) {
        note_title(detector, line, &facts);
    } else if (facts.kind == LINE_BRACKET) {
        decide(detector, line, FORM_BRACKETS, !facts.has_words);
    } else if (facts.kind == LINE_CODES) {
        note_unknown_header(detector, line);
        decide(detector, line, FORM_LIST, false);
    }
}

/* "Deadends" alone is a title after all, if a header, a bracket or several codes come next. */
static void examine_below_lone_header(struct detector *detector, struct span line)
{
    const struct line_facts facts = line_examine(slice(detector, line), detector->options);
    const struct span above = {detector->body, detector->body + detector->opening->header_length};
    if (try_header(detector, line, &facts) || facts.kind == LINE_BLANK)
        return;
    detector->is_header_alone = false;
    if (facts.kind == LINE_BRACKET)
        decide(detector, line, FORM_BRACKETS, !facts.has_words);
    else if (facts.codes > 1 && !facts.has_words &&
             text_is_name(slice(detector, above), "deadends"))
        decide(detector, line, FORM_LIST, false);
}

static void examine(struct detector *detector, struct span line)
{
    const bool is_undecided = detector->opening->form == FORM_ANY;
    if (is_undecided && try_json(detector, line))
        return;
    if (detector->field == FIELD_DEADENDS && detector->options->form == FORM_ANY &&
        line_has_deadends_label(slice(detector, line)))
        decide(detector, (struct span){0}, FORM_STATEMENT, true);
    else if (is_undecided)
        examine_undecided(detector, line);
    else if (detector->is_header_alone)
        examine_below_lone_header(detector, line);
}

static void examine_lines(struct detector *detector)
{
    struct text *text = detector->text;
    struct span line = {0};
    while (!detector->is_settled && line.begin < WINDOW_BYTES &&
           text_byte(text, line.begin) != TEXT_END) {
        line.end = text_line_end(text, line.begin, WINDOW_BYTES);
        /* Half a line is never skipped as a title. */
        if (detector->opening->form == FORM_ANY)
            detector->body = line.begin;
        examine(detector, line);
        if (line.end >= WINDOW_BYTES)
            return;
        line.begin = line.end + text_glyph(text, line.end).width;
    }
    if (detector->opening->form == FORM_ANY)
        detector->body = line.begin;
}

static struct shown quote_line(const struct detector *detector, struct span line)
{
    return show_quoted((const char *)detector->text->at + line.begin, line.end - line.begin);
}

static lockdb_status fail_at_line(const struct detector *detector, struct span line,
                                  const char *problem, lockdb_error *error)
{
    const struct place place = text_place_at(detector->text, line.begin);
    return FAIL_AT(error, &place, "%s %s", quote_line(detector, line).text, problem);
}

static lockdb_status fail_no_column(const struct detector *detector, lockdb_error *error)
{
    const struct span line =
        detector->unknown_header.end ? detector->unknown_header : detector->last_title;
    const char *column = detector->options->column;
    lockdb_error problem;
    if (column)
        error_format(&problem, "has no column %s; check --column", show_string(column).text);
    else
        error_format(&problem,
                     "has no column called %s or code; name one with --column, or pass --form list "
                     "if this is a title",
                     field_name(detector->field));
    if (line.end == 0)
        return FAIL_AT(error, &detector->text->place,
                       "the table has no header; add one and name its column with --column, or "
                       "pass --form list");
    return fail_at_line(detector, line, problem.message, error);
}

/* Where nothing but its place says that a word is a code. */
static bool is_unlabelled(enum form form)
{
    return form == FORM_ANY || form == FORM_LIST || form == FORM_BRACKETS;
}

static bool lacks_header(const struct detector *detector)
{
    const struct input_options *options = detector->options;
    const enum form found = detector->opening->form;
    if (options->form != FORM_ANY)
        return options->form == FORM_TABLE && found != FORM_TABLE;
    const bool wants_column = options->column && !options->column_is_optional;
    return is_unlabelled(found) &&
           (detector->unknown_header.end || (wants_column && detector->last_title.end));
}

/* Refuses, or warns of, a title that may be data. */
static lockdb_status judge_titles(const struct detector *detector, lockdb_error *error)
{
    const enum form found = detector->opening->form;
    if (is_unlabelled(found) && detector->title_with_list.end)
        return fail_at_line(detector, detector->title_with_list,
                            "looks like source code; keep only the list, or write deadends = [...]",
                            error);
    if (lacks_header(detector))
        return fail_no_column(detector, error);

    const bool is_above_targets = detector->field == FIELD_TARGET;
    const struct span doubtful =
        is_above_targets ? detector->first_title : detector->title_with_code;
    if (doubtful.end && found != FORM_ANY && (is_unlabelled(found) || is_above_targets)) {
        const struct place place = text_place_at(detector->text, doubtful.begin);
        WARN_AT(detector->options, &place,
                "skipped %s as a title; if it is data, put each code on a line of its own",
                quote_line(detector, doubtful).text);
    }
    return LOCKDB_OK;
}

lockdb_status detect_form(struct text *text, enum field field, const struct input_options *options,
                          struct opening *opening, lockdb_error *error)
{
    *opening =
        (struct opening){.form = options->form == FORM_STATEMENT ? FORM_STATEMENT : FORM_ANY};
    if (opening->form == FORM_STATEMENT)
        return LOCKDB_OK;

    struct detector detector = {
        .text = text, .options = options, .field = field, .opening = opening};
    examine_lines(&detector);
    TRY(judge_titles(&detector, error));
    /* Words with no targets below them are not a title, but bad targets. */
    if (opening->form == FORM_ANY && field == FIELD_TARGET)
        detector.body = 0;
    text_advance(text, detector.body);
    text->saw_end = false; /* looking ahead to the end is not reaching it */

    for (enum field each = 0; opening->form == FORM_TABLE && each < FIELD_NONE; each++) {
        if (opening->header.column[each] && opening->header.repeated[each])
            return FAIL_AT(error, &text->place, "two columns are called %s; rename one",
                           show_string(opening->header.repeated[each]).text);
    }
    if (options->form != FORM_ANY)
        opening->form = options->form;
    else if (opening->form == FORM_ANY)
        opening->form = FORM_LIST;
    return LOCKDB_OK;
}
