#include "cli/input/detect.h"

#include "cli/input/source/lexer.h"

#include <string.h>

/* A line by its offsets, which unlike pointers survive further reading. Unset if `end` is 0. */
struct span {
    size_t begin, end;
};

struct detection {
    enum form form; /* FORM_ANY if no line decided */
    char separator; /* of a table, whose header has so many `cells` */
    size_t cells;
    struct span body; /* the line that decided */
    struct span first_title, last_title, title_with_code, title_with_lookalike;
    struct span unknown_header, spaced_digits, binary;
    struct span drawn; /* in a table that is lined up by spaces, or has a box around it */
};

static struct excerpt line_at(const struct text *text, struct span span)
{
    return (struct excerpt){(const char *)text->at + span.begin, span.end - span.begin};
}

struct first_line {
    struct span span;
    struct text text;
    enum { LINE_BLANK, LINE_TITLE, LINE_BRACKET, LINE_CODES } kind; /* by how it begins */
    uint32_t codes, words;
    bool has_digits, has_code_lookalike, has_empty_list, is_spaced;
};

struct detector {
    struct text *text;
    const struct input_options *options;
    enum role subject;
    struct detection seen;
    char separator[2];    /* as declared, or empty */
    bool is_final;        /* no later line can change the form */
    bool is_header_alone; /* a header of one name, which may yet prove to be a title */
    bool is_program;      /* some line is too much like one for a bracket to decide the form */
    bool has_data;        /* the form was decided by a real code, or a plain header */
    bool is_after_open[2];
    enum clue clues[2]; /* outside comments, and inside them */
};

static bool has_any(struct text text, const char *set)
{
    while (text.at < text.end && !is_one_of(*text.at, set))
        text.at++;
    return text.at < text.end;
}

static bool is_missing_alone(struct text line)
{
    struct text value = text_over(trimmed(text_rest(&line), " ,;\"'"));
    return is_missing_at(&value, 0) && (*value.at == '#' || !has_any(value, ",;|"));
}

static struct first_line examine_line(const struct detector *detector, struct span span)
{
    const struct input_options *options = detector->options;
    const uint32_t wheels = options->lock.wheels;
    struct first_line line = {.span = span, .text = text_over(line_at(detector->text, span))};
    struct text rest = line.text;
    line.has_code_lookalike = has_run_of_digits(rest, wheels);

    /* A faulty token is read again, and reported, if the line turns out to be data. */
    for (struct token token; (void)token_next(&rest, &token, NULL), token.kind != TOKEN_END;) {
        const bool fits =
            token_code(&token, &options->lock, options->pad, &(lockdb_code){0}, NULL) == LOCKDB_OK;
        const bool is_codelike = token.kind == TOKEN_WORD &&
                                 (fits || (token.glyphs == wheels && token.digits + 1 >= wheels));
        if (line.kind == LINE_BLANK && token.glyphs > 0)
            line.kind = token.kind == TOKEN_OPEN ? LINE_BRACKET
                        : is_codelike            ? LINE_CODES
                                                 : LINE_TITLE;
        struct text word = text_over((struct excerpt){token.text, token.length});
        /* A first word such as 201 or O2O1 may be a code that went wrong. */
        const bool is_doubtful =
            (token.digits >= 3 || (token.glyphs == wheels && 2 * token.digits >= wheels)) &&
            !date_length(&word);
        line.has_code_lookalike |= is_codelike || (is_doubtful && !line.words);
        line.has_empty_list |= token.kind == TOKEN_CLOSE;
        line.is_spaced |= token.is_spaced;
        line.codes += fits;
        line.words += token_is_wordy(&token);
        line.has_digits |= token.digits > 0;
    }
    if (line.kind == LINE_TITLE &&
        ((line.has_digits && !line.words) || is_missing_alone(line.text)))
        line.kind = LINE_CODES;
    if (text_byte(&line.text, 0) == '+' && is_rule_line(text_rest(&line.text)))
        line.kind = LINE_BLANK;
    return line;
}

static void keep_first(struct span *kept, bool applies, struct span span)
{
    if (applies && kept->end == 0)
        *kept = span;
}

static void decide(struct detector *detector, const struct first_line *line, enum form form,
                   bool is_final)
{
    detector->seen.form = form;
    detector->seen.body = line->span;
    detector->has_data = line->codes > 0;
    detector->is_final =
        is_final || detector->subject == ROLE_TARGET || detector->options->form != FORM_ANY;
}

/* A title that splits into as many cells as the row below it, and at least two, is a header. */
static void note_unknown_header(struct detector *detector, const struct first_line *row)
{
    for (const char *separator = CSV_SEPARATORS; detector->seen.last_title.end && *separator;
         separator++) {
        /* A spreadsheet pads a title with separators, so empty cells at the end prove nothing. */
        const struct shape above =
            shape_of(line_at(detector->text, detector->seen.last_title), *separator);
        const struct shape below = shape_of(text_rest(&row->text), *separator);
        keep_first(&detector->seen.unknown_header,
                   (above.cells == below.cells || above.used == below.used) &&
                       (above.used > 1 || below.used > 1),
                   detector->seen.last_title);
    }
}

static void note_drawn_table(struct detector *detector, const struct first_line *line)
{
    struct detection *seen = &detector->seen;
    const struct excerpt row = text_rest(&line->text);
    if (line->kind == LINE_BLANK)
        return;
    keep_first(&seen->drawn, is_boxed_row(row), line->span);
    if (seen->last_title.end == 0)
        return;
    const struct vocabulary vocabulary =
        vocabulary_for(detector->subject, false, detector->options);
    keep_first(&seen->drawn,
               are_lined_up(line_at(detector->text, seen->last_title), row, &vocabulary),
               seen->last_title);
}

static bool try_header(struct detector *detector, struct first_line *line)
{
    const struct input_options *options = detector->options;
    /* "#" can be the name of a first column, but "# year,code" is a comment. */
    const bool may_have_names = line->kind == LINE_BLANK
                                    ? is_one_of(text_byte(&line->text, 1), CSV_SEPARATORS)
                                    : line->words || options->column;
    if ((options->form != FORM_ANY && options->form != FORM_TABLE) || !may_have_names ||
        (detector->clues[0] && options->form == FORM_ANY))
        return false;
    const char separator = header_separator(
        text_rest(&line->text), detector->separator[0] ? detector->separator : CSV_SEPARATORS,
        detector->subject, options);
    if (!separator)
        return false;
    const struct shape header = shape_of(text_rest(&line->text), separator);
    detector->seen.separator = separator;
    detector->seen.cells = header.cells;
    detector->is_header_alone = header.used == 1;
    /* `def f(self, deadends, target):` splits like a header, so the lines below still count. */
    decide(detector, line, FORM_TABLE,
           header.used > 1 && !has_any(line->text, "(:") && !detector->is_program);
    return true;
}

bool json_begins_at(struct text *text, size_t offset)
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

/* Whether a line holds a call such as f(x), and not just the plural of "code(s)". */
static bool has_call(struct excerpt line)
{
    for (size_t at = 1; at + 1 < line.length; at++) {
        const bool follows_name = line.bytes[at] == '(' && is_name_part(line.bytes[at - 1]);
        if (follows_name && line.bytes[at + 1] != 's')
            return true;
    }
    return false;
}

static void examine_undecided(struct detector *detector, struct first_line *line)
{
    const size_t begin = text_skip(&line->text, 0, " \"");
    const int32_t declared =
        text_match(&line->text, begin, "sep=") ? text_byte(&line->text, begin + 4) : 0;
    if (is_one_of(declared, CSV_SEPARATORS)) {
        detector->separator[0] = (char)declared;
        return;
    }
    note_drawn_table(detector, line);
    /* The rule below an unknown header must not hide that header. */
    if (try_header(detector, line) || line->kind == LINE_BLANK ||
        (has_any(line->text, "|+") && is_rule_line(text_rest(&line->text))))
        return;
    /* A pair begins with a word too, so only a table of pairs can have a title. */
    if (detector->options->has_pairs && !detector->options->name_column &&
        (line->has_digits || line->kind == LINE_CODES || detector->options->keeps_going)) {
        decide(detector, line, FORM_LINES, true);
        return;
    }
    if (line->kind != LINE_BRACKET && (line->kind == LINE_CODES || line->codes > 0 ||
                                       (line->has_code_lookalike && has_any(line->text, "|"))))
        note_unknown_header(detector, line); /* a row can begin with words too */
    if (line->kind != LINE_TITLE) {
        decide(detector, line, line->kind == LINE_BRACKET ? FORM_BRACKETS : FORM_LIST, false);
        return;
    }
    keep_first(&detector->seen.first_title, true, line->span);
    keep_first(&detector->seen.title_with_code,
               title_holds_code(line->text, &detector->options->lock), line->span);
    keep_first(&detector->seen.title_with_lookalike, line->has_code_lookalike, line->span);
    detector->seen.last_title = line->span;
    const bool goes_on_below = is_one_of(line->text.end[-1], "=([{");
    detector->is_program |= detector->clues[0] || goes_on_below || has_call(text_rest(&line->text));
}

/* "Deadends" alone is a title after all, if a header or a bracket comes next. */
static void examine_below_lone_header(struct detector *detector, struct first_line *line)
{
    if (try_header(detector, line) || line->kind == LINE_BLANK)
        return;
    detector->is_header_alone = false;
    const bool is_one_cell = text_byte(&line->text, 0) == '"' &&
                             shape_of(text_rest(&line->text), ',').cells == 1 &&
                             line->text.end[-1] == '"' &&
                             !memmem(line->text.at, line->span.end - line->span.begin, "\" \"", 3);
    if (line->kind == LINE_BRACKET && !is_one_cell)
        decide(detector, line, FORM_BRACKETS, false);
    else
        detector->is_final = detector->has_data = line->codes > 0 && !line->words;
}

static void gather_clues(struct detector *detector, const struct first_line *line)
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
    struct detection *seen = &detector->seen;
    const bool is_for_cases = detector->subject == ROLE_DEADENDS;
    const struct span title = detector->seen.last_title;
    /* "Input:" above an object makes it part of a statement; any other title is passed over. */
    const bool is_json =
        seen->form == FORM_ANY && (is_for_cases || detector->options->form != FORM_LIST) &&
        !detector->is_program && !(title.end > 0 && detector->text->at[title.end - 1] == ':') &&
        json_begins_at(detector->text, span.begin);
    struct first_line line =
        examine_line(detector, span); /* only now: reading on moves the window */
    keep_first(&detector->seen.binary,
               seen->form == FORM_ANY && memchr(line.text.at, '\0', span.end - span.begin), span);
    if (is_json) {
        decide(detector, &line, FORM_JSON, true);
        return;
    }
    if (is_for_cases && detector->options->form == FORM_ANY)
        gather_clues(detector, &line);
    if (seen->form == FORM_ANY)
        examine_undecided(detector, &line);
    else if (detector->is_header_alone)
        examine_below_lone_header(detector, &line);
    else if (seen->form == FORM_TABLE && line.kind != LINE_BLANK && !detector->is_program)
        detector->is_final =
            line.has_code_lookalike &&
            shape_of(text_rest(&line.text), seen->separator).cells == seen->cells &&
            detector->clues[0] != CLUE_LABEL && span.begin <= seen->body.end + 2;
    keep_first(&detector->seen.spaced_digits, line.is_spaced && seen->form == FORM_LIST, span);
    if (seen->form == FORM_BRACKETS && !detector->is_final) {
        detector->is_program |= line.words > 0 || (has_any(line.text, "(") && line.codes > 0 &&
                                                   !has_any(line.text, "#/"));
        detector->is_final = !detector->is_program &&
                             (line.has_code_lookalike || line.has_empty_list || line.is_spaced);
    }
}

/* Where the line at `offset` ends, unless it may be a header whose quoted name goes on below. */
static size_t heading_end(struct text *text, size_t offset, size_t limit)
{
    size_t end = text_line_end(text, offset, limit);
    for (size_t at = offset; at < end; at++) {
        if (text->at[at] != '"' || (at > offset && !is_one_of(text->at[at - 1], CSV_SEPARATORS)) ||
            !(is_ascii_letter(text_byte(text, at + 1)) || text_byte(text, at + 1) >= 0x80))
            continue;
        size_t close = at + 1;
        while (close < limit && text_byte(text, close) != TEXT_END &&
               (text->at[close] != '"' || text_byte(text, close + 1) == '"'))
            close += text->at[close] == '"' ? 2 : 1;
        if (close >= limit || !is_one_of(text_byte(text, close + 1), CSV_SEPARATORS "\r\n"))
            break;
        end = MAX(end, text_line_end(text, close, limit));
        at = close;
    }
    return end;
}

static void examine_lines(struct detector *detector)
{
    struct text *text = detector->text;
    struct span span = {0};
    while (!detector->is_final && detector->clues[0] != CLUE_LABEL && !detector->seen.binary.end &&
           span.end < DETECT_BYTES && text_byte(text, span.begin) != TEXT_END) {
        const bool is_undecided = detector->seen.form == FORM_ANY;
        span.end = is_undecided ? heading_end(text, span.begin, DETECT_BYTES)
                                : text_line_end(text, span.begin, DETECT_BYTES);
        if (is_undecided) /* half a line is never skipped as a title */
            detector->seen.body.begin = span.begin;
        examine(detector, span);
        span.begin = span.end + (span.end < DETECT_BYTES ? text_glyph(text, span.end).width : 0);
    }
    if (detector->seen.form == FORM_ANY && span.end < DETECT_BYTES)
        detector->seen.body.begin = span.begin;
}

static bool is_source(const struct detector *detector)
{
    const enum form found = detector->seen.form;
    if (detector->clues[0] == CLUE_LABEL || detector->is_final)
        return detector->clues[0] == CLUE_LABEL && !detector->is_final;
    /* The cases of a long program may begin beyond the window. */
    const bool is_all_words = found == FORM_ANY &&
                              detector->seen.last_title.end > DETECT_BYTES / 2 &&
                              detector->subject == ROLE_DEADENDS;
    const bool is_bare_list = found == FORM_BRACKETS && !detector->is_program;
    return (detector->clues[0] && !is_bare_list) || (detector->clues[1] && !detector->has_data) ||
           is_all_words;
}

static struct shown quote(const struct text *text, struct span span)
{
    return show_quoted(line_at(text, span).bytes, line_at(text, span).length);
}

static lockdb_status fail_no_column(const struct text *text, enum role subject, const char *column,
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
                   quote(text, span).text, subject == ROLE_TARGET ? "target" : "deadends");
}

/* Refuses, or warns of, what may not be as it seems. */
static lockdb_status judge(const struct text *text, enum role subject,
                           const struct input_options *options, const struct detection *seen,
                           lockdb_error *error)
{
    const enum form found = seen->form;
    const bool is_list = found == FORM_LIST || found == FORM_BRACKETS;
    const bool wants_column = options->column && !options->column_is_optional;
    const bool seems_a_table = (seen->unknown_header.end && !options->has_no_header) ||
                               (wants_column && seen->last_title.end);
    struct place place = text_place_at(text, seen->drawn.begin);
    if (seen->drawn.end && found != FORM_TABLE && found != FORM_JSON && !options->has_no_header &&
        (options->form == FORM_ANY || options->form == FORM_TABLE))
        return FAIL_AT(
            error, &place,
            "this table is lined up by spaces or drawn in a box, so its cells may have "
            "been wrapped or cut; save it as CSV, or pass --form list if this is a title");
    if (options->form == FORM_ANY ? (is_list || found == FORM_ANY) && seems_a_table
                                  : options->form == FORM_TABLE && found != FORM_TABLE)
        return fail_no_column(text, subject, options->column, seen, error);

    place = text_place_at(text, seen->spaced_digits.begin);
    if (seen->spaced_digits.end && !options->pad)
        return fail_spaced_digits(&place, error);
    if (seen->spaced_digits.end)
        WARN_AT(options, &place,
                "each of these digits is read as a code; if they are one code, join them");

    place = text_place_at(text, seen->body.begin);
    if (found == FORM_LIST && options->pad && !seen->first_title.end &&
        is_called(trimmed(line_at(text, seen->body), " ,;"), "0"))
        TRY(doubt(options, &place, "it is a code", "list", error,
                  "this first line is just 0; if pandas wrote it as a heading, pass --column 0"));
    place = text_place_at(text, seen->title_with_code.begin);
    if (seen->title_with_code.end && is_list)
        TRY(doubt(options, &place, "it is a title", found == FORM_LIST ? "list" : "brackets", error,
                  "%s holds a code; if that is data, put it among the other codes",
                  quote(text, seen->title_with_code).text));

    const bool is_above_targets = subject == ROLE_TARGET;
    const struct span skipped = is_above_targets ? seen->first_title : seen->title_with_lookalike;
    place = text_place_at(text, skipped.begin);
    if (skipped.end && found != FORM_ANY && (is_above_targets || (is_list && !options->is_sure)))
        WARN_AT(options, &place, "skipped %s as a title; if it is data, %s",
                quote(text, skipped).text,
                is_above_targets ? "pass --strict, which makes each line a target"
                                 : "put each code on a line of its own");
    return LOCKDB_OK;
}

/* For input that has no columns. */
static lockdb_status check_options(const struct text *text, const struct input_options *options,
                                   lockdb_error *error)
{
    const char *option = options->start_column   ? "--start-column"
                         : options->route_column ? "--route-column"
                         : options->name_column  ? "--name-column"
                                                 : NULL;
    if (option)
        return FAIL_AT(
            error, &text->place,
            "%s needs a table with a header, or JSON objects; add one, or leave the option out",
            option);
    if (options->column && !options->column_is_optional)
        WARN_AT(options, &text->place,
                "--column is not used, because this is no table; leave it out");
    return LOCKDB_OK;
}

lockdb_status detect_form(struct text *text, enum role subject, const struct input_options *options,
                          enum form *form, struct splitter *splitter, struct first_code *first_code,
                          lockdb_error *error)
{
    struct detector detector = {.text = text, .options = options, .subject = subject};
    const struct detection *seen = &detector.seen;
    if (options->form != FORM_SOURCE)
        examine_lines(&detector);
    if (first_code)
        look_for_first_code(first_code, text, seen->body.begin, &options->lock);
    if (seen->binary.end)
        return FAIL_AT(error, &(struct place){.file = text->place.file},
                       "this is %s, not text; save it as CSV, in UTF-8",
                       text_match(text, 0, "PK") || text->at[0] == 0xd0
                           ? "a spreadsheet's own file or an archive"
                           : "a binary file");
    *form = options->form == FORM_SOURCE || is_source(&detector) ? FORM_SOURCE : seen->form;
    if (options->has_pairs && !options->name_column && *form != FORM_TABLE && *form != FORM_JSON) {
        *form = FORM_LINES;
    } else if (*form != FORM_SOURCE) {
        TRY(judge(text, subject, options, seen, error));
        /* Words with no targets below them are not a title, but bad targets. */
        text_advance(text, *form == FORM_ANY && subject == ROLE_TARGET ? 0 : seen->body.begin);
        /* A JSON array of targets is a list like any other. */
        *form = options->form != FORM_ANY && subject == ROLE_DEADENDS ? options->form : *form;
        *form = *form != FORM_ANY ? *form : FORM_LIST;
    }
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    if (*form == FORM_TABLE || *form == FORM_JSON)
        return splitter_open(splitter, text, (char)(*form == FORM_TABLE ? seen->separator : 0),
                             subject, options, error);
    return subject == ROLE_TARGET && text_rest(text).length == 0
               ? LOCKDB_OK
               : check_options(text, options, error);
}
