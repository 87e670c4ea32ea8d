#include "input/targets/pair_lines.h"

#include "base/macros.h"
#include "lock/deadends.h"

#include <string.h>

enum { TARGET_AT = ID_DIGITS + 1, MAX_CLEAN_LINE = TARGET_AT + MAX_WHEELS + 2 };

static bool is_word(const struct token *token, const char *name)
{
    return text_is_name(text_slice(token->text, token->length, token->place), name);
}

static lockdb_status split_line(struct pairs *pairs, struct text *line, struct pair *pair,
                                lockdb_error *error)
{
    struct token extra;
    pair->kind = PAIR_BAD;
    token_begin(&pair->target, TOKEN_END, line);
    do
        TRY(token_next(line, &pair->name, error));
    while (pair->name.kind == TOKEN_WORD && pair->name.glyphs == 0);
    TRY(token_next(line, &pair->target, error));
    TRY(token_next(line, &extra, error));
    if (pair->name.kind == TOKEN_END) {
        pair->kind = PAIR_NONE;
        return LOCKDB_OK;
    }
    const bool is_first = !pairs->is_past_header;
    pairs->is_past_header = true;
    if (extra.kind == TOKEN_END && is_first &&
        (is_word(&pair->target, "target") || is_word(&pair->target, "code")))
        pair->kind = PAIR_HEADER;
    else if (extra.kind == TOKEN_END && pair->target.kind == TOKEN_WORD &&
             is_id_prefix(pair->name.text, pair->name.length))
        pair->kind = PAIR_GOOD;
    else
        return FAIL_AT(error, &pair->name.place,
                       "%s is not a pair; write a set's id, then a target",
                       show_quoted(pair->row.bytes, pair->row.length).text);
    return LOCKDB_OK;
}

static lockdb_status next_pair(struct pairs *pairs, struct pair *pair, lockdb_error *error)
{
    struct text *text = &pairs->text;
    while (pair->kind == PAIR_NONE) {
        TRY(text_pace(text));
        if (text_byte(text, 0) == TEXT_END)
            break;
        const size_t length = text_line_end(text, 0, MAX_TOKEN_BYTES + 1);
        if (length > MAX_TOKEN_BYTES)
            return FAIL_AT(error, &text->place,
                           "this line is over 4 KiB; write one id and one target a line");
        const size_t line_end = text_glyph(text, length).width;
        struct text line = text_slice(text->at, length, text->place);
        pair->row = (struct excerpt){(const char *)text->at, length};
        text_advance(text, length + line_end);
        TRY(split_line(pairs, &line, pair, error));
    }
    return LOCKDB_OK;
}

lockdb_status pairs_next(struct pairs *pairs, struct pair *pair, lockdb_error *error)
{
    pair->kind = PAIR_NONE;
    const lockdb_status status = next_pair(pairs, pair, error);
    if (text_outcome(&pairs->text, LOCKDB_OK, NULL) != LOCKDB_OK)
        pair->kind = PAIR_NONE;
    return text_outcome(&pairs->text, status, error);
}

/* The length of the next line with its line feed, if it could be a clean one; else 0. */
static size_t clean_length(const struct text *text)
{
    const uint8_t *feed =
        memchr(text->at, '\n', MIN((size_t)(text->end - text->at), MAX_CLEAN_LINE));
    const size_t length = feed ? (size_t)(feed + 1 - text->at) : 0;
    return length > TARGET_AT + 1 && is_one_of(text->at[ID_DIGITS], " \t,") ? length : 0;
}

size_t pairs_peek(const struct pairs *pairs, lockdb_pair *lines, size_t capacity)
{
    const size_t length = clean_length(&pairs->text);
    if (length == 0)
        return 0;
    const char *line = (const char *)pairs->text.at;
    const char separator = line[ID_DIGITS];
    const size_t end = length - 1 - (line[length - 2] == '\r');
    const char line_end = line[end];
    const size_t most = MIN((size_t)(pairs->text.end - pairs->text.at) / length, capacity);
    for (size_t i = 0; i < most; i++, line += length) {
        const char gap = line[ID_DIGITS];
        if (line[end] != line_end || line[length - 1] != '\n' ||
            (gap != separator && !is_one_of(gap, " \t,")))
            return i;
        lines[i] = (lockdb_pair){line, line + TARGET_AT, ID_DIGITS, (uint32_t)(end - TARGET_AT)};
    }
    return most;
}

void pairs_pass(struct pairs *pairs, size_t count)
{
    pairs->text.at += count * clean_length(&pairs->text);
    pairs->text.place.line += count;
}
