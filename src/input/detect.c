#include "input/detect.h"

#include "input/forms/source/lexer.h"

#include <string.h>

/* A line by its offsets, which unlike pointers survive further reading. Unset if `end` is 0. */
struct span {
    size_t begin, end;
};

struct line {
    struct span span;
    struct text text;
    enum { LINE_BLANK, LINE_TITLE, LINE_BRACKET, LINE_CODES } kind; /* by how it begins */
    uint32_t codes, words;
    bool has_digits, has_code_lookalike, has_empty_list, is_spaced;
};

struct detector {
    struct text *text;
    const struct input_options *options;
    enum field field;
    struct opening *opening; /* its form is FORM_ANY until a line decides */
    char separator[2];       /* as declared, or empty */
    size_t body;
    bool is_settled;      /* no later line can change the form */
    bool is_header_alone; /* a header of one name, which may yet prove to be a title */
    bool is_program;      /* some line is too much like one for a bracket to settle the form */
    bool has_data;        /* the form was decided by a real code, or a plain header */
    bool is_after_open[2];
    enum clue clues[2]; /* outside comments, and inside them */
    struct span first_title, last_title, title_with_code, unknown_header, spaced_digits, binary;
};

static struct text slice(const struct detector *detector, struct span span)
{
    return text_slice(detector->text->at + span.begin, span.end - span.begin,
                      (struct place){.column = 1});
}

static bool has_any(struct text text, const char *set)
{
    while (text.at < text.end && !is_one_of(*text.at, set))
        text.at++;
    return text.at < text.end;
}

static struct line examine_line(const struct detector *detector, struct span span)
{
    const struct input_options *options = detector->options;
    const uint32_t wheels = options->lock.wheels;
    struct line line = {.span = span, .text = slice(detector, span)};
    struct text rest = line.text;
    for (uint32_t run = 0; rest.at < rest.end; rest.at += text_glyph(&rest, 0).width) {
        run = is_digit(text_glyph(&rest, 0).c) ? run + 1 : 0;
        line.has_code_lookalike |= run == wheels;
    }
    rest = line.text;

    /* A faulty token is read again, and reported, if the line turns out to be data. */
    for (struct token token; (void)token_next(&rest, &token, NULL), token.kind != TOKEN_END;) {
        const bool is_code =
            token_code(&token, &options->lock, options->pad, &(lockdb_code){0}, NULL) == LOCKDB_OK;
        const bool is_codelike =
            token.kind == TOKEN_WORD &&
            (is_code || (token.glyphs == wheels && token.digits + 1 >= wheels));
        if (line.kind == LINE_BLANK && token.glyphs > 0)
            line.kind = token.kind == TOKEN_OPEN ? LINE_BRACKET
                        : is_codelike            ? LINE_CODES
                                                 : LINE_TITLE;
        /* A first word such as 201 or O2O1 may be a code that went wrong. */
        const bool is_doubtful =
            token.digits >= 3 || (token.glyphs == wheels && 2 * token.digits >= wheels);
        line.has_code_lookalike |= is_codelike || (is_doubtful && !line.words);
        line.has_empty_list |= token.kind == TOKEN_CLOSE;
        line.is_spaced |= token.is_spaced;
        line.codes += is_code;
        line.words += token_is_wordy(&token);
        line.has_digits |= token.digits > 0;
    }
    if (line.kind == LINE_TITLE && line.has_digits && !line.words)
        line.kind = LINE_CODES;
    return line;
}

static void keep_first(struct span *kept, bool applies, struct span span)
{
    if (applies && kept->end == 0)
        *kept = span;
}

static void decide(struct detector *detector, const struct line *line, enum form form,
                   bool is_settled)
{
    detector->opening->form = form;
    detector->body = line->span.begin;
    detector->has_data = line->codes > 0;
    detector->is_settled =
        is_settled || detector->field == FIELD_TARGET || detector->options->form != FORM_ANY;
}

/* A title that splits into as many cells as the row below it, and at least two, is a header. */
static void note_unknown_header(struct detector *detector, const struct line *row)
{
    for (const char *separator = CSV_SEPARATORS; detector->last_title.end && *separator;
         separator++) {
        /* A spreadsheet pads a title with separators, so empty cells at the end prove nothing. */
        const struct header above =
            csv_survey(slice(detector, detector->last_title), *separator, NULL);
        const struct header below = csv_survey(row->text, *separator, NULL);
        keep_first(&detector->unknown_header,
                   (above.cells == below.cells || above.used == below.used) &&
                       (above.used > 1 || below.used > 1),
                   detector->last_title);
    }
}

static bool try_header(struct detector *detector, struct line *line)
{
    const struct input_options *options = detector->options;
    /* "#" can be the name of a first column, but "# year,code" is a comment. */
    const bool may_have_names = line->kind == LINE_BLANK
                                    ? is_one_of(text_byte(&line->text, 1), CSV_SEPARATORS)
                                    : line->words || options->column;
    struct header header;
    if ((options->form != FORM_ANY && options->form != FORM_TABLE) || !may_have_names ||
        (detector->clues[0] && options->form == FORM_ANY) ||
        !csv_find_header(line->text, detector->separator[0] ? detector->separator : CSV_SEPARATORS,
                         detector->field, options, &header))
        return false;
    detector->opening->header = header;
    detector->opening->header_length = line->span.end - line->span.begin;
    detector->is_header_alone = header.used == 1;
    /* `def f(self, deadends, target):` splits like a header, so the lines below still count. */
    decide(detector, line, FORM_TABLE,
           header.used > 1 && !has_any(line->text, "(:") && !detector->is_program);
    return true;
}

/* Whether `{"key":` or `[{"key":` begins at `offset`, on however many lines. */
static bool json_begins_at(struct text *text, size_t offset)
{
    offset = text_skip(text, offset, " ");
    if (text_byte(text, offset) == '[')
        offset = text_skip(text, offset + 1, " \n");
    if (text_byte(text, offset) != '{')
        return false;
    offset = text_skip(text, offset + 1, " \n");
    if (text_byte(text, offset) != '"')
        return false;
    const size_t limit = offset + MAX_TOKEN_BYTES;
    for (int32_t byte; ++offset < limit && (byte = text_byte(text, offset)) != '"';
         offset += byte == '\\') {
        if (byte < ' ')
            return false;
    }
    return text_byte(text, text_skip(text, offset + 1, " \n")) == ':';
}

static void examine_undecided(struct detector *detector, struct line *line)
{
    const size_t begin = text_skip(&line->text, 0, " \"");
    const int32_t declared =
        text_match(&line->text, begin, "sep=") ? text_byte(&line->text, begin + 4) : 0;
    if (is_one_of(declared, CSV_SEPARATORS "|")) {
        detector->separator[0] = (char)declared;
        return;
    }
    if (try_header(detector, line) || line->kind == LINE_BLANK)
        return;
    /* A pair begins with a word too, so only a table of pairs can have a title. */
    if (detector->options->has_pairs && !detector->options->name_column &&
        (line->has_digits || detector->options->keeps_going)) {
        decide(detector, line, FORM_LINES, true);
        return;
    }
    if (line->kind != LINE_BRACKET && (line->kind == LINE_CODES || line->codes > 0))
        note_unknown_header(detector, line); /* a row can begin with words too */
    if (line->kind != LINE_TITLE) {
        decide(detector, line, line->kind == LINE_BRACKET ? FORM_BRACKETS : FORM_LIST, false);
        return;
    }
    keep_first(&detector->first_title, true, line->span);
    keep_first(&detector->title_with_code, line->has_code_lookalike, line->span);
    detector->last_title = line->span;
    detector->is_program |= detector->clues[0] || is_one_of(line->text.end[-1], "=([{");
    for (const uint8_t *at = line->text.at + 1; at + 1 < line->text.end;
         at++) /* a call, but not "code(s)" */
        detector->is_program |= *at == '(' && is_name_part(at[-1]) && at[1] != 's';
}

/* "Deadends" alone is a title after all, if a header, a bracket or several codes come next. */
static void examine_below_lone_header(struct detector *detector, struct line *line)
{
    const struct span above = {detector->body, detector->body + detector->opening->header_length};
    if (try_header(detector, line) || line->kind == LINE_BLANK)
        return;
    detector->is_header_alone = false;
    const bool is_one_cell = text_byte(&line->text, 0) == '"' &&
                             csv_survey(line->text, ',', NULL).cells == 1 &&
                             line->text.end[-1] == '"' &&
                             !memmem(line->text.at, line->span.end - line->span.begin, "\" \"", 3);
    if (line->kind == LINE_BRACKET && !is_one_cell)
        decide(detector, line, FORM_BRACKETS, false);
    else if (line->codes > 1 && !line->words && !is_one_cell &&
             text_is_name(slice(detector, above), "deadends"))
        decide(detector, line, FORM_LIST, false);
    else
        detector->is_settled = detector->has_data = line->codes > 0 && !line->words;
}

static void gather_clues(struct detector *detector, const struct line *line)
{
    struct text rest = line->text;
    for (size_t in_comment = 0; in_comment < 2; in_comment++) {
        const enum clue clue =
            line_clue(&rest, &detector->options->lock, &detector->is_after_open[in_comment]);
        detector->clues[in_comment] = MAX(detector->clues[in_comment], clue);
        text_advance(&rest, text_skip(&rest, 0, "/#"));
    }
}

static void examine(struct detector *detector, struct span span)
{
    struct opening *opening = detector->opening;
    const bool is_for_cases = detector->field == FIELD_DEADENDS;
    const struct span title = detector->last_title;
    /* "Input:" above an object makes it part of a statement; any other title is passed over. */
    const bool is_json = opening->form == FORM_ANY && is_for_cases && !detector->is_program &&
                         !(title.end > 0 && detector->text->at[title.end - 1] == ':') &&
                         json_begins_at(detector->text, span.begin);
    struct line line = examine_line(detector, span); /* only now: reading on moves the window */
    keep_first(&detector->binary,
               opening->form == FORM_ANY && memchr(line.text.at, '\0', span.end - span.begin),
               span);
    if (is_json) {
        decide(detector, &line, FORM_JSON, true);
        return;
    }
    if (is_for_cases && detector->options->form == FORM_ANY)
        gather_clues(detector, &line);
    if (opening->form == FORM_ANY)
        examine_undecided(detector, &line);
    else if (detector->is_header_alone)
        examine_below_lone_header(detector, &line);
    else if (opening->form == FORM_TABLE && line.kind != LINE_BLANK && !detector->is_program)
        detector->is_settled =
            line.has_code_lookalike &&
            csv_survey(line.text, opening->header.separator, NULL).cells == opening->header.cells &&
            detector->clues[0] != CLUE_LABEL &&
            span.begin <= detector->body + opening->header_length + 2;
    keep_first(&detector->spaced_digits, line.is_spaced && opening->form == FORM_LIST, span);
    if (opening->form == FORM_BRACKETS && !detector->is_settled) {
        detector->is_program |= line.words > 0 || (has_any(line.text, "(") && line.codes > 0 &&
                                                   !has_any(line.text, "#/"));
        detector->is_settled = !detector->is_program &&
                               (line.has_code_lookalike || line.has_empty_list || line.is_spaced);
    }
}

static void examine_lines(struct detector *detector)
{
    struct text *text = detector->text;
    struct span span = {0};
    while (!detector->is_settled && detector->clues[0] != CLUE_LABEL && !detector->binary.end &&
           span.end < DETECT_BYTES && text_byte(text, span.begin) != TEXT_END) {
        const bool is_undecided = detector->opening->form == FORM_ANY;
        span.end = is_undecided ? csv_record_end(text, span.begin, DETECT_BYTES)
                                : text_line_end(text, span.begin, DETECT_BYTES);
        if (is_undecided) /* half a line is never skipped as a title */
            detector->body = span.begin;
        examine(detector, span);
        span.begin = span.end + (span.end < DETECT_BYTES ? text_glyph(text, span.end).width : 0);
    }
    if (detector->opening->form == FORM_ANY && span.end < DETECT_BYTES)
        detector->body = span.begin;
}

static bool is_source(const struct detector *detector)
{
    const enum form found = detector->opening->form;
    if (detector->clues[0] == CLUE_LABEL || detector->is_settled)
        return detector->clues[0] == CLUE_LABEL && !detector->is_settled;
    /* The cases of a long program may begin beyond the window. */
    const bool is_all_words = found == FORM_ANY && detector->last_title.end > DETECT_BYTES / 2 &&
                              detector->field == FIELD_DEADENDS;
    const bool is_bare_list = found == FORM_BRACKETS && !detector->is_program;
    return (detector->clues[0] && !is_bare_list) || (detector->clues[1] && !detector->has_data) ||
           is_all_words;
}

static struct shown quote(const struct detector *detector, struct span span)
{
    return show_quoted((const char *)detector->text->at + span.begin, span.end - span.begin);
}

static lockdb_status fail_no_column(const struct detector *detector, lockdb_error *error)
{
    const struct span span =
        detector->unknown_header.end ? detector->unknown_header : detector->last_title;
    const struct place place = text_place_at(detector->text, span.begin);
    const char *column = detector->options->column;
    if (span.end == 0)
        return FAIL_AT(error, &place,
                       "the table has no header; add one and name its column with --column, or "
                       "pass --form list");
    if (column)
        return FAIL_AT(error, &place, "%s has no column %s; check --column",
                       quote(detector, span).text, show_string(column).text);
    return FAIL_AT(error, &place,
                   "%s has no column called %s or code; name one with --column, or pass --form "
                   "list if this is a title",
                   quote(detector, span).text, field_name(detector->field));
}

static lockdb_status check_for_names(const struct text *text, const struct input_options *options,
                                     const struct opening *opening, lockdb_error *error)
{
    const struct shown header = show_quoted((const char *)text->at, opening->header_length);
    const bool is_table = opening->form == FORM_TABLE;
    const bool has_names =
        is_table ? opening->header.column[COLUMN_OF_SETS] > 0 : opening->form == FORM_JSON;
    if (has_names || !options->name_column)
        return LOCKDB_OK;
    if (is_table)
        return FAIL_AT(error, &text->place, "%s has no column %s; check --name-column", header.text,
                       show_string(options->name_column).text);
    return FAIL_AT(error, &text->place,
                   "--name-column needs a table with a header%s; add one, or leave the option out",
                   options->has_pairs ? "" : ", or JSON objects");
}

/* Refuses, or warns of, what may not be as it seems. */
static lockdb_status judge(const struct detector *detector, lockdb_error *error)
{
    const struct input_options *options = detector->options;
    const enum form found = detector->opening->form;
    const bool is_unlabelled = found == FORM_ANY || found == FORM_LIST || found == FORM_BRACKETS;
    const bool wants_column = options->column && !options->column_is_optional;
    if (options->form == FORM_ANY ? is_unlabelled && (detector->unknown_header.end ||
                                                      (wants_column && detector->last_title.end))
                                  : options->form == FORM_TABLE && found != FORM_TABLE)
        return fail_no_column(detector, error);

    struct place place = text_place_at(detector->text, detector->spaced_digits.begin);
    if (detector->spaced_digits.end && !options->pad)
        return fail_spaced_digits(&place, error);
    if (detector->spaced_digits.end)
        WARN_AT(options, &place,
                "each of these digits is read as a code; if they are one code, join them");

    const bool is_above_targets = detector->field == FIELD_TARGET;
    const struct span doubtful =
        is_above_targets ? detector->first_title : detector->title_with_code;
    place = text_place_at(detector->text, doubtful.begin);
    if (doubtful.end && found != FORM_ANY && (is_unlabelled || is_above_targets))
        WARN_AT(options, &place, "skipped %s as a title; if it is data, %s",
                quote(detector, doubtful).text,
                is_above_targets ? "pass --strict, which makes each line a target"
                                 : "put each code on a line of its own");
    return LOCKDB_OK;
}

lockdb_status detect_form(struct text *text, enum field field, const struct input_options *options,
                          struct opening *opening, lockdb_error *error)
{
    *opening = (struct opening){.form = options->form == FORM_SOURCE ? FORM_SOURCE : FORM_ANY};
    struct detector detector = {
        .text = text, .options = options, .field = field, .opening = opening};
    if (opening->form == FORM_ANY)
        examine_lines(&detector);
    if (detector.binary.end)
        return FAIL_AT(error, &(struct place){.file = text->place.file},
                       "this is %s, not text; save it as CSV, in UTF-8",
                       text_match(text, 0, "PK") || text->at[0] == 0xd0
                           ? "a spreadsheet's own file or an archive"
                           : "a binary file");
    const bool is_list_of_pairs =
        options->has_pairs && !options->name_column && opening->form != FORM_TABLE;
    if (is_list_of_pairs || opening->form == FORM_SOURCE || is_source(&detector)) {
        opening->form = is_list_of_pairs ? FORM_LINES : FORM_SOURCE;
        text->saw_end = false; /* looking ahead to the end is not reaching it */
        return check_for_names(text, options, opening, error);
    }
    TRY(judge(&detector, error));
    /* Words with no targets below them are not a title, but bad targets. */
    text_advance(text, opening->form == FORM_ANY && field == FIELD_TARGET ? 0 : detector.body);
    if (opening->form == FORM_TABLE)
        TRY(csv_settle_header(text, &opening->header, opening->header_length, error));
    text->saw_end = false;
    opening->form = options->form != FORM_ANY ? options->form : opening->form;
    opening->form = opening->form != FORM_ANY ? opening->form : FORM_LIST;
    return field == FIELD_TARGET && text_rest(text).length == 0
               ? LOCKDB_OK
               : check_for_names(text, options, opening, error);
}
