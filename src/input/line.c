#include "input/line.h"

#include "input/forms/labels.h"
#include "input/text/csv.h"
#include "input/text/values.h"

/* As long as a code, with at most one glyph that is no digit. */
static bool is_near_code(const struct token *word, const lockdb_lock *lock)
{
    return word->glyphs == lock->wheels && word->digits + 1 >= word->glyphs;
}

static bool has_digit_run(struct text line, uint32_t length)
{
    uint32_t run = 0;
    for (struct glyph next; run < length && (next = text_glyph(&line, 0)).c != TEXT_END;
         line.at += next.width)
        run = is_digit(next.c) ? run + 1 : 0;
    return run >= length;
}

struct line_facts line_examine(struct text line, const struct input_options *options)
{
    struct line_facts facts = {.has_code_lookalike = has_digit_run(line, options->lock.wheels)};
    bool has_digits = false;
    /* A faulty token is read again, and reported, if the line turns out to be data. */
    for (struct token token; (void)token_next(&line, &token, NULL), token.kind != TOKEN_END;) {
        if (token.glyphs == 0)
            continue;
        lockdb_code code;
        const bool is_code =
            token.digits == token.glyphs &&
            token_code(&token, &options->lock, options->pad, &code, NULL) == LOCKDB_OK;
        const bool is_codelike =
            token.kind == TOKEN_WORD && (is_code || is_near_code(&token, &options->lock));
        if (facts.kind == LINE_BLANK && token.kind == TOKEN_OPEN)
            facts.kind = LINE_BRACKET;
        else if (facts.kind == LINE_BLANK)
            facts.kind = is_codelike ? LINE_CODES : LINE_TITLE;
        facts.codes += is_code;
        /* A first word such as 201 or O2O1 may be a code that went wrong. */
        const bool is_doubtful = token.digits >= 3 || (token.glyphs == options->lock.wheels &&
                                                       2 * token.digits >= token.glyphs);
        facts.has_code_lookalike |= is_codelike || (is_doubtful && !facts.has_words);
        facts.has_words |= token_is_wordy(&token);
        has_digits |= token.digits > 0;
    }
    if (facts.kind == LINE_TITLE && has_digits && !facts.has_words)
        facts.kind = LINE_CODES;
    return facts;
}

bool line_has_deadends_label(struct text line)
{
    for (struct label label; label_next(&line, &label), label.field != FIELD_NONE;) {
        size_t value;
        if (label.field == FIELD_DEADENDS &&
            (value_follows(&line, &value) || label.is_assignment || line_has_list(&line) ||
             text_byte(&line, value) == TEXT_END))
            return true;
    }
    return false;
}

char line_declared_separator(struct text line)
{
    const size_t begin = text_skip(&line, 0, " \"");
    const size_t length = text_match(&line, begin, "sep=");
    const int32_t separator = text_byte(&line, begin + length);
    return (char)(length > 0 && is_one_of(separator, CSV_SEPARATORS "|") ? separator : 0);
}

bool line_could_head(struct text title, struct text row)
{
    /* A spreadsheet pads a title with separators, so empty cells at the end prove nothing. */
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        const struct header above = csv_survey(title, *separator, NULL);
        const struct header below = csv_survey(row, *separator, NULL);
        if ((above.cells == below.cells || above.used == below.used) &&
            (above.used > 1 || below.used > 1))
            return true;
    }
    return false;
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
