/* The form `json`: a case an object, parsed by SQLite's json_each. */
#include "base/memory.h"
#include "input/forms/forms.h"
#include "input/forms/json_split.h"

#include <sqlite3.h>
#include <string.h>

/* These are walked at once, one inside the other, so each has its own statement. */
enum level { LEVEL_CASE, LEVEL_INPUT, LEVEL_DEADENDS, LEVEL_COUNT };

struct json_reader {
    sqlite3 *sql;
    sqlite3_stmt *members[LEVEL_COUNT];
    struct nesting nesting;
    struct json_object object;
    bool has_key[FIELD_NONE];
};

struct member {
    struct text key, value;
    const char *type; /* as json_each names it */
    size_t index;
};

typedef lockdb_status member_fn(struct cases *cases, struct member *member, lockdb_error *error);

void json_reader_free(struct json_reader *json)
{
    if (!json)
        return;
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        sqlite3_finalize(json->members[level]);
    sqlite3_close(json->sql);
    free(json->object.text.items);
    free(json);
}

static lockdb_status start_reader(struct cases *cases, lockdb_error *error)
{
    struct json_reader *json = cases->json = allocate_zeroed(1, sizeof *json);
    if (!json)
        return FAIL_NO_MEMORY(error);
    int result =
        sqlite3_open_v2(":memory:", &json->sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    for (size_t level = 0; level < LEVEL_COUNT && result == SQLITE_OK; level++)
        result = sqlite3_prepare_v2(json->sql, "SELECT key, value, type FROM json_each(?)", -1,
                                    &json->members[level], NULL);
    if (result == SQLITE_ERROR)
        return FAIL(error, LOCKDB_IO,
                    "this SQLite lacks its JSON functions; install version 3.38 or later");
    return result == SQLITE_OK ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

/* False if out of memory. */
static bool column_text(sqlite3_stmt *statement, int column, struct place place, struct text *text)
{
    const bool is_null = sqlite3_column_type(statement, column) == SQLITE_NULL;
    const void *bytes = sqlite3_column_text(statement, column);
    *text = text_slice(bytes ? bytes : "", (size_t)sqlite3_column_bytes(statement, column), place);
    text->is_pinned = true;
    return bytes || is_null;
}

static lockdb_status each_member(struct cases *cases, enum level level,
                                 const struct text *container, member_fn *visit,
                                 lockdb_error *error)
{
    const struct place *place = &cases->json->object.place;
    sqlite3_stmt *statement = cases->json->members[level];
    const size_t length = (size_t)(container->end - container->at);
    int result = memchr(container->at, '\0', length)
                     ? SQLITE_ERROR
                     : sqlite3_bind_text(statement, 1, (const char *)container->at, (int)length,
                                         SQLITE_STATIC);
    lockdb_status status = LOCKDB_OK;
    for (size_t index = 0; status == LOCKDB_OK && (result == SQLITE_OK || result == SQLITE_ROW) &&
                           (result = sqlite3_step(statement)) == SQLITE_ROW;
         index++) {
        struct member member = {.type = (const char *)sqlite3_column_text(statement, 2),
                                .index = index};
        if (member.type && column_text(statement, 0, *place, &member.key) &&
            column_text(statement, 1, *place, &member.value))
            status = visit(cases, &member, error);
        else
            result = SQLITE_NOMEM;
    }
    sqlite3_reset(statement);
    if (status != LOCKDB_OK || result == SQLITE_DONE)
        return status;
    if (result == SQLITE_NOMEM)
        return FAIL_NO_MEMORY(error);
    return FAIL_AT(
        error, place,
        "this object is not valid JSON; check its commas and quotes, and put codes between quotes");
}

static bool is_type(const struct member *member, const char *type)
{
    return strcmp(member->type, type) == 0;
}

static lockdb_status check_scalar(const struct member *member, lockdb_error *error)
{
    if (is_type(member, "text") || is_type(member, "integer") || is_type(member, "real"))
        return LOCKDB_OK;
    return FAIL_AT(error, &member->value.place,
                   "a JSON %s stands where a code or an answer belongs; write a string or a number",
                   member->type);
}

static lockdb_status take_deadend(struct cases *cases, struct member *member, lockdb_error *error)
{
    const struct json_object *object = &cases->json->object;
    if (member->index < object->place_count)
        member->value.place = object->deadend_places[member->index];
    lockdb_code code;
    TRY(check_scalar(member, error));
    TRY(read_only_code(&member->value, cases->options, &code, error));
    return add_deadend(code, cases->options, &cases->draft.deadends, error);
}

static lockdb_status take_field(struct cases *cases, struct member *member, lockdb_error *error)
{
    enum field field = 0;
    while (field < FIELD_NONE && !text_is_name(member->key, field_name(field)))
        field++;
    if (field == FIELD_NONE || is_type(member, "null") || draft_ignores(&cases->draft, field))
        return LOCKDB_OK;
    if (cases->json->has_key[field])
        return FAIL_AT(error, &member->key.place, "this object has \"%s\" twice; keep one",
                       field_name(field));
    cases->json->has_key[field] = true;

    if (field == FIELD_DEADENDS && is_type(member, "array")) {
        cases->draft.has[FIELD_DEADENDS] = true;
        return each_member(cases, LEVEL_DEADENDS, &member->value, take_deadend, error);
    }
    TRY(check_scalar(member, error));
    return draft_set_cell(&cases->draft, field, &member->value, error);
}

static lockdb_status take_member(struct cases *cases, struct member *member, lockdb_error *error)
{
    if (is_type(member, "object") && text_is_name(member->key, "input"))
        return each_member(cases, LEVEL_INPUT, &member->value, take_field, error);
    return take_field(cases, member, error);
}

lockdb_status read_json(struct cases *cases, bool *found, lockdb_error *error)
{
    if (!cases->json)
        TRY(start_reader(cases, error));
    struct json_reader *json = cases->json;
    struct token token;
    for (;;) {
        TRY(text_pace(&cases->text));
        TRY(token_next(&cases->text, &token, error));
        if (token.kind == TOKEN_OPEN && token.text[0] == '{')
            break;
        if (token.kind == TOKEN_WORD || (token.kind == TOKEN_OPEN && json->nesting.depth > 0))
            return FAIL_AT(error, &token.place,
                           "%s is not a JSON object; write each case as {\"deadends\": [...]}",
                           token_shown(&token).text);
        TRY(nesting_follow(&json->nesting, &token, error));
        if (token.kind == TOKEN_END)
            return LOCKDB_OK;
    }
    *found = true;
    cases->draft.parts.place = token.place;
    memset(json->has_key, 0, sizeof json->has_key);
    TRY(json_split(&cases->text, &token, json->nesting.depth, cases->options, &json->object,
                   &cases->draft.deadends, error));
    const struct text object =
        text_slice(json->object.text.items, json->object.text.count, token.place);
    return each_member(cases, LEVEL_CASE, &object, take_member, error);
}
