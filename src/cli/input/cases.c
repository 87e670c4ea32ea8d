#include "base/memory.h"
#include "cli/input/forms/forms.h"

lockdb_status cases_open(const char *path, const struct input_options *options,
                         struct cases **cases, lockdb_error *error)
{
    struct cases *made = *cases = allocate_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->options = made->draft.options = options;
    made->json.text = &made->text;
    return text_open(&made->text, path, options, error);
}

struct case_rows cases_rows(const struct cases *cases)
{
    if (!cases->row.text.bytes || text_outcome(&cases->text, LOCKDB_OK, NULL) != LOCKDB_OK)
        return (struct case_rows){0};
    return (struct case_rows){
        {.text = {cases->header.items, cases->header.count}, .separator = cases->row.separator},
        cases->row};
}

void cases_close(struct cases *cases)
{
    if (!cases)
        return;
    text_close(&cases->text);
    scanner_free(cases->source);
    free(cases->draft.deadends.items);
    free(cases->draft.route.items);
    long_table_free(&cases->long_table);
    csv_free(&cases->opening.csv);
    free(cases->header.items);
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
        [FORM_JSON] = read_json,   [FORM_BRACKETS] = read_brackets, [FORM_SOURCE] = read_source,
        [FORM_TABLE] = read_table, [FORM_LIST] = read_list,         [FORM_LINES] = read_list,
    };
    if (cases->opening.form == FORM_ANY) {
        TRY(opening_read(&cases->text, FIELD_DEADENDS, cases->options, &cases->opening, error));
        const struct excerpt header =
            cases->opening.csv.count ? cases->opening.csv.rows->text : NOTHING;
        if (!byte_array_append(&cases->header, header.bytes, header.length))
            return FAIL_NO_MEMORY(error);
        if (cases->opening.form == FORM_JSON && cases->options->form == FORM_ANY &&
            !cases->options->name_column && !cases->options->route_column &&
            !json_holds_a_case(cases))
            cases->opening.form = FORM_SOURCE;
    }
    if (cases->opening.form == FORM_TABLE && cases->options->name_column &&
        !cases->opening.header.has_cases)
        return read_long_table(cases, found, error);

    return readers[cases->opening.form](cases, found, error);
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
                       "no set of deadends is in it; a lock without any is written []");
    if (!found)
        return LOCKDB_OK;
    const bool is_nested = cases->opening.form == FORM_JSON || cases->brackets.nesting.depth > 0;
    if (draft_lack(draft) != FIELD_NONE)
        return FAIL_AT(
            error, &draft->parts.place, "this case has no %s%s", lacks[draft_lack(draft)],
            is_nested ? "; if it stands in a bracket of its own, pass --form source" : "");
    if (cases->options->name_column && !draft->parts.name)
        return FAIL_AT(error, &draft->parts.place,
                       "this object has no key %s; add it, or check --name-column",
                       show_string(cases->options->name_column).text);
    if (cases->options->route_column && !draft->has_route)
        return FAIL_AT(error, &draft->parts.place,
                       "this case has no route under %s; add one, or null if there is none, or "
                       "check --route-column",
                       show_string(cases->options->route_column).text);
    draft->parts.route = draft->route.items;
    draft->parts.route_length = draft->route.count;
    draft->parts.room = &draft->deadends;
    draft->parts.set.deadends = draft->deadends.items;
    draft->parts.set.count = draft->deadends.count;

    *next = &draft->parts;
    return LOCKDB_OK;
}
