/* The forms that are made of tokens: `list`, `lines` and `brackets`. */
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

/* The form `brackets`: a list, then perhaps its target, then perhaps its answer. */

static bool is_heading(const struct token *token)
{
    struct token word = *token;
    word.length -= word.length > 0 && word.text[word.length - 1] == ':';
    return is_word(&word, "input") || is_word(&word, "output") || is_word(&word, "expected");
}

static lockdb_status read_trailer(struct cases *cases, const struct token *word,
                                  lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    const enum field field = state->awaited;
    if (is_heading(word))
        return LOCKDB_OK;
    state->lists = 0;
    if (field != FIELD_TARGET && field != FIELD_EXPECTED)
        return FAIL_AT(
            error, &word->place,
            "%s belongs to no list; each [...] may have one target and one answer after it",
            token_shown(word).text);
    state->awaited = field == FIELD_TARGET ? FIELD_EXPECTED : FIELD_NONE;
    state->bare_target = *word;
    if (field != FIELD_TARGET || cases->text.open_quote || state->has_bare_code)
        state->bare_target.kind = TOKEN_END;
    /* With no label to vouch for it, an answer is checked even where it is not needed. */
    if (field == FIELD_EXPECTED)
        TRY(token_answer(word, &cases->draft.parts.expected, error));
    return draft_set_word(&cases->draft, field, word, error);
}

/* In [["0201","0101"],["0202"]], where a target is needed. */
static lockdb_status read_bracketed_target(struct cases *cases, struct token *token,
                                           lockdb_error *error)
{
    struct token word;
    TRY(token_next_solid(&cases->text, &word, error));
    TRY(token_next_solid(&cases->text, token, error));
    const int32_t next = text_glyph(&cases->text, text_skip(&cases->text, 0, " ,\n")).c;
    if (word.kind != TOKEN_WORD || token->kind != TOKEN_CLOSE || next == '[')
        return FAIL_AT(
            error, &cases->draft.parts.place,
            "this case has no target; add one, or for solve and audit pass --target CODE");
    cases->brackets.lists = 0;
    cases->brackets.awaited = FIELD_EXPECTED;
    return draft_set_word(&cases->draft, FIELD_TARGET, &word, error);
}

/* As in [["0201","0101"],["0202"]], where no target is needed. */
static bool may_end_with_target(const struct cases *cases)
{
    return cases->options->wants_sets && cases->brackets.lists == 2 &&
           cases->brackets.last_size == 1;
}

/* Whether what is still to come decides if the case in hand is refused. */
static bool is_in_doubt(struct cases *cases)
{
    const struct brackets_state *state = &cases->brackets;
    if (!cases->options->wants_sets || cases->options->is_sure)
        return false;
    struct text *text = &cases->text;
    const bool has_code_below = state->awaited == FIELD_TARGET && !state->has_bare_code &&
                                !bytes_may_block(text->source) &&
                                is_digit(text_glyph(text, text_skip(text, 0, " \n")).c);
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    return has_code_below || state->bare_target.kind == TOKEN_WORD ||
           (state->nesting.depth > 0 && may_end_with_target(cases));
}

static lockdb_status read_word_in_list(struct cases *cases, const struct token *word,
                                       lockdb_error *error)
{
    cases->brackets.has_bare_code |= !cases->text.open_quote;
    return add_word(&cases->text, word, GAPS_LIST, cases->options, &cases->draft.deadends, error);
}

static lockdb_status read_bracket(struct cases *cases, const struct token *token,
                                  lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    struct draft *draft = &cases->draft;
    if (token->kind == TOKEN_OPEN && state->is_in_list && draft->deadends.count > 0)
        return fail_still_open(&draft->parts.place, error);
    TRY(nesting_follow(&state->nesting, token, error));
    if (token->kind == TOKEN_CLOSE && !state->is_in_list && may_end_with_target(cases))
        TRY(doubt(cases->options, &draft->parts.place, "it is a set of its own", "brackets", error,
                  "this list of one code ends its group; if it is the target of the list before "
                  "it, pass --form source"));
    if ((token->kind == TOKEN_OPEN) == state->is_in_list) /* a group begins or ends */
        state->lists = 0;
    if (token->kind == TOKEN_OPEN) { /* one with another right after it only groups */
        draft_begin(draft);          /* forgets a trailer of the case that was handed out */
        draft->parts.place = token->place;
        state->has_bare_code = false;
    } else if (state->is_in_list) {
        draft->has[FIELD_DEADENDS] = true;
        state->awaited = FIELD_TARGET;
        state->lists++;
        state->last_size = (uint32_t)draft->deadends.count;
    }
    state->is_in_list = token->kind == TOKEN_OPEN;
    return LOCKDB_OK;
}

lockdb_status read_brackets(struct cases *cases, bool *found, lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    struct draft *draft = &cases->draft;
    struct token *token = &state->held;
    for (;;) {
        if (!state->is_holding) {
            TRY(token_next(&cases->text, token, error));
        }
        if (state->bare_target.kind == TOKEN_WORD &&
            (token->kind == TOKEN_OPEN || token->kind == TOKEN_END)) {
            TRY(draft_doubt_target(draft, &state->bare_target, "brackets", error));
            state->bare_target.kind = TOKEN_END;
        }
        *found = draft->has[FIELD_DEADENDS];
        if (token->kind == TOKEN_OPEN && state->nesting.depth > 0 && state->lists > 0 &&
            draft_lack(draft) == FIELD_TARGET) {
            TRY(read_bracketed_target(cases, token, error));
            continue;
        }
        state->is_holding = *found && token->kind == TOKEN_OPEN;
        /* Whoever feeds a pipe may be waiting for the result, so nothing below can spoil a case. */
        if (state->is_holding ||
            (token->kind == TOKEN_LINE && draft_lack(draft) == FIELD_NONE && !is_in_doubt(cases)))
            return LOCKDB_OK;

        if (token->kind == TOKEN_END)
            return nesting_follow(&state->nesting, token, error);
        if (token->kind == TOKEN_WORD && state->is_in_list)
            TRY(read_word_in_list(cases, token, error));
        else if (token->kind == TOKEN_WORD)
            TRY(read_trailer(cases, token, error));
        else if (token->kind != TOKEN_LINE)
            TRY(read_bracket(cases, token, error));
    }
}
