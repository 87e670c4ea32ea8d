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
    dictionary_clear(&cases->unanswered.answered);
    free(cases->unanswered.cases.items);
    draft_free(&cases->draft);
    rows_free(&cases->rows);
    splitter_close(&cases->splitter);
    free(cases->scratch.items);
    free(cases);
}

static lockdb_status fail_lack(const struct place *place, enum field field, bool is_json,
                               lockdb_error *error)
{
    static const char *const lacks[FIELD_NONE] = {
        [FIELD_DEADENDS] = "deadends; a lock without any is written []",
        [FIELD_TARGET] = "target; add one, or for solve and audit pass --target CODE",
        [FIELD_EXPECTED] = "expected answer; add one, or pass --expected FILE",
    };
    return FAIL_AT(error, place, "this case has no %s%s", lacks[field],
                   is_json ? "; if it stands in a bracket of its own, pass --form source" : "");
}

lockdb_status fingerprint_of(const lockdb_set *set, uint64_t *fingerprint, lockdb_error *error)
{
    const size_t words = bits_words(code_count(&set->lock));
    uint64_t *bits = allocate_zeroed(words, sizeof *bits);
    if (!bits)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < set->count; i++)
        bits_add(bits, set->deadends[i]);
    *fingerprint =
        mix_bits(mix_bits(mix_bits(set->lock.wheels) ^ set->lock.slots) ^ set->lock.start);
    for (size_t word = 0; word < words; word++)
        *fingerprint = mix_bits(*fingerprint ^ bits[word]);
    free(bits);
    return LOCKDB_OK;
}

static lockdb_status note_whether_answered(struct cases *cases, lockdb_error *error)
{
    const struct draft *draft = &cases->draft;
    struct unanswered *all = &cases->unanswered;
    const lockdb_set set = draft_set(draft);
    struct unanswered_case each = {.place = draft->parts.place};
    TRY(fingerprint_of(&set, &each.fingerprint, error));
    each.fingerprint = mix_bits(each.fingerprint ^ draft->parts.target);
    if (draft->parts.has_expected) {
        const uint32_t number =
            dictionary_intern(&all->answered, (char *)&each.fingerprint, sizeof each.fingerprint);
        return number != NO_ENTRY ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    }
    if (!ARRAY_RESERVE(&all->cases, 1))
        return FAIL_NO_MEMORY(error);
    all->cases.items[all->cases.count++] = each;
    return LOCKDB_OK;
}

static lockdb_status refuse_unanswered(const struct unanswered *all, lockdb_error *error)
{
    for (size_t i = 0; i < all->cases.count; i++) {
        const struct unanswered_case *each = &all->cases.items[i];
        if (dictionary_find(&all->answered, (const char *)&each->fingerprint,
                            sizeof each->fingerprint) == NO_ENTRY)
            return fail_lack(&each->place, FIELD_EXPECTED, false, error);
    }
    return LOCKDB_OK;
}

static lockdb_status read_source(struct cases *cases, bool *found, lockdb_error *error)
{
    struct draft *draft = &cases->draft;
    if (!cases->source &&
        !(cases->source = scanner_new(&cases->text, cases->options, &cases->first_code)))
        return FAIL_NO_MEMORY(error);
    for (;; draft_begin(draft)) {
        TRY(scanner_next(cases->source, draft, found, error));
        if (!*found)
            return refuse_unanswered(&cases->unanswered, error);
        const enum field lack = draft_lack(draft);
        if (cases->options->needs_answer && (lack == FIELD_NONE || lack == FIELD_EXPECTED))
            TRY(note_whether_answered(cases, error));
        if (lack != FIELD_EXPECTED)
            return LOCKDB_OK;
    }
}

static lockdb_status fail_no_case(const struct cases *cases, lockdb_error *error)
{
    const struct first_code *first = &cases->first_code;
    const char *pandas = cases->splitter.is_json ? "; or " PANDAS_CURE : "";
    if (first->place.line == 0)
        return FAIL_AT(error, &(struct place){.file = cases->text.place.file},
                       "no set of deadends is in it; a lock without any is written []%s", pandas);
    if (cases->form == FORM_SOURCE)
        return FAIL_AT(
            error, &first->place,
            "\"%s\" is in no case of this file, which was read as source; label each "
            "list, as in deadends = [\"%s\"], or save the codes as CSV under the heading "
            "deadend%s",
            first->code.text, first->code.text, pandas);
    return FAIL_AT(
        error, &first->place,
        "\"%s\" stands in a title or a comment of this file, which was read as a %s with "
        "no codes; begin a line with each code, or save them as CSV under the heading "
        "deadend",
        first->code.text, cases->form == FORM_TABLE ? "table" : "list");
}

static lockdb_status read_case(struct cases *cases, bool *found, lockdb_error *error)
{
    static form_fn *const readers[] = {
        [FORM_JSON] = read_case_row,  [FORM_BRACKETS] = read_brackets, [FORM_SOURCE] = read_source,
        [FORM_TABLE] = read_case_row, [FORM_LIST] = read_list,         [FORM_LINES] = read_list,
    };
    if (cases->form == FORM_ANY) {
        TRY(detect_form(&cases->text, ROLE_DEADENDS, cases->options, &cases->form, &cases->splitter,
                        &cases->first_code, error));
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
    parts->set = draft_set(draft);
    return LOCKDB_OK;
}

lockdb_status cases_next(struct cases *cases, const struct puzzle_case **next, lockdb_error *error)
{
    struct draft *draft = &cases->draft;
    *next = NULL;
    draft_begin(draft);
    bool found = false;
    const lockdb_status status = read_case(cases, &found, error);
    cases->count += found || cases->row.text.bytes;
    TRY(text_outcome(&cases->text, status, error));
    if (!found && cases->count == 0)
        return fail_no_case(cases, error);
    if (!found)
        return LOCKDB_OK;
    if (draft_lack(draft) != FIELD_NONE)
        return fail_lack(&draft->parts.place, draft_lack(draft), cases->form == FORM_JSON, error);
    TRY(draft_finish(draft, error));
    *next = &draft->parts;
    return LOCKDB_OK;
}
