#include "cli/input/source/conversions.h"

#include "cli/input/source/lexer.h"

/* Each list has a space before and after every word. */

static const char keeping_a_code[] =
    " to as into from of new make create std string strings str strs s c ns q w l t text cow box "
    "boxed own owned borrow borrowed ref mut const clone cloned copy copied dup strdup deref "
    "freeze intern trim strip unwrap value char character chars byte bytes utf pack encode decode "
    "parse int "
    "integer number i stoi atoi cast static ptr data view some it self identity try iter iterator "
    "stream collect collectors list lists array arrays vec vector slice seq sequence tuple typed "
    "mutable immutable unmodifiable linked span enumerable collection collections values deepcopy "
    "structured literal ";

/* These lose the order, or repeats. */
static const char keeping_a_list[] =
    " set sets hash tree frozenset unordered sort sorted reverse reversed shuffle shuffled unique "
    "uniq distinct dedup keys ";

/* These keep a list if their argument keeps a code. */
static const char mapping[] = " map select ";

static const char reading[] =
    " len length size sizeof strlen count countof nelem empty is has contains contain include "
    "includes member index of find last first at get char starts ends with equals equal eq compare "
    "to any all some every none match for each foreach join begin end cbegin cend hash code print "
    "println printf log puts format stringify dumps repr inspect ";

static const char deriving[] =
    " map select filter reduce fold slice sub substr substring sublist split concat take drop skip "
    "sort to spliced ";

static bool is_among(struct excerpt word, const char *words)
{
    char spaced[16] = " ";
    if (word.length + 3 > sizeof spaced)
        return false;
    for (size_t i = 0; i < word.length; i++)
        spaced[1 + i] = (char)(word.bytes[i] | 0x20);
    spaced[1 + word.length] = ' ';
    return strstr(words, spaced) != NULL;
}

/* Whether each word of a name is in one of two lists. */
static bool is_made_of(struct excerpt name, const char *words, const char *more_words)
{
    for (struct excerpt word; next_part(&name, &word);) {
        if (!is_among(word, words) && !is_among(word, more_words))
            return false;
    }
    return true;
}

static bool keeps(struct excerpt name, enum field field)
{
    return is_made_of(name, keeping_a_code, field == FIELD_DEADENDS ? keeping_a_list : "");
}

enum effect effect_of_call(const struct token *name, enum field field)
{
    const struct excerpt text = {name->text, name->length};
    if (keeps(text, field))
        return EFFECT_KEEPS;
    /* As functions, these two give another list. */
    const bool is_end = is_word(name, "first") || is_word(name, "last");
    return !is_end && is_made_of(text, reading, "") ? EFFECT_READS : EFFECT_DERIVES;
}

static size_t name_end(struct text *text, size_t at)
{
    const size_t limit = at + MAX_TOKEN_BYTES;
    while (at < limit && is_name_part(text_byte(text, at)))
        at++;
    return at;
}

/* Good until the text is read further. */
static struct excerpt excerpt_of(const struct text *text, size_t begin, size_t end)
{
    return (struct excerpt){text_rest(text).bytes + begin, end - begin};
}

/* After the bracket that closes the one at `at`; 0 if that is not near. */
static size_t bracket_end(struct text *text, size_t at)
{
    const size_t limit = at + MAX_TOKEN_BYTES;
    for (int32_t depth = 0, byte; at < limit && (byte = text_byte(text, at++)) != TEXT_END;) {
        depth += is_one_of(byte, "([{") - is_one_of(byte, ")]}");
        if (depth == 0)
            return at;
    }
    return 0;
}

/* As in |s| s, s => s and (s: string) -> s. */
static bool names_parameter(struct text *text, size_t before, size_t end)
{
    const size_t next = text_skip(text, end, " )");
    return text->at[before] == '|' || text_match(text, next, "=>") ||
           text_match(text, next, "->") ||
           (text_byte(text, next) == ':' && text_byte(text, next + 1) == ' ');
}

/* Whether arguments have only names that keep, a parameter, and the marks that join names. */
static bool arguments_keep(struct text *text, size_t at, size_t end, enum field field)
{
    struct {
        size_t begin, end;
    } parameter = {0};
    for (size_t mark = at; at < end;) {
        const size_t stop = name_end(text, at);
        const size_t skipped = text_match(text, at, "->") + text_match(text, at, "$0") +
                               text_match(text, at, "[]") + text_match(text, at, "String[0]");
        if (stop == at || skipped) {
            if (!skipped && !is_one_of(text->at[at], " \t\r\n(){}|&*:.,<>=!"))
                return false;
            mark = is_one_of(text->at[at], " &") ? mark : at;
            at += MAX(skipped, 1);
            continue;
        }
        if (parameter.end == 0 && names_parameter(text, mark, stop)) {
            parameter.begin = at;
            parameter.end = stop;
        }
        const struct excerpt name = excerpt_of(text, at, stop);
        const bool is_parameter = name.length == parameter.end - parameter.begin &&
                                  memcmp(name.bytes, text->at + parameter.begin, name.length) == 0;
        if (!is_parameter && (is_digit(*name.bytes) || !keeps(name, field)))
            return false;
        at = stop;
    }
    return true;
}

/* Passes a type between angle brackets, and the ! or ? that ends a name. */
static size_t skip_type(struct text *text, size_t at)
{
    at += is_one_of(text_byte(text, at), "!?") && text_byte(text, at + 1) != '=';
    const size_t opening = at + text_match(text, at, "::");
    size_t end = opening;
    for (int32_t depth = 0; depth > 0 || (end == opening && text_byte(text, end) == '<'); end++) {
        const int32_t byte = text_byte(text, end);
        if (end - opening > MAX_TOKEN_BYTES || !(is_name_part(byte) || is_one_of(byte, "<>&:, ")))
            return at;
        depth += (byte == '<') - (byte == '>');
    }
    return end > opening ? end : at;
}

/* Of the method whose name begins `at`, which moves on past its arguments. */
static enum effect effect_of_method(struct text *text, size_t *at, enum field field)
{
    const size_t begin = *at;
    const size_t end = name_end(text, begin);
    size_t opening = skip_type(text, end);
    const bool maps = field == FIELD_DEADENDS && is_among(excerpt_of(text, begin, end), mapping);
    if (maps && text_byte(text, text_skip(text, opening, " ")) == '{')
        opening = text_skip(text, opening, " ");
    const bool has_arguments =
        text_byte(text, opening) == '(' || (maps && text_byte(text, opening) == '{');
    *at = has_arguments ? bracket_end(text, opening) : opening;
    const bool has_harmless_arguments =
        has_arguments ? *at > 0 && arguments_keep(text, opening, *at, maps ? FIELD_TARGET : field)
                      : !maps;
    const struct excerpt name = excerpt_of(text, begin, end);
    if (has_harmless_arguments && (maps || keeps(name, field)))
        return EFFECT_KEEPS;
    if (is_made_of(name, reading, ""))
        return EFFECT_READS;
    return is_made_of(name, deriving, "") ? EFFECT_DERIVES : EFFECT_UNKNOWN;
}

/* Of the subscript that begins `at`, which moves on past it if it keeps. */
static enum effect effect_of_subscript(struct text *text, size_t *at)
{
    const size_t whole =
        text_match(text, *at, "[:]") + text_match(text, *at, "[..]") + text_match(text, *at, "[]");
    const size_t end = bracket_end(text, *at);
    const struct excerpt inside = excerpt_of(text, *at, MAX(end, *at));
    *at += whole;
    if (whole)
        return EFFECT_KEEPS;
    const bool is_slice =
        memchr(inside.bytes, ':', inside.length) || memmem(inside.bytes, inside.length, "..", 2);
    return is_slice ? EFFECT_DERIVES : EFFECT_READS;
}

/* Where the name of a method begins, even on the next line; or 0. `.target =` is a label. */
static size_t method_at(struct text *text, size_t at)
{
    const size_t below = text_byte(text, at) == '.' ? at : text_skip(text, at, " \n");
    if (text_byte(text, below) != '.' || !is_ascii_letter(text_byte(text, below + 1)))
        return 0;
    struct label label;
    return label_at(text, below + 1, &label) && label.field != FIELD_NONE ? 0 : below + 1;
}

enum effect effect_of_suffix(struct text *text, size_t offset, enum field field)
{
    const size_t limit = offset + MAX_TOKEN_BYTES;
    for (bool is_first = true; offset < limit; is_first = false) {
        enum effect effect;
        if (text_byte(text, offset) == '[')
            effect = effect_of_subscript(text, &offset);
        else if ((offset = method_at(text, offset)) > 0)
            effect = effect_of_method(text, &offset, field);
        else
            return EFFECT_KEEPS;
        if (effect != EFFECT_KEEPS) /* a later method has only a copy or a view to change */
            return effect == EFFECT_UNKNOWN && !is_first ? EFFECT_DERIVES : effect;
    }
    return EFFECT_UNKNOWN;
}
