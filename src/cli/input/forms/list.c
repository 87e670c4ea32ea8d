/* The forms `list`, a set a file, and `lines`, a set a line. Either may stand in one bracket. */
#include "cli/input/forms/forms.h"

/* Fast codes never include their line's last, so the tokens alone show which lines have several. */
static void note_line(struct cases *cases, const struct token *word)
{
    struct list_state *state = &cases->list;
    const uint64_t line = word->place.line;
    state->last = *word;
    if (line == state->last_line || state->last_line != cases->draft.parts.place.line ||
        !state->crowded_line)
        state->last.kind = TOKEN_END;
    if (line != state->last_line || cases->options->form != FORM_ANY)
        return;
    if (state->crowded_line != 0 && state->crowded_line != line)
        warn_once(cases->options, &state->has_warned, &(struct place){word->place.file, line, 1, 0},
                  "several lines have several codes, and all are read as one set; pass --form "
                  "lines for a set a line, or --form list to confirm");
    state->crowded_line = line;
}

static lockdb_status take_token(struct cases *cases, const struct token *token, enum gap_rules gaps,
                                lockdb_error *error)
{
    struct list_state *state = &cases->list;
    struct draft *draft = &cases->draft;
    const bool is_first = !draft->has[FIELD_DEADENDS];
    draft->has[FIELD_DEADENDS] = true;
    if (is_first)
        draft->parts.place = token->place;
    else if (state->is_closed)
        return FAIL_AT(error, &token->place,
                       "%s follows the list of deadends; remove it, or pass --form brackets",
                       token_shown(token).text);
    state->is_closed = token->kind == TOKEN_CLOSE;
    if (token->kind == TOKEN_CLOSE || (token->kind == TOKEN_OPEN && is_first))
        return nesting_follow(&state->nesting, token, error);
    note_line(cases, token);
    TRY(add_word(&cases->text, token, gaps, cases->options, &draft->deadends, error));
    state->last_line = cases->text.place.line;
    return LOCKDB_OK;
}

/* If so, the set is the same with or without the last. */
static bool ends_with_repeat(const struct code_array *codes)
{
    size_t at = 0;
    while (codes->items[at] != codes->items[codes->count - 1])
        at++;
    return at + 1 < codes->count;
}

lockdb_status read_list(struct cases *cases, bool *found, lockdb_error *error)
{
    const bool is_by_line = cases->form == FORM_LINES;
    const struct nesting *nesting = &cases->list.nesting;
    for (;;) {
        struct token token;
        TRY(token_next(&cases->text, &token, error));
        *found = cases->draft.has[FIELD_DEADENDS];
        if (token.kind == TOKEN_END && cases->list.last.kind == TOKEN_WORD && *found &&
            !ends_with_repeat(&cases->draft.deadends))
            TRY(doubt(cases->options, &cases->list.last.place, "it is a deadend", "list", error,
                      "%s stands alone below a line of codes; if it is their target, put brackets "
                      "around that line",
                      token_shown(&cases->list.last).text));
        if (token.kind == TOKEN_END ||
            (token.kind == TOKEN_LINE && is_by_line && *found && nesting->depth == 0))
            return nesting_follow(&cases->list.nesting, &token, error);
        /* Outside brackets, "" is a spreadsheet's empty cell. */
        if (token.glyphs > 0 || (token.kind == TOKEN_WORD && nesting->depth > 0))
            TRY(take_token(cases, &token, is_by_line ? GAPS_ONE_LINE : GAPS_LIST, error));
    }
}
