#include "cli/input/opening/detect.h"

#include "cli/input/source/lexer.h"

#include <string.h>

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
    struct detection seen;
    char separator[2];    /* as declared, or empty */
    bool is_settled;      /* no later line can change the form */
    bool is_header_alone; /* a header of one name, which may yet prove to be a title */
    bool is_program;      /* some line is too much like one for a bracket to settle the form */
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

static struct line examine_line(const struct detector *detector, struct span span)
{
    const struct input_options *options = detector->options;
    const uint32_t wheels = options->lock.wheels;
    struct line line = {.span = span, .text = text_over(line_at(detector->text, span))};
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
    detector->seen.form = form;
    detector->seen.body = line->span;
    detector->has_data = line->codes > 0;
    detector->is_settled =
        is_settled || detector->field == FIELD_TARGET || detector->options->form != FORM_ANY;
}

/* A title that splits into as many cells as the row below it, and at least two, is a header. */
static void note_unknown_header(struct detector *detector, const struct line *row)
{
    for (const char *separator = CSV_SEPARATORS; detector->seen.last_title.end && *separator;
         separator++) {
        /* A spreadsheet pads a title with separators, so empty cells at the end prove nothing. */
        const struct header above =
            header_survey(line_at(detector->text, detector->seen.last_title), *separator, NULL);
        const struct header below = header_survey(text_rest(&row->text), *separator, NULL);
        keep_first(&detector->seen.unknown_header,
                   (above.cells == below.cells || above.used == below.used) &&
                       (above.used > 1 || below.used > 1),
                   detector->seen.last_title);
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
        !header_find(text_rest(&line->text),
                     detector->separator[0] ? detector->separator : CSV_SEPARATORS, detector->field,
                     options, &header))
        return false;
    detector->seen.header = header;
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
    keep_first(&detector->seen.first_title, true, line->span);
    keep_first(&detector->seen.title_with_code, line->has_code_lookalike, line->span);
    detector->seen.last_title = line->span;
    const bool goes_on_below = is_one_of(line->text.end[-1], "=([{");
    detector->is_program |= detector->clues[0] || goes_on_below || has_call(text_rest(&line->text));
}

/* "Deadends" alone is a title after all, if a header, a bracket or several codes come next. */
static void examine_below_lone_header(struct detector *detector, struct line *line)
{
    const struct excerpt above = line_at(detector->text, detector->seen.body);
    if (try_header(detector, line) || line->kind == LINE_BLANK)
        return;
    detector->is_header_alone = false;
    const bool is_one_cell = text_byte(&line->text, 0) == '"' &&
                             header_survey(text_rest(&line->text), ',', NULL).cells == 1 &&
                             line->text.end[-1] == '"' &&
                             !memmem(line->text.at, line->span.end - line->span.begin, "\" \"", 3);
    if (line->kind == LINE_BRACKET && !is_one_cell)
        decide(detector, line, FORM_BRACKETS, false);
    else if (line->codes > 1 && !line->words && !is_one_cell && is_called(above, "deadends"))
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
    struct detection *seen = &detector->seen;
    const bool is_for_cases = detector->field == FIELD_DEADENDS;
    const struct span title = detector->seen.last_title;
    /* "Input:" above an object makes it part of a statement; any other title is passed over. */
    const bool is_json =
        seen->form == FORM_ANY && (is_for_cases || detector->options->form != FORM_LIST) &&
        !detector->is_program && !(title.end > 0 && detector->text->at[title.end - 1] == ':') &&
        json_begins_at(detector->text, span.begin);
    struct line line = examine_line(detector, span); /* only now: reading on moves the window */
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
        detector->is_settled =
            line.has_code_lookalike &&
            header_survey(text_rest(&line.text), seen->header.separator, NULL).cells ==
                seen->header.cells &&
            detector->clues[0] != CLUE_LABEL && span.begin <= seen->body.end + 2;
    keep_first(&detector->seen.spaced_digits, line.is_spaced && seen->form == FORM_LIST, span);
    if (seen->form == FORM_BRACKETS && !detector->is_settled) {
        detector->is_program |= line.words > 0 || (has_any(line.text, "(") && line.codes > 0 &&
                                                   !has_any(line.text, "#/"));
        detector->is_settled = !detector->is_program &&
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
    while (!detector->is_settled && detector->clues[0] != CLUE_LABEL &&
           !detector->seen.binary.end && span.end < DETECT_BYTES &&
           text_byte(text, span.begin) != TEXT_END) {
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
    if (detector->clues[0] == CLUE_LABEL || detector->is_settled)
        return detector->clues[0] == CLUE_LABEL && !detector->is_settled;
    /* The cases of a long program may begin beyond the window. */
    const bool is_all_words = found == FORM_ANY &&
                              detector->seen.last_title.end > DETECT_BYTES / 2 &&
                              detector->field == FIELD_DEADENDS;
    const bool is_bare_list = found == FORM_BRACKETS && !detector->is_program;
    return (detector->clues[0] && !is_bare_list) || (detector->clues[1] && !detector->has_data) ||
           is_all_words;
}

struct detection detect_form(struct text *text, enum field field,
                             const struct input_options *options)
{
    struct detector detector = {.text = text, .options = options, .field = field};
    if (options->form != FORM_SOURCE)
        examine_lines(&detector);
    if (options->form == FORM_SOURCE || is_source(&detector))
        detector.seen.form = FORM_SOURCE;
    return detector.seen;
}
