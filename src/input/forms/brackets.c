/* The form `brackets`: a list, then perhaps its target, then perhaps its answer. */
#include "input/forms/forms.h"

/* An opening bracket with another right after it only groups. */
static lockdb_status read_deadends(struct cases *cases, struct token *token, lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    draft_begin(&cases->draft); /* forgets a trailer that came after its case was handed out */
    while (token->kind == TOKEN_OPEN) {
        cases->draft.parts.place = token->place;
        TRY(nesting_follow(&state->nesting, token, error));
        TRY(token_next_solid(&cases->text, token, error));
    }
    state->awaited = FIELD_TARGET;
    cases->draft.has[FIELD_DEADENDS] = true;
    return add_bracketed(&cases->text, &state->nesting, token, cases->options,
                         &cases->draft.deadends, error);
}

static lockdb_status read_trailer(struct cases *cases, const struct token *word,
                                  lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    const enum field field = state->awaited;
    if (field != FIELD_TARGET && field != FIELD_EXPECTED)
        return FAIL_AT(
            error, &word->place,
            "%s belongs to no list; each [...] may have one target and one answer after it",
            token_shown(word).text);
    state->awaited = field == FIELD_TARGET ? FIELD_EXPECTED : FIELD_NONE;
    /* With no label to vouch for it, an answer is checked even where it is not needed. */
    if (field == FIELD_EXPECTED)
        TRY(token_answer(word, &cases->draft.parts.expected, error));
    return draft_set_word(&cases->draft, field, word, error);
}

static bool has_all_that_is_needed(const struct cases *cases)
{
    const struct input_options *options = cases->options;
    return cases->draft.has[FIELD_DEADENDS] &&
           (!options->needs_target || cases->draft.parts.has_target) &&
           (!options->needs_answer || cases->draft.parts.has_expected);
}

lockdb_status read_brackets(struct cases *cases, bool *found, lockdb_error *error)
{
    struct brackets_state *state = &cases->brackets;
    struct token *token = &state->held;
    for (bool is_new_line = false;; is_new_line = token->kind == TOKEN_LINE) {
        *found = cases->draft.has[FIELD_DEADENDS];
        /* Whoever feeds the pipe may be waiting for this case's result. */
        if (is_new_line && has_all_that_is_needed(cases) && text_is_idle(&cases->text))
            return LOCKDB_OK;
        if (!state->is_holding)
            TRY(token_next(&cases->text, token, error));
        /* A line of words is a bad record of its own, and does not spoil this one. */
        state->is_holding =
            *found && (token->kind == TOKEN_OPEN ||
                       (is_new_line && token_is_wordy(token) && has_all_that_is_needed(cases)));
        if (state->is_holding)
            return LOCKDB_OK;

        if (token->kind == TOKEN_OPEN)
            TRY(read_deadends(cases, token, error));
        else if (token->kind == TOKEN_WORD)
            TRY(read_trailer(cases, token, error));
        else
            TRY(nesting_follow(&state->nesting, token, error));
        if (token->kind == TOKEN_END)
            return LOCKDB_OK;
    }
}
