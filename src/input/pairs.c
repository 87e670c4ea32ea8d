#include "input/pairs.h"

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
    while (pair->kind == PAIR_NONE && text_byte(text, 0) != TEXT_END) {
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
