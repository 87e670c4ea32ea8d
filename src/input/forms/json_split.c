#include "input/forms/json_split.h"

#include <string.h>
#include <strings.h>

enum { PIECE_BYTES = 1 << 16 };

lockdb_status json_fail_invalid(const struct place *place, lockdb_error *error)
{
    return FAIL_AT(error, place,
                   "this object is not valid JSON; check its commas and quotes, take out any "
                   "comments, and put codes between quotes; or pass --form source");
}

static lockdb_status copy(struct json_splitter *splitter, const void *bytes, size_t count,
                          size_t consumed, lockdb_error *error)
{
    splitter->bytes += consumed;
    if (splitter->bytes > MAX_RECORD_BYTES)
        return FAIL_AT(error, &splitter->draft->parts.place,
                       "this object is over 256 MiB; look for an unclosed bracket, or write the "
                       "deadends as a list");
    if (!byte_array_append(&splitter->copy, bytes, count))
        return FAIL_NO_MEMORY(error);
    text_advance(splitter->text, consumed);
    return LOCKDB_OK;
}

static lockdb_status pass(struct json_splitter *splitter, size_t count, lockdb_error *error)
{
    return copy(splitter, splitter->text->at, count, count, error);
}

static lockdb_status fail_unclosed(const struct json_splitter *splitter, lockdb_error *error)
{
    return FAIL_AT(
        error, &splitter->draft->parts.place,
        "this object is never closed; check its quotes and brackets, or get the rest of the file");
}

static bool is_under(const struct json_splitter *splitter, uint32_t level, const char *key)
{
    const size_t at = splitter->open[level].key;
    return splitter->copy.count >= at + strlen(key) &&
           strncasecmp(splitter->copy.items + at, key, strlen(key)) == 0;
}

/* A long string is of use only under two keys. The rest of any other is not copied. */
static lockdb_status pass_string(struct json_splitter *splitter, lockdb_error *error)
{
    struct text *text = splitter->text;
    const uint32_t level = splitter->depth;
    const bool is_needed = level <= 2 && (is_under(splitter, level, "\"deadends\":") ||
                                          is_under(splitter, level, "\"input\":"));
    const size_t begin = splitter->open[level].key = splitter->copy.count;
    TRY(pass(splitter, 1, error));
    for (int32_t byte; (byte = text_byte(text, 0)) != '"';) {
        const size_t escape = byte != '\\' ? 0 : text_byte(text, 1) == 'u' ? 6 : 2;
        if (byte == TEXT_END || byte == '\n' || byte == '\r' ||
            (escape && text_byte(text, escape - 1) == TEXT_END))
            return fail_unclosed(splitter, error);
        const size_t room =
            is_needed ? SIZE_MAX : PIECE_BYTES - MIN(splitter->copy.count - begin, PIECE_BYTES);
        size_t length = MAX(escape, 1);
        while (!escape && length != room && text->at + length < text->end &&
               text->at[length] >= ' ' && text->at[length] != '"' && text->at[length] != '\\')
            length++;
        /* SQLite would end the string at a NUL, and so read "0201\u0000x" as a code. */
        const bool is_nul = escape == 6 && text_match(text, 2, "0000");
        TRY(copy(splitter, is_nul ? "\\ufffd" : (const char *)text->at, room ? length : 0, length,
                 error));
    }
    return pass(splitter, 1, error);
}

static lockdb_status pass_opener(struct json_splitter *splitter, int32_t opener,
                                 lockdb_error *error)
{
    const uint32_t level = splitter->depth++;
    if (level == splitter->max_depth)
        return fail_too_deep(&splitter->text->place, error);
    splitter->open[level].opener = splitter->open[level + 1].key = splitter->copy.count;
    if (opener == '[' && (level == 1 || (level == 2 && is_under(splitter, 1, "\"input\":"))) &&
        is_under(splitter, level, "\"deadends\":"))
        splitter->deadends_depth = splitter->depth;
    return pass(splitter, 1, error);
}

/* Takes a deadend that is a number or a short string without escapes, and the comma after it. */
static lockdb_status take_deadend(struct json_splitter *splitter, bool *is_taken,
                                  lockdb_error *error)
{
    struct text *text = splitter->text;
    const size_t quote = text->at[0] == '"';
    size_t end = quote;
    for (int32_t byte;
         end < 64 && (byte = text_byte(text, end)) > ' ' && !is_one_of(byte, "\"\\,]");)
        end++;
    *is_taken = quote ? text_byte(text, end) == '"' : is_digit(text->at[0]) && end < 64;
    if (!*is_taken)
        return LOCKDB_OK;
    struct draft *draft = splitter->draft;
    struct text content = text_slice(text->at + quote, end - quote, text->place);
    content.is_pinned = true;
    TRY(draft_add_code(draft, &content, error));
    TRY(copy(splitter, NULL, 0, end, error));
    const uint8_t *before = text->at;
    text->open_quote = quote ? '"' : 0;
    TRY(add_fast_codes(text, GAPS_JSON, draft->options, &draft->deadends, error));
    text->open_quote = 0;
    splitter->bytes += (uint64_t)(text->at - before);
    const size_t after = text_skip(text, quote, " \n");
    const int32_t next = text_byte(text, after);
    if (next != TEXT_END && !is_one_of(next, ",] \t\r\n"))
        return json_fail_invalid(&draft->parts.place, error);
    return copy(splitter, NULL, 0, after + (next == ','), error);
}

static lockdb_status read_part(struct json_splitter *splitter, lockdb_error *error)
{
    struct text *text = splitter->text;
    const struct glyph next = text_glyph(text, 0);
    const char last = splitter->copy.items[splitter->copy.count - 1];
    if (next.c == TEXT_END)
        return fail_unclosed(splitter, error);
    if (next.c == ' ' || next.c == '\n') /* only two words need to stay apart */
        return copy(splitter, " ", !is_one_of(last, "[{,:\" "), next.width, error);

    const int32_t byte = text->at[0];
    bool is_taken = false;
    if (splitter->depth == splitter->deadends_depth && is_one_of(last, "[,"))
        TRY(take_deadend(splitter, &is_taken, error));
    if (is_taken)
        return LOCKDB_OK;
    if (byte == '"')
        return pass_string(splitter, error);
    if (byte == '[' || byte == '{')
        return pass_opener(splitter, byte, error);
    /* SQLite 3.42 takes comments and single quotes for JSON, and they would hide quotes from us. */
    if (!is_digit(byte) && !is_one_of(byte, ",:]}-+.Eaeflnrstu"))
        return json_fail_invalid(&text->place, error);
    if (byte == ']' && last == ',' && splitter->depth == splitter->deadends_depth)
        splitter->copy.count--; /* the last deadend was taken */
    if ((byte == ']' || byte == '}') && splitter->depth-- == splitter->deadends_depth)
        splitter->deadends_depth = 0;
    return pass(splitter, 1, error);
}

lockdb_status json_split_begin(struct json_splitter *splitter, uint32_t depth, lockdb_error *error)
{
    splitter->copy.count = splitter->open[1].key = 0;
    splitter->bytes = splitter->depth = 1;
    splitter->max_depth = MAX_NESTING - depth;
    return copy(splitter, "{", 1, 0, error);
}

static char opener_at(const struct json_splitter *splitter, uint32_t level)
{
    return splitter->copy.items[splitter->open[level].opener];
}

lockdb_status json_split(struct json_splitter *splitter, lockdb_error *error)
{
    while (splitter->depth > 0) {
        if (splitter->copy.count > PIECE_BYTES && text_byte(splitter->text, 0) == ',') {
            TRY(copy(splitter, NULL, 0, 1, error));
            break;
        }
        TRY(read_part(splitter, error));
    }
    for (uint32_t level = splitter->depth; level-- > 0;)
        TRY(copy(splitter, &(char){closer_of(opener_at(splitter, level))}, 1, 0, error));
    return LOCKDB_OK;
}

void json_split_resume(struct json_splitter *splitter)
{
    size_t kept = 1;
    for (uint32_t level = 1; level < splitter->depth; level++) {
        const size_t opener = splitter->open[level].opener;
        const size_t first =
            opener_at(splitter, level - 1) == '{' ? splitter->open[level].key : opener;
        memmove(splitter->copy.items + kept, splitter->copy.items + first, opener + 1 - first);
        splitter->open[level].key = kept;
        kept += opener + 1 - first;
        splitter->open[level].opener = kept - 1;
    }
    splitter->open[splitter->depth].key = splitter->copy.count = kept;
}
