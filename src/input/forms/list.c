/* The forms `list`, a set a file, and `lines`, a set a line. */
#include "input/forms/forms.h"

/* Outside brackets, "" is a spreadsheet's empty cell. */
static lockdb_status next_token(struct text *text, bool pass_lines, struct token *token,
                                lockdb_error *error)
{
    do
        TRY(token_next(text, token, error));
    while ((token->kind == TOKEN_WORD && token->glyphs == 0) ||
           (pass_lines && token->kind == TOKEN_LINE));
    return LOCKDB_OK;
}

static bool ends_set(const struct token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_LINE;
}

static lockdb_status read_in_brackets(struct cases *cases, bool is_file, struct token *token,
                                      lockdb_error *error)
{
    TRY(add_list_in_brackets(&cases->text, token, cases->options, &cases->draft.deadends, error));
    TRY(next_token(&cases->text, is_file, token, error));
    if (ends_set(token))
        return LOCKDB_OK;
    return FAIL_AT(error, &token->place,
                   "%s follows the list of deadends; remove it, or pass --form brackets",
                   token_shown(token).text);
}

static lockdb_status read_set(struct cases *cases, bool is_file, bool *found, lockdb_error *error)
{
    struct text *text = &cases->text;
    struct token token;
    TRY(next_token(text, true, &token, error));
    *found = cases->draft.has[FIELD_DEADENDS] = token.kind != TOKEN_END;
    cases->draft.parts.place = token.place;
    if (token.kind == TOKEN_OPEN)
        return read_in_brackets(cases, is_file, &token, error);

    /* A run never takes its last code, so the tokens alone show which lines have several. */
    uint64_t crowded_line = 0;
    bool may_warn = is_file && cases->options->form == FORM_ANY;
    while (!ends_set(&token)) {
        TRY(add_word(text, &token, is_file ? GAPS_LIST : GAPS_ONE_LINE, cases->options,
                     &cases->draft.deadends, error));
        const uint64_t line = text->place.line;
        TRY(next_token(text, is_file, &token, error));
        if (!may_warn || ends_set(&token) || token.place.line != line)
            continue;
        if (crowded_line != 0 && crowded_line != line) {
            warn_at(cases->options, &(struct place){text->place.file, line, 1},
                    "several lines have several codes, and all are read as one set; pass --form "
                    "lines for a set a line, or --form list to confirm");
            may_warn = false;
        }
        crowded_line = line;
    }
    return LOCKDB_OK;
}

lockdb_status read_list(struct cases *cases, bool *found, lockdb_error *error)
{
    return read_set(cases, true, found, error);
}

lockdb_status read_lines(struct cases *cases, bool *found, lockdb_error *error)
{
    return read_set(cases, false, found, error);
}
