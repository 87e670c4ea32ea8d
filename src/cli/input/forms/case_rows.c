/* A table or JSON with a case in each row. */
#include "cli/input/forms/forms.h"

char *walkable_copy(struct excerpt piece)
{
    char *bytes = allocate_zeroed(piece.length + TEXT_SLACK, 1);
    return bytes ? memcpy(bytes, piece.bytes, piece.length) : NULL;
}

static enum field field_for(enum role role)
{
    static const enum field fields[] = {
        [ROLE_DEADENDS] = FIELD_DEADENDS, [ROLE_TARGET] = FIELD_TARGET,
        [ROLE_START] = FIELD_START,       [ROLE_EXPECTED] = FIELD_EXPECTED,
        [ROLE_OUTPUT] = FIELD_OUTPUT,     [ROLE_DISTANCE] = FIELD_OUTPUT};
    return fields[role];
}

static lockdb_status set_cell(struct cases *cases, enum role role, const struct cell *cell,
                              struct place place, lockdb_error *error)
{
    struct excerpt value = cell_content(cell, &cases->scratch);
    if (role != ROLE_DEADENDS || cell->type != CELL_ARRAY)
        TRY(splitter_value(&cases->splitter, 0, role, &cases->scratch, &value, error));
    if (!value.bytes)
        return FAIL_NO_MEMORY(error);
    struct text text = text_slice(value.bytes, value.length, place);
    return draft_set_cell(&cases->draft, field_for(role), &text, error);
}

static lockdb_status take_field(struct cases *cases, enum role role, lockdb_error *error)
{
    const struct cell *cell = splitter_cell(&cases->splitter, 0, role);
    if (!cell || draft_ignores(&cases->draft, field_for(role)))
        return LOCKDB_OK;
    bool *has_it = &cases->draft.has[field_for(role)];
    const bool had_it = *has_it;
    /* Finding a cell's place takes as long as reading it, so only a bad one is read with that. */
    if (set_cell(cases, role, cell, (struct place){0}, NULL) == LOCKDB_OK)
        return LOCKDB_OK;
    *has_it = had_it;
    return set_cell(cases, role, cell, splitter_place(&cases->splitter, 0, cell->begin), error);
}

static lockdb_status take_size(struct cases *cases, enum role role, uint32_t *size,
                               lockdb_error *error)
{
    struct excerpt value;
    TRY(splitter_value(&cases->splitter, 0, role, &cases->scratch, &value, error));
    if (is_blank(value, " "))
        return LOCKDB_OK;
    const lockdb_digits digits = read_digits(value, true);
    const struct place place =
        splitter_place(&cases->splitter, 0, splitter_cell(&cases->splitter, 0, role)->begin);
    *size = digits & NUMBER_MASK;
    if (digits == LOCKDB_NO_DIGITS)
        return FAIL_AT(error, &place, "%s is not a number of %s; correct it, or rename its heading",
                       show_quoted(value.bytes, value.length).text,
                       role == ROLE_WHEELS ? "wheels" : "slots");
    const lockdb_lock *lock = &cases->draft.options.lock;
    return locate(
        lockdb_lock_check(&(lockdb_lock){lock->wheels, lock->slots, 0}, &(uint32_t){0}, error),
        place, error);
}

static lockdb_status take_lock(struct cases *cases, lockdb_error *error)
{
    struct draft *draft = &cases->draft;
    const lockdb_lock given = draft->given_lock;
    lockdb_lock *lock = &draft->options.lock;
    TRY(take_size(cases, ROLE_WHEELS, &lock->wheels, error));
    TRY(take_size(cases, ROLE_SLOTS, &lock->slots, error));
    const bool fits =
        !cases->options->has_start ||
        code_read(lock, code_text(&given, given.start).text, given.wheels, &lock->start);
    draft->parts.set.lock = *lock;
    TRY(take_field(cases, ROLE_START, error));
    if (!fits && !draft->has[FIELD_START])
        return FAIL_AT(error, &draft->parts.place,
                       "--start does not fit this case's %u wheels of %u slots; give the case a "
                       "start of its own",
                       lock->wheels, lock->slots);
    if (cases->form == FORM_TABLE && !is_same_lock(&draft->parts.set.lock, &given))
        warn_once(cases->options, &cases->rows.has_warned, &draft->parts.place,
                  "the column \"%s\" changes the lock; if it means something else, rename it",
                  lock->wheels != given.wheels ? "wheels"
                  : lock->slots != given.slots ? "slots"
                                               : "start");
    return LOCKDB_OK;
}

/* A failure lacks its place. */
static lockdb_status add_array_of_names(struct cases *cases, struct text *array,
                                        lockdb_error *error)
{
    struct json json = {.text = array, .is_first = true};
    struct json_item item;
    bool is_sound = json_next(&json, &item, NULL) == LOCKDB_OK && item.type == JSON_ARRAY;
    while (is_sound && (is_sound = json_next(&json, &item, NULL) == LOCKDB_OK) &&
           item.type <= JSON_INTEGER) {
        const char *bytes = text_rest(array).bytes;
        const struct excerpt name = cell_unescaped(
            &(struct cell){bytes + item.value.begin, bytes + item.value.end, CELL_QUOTED, '\\'},
            &cases->scratch);
        TRY(name.bytes ? draft_add_name(&cases->draft, name, error) : FAIL_NO_MEMORY(error));
    }
    return is_sound && item.type == JSON_CLOSE
               ? LOCKDB_OK
               : FAIL(error, LOCKDB_INVALID,
                      "lockdb_names is not a JSON array of names; write it as [\"north\"]");
}

static lockdb_status take_names(struct cases *cases, lockdb_error *error)
{
    const struct splitter *splitter = &cases->splitter;
    const struct cell *cell = splitter_cell(splitter, 0, ROLE_NAME);
    struct excerpt value;
    TRY(splitter_value(splitter, 0, ROLE_NAME, &cases->scratch, &value, error));
    lockdb_status status = cell ? draft_add_name(&cases->draft, value, error) : LOCKDB_OK;
    if (status == LOCKDB_OK && cases->options->wants_sets &&
        (cell = splitter_cell(splitter, 0, ROLE_NAMES)) && cell->type != CELL_NULL &&
        cell->end > cell->begin) {
        value = cell->type == CELL_ARRAY ? between(cell->begin, cell->end)
                                         : cell_content(cell, &cases->scratch);
        char *copy = value.bytes ? walkable_copy(value) : NULL;
        struct text array = text_over((struct excerpt){copy, value.length});
        status = copy ? add_array_of_names(cases, &array, error) : FAIL_NO_MEMORY(error);
        free(copy);
    }
    return status == LOCKDB_INVALID && cell
               ? locate(status, splitter_place(splitter, 0, cell->begin), error)
               : status;
}

/* Beside lockdb_names, an id is the one that `export` wrote. Were it not checked, a digit that has
 * changed since would give those names to another set. */
static lockdb_status check_exported_id(struct cases *cases, lockdb_error *error)
{
    const struct splitter *splitter = &cases->splitter;
    const struct draft *draft = &cases->draft;
    const struct cell *cell = splitter_cell(splitter, 0, ROLE_ID);
    if (!cases->options->wants_sets || !cell || !splitter->columns.of[ROLE_NAMES] ||
        !draft->has[FIELD_DEADENDS])
        return LOCKDB_OK;
    const struct excerpt written = between(cell->begin, cell->end);
    const lockdb_set set = draft_set(draft);
    char id[LOCKDB_ID_SIZE];
    TRY(lockdb_identify(&set, id, error));
    if (is_called(written, id) || is_blank(written, " "))
        return LOCKDB_OK;
    const struct place place = splitter_place(splitter, 0, cell->begin);
    return FAIL_AT(error, &place,
                   "the id %s is not that of this set, which is %s; restore the set from a sound "
                   "copy, or take the id out if you have changed the set on purpose",
                   show_quoted(written.bytes, written.length).text, id);
}

static void take_kind(struct cases *cases)
{
    struct excerpt kind;
    if (splitter_value(&cases->splitter, 0, ROLE_KIND, &cases->scratch, &kind, NULL) == LOCKDB_OK &&
        (kind = trimmed(kind, " ")).length < KIND_SIZE)
        memcpy(cases->draft.parts.kind, kind.bytes, kind.length);
}

static bool holds_answer(struct cases *cases, enum role role, int32_t *answer)
{
    struct excerpt value;
    return splitter_value(&cases->splitter, 0, role, &cases->scratch, &value, NULL) == LOCKDB_OK &&
           read_only_answer(text_slice(value.bytes, value.length, (struct place){0}), answer);
}

static lockdb_status take_answers(struct cases *cases, lockdb_error *error)
{
    TRY(take_field(cases, ROLE_EXPECTED, error));
    /* Where replies are graded, an output that is no integer is likely to be a model's text. */
    if (!cases->options->route_column || holds_answer(cases, ROLE_OUTPUT, &(int32_t){0}))
        TRY(take_field(cases, ROLE_OUTPUT, error));
    return take_field(cases, ROLE_DISTANCE, error);
}

/* It is taken as it stands: whatever is wrong with it is for the grader to say. */
static lockdb_status take_route(struct cases *cases, lockdb_error *error)
{
    const struct cell *cell = splitter_cell(&cases->splitter, 0, ROLE_ROUTE);
    if (cell && cell->type == CELL_OBJECT) /* such as an error, which has no text to grade */
        return LOCKDB_OK;
    const bool has_text = cell && cell->type != CELL_NULL;
    struct excerpt route = has_text ? cell_content(cell, &cases->scratch) : NOTHING;
    if (!route.bytes)
        return FAIL_NO_MEMORY(error);
    if (is_blank(route, " ")) {
        /* A distance of -1 without a route is how lockdb itself writes that there is none. */
        int32_t distance;
        const bool claims_none = holds_answer(cases, ROLE_DISTANCE, &distance) && distance == -1;
        if (!claims_none)
            TRY(splitter_check(&cases->splitter, 0, only_role(ROLE_ROUTE), error));
        route = claims_none ? (struct excerpt){"-1", 2} : NOTHING;
    }
    return byte_array_append(&cases->draft.route, route.bytes, route.length)
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}

lockdb_status read_input(struct cases *cases, struct draft *draft, size_t *count,
                         lockdb_error *error)
{
    const struct cell *cell = splitter_cell(&cases->splitter, 0, ROLE_INPUT);
    *count = 0;
    if (!cell)
        return LOCKDB_OK;
    const struct excerpt content = cell->type == CELL_ARRAY ? between(cell->begin, cell->end)
                                                            : cell_content(cell, &cases->scratch);
    struct text text = text_slice(content.bytes, content.length, cases->text.place);
    text.is_pinned = true;
    struct scanner *scanner = content.bytes ? scanner_new(&text, &draft->options, NULL) : NULL;
    lockdb_status status = scanner ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (bool found = true; status == LOCKDB_OK && found && *count < 2; *count += found)
        status = scanner_next(scanner, draft, &found, error);
    scanner_free(scanner);
    return status;
}

/* This comes before the row in hand is used, since it may have only part of its deadends. */
static lockdb_status doubt_wrapped_cell(struct cases *cases, lockdb_error *error)
{
    const struct csv *csv = &cases->splitter.csv;
    if (!csv_may_wrap_below(csv))
        return LOCKDB_OK;
    const struct place place = splitter_place(&cases->splitter, 0, csv->below.bytes);
    cases->row = (struct input_row){0}; /* so the stream ends */
    return doubt(cases->options, &place, "it is a set of its own", "table", error,
                 "this row has nothing but codes; if the cell above was wrapped, join the two, or "
                 "save the table as CSV");
}

lockdb_status read_case_row(struct cases *cases, bool *found, lockdb_error *error)
{
    const struct input_options *options = cases->options;
    struct splitter *splitter = &cases->splitter;
    const lockdb_status shape = splitter_next(splitter, 1, error);
    cases->row = splitter->count ? *splitter->rows : (struct input_row){0};
    if (!(*found = splitter->count > 0) || shape != LOCKDB_OK)
        return shape;
    cases->draft.parts.place = splitter_place(splitter, 0, cases->row.text.bytes);
    TRY(doubt_wrapped_cell(cases, error));
    const role_set answers =
        only_role(ROLE_EXPECTED) | only_role(ROLE_OUTPUT) | only_role(ROLE_DISTANCE);
    const role_set idle = only_role(ROLE_KIND) | only_role(ROLE_INPUT) | only_role(ROLE_METADATA) |
                          only_role(ROLE_ID) | (reads_answers(options) ? 0 : answers);
    TRY(splitter_check(splitter, ~idle, roles_asked_for(options) & ~only_role(ROLE_ROUTE), error));
    TRY(take_lock(cases, error));
    const struct cell *deadends = splitter_cell(splitter, 0, ROLE_DEADENDS);
    const bool has_deadends = deadends && deadends->type != CELL_NULL;
    if (has_deadends)
        TRY(take_field(cases, ROLE_DEADENDS, error));
    TRY(take_field(cases, ROLE_TARGET, error));
    TRY(take_answers(cases, error));
    TRY(take_names(cases, error));
    take_kind(cases);
    if (options->route_column)
        TRY(take_route(cases, error));
    size_t count = 0;
    if (!has_deadends)
        TRY(read_input(cases, &cases->draft, &count, error));
    if (count > 1)
        return FAIL_AT(error, &cases->text.place,
                       "\"input\" holds several cases; give each an object of its own");
    return check_exported_id(cases, error);
}
