/* Reads a file of sets or cases, by the reader that its form calls for. */
#include "cli/input/forms/forms.h"

#include <stdlib.h>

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
        TRY(detect_form(&cases->text, ROLE_DEADENDS, cases->options, &cases->form, &cases->splitter,
                        error));
        if (cases->form == FORM_TABLE || cases->form == FORM_JSON)
            TRY(classify_rows(cases, error));
    }
    return (cases->rows.kind == ROWS_OF_CODES ? read_code_rows : readers[cases->form])(cases, found,
                                                                                       error);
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
