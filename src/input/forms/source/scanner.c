/* The form `statement`: labelled values, with prose around them. */
#include "input/forms/forms.h"

static lockdb_status fail_source_code(const struct label *label, lockdb_error *error)
{
    const char *name = field_name(label->field);
    return FAIL_AT(error, &label->place,
                   "the value of %s is source code; write it plainly, as %s = %s", name, name,
                   label->field == FIELD_DEADENDS ? "[...]" : "\"...\"");
}

/* Finds the next label that has a value, and stops in front of the value. */
static lockdb_status find_label(struct text *text, uint64_t case_line, struct label *label,
                                lockdb_error *error)
{
    for (;;) {
        label_next(text, label);
        if (label->field == FIELD_NONE)
            return LOCKDB_OK;
        if (label->is_assertion && label->place.line != case_line)
            continue;
        size_t value;
        if (value_follows(text, &value)) {
            text_advance(text, value);
            return LOCKDB_OK;
        }
        /* Taking these for prose would drop a case, or answer it from the wrong start. */
        if ((label->field == FIELD_DEADENDS && line_has_list(text)) ||
            (label->field == FIELD_START && label->is_assignment))
            return fail_source_code(label, error);
    }
}

static lockdb_status read_unbracketed(struct cases *cases, struct token *token, lockdb_error *error)
{
    struct text *text = &cases->text;
    for (struct label label; token->kind != TOKEN_END;) {
        if (token->length > 1 && token->glyphs == token->length &&
            token->text[token->length - 1] == '.')
            token->glyphs = --token->length; /* the sentence's full stop */
        if (token->kind != TOKEN_LINE)
            TRY(add_word(text, token, GAPS_LIST, cases->options, &cases->draft.deadends, error));
        if (label_at(text, text_skip(text, 0, " ,;\"'`*->"), &label))
            break;
        TRY(token_next(text, token, error));
    }
    cases->draft.has[FIELD_DEADENDS] = cases->draft.deadends.count > 0;
    return LOCKDB_OK;
}

static lockdb_status read_deadends(struct cases *cases, const struct label *label,
                                   lockdb_error *error)
{
    struct text *text = &cases->text;
    struct token token;
    TRY(token_next(text, &token, error));
    if (token.kind != TOKEN_OPEN)
        return read_unbracketed(cases, &token, error);
    cases->draft.has[FIELD_DEADENDS] = true;
    TRY(add_list_in_brackets(text, &token, cases->options, &cases->draft.deadends, error));
    /* As in []string{"0201"} or ["0201"] + more: the list was only the beginning. */
    struct label next;
    if ((is_name_part(text_byte(text, 0)) && !label_at(text, 0, &next)) ||
        is_one_of(text_glyph(text, text_skip(text, 0, " ")).c, "+[{"))
        return fail_source_code(label, error);
    return LOCKDB_OK;
}

/* A value ends at punctuation, unless a digit follows: 6. is 6, but 6.5 is not. */
static bool continues_value(struct text *text, struct glyph next, bool is_first)
{
    return is_name_part(next.c) || (is_first && next.c > ' ') ||
           (is_one_of(next.c, ".,-/") && is_digit(text_glyph(text, next.width).c));
}

static lockdb_status read_scalar(struct cases *cases, enum field field, lockdb_error *error)
{
    struct text *text = &cases->text;
    const struct glyph first = text_glyph(text, 0);
    const bool is_quoted = is_quote(first.c);
    if (is_quoted)
        text_advance(text, text_skip(text, first.width, " "));
    struct token word;
    token_begin(&word, TOKEN_WORD, text);
    for (struct glyph next;
         word.glyphs < MAX_TOKEN_BYTES &&
         continues_value(text, next = text_glyph(text, 0), word.glyphs == 0 && !is_quoted);)
        token_take(&word, text, next);
    TRY(draft_set_word(&cases->draft, field, &word, error));
    if (is_quoted && !is_answer(field) && text_glyph(text, text_skip(text, 0, " ")).c != first.c)
        return FAIL_AT(error, &word.place,
                       "the quote is not closed after %s; write one code between quotes",
                       token_shown(&word).text);
    return LOCKDB_OK;
}

lockdb_status read_statement(struct cases *cases, bool *found, lockdb_error *error)
{
    struct statement_state *state = &cases->statement;
    struct label *label = &state->held;
    *found = cases->draft.parts.place.line > 0;
    for (uint64_t case_line = 0;; case_line = cases->text.place.line) {
        if (!*found && !state->is_holding) {
            text_advance(&cases->text, text_glyph(&cases->text, 0).c == '\n');
            TRY(text_pace(&cases->text));
        }
        if (!state->is_holding)
            TRY(find_label(&cases->text, *found ? case_line : 0, label, error));
        if (label->field == FIELD_NONE)
            return LOCKDB_OK;
        const bool is_answered = cases->draft.has[FIELD_EXPECTED] || cases->draft.has[FIELD_OUTPUT];
        state->is_holding =
            !is_answer(label->field) && (cases->draft.has[label->field] || is_answered);
        if (state->is_holding)
            return LOCKDB_OK;

        /* Where no answer is needed, one ends its case at once, and one without a case is prose. */
        if (draft_ignores(&cases->draft, label->field)) {
            if (*found)
                return LOCKDB_OK;
            continue;
        }
        if (!*found)
            cases->draft.parts.place = label->place;
        *found = true;
        TRY(label->field == FIELD_DEADENDS ? read_deadends(cases, label, error)
                                           : read_scalar(cases, label->field, error));
        cases->text.open_quote = 0;
    }
}
