#include "cli/input/forms/draft.h"

#include <stdlib.h>
#include <string.h>

void draft_begin(struct draft *draft)
{
    enum { MOST_KEPT = 1 << 24 }; /* more room than this is needed for the search */
    if (draft->deadends.capacity > MOST_KEPT) {
        free(draft->deadends.items);
        draft->deadends = (struct code_array){0};
    }
    draft->parts = (struct puzzle_case){.set.lock = draft->options->lock};
    draft->deadends.count = draft->route.count = 0;
    draft->has_route = false;
    memset(draft->has, 0, sizeof draft->has);
}

enum field draft_lack(const struct draft *draft)
{
    if (!draft->has[FIELD_DEADENDS])
        return FIELD_DEADENDS;
    if (draft->options->needs_target && !draft->parts.has_target)
        return FIELD_TARGET;
    return draft->options->needs_answer && !draft->parts.has_expected ? FIELD_EXPECTED : FIELD_NONE;
}

lockdb_status draft_set_word(struct draft *draft, enum field field, const struct token *word,
                             lockdb_error *error)
{
    struct puzzle_case *current = &draft->parts;
    const bool is_first = !draft->has[field];
    draft->has[field] = true;
    if (field == FIELD_START)
        return token_code(word, &draft->options->lock, draft->options->pad,
                          &current->set.lock.start, error);
    if (field == FIELD_TARGET) {
        current->has_target = true;
        return token_code(word, &draft->options->lock, draft->options->pad, &current->target,
                          error);
    }
    if (draft_ignores(draft, field) || !is_first ||
        (field == FIELD_OUTPUT && draft->has[FIELD_EXPECTED]))
        return LOCKDB_OK;
    current->has_expected = true;
    return token_answer(word, &current->expected, error);
}

void draft_doubt_target(const struct draft *draft, const struct token *word)
{
    if (draft->options->wants_sets)
        WARN_AT(draft->options, &word->place,
                "%s is taken for a target, and left out; move it into the brackets if it is a "
                "deadend, or else put quotes around it",
                token_shown(word).text);
}

lockdb_status draft_set_name(struct draft *draft, struct excerpt name, struct place place,
                             lockdb_error *error)
{
    TRY(locate(name_check(name.bytes, name.length, error), place, error));
    memcpy(draft->name, name.bytes, name.length);
    draft->name[name.length] = '\0';
    draft->parts.name = draft->name;
    return LOCKDB_OK;
}

void draft_set_kind(struct draft *draft, struct excerpt kind)
{
    if (kind.bytes && kind.length < KIND_SIZE)
        ((char *)memcpy(draft->parts.kind, kind.bytes, kind.length))[kind.length] = '\0';
}

/* The width of what stands between two steps at the text's place, or 0. */
static size_t gap_in_route(struct text *text)
{
    const struct glyph glyph = text_glyph(text, 0);
    if (is_one_of(glyph.c, " \n,[]\"'"))
        return glyph.width;
    const struct excerpt rest = text_rest(text);
    return rest.length >= 3 && memcmp(rest.bytes, "→", 3) == 0 ? 3 : text_match(text, 0, "->");
}

lockdb_status draft_add_route(struct draft *draft, struct excerpt words, lockdb_error *error)
{
    const struct input_options *options = draft->options;
    struct code_array *route = &draft->route;
    draft->has_route = true;
    for (struct text text = text_over(words); text.at < text.end;) {
        struct token word;
        token_begin(&word, TOKEN_WORD, &text);
        size_t gap = 0;
        while (text.at < text.end && (gap = gap_in_route(&text)) == 0) {
            const struct glyph glyph = text_glyph(&text, 0);
            token_add(&word, text.at, glyph);
            text.at += glyph.width;
        }
        text.at += gap;
        if (word.glyphs == 0)
            continue;
        if (!ARRAY_RESERVE(route, 1))
            return FAIL_NO_MEMORY(error);
        lockdb_code *code = &route->items[route->count++];
        if (token_code(&word, &options->lock, options->pad, code, NULL) == LOCKDB_OK)
            continue;
        *code = NO_CODE;
        if (!draft->parts.stray_word)
            draft->stray_word = token_shown(&word);
        draft->parts.stray_word = draft->stray_word.text;
    }
    return LOCKDB_OK;
}

lockdb_status draft_add_code(struct draft *draft, struct text *cell, lockdb_error *error)
{
    struct token word;
    draft->has[FIELD_DEADENDS] = true;
    TRY(read_only_word(cell, &word, error));
    return add_word(cell, &word, GAPS_LIST, draft->options, &draft->deadends, error);
}

static lockdb_status add_cell_of_deadends(struct draft *draft, struct text *cell,
                                          lockdb_error *error)
{
    struct token token;
    cell->is_value = true;
    TRY(token_next_solid(cell, &token, error));
    if (token.kind == TOKEN_END)
        return FAIL_AT(error, &token.place,
                       "the deadends are missing here; a lock without any is written []");
    draft->has[FIELD_DEADENDS] = true;
    const bool is_bracketed = token.kind == TOKEN_OPEN;
    if (is_bracketed) {
        TRY(add_list_in_brackets(cell, &token, draft->options, &draft->deadends, error));
        TRY(token_next_solid(cell, &token, error));
    }
    if (is_bracketed && token.kind != TOKEN_END)
        return FAIL_AT(error, &token.place, "%s follows the list of deadends; remove it",
                       token_shown(&token).text);
    while (token.kind != TOKEN_END) {
        TRY(add_word(cell, &token, GAPS_LIST, draft->options, &draft->deadends, error));
        TRY(token_next_solid(cell, &token, error));
    }
    return LOCKDB_OK;
}

lockdb_status draft_set_cell(struct draft *draft, enum field field, struct text *cell,
                             lockdb_error *error)
{
    if (field == FIELD_DEADENDS)
        return add_cell_of_deadends(draft, cell, error);
    if (text_byte(cell, text_skip(cell, 0, " \n")) == TEXT_END || draft_ignores(draft, field))
        return LOCKDB_OK;
    struct token word;
    TRY(read_only_word(cell, &word, error));
    return draft_set_word(draft, field, &word, error);
}
