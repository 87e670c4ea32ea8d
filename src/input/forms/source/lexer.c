#include "input/forms/labels.h"

#include "input/text/token.h"

enum { MAX_TAG_BYTES = 80 };

/* Passes what is in `set`, and HTML tags, since statements are copied from web pages. */
static size_t skip_markup(struct text *text, size_t offset, const char *set)
{
    for (const size_t limit = offset + MAX_TOKEN_BYTES; offset < limit;) {
        offset = text_skip(text, offset, set);
        if (text_byte(text, offset) != '<' ||
            !(is_ascii_letter(text_byte(text, offset + 1)) || text_byte(text, offset + 1) == '/'))
            break;
        size_t end = offset;
        while (end - offset < MAX_TAG_BYTES && text_byte(text, end) >= ' ' && text->at[end] != '>')
            end++;
        if (text_byte(text, end) != '>')
            break;
        offset = end + 1;
    }
    return offset;
}

static size_t name_at(struct text *text, size_t offset, enum field *field)
{
    for (*field = 0; *field < FIELD_NONE; ++*field) {
        const size_t length = text_match(text, offset, field_name(*field));
        if (length > 0)
            return length;
    }
    *field = FIELD_OUTPUT;
    const size_t simplified = text_match(text, offset, "输出");
    return simplified ? simplified : text_match(text, offset, "輸出");
}

/* `+= [...]` and `.append("0101")` count as labels, so that they are refused rather than ignored.
 */
static bool extends_list(struct text *text, size_t offset)
{
    if (text_byte(text, offset) != '.')
        return text_match(text, offset, "+=") > 0;
    const size_t call = text_skip(text, offset + 1, "abcdefghijklmnopqrstuvwxyz_A");
    return text_byte(text, call) == '(';
}

size_t label_at(struct text *text, size_t offset, struct label *label)
{
    const size_t length = name_at(text, offset, &label->field);
    if (length == 0)
        return 0;
    const size_t sign_at = skip_markup(text, offset + length, " \"'`*");
    label->is_assertion = false;
    label->is_assignment = true;
    if (label->field == FIELD_DEADENDS && extends_list(text, sign_at))
        return sign_at;
    const struct glyph sign = text_glyph(text, sign_at);
    label->is_assignment = sign.c == '=';
    return sign.c == ':' || (sign.c == '=' && text_glyph(text, sign_at + sign.width).c != '=')
               ? sign_at + sign.width
               : 0;
}

static size_t assertion_at(struct text *text, struct glyph first, struct label *label)
{
    if (first.c != ')')
        return 0;
    const size_t sign_at = text_skip(text, first.width, " ");
    const size_t length = text_match(text, sign_at, "==");
    *label = (struct label){.field = FIELD_OUTPUT, .is_assertion = true};
    return length ? text_skip(text, sign_at + length, "=") : 0;
}

/* Not the # of "Case #1", nor the // of an address. */
static bool starts_comment(struct text *text, int32_t previous, struct glyph first)
{
    if (!is_one_of(previous, "\n ,;])") || !is_comment_at(text, 0))
        return false;
    return previous == '\n' || first.c == '/' || !is_digit(text_glyph(text, first.width).c);
}

void label_next(struct text *text, struct label *label)
{
    int32_t previous = text->place.column == 1 ? '\n' : ' ';
    for (struct glyph next; (next = text_glyph(text, 0)).c != TEXT_END;) {
        size_t length = assertion_at(text, next, label);
        if (length == 0 && (next.c >= 0x80 || (is_ascii_letter(next.c) && !is_name_part(previous))))
            length = label_at(text, 0, label);
        if (length > 0) {
            label->place = text->place;
            text_advance(text, length);
            return;
        }
        if (starts_comment(text, previous, next))
            text_skip_line(text);
        else
            text_advance(text, next.width);
        if (previous != '\n' || next.c != ' ') /* indentation leaves it the start of a line */
            previous = next.c;
    }
    label->field = FIELD_NONE;
}

bool value_follows(struct text *text, size_t *offset)
{
    *offset = 0;
    for (size_t before = SIZE_MAX; *offset != before && *offset < MAX_TOKEN_BYTES;) {
        before = *offset;
        *offset = skip_markup(text, *offset, " \n*");
        const size_t fence = fence_length(text, *offset);
        *offset = fence ? *offset + fence : text_skip(text, *offset, "`");
        if (is_comment_at(text, *offset))
            *offset = text_line_end(text, *offset, MAX_TOKEN_BYTES);
    }
    struct glyph next = text_glyph(text, *offset);
    if (is_one_of(next.c, "[{\"'-") || is_digit(next.c))
        return true;
    /* A word that is mostly digits is a value with a mistake in it. */
    int32_t digits_over_letters = 0;
    for (size_t at = *offset;
         at - *offset < MAX_TOKEN_BYTES && is_name_part((next = text_glyph(text, at)).c);
         at += next.width)
        digits_over_letters += is_digit(next.c) ? 1 : -1;
    return digits_over_letters > 0;
}

bool line_has_list(struct text *text)
{
    const size_t end = text_line_end(text, 0, MAX_TOKEN_BYTES);
    struct label label;
    for (size_t at = 0; at < end && !label_at(text, at, &label);) {
        const struct glyph opener = text_glyph(text, at);
        at += opener.width;
        if (!is_one_of(opener.c, "[{("))
            continue;
        const size_t first = text_skip(text, at, " ");
        const size_t code = text_skip(text, first, "\"'");
        const size_t after = text_skip(text, code, "0123456789");
        if (first >= end ||
            (after > code && (code > first || (opener.c != '(' && text_byte(text, after) == ','))))
            return true;
    }
    return false;
}
