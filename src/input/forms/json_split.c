#include "input/forms/json_split.h"

#include <string.h>

struct splitter {
    struct text *text;
    const struct input_options *options;
    struct json_object *object;
    struct code_array *deadends;
    uint64_t bytes; /* of the object so far, copied or not */
    uint32_t depth, max_depth;
    size_t last_string;      /* where its content begins in the copy */
    bool is_in_input;        /* the member being read at depth 1 is "input" */
    uint32_t deadends_depth; /* the depth inside the array of deadends, or 0 */
    bool awaits_deadend;
};

static lockdb_status copy(struct splitter *splitter, const void *bytes, size_t count,
                          size_t consumed, lockdb_error *error)
{
    struct json_object *object = splitter->object;
    splitter->bytes += consumed;
    if (splitter->bytes > MAX_RECORD_BYTES)
        return FAIL_AT(error, &object->place,
                       "this object is over 256 MiB; look for an unclosed bracket, or write the "
                       "deadends as a list");
    if (!byte_array_append(&object->text, bytes, count))
        return FAIL_NO_MEMORY(error);
    text_advance(splitter->text, consumed);
    return LOCKDB_OK;
}

static lockdb_status pass(struct splitter *splitter, size_t count, lockdb_error *error)
{
    return copy(splitter, splitter->text->at, count, count, error);
}

static lockdb_status fail_unclosed(const struct splitter *splitter, lockdb_error *error)
{
    return FAIL_AT(
        error, &splitter->object->place,
        "this object is never closed; check its quotes and brackets, or get the rest of the file");
}

/* Copies a string from its opening quote up to, but without, its closing one. */
static lockdb_status pass_string(struct splitter *splitter, lockdb_error *error)
{
    struct text *text = splitter->text;
    TRY(pass(splitter, 1, error));
    splitter->last_string = splitter->object->text.count;
    for (int32_t byte; (byte = text_byte(text, 0)) != '"';) {
        if (byte == TEXT_END || byte == '\n' || byte == '\r' ||
            (byte == '\\' && text_byte(text, 1) == TEXT_END))
            return fail_unclosed(splitter, error);
        /* SQLite would end the string at a NUL, and so read "0201\u0000x" as a code. */
        if (byte == '\\' && text_byte(text, 1) == 'u' && text_match(text, 2, "0000") == 4) {
            TRY(copy(splitter, "\\ufffd", 6, 6, error));
            continue;
        }
        size_t length = byte == '\\' ? 2 : 1;
        while (text->at + length < text->end && text->at[length] >= ' ' &&
               text->at[length] != '"' && text->at[length] != '\\')
            length++;
        TRY(pass(splitter, length, error));
    }
    return LOCKDB_OK;
}

static lockdb_status read_string(struct splitter *splitter, lockdb_error *error)
{
    struct text *text = splitter->text;
    TRY(pass_string(splitter, error));
    if (splitter->depth == splitter->deadends_depth) {
        text->open_quote = '"';
        TRY(add_fast_codes(text, GAPS_JSON, splitter->options, splitter->deadends, &splitter->bytes,
                           error));
        text->open_quote = 0;
    }
    return pass(splitter, 1, error);
}

static bool last_string_is(const struct splitter *splitter, const char *quoted_name)
{
    const struct byte_array *copied = &splitter->object->text;
    const size_t length = strlen(quoted_name);
    return copied->count - splitter->last_string >= length &&
           memcmp(copied->items + splitter->last_string, quoted_name, length) == 0;
}

static lockdb_status read_opener(struct splitter *splitter, int32_t opener, lockdb_error *error)
{
    const bool is_member_of_case =
        splitter->depth == 1 || (splitter->depth == 2 && splitter->is_in_input);
    if (splitter->depth == 1)
        splitter->is_in_input = opener == '{' && last_string_is(splitter, "input\"");
    if (++splitter->depth > splitter->max_depth)
        return FAIL_AT(error, &splitter->text->place,
                       "brackets are nested over 32 deep; flatten them");
    if (opener == '[' && is_member_of_case && last_string_is(splitter, "deadends\"")) {
        splitter->deadends_depth = splitter->depth;
        splitter->awaits_deadend = true;
    }
    return pass(splitter, 1, error);
}

static lockdb_status read_part(struct splitter *splitter, lockdb_error *error)
{
    struct text *text = splitter->text;
    struct json_object *object = splitter->object;
    const struct glyph next = text_glyph(text, 0);
    if (next.c == TEXT_END)
        return fail_unclosed(splitter, error);
    if (next.c == ' ' || next.c == '\n')
        return copy(splitter, " ", 1, text_skip(text, 0, " \n"), error);

    const int32_t byte = text->at[0];
    if (splitter->awaits_deadend && object->place_count < KNOWN_PLACES)
        object->deadend_places[object->place_count++] = text->place;
    splitter->awaits_deadend = byte == ',' && splitter->depth == splitter->deadends_depth;
    if (byte == '"')
        return read_string(splitter, error);
    if (byte == '[' || byte == '{')
        return read_opener(splitter, byte, error);
    if ((byte == ']' || byte == '}') && splitter->depth-- == splitter->deadends_depth)
        splitter->deadends_depth = 0;
    size_t length = 1;
    while (is_name_part(byte) && text->at + length < text->end && is_name_part(text->at[length]))
        length++;
    return pass(splitter, length, error);
}

lockdb_status json_split(struct text *text, const struct token *opener, uint32_t depth,
                         const struct input_options *options, struct json_object *object,
                         struct code_array *deadends, lockdb_error *error)
{
    struct splitter splitter = {
        .text = text,
        .options = options,
        .object = object,
        .deadends = deadends,
        .bytes = 1,
        .depth = 1,
        .max_depth = MAX_NESTING - depth,
    };
    object->place = opener->place;
    object->text.count = 0;
    object->place_count = 0;
    TRY(copy(&splitter, "{", 1, 0, error));
    while (splitter.depth > 0)
        TRY(read_part(&splitter, error));
    return LOCKDB_OK;
}
