#include "cli/input/text/json.h"

#include "base/utf8.h"

lockdb_status json_seek(struct json *json, bool *found, lockdb_error *error)
{
    struct text *text = json->text;
    /* With its line end, so that the columns of a whole object need not be counted. */
    const bool is_last = json->at < text_rest(text).length && ends_line(text->at[json->at]);
    text_advance(text, json->at + is_last);
    json->at = 0;
    for (*found = true; text_byte(text, 0) != '{';) {
        const int32_t next = text_glyph(text, 0).c;
        struct token token;
        if (is_one_of(next, " ,;\n") || fence_length(text, 0)) {
            text_advance(text, MAX(fence_length(text, 0), text_glyph(text, 0).width));
        } else if (is_comment_at(text, 0)) {
            text_skip_line(text);
        } else if (next == TEXT_END || next == ']' || (next == '[' && json->array.depth == 0)) {
            *found = next != TEXT_END;
            TRY(token_next(text, &token, error));
            TRY(nesting_follow(&json->array, &token, error));
            if (!*found)
                break;
        } else {
            break; /* for json_enter to refuse */
        }
    }
    return LOCKDB_OK;
}

static lockdb_status fail_invalid(struct json *json, size_t at, lockdb_error *error)
{
    const int32_t byte = text_byte(json->text, at);
    const struct place place = text_place_at(json->text, at);
    json->is_broken = true;
    if (ends_line(byte))
        return FAIL_AT(error, &json->text->place,
                       "this object is never closed; check its quotes and brackets, or %s",
                       json->is_one_line ? "write it on one line" : "get the rest of the file");
    return FAIL_AT(error, &place,
                   "this is not valid JSON; check the commas and quotes, take out any comments, "
                   "and put codes between quotes%s",
                   json->is_question ? "" : "; or pass --form source");
}

/* As text_byte, for an offset right after one that was seen: the window's end is a 0. */
static ALWAYS_INLINE int32_t byte_at(struct json *json, size_t at)
{
    const uint8_t byte = json->text->at[at];
    return __builtin_expect(byte != 0, true) ? byte : text_byte(json->text, at);
}

static int32_t pass_any_spaces(struct json *json)
{
    for (struct glyph next;; json->at += next.width) {
        next = text_glyph(json->text, json->at);
        if (next.c != ' ' && (next.c != '\n' || json->is_one_line))
            return byte_at(json, json->at);
    }
}

/* Returns the byte after the spaces. */
static ALWAYS_INLINE int32_t pass_spaces(struct json *json)
{
    int32_t byte;
    while ((byte = json->text->at[json->at]) == ' ')
        json->at++;
    return (byte > '&' && byte < 0x80) || byte == '"' ? byte : pass_any_spaces(json);
}

/* The offset of the first quote, backslash or control character, found 16 bytes at a time. */
static ALWAYS_INLINE size_t skip_plain_text(const struct text *text, size_t at)
{
    for (byte_vector bytes;; at += sizeof bytes) {
        memcpy(&bytes, text->at + at, sizeof bytes);
        const word_vector hits =
            (word_vector)(((bytes & 0xe0) == 0) | (bytes == '"') | (bytes == '\\'));
        if (hits[0])
            return at + lowest_bit(little_endian(hits[0])) / 8;
        if (hits[1])
            return at + 8 + lowest_bit(little_endian(hits[1])) / 8;
    }
}

static ALWAYS_INLINE lockdb_status pass_string(struct json *json, struct json_span *span,
                                               lockdb_error *error)
{
    struct text *text = json->text;
    size_t at = json->at + 1;
    *span = (struct json_span){.begin = at};
    for (int32_t byte; (byte = byte_at(json, at = skip_plain_text(text, at))) != '"'; at++) {
        if (byte < ' ')
            return fail_invalid(json, at, error);
        if (byte != '\\')
            continue;
        span->has_escapes = true;
        if (!is_one_of(byte = byte_at(json, ++at), "\"\\/bfnrtu"))
            return fail_invalid(json, at, error);
        for (size_t digits = byte == 'u' ? 4 : 0; digits > 0; digits--) {
            if (!is_one_of(byte_at(json, ++at), "0123456789abcdefABCDEF"))
                return fail_invalid(json, at, error);
        }
    }
    span->end = at;
    json->at = at + 1;
    return LOCKDB_OK;
}

static ALWAYS_INLINE bool pass_either(struct json *json, int32_t one, int32_t other)
{
    const int32_t byte = byte_at(json, json->at);
    if (byte != one && byte != other)
        return false;
    json->at++;
    return true;
}

static ALWAYS_INLINE bool pass_digits(struct json *json)
{
    const size_t first = json->at;
    size_t at = first;
    while (is_digit(byte_at(json, at)))
        at++;
    return (json->at = at) > first;
}

static bool pass_number(struct json *json, enum json_type *type)
{
    pass_either(json, '-', '-');
    bool is_sound = (!json->takes_codes && pass_either(json, '0', '0')) || pass_digits(json);
    const size_t whole = json->at;
    if (pass_either(json, '.', '.'))
        is_sound &= pass_digits(json);
    if (pass_either(json, 'e', 'E')) {
        pass_either(json, '+', '-');
        is_sound &= pass_digits(json);
    }
    *type = json->at == whole ? JSON_INTEGER : JSON_FRACTION;
    return is_sound;
}

static bool pass_word(struct json *json, const char *word)
{
    while (*word && byte_at(json, json->at) == *word) {
        json->at++;
        word++;
    }
    return !*word;
}

static ALWAYS_INLINE lockdb_status pass_value(struct json *json, struct json_item *item,
                                              lockdb_error *error)
{
    const int32_t first = pass_spaces(json);
    item->type = JSON_STRING;
    if (first == '"')
        return pass_string(json, &item->value, error);
    item->value = (struct json_span){.begin = json->at};
    if ((json->is_first = first == '[' || first == '{')) {
        item->type = first == '{' ? JSON_OBJECT : JSON_ARRAY;
        json->objects = json->objects << 1 | (first == '{');
        json->is_broken = ++json->depth + json->array.depth > MAX_NESTING;
        if (json->is_broken) {
            const struct place place = text_place_at(json->text, json->at);
            return fail_too_deep(&place, error);
        }
        json->at++;
    } else if (is_ascii_letter(first)) {
        /* Python writes NaN where a value is missing. */
        const char *word = first == 'n'   ? "null"
                           : first == 'N' ? "NaN"
                           : first == 't' ? "true"
                                          : "false";
        item->type = first == 'n' || first == 'N' ? JSON_NULL : JSON_BOOLEAN;
        if (!pass_word(json, word))
            return fail_invalid(json, item->value.begin, error);
    } else if (!pass_number(json, &item->type)) {
        return fail_invalid(json, json->at, error);
    }
    item->value.end = json->at;
    return LOCKDB_OK;
}

lockdb_status json_enter(struct json *json, lockdb_error *error)
{
    json->takes_codes = false;
    json->is_first = true;
    json->objects = json->depth = 1;
    if (!(json->is_broken = pass_spaces(json) != '{')) {
        json->at++;
        return LOCKDB_OK;
    }
    const size_t length = text_line_end(json->text, 0, MAX_TOKEN_BYTES);
    return FAIL_AT(error, &json->text->place, "%s is not a JSON object; write one, in braces",
                   show_quoted(text_rest(json->text).bytes, length).text);
}

lockdb_status json_next(struct json *json, struct json_item *item, lockdb_error *error)
{
    const bool is_object = json->depth > 0 && json->objects & 1;
    int32_t next = pass_spaces(json);
    const bool has_comma = next == ',' && !json->is_first;
    if (has_comma) {
        json->at++;
        next = pass_spaces(json);
    }
    item->key = (struct json_span){0};
    if (json->depth > 0 && next == (is_object ? '}' : ']') && (!has_comma || json->takes_codes)) {
        item->type = JSON_CLOSE;
        json->objects >>= 1;
        json->depth--;
        json->is_first = json->takes_codes = false;
        json->is_broken =
            ++json->at > MAX_RECORD_BYTES && json->at > text_longest_record(json->text);
        return json->is_broken ? text_fail_too_long(json->text, error) : LOCKDB_OK;
    }
    if ((!has_comma && !json->is_first) || (is_object && next != '"'))
        return fail_invalid(json, json->at, error);
    json->is_first = false;
    if (is_object) {
        TRY(pass_string(json, &item->key, error));
        if (pass_spaces(json) != ':')
            return fail_invalid(json, json->at, error);
        json->at++;
    }
    return pass_value(json, item, error);
}

lockdb_status json_skip(struct json *json, struct json_item *item, lockdb_error *error)
{
    if (item->type != JSON_ARRAY && item->type != JSON_OBJECT)
        return LOCKDB_OK;
    struct json_item inner;
    for (const uint32_t depth = json->depth; json->depth >= depth;)
        TRY(json_next(json, &inner, error));
    item->value.end = json->at;
    return LOCKDB_OK;
}

lockdb_status json_skip_codes(struct json *json, struct json_item *item, lockdb_error *error)
{
    const size_t first = json->at;
    size_t end = first;
    do /* the window's end is a 0 */
        end += strspn(text_rest(json->text).bytes + end, "0123456789\", ");
    while (end == text_rest(json->text).length && text_reach(json->text, end));
    json->takes_codes = true;
    json->at = text_byte(json->text, end) == ']' ? end : first;
    return json_skip(json, item, error);
}

struct input_row json_row(struct json *json)
{
    struct json_item item;
    while (!json->is_broken && json->depth > 0)
        json_next(json, &item, NULL);
    if (json->is_broken)
        json->at = text_line_end(json->text, 0, MAX_RECORD_BYTES);
    const struct excerpt text = {text_rest(json->text).bytes, json->at - !json->is_broken};
    const bool has_members =
        (text.length > 1 && text.bytes[1] == '"') || memchr(text.bytes, '"', text.length);
    return (struct input_row){text, 0, has_members ? ',' : ' ', json->is_broken};
}

static uint32_t hex_value(const char *digits)
{
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value = value * 16 +
                (uint32_t)(is_digit(digits[i]) ? digits[i] - '0' : (digits[i] | 0x20) - 'a' + 10);
    return value;
}

size_t json_unescape(struct excerpt text, char *out)
{
    static const char pairs[] = "b\bf\fn\nr\rt\t\"\"\\\\//";
    size_t length = 0;
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        if (at[0] != '\\') {
            out[length++] = *at++;
        } else if (at[1] != 'u') {
            out[length++] = strchr(pairs, at[1])[1];
            at += 2;
        } else {
            uint32_t c = hex_value(at + 2);
            at += 6;
            /* A character past U+FFFF comes as two halves. A half alone makes no valid UTF-8. */
            if (c >> 10 == 0x36 && end - at >= 6 && at[0] == '\\' && at[1] == 'u' &&
                hex_value(at + 2) >> 10 == 0x37) {
                c = 0x10000 + ((c & 0x3ff) << 10 | (hex_value(at + 2) & 0x3ff));
                at += 6;
            }
            length += (size_t)utf8proc_encode_char((int32_t)c, (uint8_t *)out + length);
        }
    }
    return length;
}
