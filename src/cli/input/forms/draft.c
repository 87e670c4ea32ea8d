/* The case that is being read, which each form fills in part by part. */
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

lockdb_status draft_doubt_target(const struct draft *draft, const struct token *word,
                                 const char *form, lockdb_error *error)
{
    if (!draft->options.wants_sets)
        return LOCKDB_OK;
    return doubt(
        &draft->options, &word->place, "it is a target", form, error,
        "%s follows the list without quotes; if it is a deadend, move it into the brackets",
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
