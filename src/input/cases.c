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
    (*cases)->options = (*cases)->draft.options = options;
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
    free(cases->draft.deadends.items);
    free(cases->scratch.items);
    free(cases);
}

static lockdb_status check_complete(const struct cases *cases, lockdb_error *error)
{
    const struct puzzle_case *current = &cases->draft.parts;
    if (!cases->draft.has[FIELD_DEADENDS])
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
    draft_begin(&cases->draft);
    bool found = false;
    TRY(text_outcome(&cases->text, readers[cases->opening.form](cases, &found, error), error));
    if (!found && cases->count == 0)
        return FAIL_AT(error, &(struct place){.file = cases->text.place.file},
                       "no set of deadends is in it; a lock without any is written []");
    if (!found)
        return LOCKDB_OK;
    TRY(check_complete(cases, error));
    cases->draft.parts.set.deadends = cases->draft.deadends.items;
    cases->draft.parts.set.count = cases->draft.deadends.count;
    cases->count++;
    *next = &cases->draft.parts;
    return LOCKDB_OK;
}
