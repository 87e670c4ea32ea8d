#include "cli/input/forms/forms.h"

#include <stdlib.h>
#include <string.h>

void draft_begin(struct draft *draft)
{
    enum { MOST_KEPT = 1 << 24 }; /* more room than this is needed for the search */
    if (draft->deadends.capacity > MOST_KEPT) {
        free(draft->deadends.items);
        draft->deadends = (struct code_array){0};
    }
    draft->options.lock = draft->given_lock;
    draft->parts = (struct puzzle_case){.set.lock = draft->given_lock};
    draft->deadends.count = draft->route.count = 0;
    dictionary_clear(&draft->names);
    memset(draft->has, 0, sizeof draft->has);
}

void draft_free(struct draft *draft)
{
    free(draft->deadends.items);
    free(draft->route.items);
    free((void *)draft->name_list.items);
    dictionary_clear(&draft->names);
}

/* Completes `parts`. */
static lockdb_status draft_finish(struct draft *draft, lockdb_error *error)
{
    struct puzzle_case *parts = &draft->parts;
    if (!ARRAY_RESERVE(&draft->name_list, draft->names.count))
        return FAIL_NO_MEMORY(error);
    for (; parts->name_count < draft->names.count; parts->name_count++)
        draft->name_list.items[parts->name_count] =
            dictionary_text(&draft->names, (uint32_t)parts->name_count);
    parts->names = draft->name_list.items;
    parts->route =
        draft->route.count ? (struct excerpt){draft->route.items, draft->route.count} : NOTHING;
    parts->room = &draft->deadends;
    parts->set.deadends = draft->deadends.items;
    parts->set.count = draft->deadends.count;
    return LOCKDB_OK;
}

enum field draft_lack(const struct draft *draft)
{
    if (!draft->has[FIELD_DEADENDS])
        return FIELD_DEADENDS;
    if (draft->options.needs_target && !draft->parts.has_target)
        return FIELD_TARGET;
    return draft->options.needs_answer && !draft->parts.has_expected ? FIELD_EXPECTED : FIELD_NONE;
}

lockdb_status draft_set_word(struct draft *draft, enum field field, const struct token *word,
                             lockdb_error *error)
{
    struct puzzle_case *current = &draft->parts;
    const bool is_first = !draft->has[field];
    draft->has[field] = true;
    if (field == FIELD_START)
        return token_code(word, &draft->options.lock, draft->options.pad, &current->set.lock.start,
                          error);
    if (field == FIELD_TARGET) {
        current->has_target = true;
        return token_code(word, &draft->options.lock, draft->options.pad, &current->target, error);
    }
    if (draft_ignores(draft, field) || !is_first ||
        (field == FIELD_OUTPUT && draft->has[FIELD_EXPECTED]))
        return LOCKDB_OK;
    current->has_expected = true;
    return token_answer(word, &current->expected, error);
}

void draft_doubt_target(const struct draft *draft, const struct token *word)
{
    if (draft->options.wants_sets)
        WARN_AT(&draft->options, &word->place,
                "%s is taken for a target, and left out; move it into the brackets if it is a "
                "deadend, or else put quotes around it",
                token_shown(word).text);
}

lockdb_status draft_add_name(struct draft *draft, struct excerpt name, lockdb_error *error)
{
    char normal[LOCKDB_NAME_SIZE];
    TRY(lockdb_name_check(name.bytes, name.length, normal, error));
    return dictionary_intern(&draft->names, normal, strlen(normal)) != NO_ENTRY
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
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
        TRY(add_list_in_brackets(cell, &token, &draft->options, &draft->deadends, error));
        TRY(token_next_solid(cell, &token, error));
    }
    if (is_bracketed && token.kind != TOKEN_END)
        return FAIL_AT(error, &token.place, "%s follows the list of deadends; remove it",
                       token_shown(&token).text);
    while (token.kind != TOKEN_END) {
        TRY(add_word(cell, &token, GAPS_LIST, &draft->options, &draft->deadends, error));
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

lockdb_status cases_open(const char *path, const struct input_options *options,
                         struct cases **cases, lockdb_error *error)
{
    struct cases *made = *cases = allocate_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->options = options;
    made->draft = (struct draft){*options, .given_lock = options->lock};
    return text_open(&made->text, path, options, error);
}

struct case_rows cases_rows(const struct cases *cases)
{
    if (!cases->row.text.bytes || text_outcome(&cases->text, LOCKDB_OK, NULL) != LOCKDB_OK)
        return (struct case_rows){0};
    return (struct case_rows){{.text = {cases->splitter.header.items, cases->splitter.header.count},
                               .separator = cases->row.separator},
                              cases->row};
}

void cases_close(struct cases *cases)
{
    if (!cases)
        return;
    text_close(&cases->text);
    scanner_free(cases->source);
    draft_free(&cases->draft);
    rows_free(&cases->rows);
    splitter_close(&cases->splitter);
    free(cases->scratch.items);
    free(cases);
}

static lockdb_status read_source(struct cases *cases, bool *found, lockdb_error *error)
{
    if (!cases->source && !(cases->source = scanner_new(&cases->text, cases->options)))
        return FAIL_NO_MEMORY(error);
    return scanner_next(cases->source, &cases->draft, found, error);
}

static lockdb_status read_case(struct cases *cases, bool *found, lockdb_error *error)
{
    static form_fn *const readers[] = {
        [FORM_JSON] = read_case_row,  [FORM_BRACKETS] = read_brackets, [FORM_SOURCE] = read_source,
        [FORM_TABLE] = read_case_row, [FORM_LIST] = read_list,         [FORM_LINES] = read_list,
    };
    if (cases->form == FORM_ANY) {
        TRY(detect_form(&cases->text, FIELD_DEADENDS, cases->options, &cases->form,
                        &cases->splitter, error));
        if (cases->form == FORM_TABLE || cases->form == FORM_JSON)
            TRY(classify_rows(cases, error));
    }
    return (cases->rows.kind == ROWS_OF_CODES ? read_code_rows : readers[cases->form])(cases, found,
                                                                                       error);
}

lockdb_status cases_next(struct cases *cases, const struct puzzle_case **next, lockdb_error *error)
{
    static const char *const lacks[FIELD_NONE] = {
        [FIELD_DEADENDS] = "deadends; a lock without any is written []",
        [FIELD_TARGET] = "target; add one, or for solve and audit pass --target CODE",
        [FIELD_EXPECTED] = "expected answer; add one, or pass --expected FILE",
    };
    struct draft *draft = &cases->draft;
    *next = NULL;
    draft_begin(draft);
    bool found = false;
    const lockdb_status status = read_case(cases, &found, error);
    cases->count += found || cases->row.text.bytes;
    TRY(text_outcome(&cases->text, status, error));
    if (!found && cases->count == 0)
        return FAIL_AT(error, &(struct place){.file = cases->text.place.file},
                       "no set of deadends is in it; a lock without any is written []%s",
                       cases->splitter.is_json ? "; or " PANDAS_CURE : "");
    if (!found)
        return LOCKDB_OK;
    const bool is_nested = cases->form == FORM_JSON;
    if (draft_lack(draft) != FIELD_NONE)
        return FAIL_AT(
            error, &draft->parts.place, "this case has no %s%s", lacks[draft_lack(draft)],
            is_nested ? "; if it stands in a bracket of its own, pass --form source" : "");
    TRY(draft_finish(draft, error));
    *next = &draft->parts;
    return LOCKDB_OK;
}
