/* The form `json`: a case an object. */
#include "cli/input/forms/forms.h"

#include <stdlib.h>

/* What has been met in the object. */
struct members {
    bool has[FIELD_NONE];
    struct json_item input; /* if it is no object */
};

static bool has_key(struct cases *cases, const struct json_item *item, const char *name)
{
    const struct excerpt key = json_content(&cases->json, item->key, &cases->scratch);
    return name && key.bytes && is_called(key, name);
}

/* Sets a field, or with FIELD_NONE adds one deadend. */
static lockdb_status take_word(struct cases *cases, const struct json_item *item, enum field field,
                               lockdb_error *error)
{
    struct excerpt word;
    TRY(json_word(&cases->json, item, false, &cases->scratch, &word, error));
    struct text text = text_over(word);
    const lockdb_status status = field == FIELD_NONE
                                     ? draft_add_code(&cases->draft, &text, error)
                                     : draft_set_cell(&cases->draft, field, &text, error);
    return status == LOCKDB_OK
               ? status
               : locate(status, text_place_at(&cases->text, item->value.begin), error);
}

static lockdb_status take_deadends(struct cases *cases, lockdb_error *error)
{
    struct json *json = &cases->json;
    json->takes_codes = cases->draft.has[FIELD_DEADENDS] = true;
    for (struct json_item item;;) {
        TRY(json_next(json, &item, error));
        if (item.type == JSON_CLOSE)
            return LOCKDB_OK;
        TRY(take_word(cases, &item, FIELD_NONE, error));
        struct text run = text_over(
            between((const char *)cases->text.at + item.value.end, (const char *)cases->text.end));
        run.open_quote = item.type == JSON_STRING ? '"' : 0;
        run.may_use_avx2 = cases->text.may_use_avx2;
        TRY(add_fast_codes(&run, GAPS_JSON, cases->options, &cases->draft.deadends, error));
        json->at = (size_t)(run.at - cases->text.at) + (item.type == JSON_STRING);
    }
}

static lockdb_status take_step(struct cases *cases, struct json_item *item, lockdb_error *error)
{
    TRY(json_skip(&cases->json, item, error));
    const struct excerpt words = json_content(&cases->json, item->value, &cases->scratch);
    return words.bytes ? draft_add_route(&cases->draft, words, error) : FAIL_NO_MEMORY(error);
}

static lockdb_status take_route(struct cases *cases, struct json_item *item, lockdb_error *error)
{
    struct json *json = &cases->json;
    if (cases->draft.has_route)
        return json_fail_twice(json, cases->options->route_column, error);
    cases->draft.has_route = true;
    if (item->type == JSON_BOOLEAN || item->type == JSON_OBJECT) {
        const struct place place = text_place_at(json->text, item->value.begin);
        return FAIL_AT(
            error, &place,
            "this is no route; write an array or a string of codes, or null if there is none");
    }
    if (item->type != JSON_ARRAY)
        return item->type == JSON_NULL ? LOCKDB_OK : take_step(cases, item, error);
    for (struct json_item step;;) {
        TRY(json_next(json, &step, error));
        if (step.type == JSON_CLOSE)
            return LOCKDB_OK;
        TRY(take_step(cases, &step, error));
    }
}

static lockdb_status take_member(struct cases *cases, struct members *members,
                                 struct json_item *item, lockdb_error *error)
{
    struct json *json = &cases->json;
    struct draft *draft = &cases->draft;
    if (has_key(cases, item, cases->options->name_column)) {
        struct excerpt name;
        if (draft->parts.name)
            return json_fail_twice(json, cases->options->name_column, error);
        TRY(json_word(json, item, true, &cases->scratch, &name, error));
        return draft_set_name(draft, name, draft->parts.place, error);
    }
    if (has_key(cases, item, cases->options->route_column))
        return take_route(cases, item, error);
    if (item->type == JSON_STRING && has_key(cases, item, "kind"))
        draft_set_kind(draft, json_content(json, item->value, &cases->scratch));
    if (json->depth == (item->type >= JSON_ARRAY ? 2 : 1) && has_key(cases, item, "input")) {
        if (item->type == JSON_OBJECT) /* its members count as the case's own */
            return LOCKDB_OK;
        members->input = *item;
        return json_skip(json, &members->input, error);
    }
    enum field field = 0;
    while (field < FIELD_NONE && !has_key(cases, item, field_name(field)))
        field++;
    if (field == FIELD_NONE || item->type == JSON_NULL || draft_ignores(draft, field))
        return json_skip(json, item, error);
    if (members->has[field])
        return json_fail_twice(json, field_name(field), error);
    members->has[field] = true;
    return field == FIELD_DEADENDS && item->type == JSON_ARRAY
               ? take_deadends(cases, error)
               : take_word(cases, item, field, error);
}

/* An "input" that is a string or an array holds the case as a statement or a call would. */
static lockdb_status read_input(struct cases *cases, struct json_span input, struct draft *draft,
                                size_t *count, lockdb_error *error)
{
    const struct excerpt content = json_content(&cases->json, input, &cases->scratch);
    struct text text = text_slice(content.bytes, content.length, cases->text.place);
    text.is_pinned = true;
    struct scanner *scanner = content.bytes ? scanner_new(&text, draft->options) : NULL;
    lockdb_status status = scanner ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (bool found = true; status == LOCKDB_OK && found && *count < 2; *count += found)
        status = scanner_next(scanner, draft, &found, error);
    scanner_free(scanner);
    return status;
}

bool json_holds_a_case(struct cases *cases)
{
    struct json *json = &cases->json;
    struct input_options silent = *cases->options;
    struct draft trial = {.options = &silent};
    silent.warn = NULL;
    json->at = text_skip(&cases->text, 0, " [\n");
    size_t count = 0;
    lockdb_status status = json_enter(json, NULL);
    for (struct json_item item; status == LOCKDB_OK && json->depth > 0;) {
        if ((status = json_next(json, &item, NULL)) != LOCKDB_OK ||
            has_key(cases, &item, "deadends"))
            break;
        const bool is_input = has_key(cases, &item, "input");
        if (!is_input || item.type != JSON_OBJECT)
            status = json_skip(json, &item, NULL);
        if (status == LOCKDB_OK && is_input && item.type != JSON_OBJECT)
            status = read_input(cases, item.value, &trial, &count, NULL);
    }
    const bool has_none = status == LOCKDB_OK && json->depth == 0 && count != 1;
    free(trial.deadends.items);
    json->at = 0;
    return !has_none;
}

static lockdb_status read_object(struct cases *cases, lockdb_error *error)
{
    struct members members = {0};
    TRY(json_enter(&cases->json, error));
    for (struct json_item item; cases->json.depth > 0;) {
        TRY(json_next(&cases->json, &item, error));
        if (item.type != JSON_CLOSE)
            TRY(take_member(cases, &members, &item, error));
    }
    size_t count = 0;
    if (!cases->draft.has[FIELD_DEADENDS] && members.input.value.end)
        TRY(read_input(cases, members.input.value, &cases->draft, &count, error));
    if (count > 1)
        return FAIL_AT(error, &cases->text.place,
                       "\"input\" holds several cases; give each an object of its own");
    return LOCKDB_OK;
}

lockdb_status read_json(struct cases *cases, bool *found, lockdb_error *error)
{
    struct json *json = &cases->json;
    cases->row = (struct input_row){0};
    TRY(json_seek(json, found, error));
    if (!*found)
        return LOCKDB_OK;
    cases->draft.parts.place = cases->text.place;
    const lockdb_status status = read_object(cases, error);
    if (status != LOCKDB_OK && !cases->options->keeps_going)
        return status;
    /* After broken JSON, only a new object on the next line shows where to go on. */
    json_row(json);
    const int32_t next =
        json->is_broken ? text_byte(json->text, text_skip(json->text, json->at, " \n")) : '{';
    if (next == '{' || next == TEXT_END)
        cases->row = json_row(json);
    return status;
}
