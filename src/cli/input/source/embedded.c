/* Source within source: cases in line comments, and programs in JSON strings. */
#include "cli/input/source/lexer.h"
#include "cli/input/text/json.h"

enum { PIECE_BYTES = 1 << 16 };

static bool pad(struct byte_array *kept, char filler, uint64_t count)
{
    if (!ARRAY_RESERVE(kept, count + 1))
        return false;
    memset(kept->items + kept->count, filler, count);
    kept->count += count;
    return true;
}

/* Until a comment has a case, only those just above it can matter. */
static void forget_old_comments(struct comments *comments)
{
    struct byte_array *kept = &comments->kept;
    if (comments->first_case.line || kept->count < 4UL * PIECE_BYTES)
        return;
    struct text old = text_slice(kept->items, kept->count, comments->kept_from);
    comments->kept_from = text_place_at(&old, kept->count - PIECE_BYTES);
    memmove(kept->items, kept->items + kept->count - PIECE_BYTES, PIECE_BYTES);
    kept->count = PIECE_BYTES;
}

void comments_pass_over(struct comments *comments)
{
    comments->are_dropped = true;
    if (comments->first_case.line && !comments->reread.at)
        warn_once(comments->options, &comments->has_warned, &comments->first_case,
                  "cases in line comments are left out; take away the comment marks to use them");
}

lockdb_status comments_take(struct comments *comments, struct text *text, lockdb_error *error)
{
    text_advance(text, text_skip(text, 0, "/#"));
    if (comments->kept.count == 0)
        comments->kept_from = text->place;
    else if (!comments->are_dropped &&
             !(pad(&comments->kept, '\n', text->place.line - comments->last_line) &&
               pad(&comments->kept, ' ', MIN(text->place.column - 1, MAX_TOKEN_BYTES))))
        return FAIL_NO_MEMORY(error);
    comments->last_line = text->place.line;
    /* The pieces of a long line overlap, so that no clue is cut in two. */
    for (size_t length = PIECE_BYTES; length == PIECE_BYTES;) {
        length = text_line_end(text, 0, PIECE_BYTES);
        struct text piece = text_slice(text->at, length, text->place);
        const size_t taken = length == PIECE_BYTES ? length - MAX_TOKEN_BYTES : length;
        if (!comments->first_case.line &&
            line_clue(&piece, &comments->options->lock, &comments->is_after_open))
            comments->first_case = text->place;
        if (comments->are_dropped)
            comments_pass_over(comments);
        else if (!byte_array_append(&comments->kept, text->at, taken))
            return FAIL_NO_MEMORY(error);
        forget_old_comments(comments);
        text_advance(text, taken);
    }
    return LOCKDB_OK;
}

bool comments_reread(struct comments *comments, struct lexer *lexer)
{
    if (comments->are_dropped || !comments->first_case.line)
        return false;
    comments->are_dropped = true;
    comments->reread = text_slice(comments->kept.items, comments->kept.count, comments->kept_from);
    *lexer = (struct lexer){.text = &comments->reread, .lock = lexer->lock, .last_glyph = '\n'};
    return true;
}

/*
 * Notebooks and data sets keep their programs in JSON strings. Such a string is unescaped where it
 * stands, so that the lexer reads it in its turn, and every place after it stays true. Its quotes
 * become a bracket, which keeps its statements apart from the JSON around it. A string that ends
 * with a line break goes on in the next of its array, as the lines of a notebook's cell do.
 */

/* Other strings are values: a code, a name, or a list, which the lexer finds by itself. */
static bool holds_statements(struct excerpt raw)
{
    const bool is_list = raw.length > 0 && raw.bytes[0] == '[' && raw.bytes[raw.length - 1] == ']';
    bool has_syntax = false;
    for (size_t i = 0; i < raw.length && !has_syntax; i++)
        has_syntax = is_one_of(raw.bytes[i], "[{(=") || memcmp(raw.bytes + i, "\\n", 2) == 0;
    return has_syntax && !is_list;
}

/* Returns its last line break, if it ends with one. */
static char *unescape_in_place(char *bytes, size_t raw_length)
{
    const size_t length = json_unescape((struct excerpt){bytes, raw_length}, bytes);
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)bytes[i] < ' ')
            bytes[i] = bytes[i] == '\n' ? STRING_LINE : ' ';
    }
    memset(bytes + length, ' ', raw_length - length);
    bytes[-1] = STRING_BEGIN;
    bytes[raw_length] = STRING_END;
    return length > 0 && bytes[length - 1] == STRING_LINE ? &bytes[length - 1] : NULL;
}

/* Leaves one line end, and else spaces, from a string's last line break to the next string. */
static void join_strings(char *line_break, const char *next)
{
    for (char *at = line_break + 1; at < next; at++) {
        if (ends_line(*at))
            *line_break = ' ';
        else
            *at = ' ';
    }
}

/* In a notebook, a cell's outputs come before its source, and would go to the cell above. */
static bool is_saved_output(const struct json *json, const struct json_item *item)
{
    const char *bytes = text_rest(json->text).bytes;
    return item->type == JSON_ARRAY && json->depth == 4 &&
           is_called(between(bytes + item->key.begin, bytes + item->key.end), "outputs") &&
           bytes[text_skip(json->text, json->at, " \n")] == '{';
}

void unfold_strings(struct text *text)
{
    struct json json = {.text = text, .is_first = true};
    struct json_item item;
    const bool saw_end = text->saw_end;
    const bool is_json =
        json_next(&json, &item, NULL) == LOCKDB_OK && json_skip(&json, &item, NULL) == LOCKDB_OK;
    text->saw_end = saw_end; /* looking ahead to the end is not reaching it */
    json = (struct json){.text = text, .is_first = true};
    text->is_unfolded |= is_json;
    char *line_break = NULL;
    for (bool goes_on = is_json; goes_on; goes_on = json.depth > 0) {
        json_next(&json, &item, NULL);
        if (is_saved_output(&json, &item)) {
            json_skip(&json, &item, NULL);
            for (char *at = text_writable(text) + item.value.begin;
                 at < text_writable(text) + item.value.end; at++)
                *at = (char)(ends_line(*at) ? *at : ' ');
        }
        char *const joined = item.key.end == 0 ? line_break : NULL;
        line_break = NULL;
        if (item.type != JSON_STRING)
            continue;
        char *bytes = text_writable(text) + item.value.begin;
        const size_t length = item.value.end - item.value.begin;
        if (joined || holds_statements((struct excerpt){bytes, length}))
            line_break = unescape_in_place(bytes, length);
        if (joined)
            join_strings(joined, bytes);
    }
}
