#include "cli/input/text/token.h"

#include <string.h>
#include <strings.h>

struct excerpt trimmed(struct excerpt piece, const char *set)
{
    struct text text = text_over(piece);
    size_t begin = 0;
    size_t end = 0;
    for (size_t at = 0; at < piece.length;) {
        const struct glyph next = text_glyph(&text, at);
        begin = end == 0 ? at : begin;
        at += next.width;
        end = is_one_of(next.c, set) ? end : at;
    }
    return (struct excerpt){piece.bytes + begin, end - MIN(begin, end)};
}

bool is_blank(struct excerpt piece, const char *set)
{
    struct text text = text_over(piece);
    for (size_t bytes; (bytes = text_skip(&text, 0, set)) > 0;)
        text.at += bytes;
    return text.at == text.end;
}

bool has_foreign_ends(struct excerpt word)
{
    struct text text = text_over(word);
    size_t last = word.length - 1;
    while (last > 0 && is_continuation(text.at[last]))
        last--;
    const struct glyph end = text_glyph(&text, last);
    return (is_name_part(text.at[0]) || text_glyph(&text, 0).c >= 0x80) &&
           (is_name_part(text.at[last]) || end.c >= 0x80) && last + end.width == word.length;
}

bool is_called_loosely(struct excerpt piece, const char *name)
{
    struct text text = text_over(has_plain_ends(piece) ? piece : trimmed(piece, " \n\"'`*"));
    const size_t length = text_match(&text, 0, name);
    return length > 0 && length == text_rest(&text).length;
}

/* A capital begins a word after a small letter, and so does the last of several: NSString. */
static bool begins_part(struct excerpt name, size_t at)
{
    const bool is_capital = name.bytes[at] < 'a';
    const bool precedes_small =
        at + 1 < name.length && name.bytes[at + 1] >= 'a' && is_ascii_letter(name.bytes[at + 1]);
    return is_capital && (name.bytes[at - 1] >= 'a' || precedes_small);
}

bool next_part(struct excerpt *name, struct excerpt *part)
{
    size_t begin = 0;
    while (begin < name->length && !is_ascii_letter(name->bytes[begin]))
        begin++;
    size_t end = MIN(begin + 1, name->length);
    while (end < name->length && is_ascii_letter(name->bytes[end]) && !begins_part(*name, end))
        end++;
    *part = (struct excerpt){name->bytes + begin, end - begin};
    *name = (struct excerpt){name->bytes + end, name->length - end};
    return part->length > 0;
}

bool has_part(struct excerpt name, const char *const *words)
{
    for (struct excerpt part; next_part(&name, &part);) {
        for (const char *const *word = words; *word; word++) {
            if (strlen(*word) == part.length && strncasecmp(part.bytes, *word, part.length) == 0)
                return true;
        }
    }
    return false;
}

size_t fence_length(struct text *text, size_t offset)
{
    const int32_t mark = text_byte(text, offset);
    if (mark != '`' && mark != '~')
        return 0;
    size_t end = text_skip(text, offset, mark == '`' ? "`" : "~");
    if (end - offset < 3)
        return 0;
    const size_t name = text_skip(text, end, " ");
    if (!is_ascii_letter(text_byte(text, name)))
        return end - offset;
    /* A name has few digits, if any: O201 is not one. */
    uint32_t digits = 0;
    size_t name_end = name;
    for (int32_t c; name_end - name < 32 &&
                    (is_name_part(c = text_byte(text, name_end)) || is_one_of(c, "+-"));
         name_end++)
        digits += is_digit(c);
    return (digits <= 1 ? name_end : end) - offset;
}

bool is_missing_at(struct text *text, size_t offset)
{
    static const char *const words[] = {
        "#N/A",      "#VALUE!",       "#REF!",   "#DIV/0!", "#NAME?", "#NUM!",     "#NULL!",
        "#SPILL!",   "#CALC!",        "#ERROR!", "#FIELD!", "#BUSY!", "#BLOCKED!", "#CONNECT!",
        "#UNKNOWN!", "#GETTING_DATA", "#NA",     "#NV",     "#N/D",   "#WERT!",    "n/a",
        "NA",        "<NA>",          "NaN",     "null",    "None"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t length = text_match(text, offset, words[i]);
        const int32_t next = length ? text_glyph(text, text_skip(text, offset + length, " ")).c : 0;
        if (next == TEXT_END || is_one_of(next, "\n,;|]\"'") ||
            (*words[i] == '#' && (is_digit(next) || next == '#')))
            return true;
    }
    return false;
}

bool is_comment_at(struct text *text, size_t offset)
{
    const struct glyph first = text_glyph(text, offset);
    if (text->is_value || text->open_quote == '"')
        return false;
    if (first.c == '#')
        return text_byte(text, offset + first.width) == ' ' || !is_missing_at(text, offset);
    return first.c == '/' && text_glyph(text, offset + first.width).c == '/';
}

static bool ends_word(struct text *text, size_t offset, int32_t c)
{
    if (is_name_part(c))
        return false;
    return c == TEXT_END || is_one_of(c, "\n ,;[]{}") || is_quote(c) || is_comment_at(text, offset);
}

static bool begins_spaced_digits(struct text *text)
{
    size_t at = 0;
    uint32_t count = 0;
    for (; count < 4 && is_digit(text_byte(text, at)) && !is_name_part(text_byte(text, at + 1));
         count++)
        at = text_skip(text, at + 1, " ,");
    return count == 4;
}

/* Whether the word just read is one of two on its line, as in `0202 5` or `12 0202`. */
static bool has_one_neighbour(struct text *text)
{
    const size_t next = text_skip(text, 0, " ,;");
    const size_t end = text_skip(text, next, "0123456789");
    const size_t after = text_skip(text, end, " ,;");
    return (text->words == 1 ? end - next > 2 : text->words == 2 && end == next) &&
           (ends_line(text_byte(text, after)) || is_comment_at(text, after));
}

/* How many digits follow in groups of three, each after a comma or a no-break space. */
static uint32_t digits_in_groups(struct text *text)
{
    uint32_t digits = 0;
    size_t at = 0;
    for (struct glyph gap;
         (gap = text_glyph(text, at)).c == ',' || (gap.c == ' ' && text->at[at] >= 0x80);
         digits += 3) {
        const size_t end = text_skip(text, at + gap.width, "0123456789");
        if (end == at + gap.width)
            break;
        if (end - at - gap.width != 3 || digits > 6)
            return 0;
        at = end;
    }
    return digits;
}

/* `is_set_off` unless it comes right after a comma or a bracket. */
static lockdb_status read_word(struct text *text, struct token *token, bool is_set_off,
                               lockdb_error *error)
{
    token_begin(token, TOKEN_WORD, text);
    token->is_spaced = begins_spaced_digits(text);
    text->words++;
    size_t at = 0;
    for (struct glyph next; at <= MAX_TOKEN_BYTES; at += next.width) {
        next = text_glyph(text, at);
        /* A quote inside a word does not split it: 02"01 is one mistake, not two short codes. */
        const size_t probe = at + (is_quote(next.c) ? next.width : 0);
        if (ends_word(text, probe, text_glyph(text, probe).c))
            break;
        token_add(token, text->at + at, next);
    }
    text_advance(text, at);
    const bool may_group =
        is_set_off && token->glyphs <= 3 && token->digits == token->glyphs && token->text[0] != '0';
    const uint32_t more = may_group ? digits_in_groups(text) : 0;
    token->grouped = more ? token->digits + more : 0;
    token->is_count = token->glyphs <= 2 && !text->is_value && has_one_neighbour(text);
    if (at <= MAX_TOKEN_BYTES)
        return LOCKDB_OK;
    return FAIL_AT(error, &token->place,
                   "%s runs on for over 4 KiB; put spaces, commas or line ends between codes",
                   token_shown(token).text);
}

static lockdb_status read_mark(struct text *text, struct glyph mark, struct token *token,
                               lockdb_error *error)
{
    if (mark.c != '\n' && mark.c != TEXT_END) {
        token_begin(token, is_one_of(mark.c, "[{") ? TOKEN_OPEN : TOKEN_CLOSE, text);
        token_add(token, text->at, mark);
        text_advance(text, mark.width);
        text->has_bracket = true;
        return LOCKDB_OK;
    }
    token_begin(token, mark.c == '\n' ? TOKEN_LINE : TOKEN_END, text);
    text_advance(text, mark.width);
    /* A lone apostrophe is fine: it is how a spreadsheet keeps leading zeros. */
    const bool is_unclosed = text->open_quote == '"';
    text->open_quote = 0;
    text->words = 0;
    text->has_bracket = false;
    if (is_unclosed)
        return FAIL_AT(error, &token->place,
                       "a quote is not closed on this line; close it, or get the rest of the file");
    return LOCKDB_OK;
}

/* Passes a quote. True if it is closed at once, which makes an empty word. */
static bool read_quote(struct text *text, struct glyph quote, struct token *token)
{
    const bool is_empty = !text->open_quote && text_glyph(text, quote.width).c == quote.c;
    token_begin(token, TOKEN_WORD, text);
    if (is_empty)
        quote.width += text_glyph(text, quote.width).width;
    else if (!text->open_quote || text->open_quote == quote.c)
        text->open_quote ^= quote.c;
    text_advance(text, quote.width);
    return is_empty;
}

lockdb_status token_next(struct text *text, struct token *token, lockdb_error *error)
{
    struct glyph next;
    for (bool is_set_off = !text->has_bracket;; is_set_off = next.c != ',') {
        next = text_glyph(text, 0);
        if (is_digit(next.c))
            return read_word(text, token, is_set_off, error);
        if (next.c == TEXT_END || is_one_of(next.c, "\n[]{}"))
            return read_mark(text, next, token, error);

        const size_t fence = fence_length(text, 0);
        /* ="0201" is a spreadsheet's other way to keep leading zeros. */
        if (fence || is_one_of(next.c, " ,;") ||
            (next.c == '=' && text_byte(text, next.width) == '"'))
            text_advance(text, MAX(fence, next.width));
        else if (is_comment_at(text, 0))
            text_skip_line(text);
        else if (!is_quote(next.c))
            return read_word(text, token, false, error);
        else if (read_quote(text, next, token))
            return LOCKDB_OK;
    }
}

lockdb_status token_next_solid(struct text *text, struct token *token, lockdb_error *error)
{
    do
        TRY(token_next(text, token, error));
    while (token->kind == TOKEN_LINE);
    return LOCKDB_OK;
}

bool is_word(const struct token *token, const char *word)
{
    return token->length == strlen(word) && strncasecmp(token->text, word, token->length) == 0;
}

lockdb_status fail_too_deep(const struct place *place, lockdb_error *error)
{
    return FAIL_AT(error, place, "brackets are nested over 32 deep; flatten them");
}

lockdb_status fail_unpaired(const struct token *closer, lockdb_error *error)
{
    return FAIL_AT(error, &closer->place, "%s closes no bracket of its kind; pair the brackets",
                   token_shown(closer).text);
}

lockdb_status fail_never_closed(const struct place *bracket, lockdb_error *error)
{
    return FAIL_AT(error, bracket,
                   "this bracket is never closed; close it, or get the rest of the file");
}

lockdb_status nesting_follow(struct nesting *nesting, const struct token *token,
                             lockdb_error *error)
{
    if (token->kind == TOKEN_OPEN) {
        if (nesting->depth == MAX_NESTING)
            return fail_too_deep(&token->place, error);
        nesting->open[nesting->depth].place = token->place;
        nesting->open[nesting->depth++].opener = token->text[0];
    } else if (token->kind == TOKEN_CLOSE) {
        if (nesting->depth == 0 ||
            closer_of(nesting->open[--nesting->depth].opener) != token->text[0])
            return fail_unpaired(token, error);
    } else if (token->kind == TOKEN_END && nesting->depth > 0) {
        return fail_never_closed(&nesting->open[nesting->depth - 1].place, error);
    }
    return LOCKDB_OK;
}
