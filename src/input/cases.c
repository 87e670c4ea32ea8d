#include "base/memory.h"
#include "input/forms/forms.h"

#include <string.h>

lockdb_status cases_open(const char *path, const struct input_options *options,
                         struct cases **cases, lockdb_error *error)
{
    *cases = allocate_zeroed(1, sizeof **cases);
    if (!*cases)
        return FAIL_NO_MEMORY(error);
    struct text *text = &(*cases)->text;
    (*cases)->options = options;
    lockdb_status status = text_open(text, path, options, error);
    if (status == LOCKDB_OK)
        status = detect_form(text, FIELD_DEADENDS, options, &(*cases)->opening, error);
    status = text_outcome(text, status, error);
    if (status != LOCKDB_OK) {
        cases_close(*cases);
        *cases = NULL;
    }
    return status;
}

void cases_close(struct cases *cases)
{
    if (!cases)
        return;
    text_close(&cases->text);
    json_reader_free(cases->json);
    free(cases->deadends.items);
    free(cases->scratch.items);
    free(cases);
}

void case_begin(struct cases *cases)
{
    cases->current = (struct puzzle_case){.set.lock = cases->options->lock};
    cases->deadends.count = 0;
    memset(cases->has, 0, sizeof cases->has);
}

lockdb_status case_set_word(struct cases *cases, enum field field, const struct token *word,
                            lockdb_error *error)
{
    struct puzzle_case *current = &cases->current;
    const bool is_first = !cases->has[field];
    cases->has[field] = true;
    if (field == FIELD_START)
        return token_code(word, cases->options, &current->set.lock.start, error);
    if (field == FIELD_TARGET) {
        current->has_target = true;
        return token_code(word, cases->options, &current->target, error);
    }
    if (case_ignores(cases, field) || !is_first ||
        (field == FIELD_OUTPUT && cases->has[FIELD_EXPECTED]))
        return LOCKDB_OK;
    current->has_expected = true;
    return token_answer(word, &current->expected, error);
}

static lockdb_status add_cell_of_deadends(struct cases *cases, struct text *cell,
                                          lockdb_error *error)
{
    struct token token;
    TRY(token_next_solid(cell, &token, error));
    if (token.kind == TOKEN_END)
        return FAIL_AT(error, &token.place,
                       "the deadends are missing here; a lock without any is written []");
    cases->has[FIELD_DEADENDS] = true;
    const bool is_bracketed = token.kind == TOKEN_OPEN;
    if (is_bracketed) {
        TRY(add_list_in_brackets(cell, &token, cases->options, &cases->deadends, error));
        TRY(token_next_solid(cell, &token, error));
    }
    if (is_bracketed && token.kind != TOKEN_END)
        return FAIL_AT(error, &token.place, "%s follows the list of deadends; remove it",
                       token_shown(&token).text);
    while (token.kind != TOKEN_END) {
        TRY(add_word(cell, &token, GAPS_LIST, cases->options, &cases->deadends, error));
        TRY(token_next_solid(cell, &token, error));
    }
    return LOCKDB_OK;
}

lockdb_status case_set_cell(struct cases *cases, enum field field, struct text *cell,
                            lockdb_error *error)
{
    if (field == FIELD_DEADENDS)
        return add_cell_of_deadends(cases, cell, error);
    if (text_byte(cell, text_skip(cell, 0, " \n")) == TEXT_END || case_ignores(cases, field))
        return LOCKDB_OK;
    struct token word;
    TRY(read_only_word(cell, &word, error));
    return case_set_word(cases, field, &word, error);
}

static lockdb_status check_complete(const struct cases *cases, lockdb_error *error)
{
    const struct puzzle_case *current = &cases->current;
    if (!cases->has[FIELD_DEADENDS])
        return FAIL_AT(error, &current->place,
                       "this case has no deadends; a lock without any is written []");
    if (cases->options->needs_target && !current->has_target)
        return FAIL_AT(error, &current->place,
                       "this case has no target; add one, or pass --target CODE");
    if (cases->options->needs_answer && !current->has_expected)
        return FAIL_AT(error, &current->place,
                       "this case has no expected answer; add one, or pass --expected FILE");
    return LOCKDB_OK;
}

lockdb_status cases_next(struct cases *cases, const struct puzzle_case **next, lockdb_error *error)
{
    static form_fn *const readers[] = {
        [FORM_JSON] = read_json,           [FORM_BRACKETS] = read_brackets,
        [FORM_STATEMENT] = read_statement, [FORM_TABLE] = read_table,
        [FORM_LIST] = read_list,           [FORM_LINES] = read_lines,
    };
    *next = NULL;
    case_begin(cases);
    bool found = false;
    TRY(text_outcome(&cases->text, readers[cases->opening.form](cases, &found, error), error));
    if (!found && cases->count == 0)
        return FAIL_AT(error, &(struct place){.file = cases->text.place.file},
                       "no set of deadends is in it; a lock without any is written []");
    if (!found)
        return LOCKDB_OK;
    TRY(check_complete(cases, error));
    cases->current.set.deadends = cases->deadends.items;
    cases->current.set.count = cases->deadends.count;
    cases->count++;
    *next = &cases->current;
    return LOCKDB_OK;
}
