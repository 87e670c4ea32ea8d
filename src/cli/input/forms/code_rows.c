/*
 * A table or JSON with one code in each row. It is one set, or with a column of names a set for
 * each name. A set's rows may stand anywhere, so none is handed out before the end: a set that was
 * cut short by a bad row would be a wrong one.
 */
#include "base/utf8.h"
#include "cli/input/forms/forms.h"
#include "cli/input/lock_columns.h"

void rows_free(struct rows_state *state)
{
    for (size_t i = state->handed_out; i < state->sets.count; i++)
        free(state->sets.items[i].deadends.items);
    free(state->sets.items);
    free(state->set_of_spelling.items);
    dictionary_clear(&state->names);
    dictionary_clear(&state->spellings);
    dictionary_clear(&state->folded);
}

static lockdb_status begin_set(struct cases *cases, size_t row, lockdb_error *error)
{
    const struct splitter *splitter = &cases->splitter;
    struct rows_state *state = &cases->rows;
    if (!ARRAY_RESERVE(&state->sets, 1))
        return FAIL_NO_MEMORY(error);
    state->sets.items[state->sets.count++] =
        (struct gathered){.place = splitter_place(splitter, row, splitter->rows[row].text.bytes)};
    return LOCKDB_OK;
}

/* Names are compared exactly, so a slip in the newest would split its set in two. */
static lockdb_status doubt_new_name(struct cases *cases, const char *name, lockdb_error *error)
{
    struct rows_state *state = &cases->rows;
    const struct gathered *set = &state->sets.items[state->sets.count - 1];
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    const struct excerpt plain =
        folded ? trimmed((struct excerpt){folded, strlen(folded)}, " .,;:!?") : NOTHING;
    const size_t length = plain.length ? (size_t)(plain.bytes + plain.length - folded) : 0;
    const uint32_t number = folded ? dictionary_intern(&state->folded, folded, length) : NO_ENTRY;
    free(folded);
    if (number == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    /* Until the first doubt, each set has had a new one. */
    if (number + 1 == state->sets.count)
        return LOCKDB_OK;
    return doubt(cases->options, &set->place, "they are two sets",
                 cases->form == FORM_JSON ? "json" : "table", error,
                 "%s and %s differ only in letter case, width or closing punctuation; if they are "
                 "one name, spell them alike",
                 show_string(dictionary_text(&state->names, number)).text, show_string(name).text);
}

static lockdb_status add_spelling(struct cases *cases, size_t row, struct excerpt spelling,
                                  lockdb_error *error)
{
    const struct splitter *splitter = &cases->splitter;
    struct rows_state *state = &cases->rows;
    char name[LOCKDB_NAME_SIZE];
    if (lockdb_name_check(spelling.bytes, spelling.length, name, error) != LOCKDB_OK)
        return locate(LOCKDB_INVALID,
                      splitter_place(splitter, row, splitter_cell(splitter, row, ROLE_NAME)->begin),
                      error);
    const uint32_t set = dictionary_intern(&state->names, name, strlen(name));
    if (set == NO_ENTRY || !ARRAY_RESERVE(&state->set_of_spelling, 1) ||
        dictionary_add(&state->spellings, spelling.bytes, spelling.length) == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    state->set_of_spelling.items[state->set_of_spelling.count++] = set;
    if (set < state->sets.count)
        return LOCKDB_OK;
    TRY(begin_set(cases, row, error));
    return doubt_new_name(cases, name, error);
}

/* An object may have its keys in any order, so the cells are compared as a whole. */
static lockdb_status doubt_groups(struct cases *cases, size_t row, bool is_first,
                                  lockdb_error *error)
{
    const struct splitter *splitter = &cases->splitter;
    struct rows_state *state = &cases->rows;
    const struct group_column *changed = splitter->groups;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < splitter->group_count; i++) {
        const struct cell *cell =
            &splitter->cells[row * splitter->width + splitter->groups[i].column - 1];
        const struct excerpt value = name_in(cell, between(cell->begin, cell->end));
        const uint64_t hash = mix_bits(hash_of(value.bytes, value.length));
        state->groups[i] = is_first ? hash : state->groups[i];
        changed = hash != state->groups[i] ? &splitter->groups[i] : changed;
        sum += hash;
    }
    state->groups_sum = is_first ? sum : state->groups_sum;
    if (sum == state->groups_sum)
        return LOCKDB_OK;
    const struct place place = splitter_place(splitter, row, splitter->rows[row].text.bytes);
    return doubt(
        cases->options, &place, "they are all one set", cases->form == FORM_JSON ? "json" : "table",
        error,
        "the rows differ under %s; if that names their sets, build them with --name-column %s",
        changed->heading.text, changed->heading.text);
}

static lockdb_status find_set(struct cases *cases, size_t row, struct gathered **set,
                              lockdb_error *error)
{
    struct rows_state *state = &cases->rows;
    uint32_t number = 0;
    if (cases->options->name_column) {
        struct excerpt name;
        TRY(splitter_value(&cases->splitter, row, ROLE_NAME, &cases->scratch, &name, error));
        const uint32_t spelling = dictionary_find(&state->spellings, name.bytes, name.length);
        if (spelling == NO_ENTRY)
            TRY(add_spelling(cases, row, name, error));
        number = state->set_of_spelling.items[MIN(spelling, state->spellings.count - 1)];
    } else {
        if (!cases->options->is_sure)
            TRY(doubt_groups(cases, row, state->sets.count == 0, error));
        if (state->sets.count == 0)
            TRY(begin_set(cases, row, error));
    }
    *set = &state->sets.items[number];
    return LOCKDB_OK;
}

static lockdb_status add_row(struct cases *cases, size_t row, lockdb_error *error)
{
    const struct input_options *options = cases->options;
    struct splitter *splitter = &cases->splitter;
    const struct cell *cell = splitter_cell(splitter, row, ROLE_DEADENDS);
    struct gathered *set = NULL;
    TRY(find_set(cases, row, &set, error));
    if (splitter_doubts_lock(splitter))
        TRY(splitter_judge_lock(splitter, row, error));
    if (cell->end - cell->begin < MAX_WHEELS && is_called(between(cell->begin, cell->end), "[]"))
        return LOCKDB_OK; /* a set without deadends */
    struct excerpt value;
    lockdb_code code;
    TRY(splitter_value(splitter, row, ROLE_DEADENDS, &cases->scratch, &value, error));
    if (read_code(value, &options->lock, options->pad, &code, error) != LOCKDB_OK)
        return locate(LOCKDB_INVALID, splitter_place(splitter, row, cell->begin), error);
    if (set->deadends.count == set->deadends.capacity)
        TRY(make_room_for_deadends(options, &set->deadends, 1, error));
    set->deadends.items[set->deadends.count++] = code;
    return LOCKDB_OK;
}

static lockdb_status gather(struct cases *cases, lockdb_error *error)
{
    struct splitter *splitter = &cases->splitter;
    const role_set needed = only_role(ROLE_DEADENDS) | roles_asked_for(cases->options);
    const bool is_one_column =
        !splitter->is_json && splitter->csv.width == 1 && !splitter->csv.is_ruled;
    for (;;) {
        TRY(splitter_next(splitter, is_one_column ? 1 : SIZE_MAX, error));
        if (splitter->count == 0)
            return LOCKDB_OK;
        TRY(splitter_check(splitter, needed, needed, error));
        for (size_t row = 0; row < splitter->count; row++)
            TRY(add_row(cases, row, error));
        if (is_one_column) {
            text_arrive(&cases->text, splitter->rows->text.bytes + splitter->rows->text.length);
            const uint64_t line = cases->text.place.line;
            TRY(add_fast_codes(&cases->text, GAPS_COLUMN, cases->options,
                               &cases->rows.sets.items->deadends, error));
            splitter->csv.rows_split += cases->text.place.line - line;
            splitter_restart(splitter);
        }
    }
}

lockdb_status read_code_rows(struct cases *cases, bool *found, lockdb_error *error)
{
    struct rows_state *state = &cases->rows;
    struct draft *draft = &cases->draft;
    if (cases->options->route_column)
        return FAIL_AT(
            error, &cases->text.place,
            "--route-column needs a case in each row; put its deadends under \"deadends\"");
    if (state->handed_out == 0)
        TRY(gather(cases, error));
    if (!(*found = state->handed_out < state->sets.count))
        return LOCKDB_OK;
    const uint32_t number = (uint32_t)state->handed_out++;
    free(draft->deadends.items);
    draft->deadends = state->sets.items[number].deadends;
    draft->has[FIELD_DEADENDS] = true;
    draft->parts.place = state->sets.items[number].place;
    if (!cases->options->name_column)
        return LOCKDB_OK;
    return draft_add_name(draft,
                          (struct excerpt){dictionary_text(&state->names, number),
                                           dictionary_length(&state->names, number)},
                          error);
}
