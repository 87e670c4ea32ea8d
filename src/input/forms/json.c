/* The form `json`: a case an object, parsed by SQLite's json_each. */
#include "base/memory.h"
#include "input/forms/forms.h"
#include "input/forms/json_split.h"

#include <sqlite3.h>
#include <string.h>

/* These are walked at once, one inside the other, so each has its own statement. */
enum level { LEVEL_CASE, LEVEL_INPUT, LEVEL_DEADENDS, LEVEL_COUNT };
enum { KEY, VALUE, TYPE };

static const char members_sql[] =
    "SELECT ifnull(key, ''), ifnull(value, ''), type FROM json_each(?)";

struct json_reader {
    sqlite3 *sql;
    sqlite3_stmt *members[LEVEL_COUNT];
    struct nesting nesting;
    struct json_splitter splitter;
    bool has_key[FIELD_NONE];
};

void json_reader_free(struct json_reader *json)
{
    if (!json)
        return;
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        sqlite3_finalize(json->members[level]);
    sqlite3_close(json->sql);
    free(json->splitter.copy.items);
    free(json);
}

static lockdb_status start_reader(struct cases *cases, lockdb_error *error)
{
    struct json_reader *json = cases->json = allocate_zeroed(1, sizeof *json);
    if (!json)
        return FAIL_NO_MEMORY(error);
    json->splitter = (struct json_splitter){.text = &cases->text, .draft = &cases->draft};
    int result =
        sqlite3_open_v2(":memory:", &json->sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    for (size_t level = 0; level < LEVEL_COUNT && result == SQLITE_OK; level++)
        result = sqlite3_prepare_v2(json->sql, members_sql, -1, &json->members[level], NULL);
    if (result == SQLITE_ERROR)
        return FAIL(error, LOCKDB_IO,
                    "this SQLite lacks its JSON functions; install version 3.38 or later");
    return result == SQLITE_OK ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

static lockdb_status take_name(struct draft *draft, const struct text member[3],
                               lockdb_error *error)
{
    const char *type = (const char *)member[TYPE].at;
    if (draft->parts.name)
        return FAIL_AT(error, &draft->parts.place, "this object has two names; keep one");
    if (!strstr("text integer", type))
        return FAIL_AT(error, &draft->parts.place,
                       "a JSON %s stands where a name belongs; write a string", type);
    return draft_set_name(draft, text_rest(&member[VALUE]), draft->parts.place, error);
}

/* Takes one member of a level. An object or array to be walked in turn is left to the caller. */
static lockdb_status take_member(struct cases *cases, enum level level, struct text member[3],
                                 enum level *inner, lockdb_error *error)
{
    struct draft *draft = &cases->draft;
    const char *type = (const char *)member[TYPE].at;
    enum field field = FIELD_DEADENDS;
    const struct excerpt value = text_rest(&member[VALUE]);
    const char *name_key = cases->options->name_column;
    if (level != LEVEL_DEADENDS && name_key && is_called(text_rest(&member[KEY]), name_key))
        return take_name(draft, member, error);
    if (level == LEVEL_CASE && is_called(text_rest(&member[KEY]), "input")) {
        *inner = strcmp(type, "object") == 0 ? LEVEL_INPUT : level;
        return *inner != level || byte_array_append(&cases->scratch, value.bytes, value.length)
                   ? LOCKDB_OK
                   : FAIL_NO_MEMORY(error);
    }
    if (level != LEVEL_DEADENDS) {
        while (field < FIELD_NONE && !is_called(text_rest(&member[KEY]), field_name(field)))
            field++;
        if (field == FIELD_NONE || strcmp(type, "null") == 0 || draft_ignores(draft, field))
            return LOCKDB_OK;
        if (cases->json->has_key[field])
            return FAIL_AT(error, &draft->parts.place, "this object has \"%s\" twice; keep one",
                           field_name(field));
        cases->json->has_key[field] = true;
        if (field == FIELD_DEADENDS && strcmp(type, "array") == 0) {
            draft->has[FIELD_DEADENDS] = true;
            *inner = LEVEL_DEADENDS;
            return LOCKDB_OK;
        }
    }
    if (!strstr("text integer real", type))
        return FAIL_AT(
            error, &draft->parts.place,
            "a JSON %s stands where a code or an answer belongs; write a string or a number", type);
    return level == LEVEL_DEADENDS ? draft_add_code(draft, &member[VALUE], error)
                                   : draft_set_cell(draft, field, &member[VALUE], error);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes a level down */
static lockdb_status walk(struct cases *cases, enum level level, struct excerpt container,
                          lockdb_error *error)
{
    const struct place place = cases->draft.parts.place;
    sqlite3_stmt *statement = cases->json->members[level];
    int result = memchr(container.bytes, '\0', container.length)
                     ? SQLITE_ERROR
                     : sqlite3_bind_text(statement, 1, container.bytes, (int)container.length,
                                         SQLITE_STATIC);
    lockdb_status status = LOCKDB_OK;
    while (status == LOCKDB_OK && (result == SQLITE_OK || result == SQLITE_ROW) &&
           (result = sqlite3_step(statement)) == SQLITE_ROW) {
        struct text member[3];
        for (int column = KEY; column <= TYPE; column++) {
            const void *bytes = sqlite3_column_text(statement, column);
            member[column] = text_slice(bytes ? bytes : "",
                                        (size_t)sqlite3_column_bytes(statement, column), place);
            member[column].is_pinned = true;
            status = bytes ? status : FAIL_NO_MEMORY(error);
        }
        enum level inner = level;
        if (status == LOCKDB_OK)
            status = take_member(cases, level, member, &inner, error);
        if (inner != level)
            status = walk(cases, inner, text_rest(&member[VALUE]), error);
    }
    sqlite3_reset(statement);
    if (status != LOCKDB_OK || result == SQLITE_DONE)
        return status;
    return result == SQLITE_NOMEM ? FAIL_NO_MEMORY(error) : json_fail_invalid(&place, error);
}

/* An "input" that is a string or an array holds the case as a statement or a call would. */
static lockdb_status read_input(struct cases *cases, lockdb_error *error)
{
    const struct place place = cases->draft.parts.place;
    struct text text = text_slice(cases->scratch.items, cases->scratch.count, place);
    text.is_pinned = true;
    struct scanner *scanner = scanner_new(&text, cases->options);
    bool found = false;
    lockdb_status status =
        scanner ? scanner_next(scanner, &cases->draft, &found, error) : FAIL_NO_MEMORY(error);
    if (status == LOCKDB_OK && found &&
        (status = scanner_next(scanner, &cases->draft, &found, error)) == LOCKDB_OK && found)
        status =
            FAIL_AT(error, &place, "\"input\" holds several cases; give each an object of its own");
    scanner_free(scanner);
    return status;
}

lockdb_status read_json(struct cases *cases, bool *found, lockdb_error *error)
{
    if (!cases->json)
        TRY(start_reader(cases, error));
    struct json_reader *json = cases->json;
    struct json_splitter *splitter = &json->splitter;
    while (splitter->depth == 0) {
        struct token token;
        TRY(token_next(&cases->text, &token, error));
        const bool is_object = token.kind == TOKEN_OPEN && token.text[0] == '{';
        if (token.kind == TOKEN_WORD ||
            (token.kind == TOKEN_OPEN && !is_object && json->nesting.depth > 0))
            return FAIL_AT(error, &token.place,
                           "%s is not a JSON object; write each case as {\"deadends\": [...]}",
                           token_shown(&token).text);
        cases->draft.parts.place = token.place;
        cases->scratch.count = 0;
        memset(json->has_key, 0, sizeof json->has_key);
        TRY(is_object ? json_split_begin(splitter, json->nesting.depth, error)
                      : nesting_follow(&json->nesting, &token, error));
        if (token.kind == TOKEN_END)
            return LOCKDB_OK;
    }
    *found = true;
    while (splitter->depth > 0) {
        TRY(json_split(splitter, error));
        TRY(walk(cases, LEVEL_CASE, (struct excerpt){splitter->copy.items, splitter->copy.count},
                 error));
        json->has_key[FIELD_DEADENDS] &=
            splitter->deadends_depth == 0; /* the next piece goes on with them */
        json_split_resume(splitter);
    }
    return cases->draft.has[FIELD_DEADENDS] || cases->scratch.count == 0 ? LOCKDB_OK
                                                                         : read_input(cases, error);
}
