/* The case that is being read, and what every form's reader has to work with. */
#ifndef CLI_INPUT_FORMS_DRAFT_H
#define CLI_INPUT_FORMS_DRAFT_H

#include "base/dictionary.h"
#include "cli/input/cases.h"
#include "cli/input/input.h"
#include "cli/input/text/values.h"

struct draft {
    struct input_options options; /* with the lock of this case */
    lockdb_lock given_lock;
    struct puzzle_case parts; /* all but the deadends */
    struct code_array deadends;
    struct byte_array route;
    struct dictionary names;
    struct {
        const char **items;
        size_t count, capacity;
    } name_list;
    bool has[FIELD_NONE];
};

void draft_begin(struct draft *draft);
void draft_free(struct draft *draft);

/* Completes `parts`. */
lockdb_status draft_finish(struct draft *draft, lockdb_error *error);

/* The first field that is needed and missing, or FIELD_NONE. */
enum field draft_lack(const struct draft *draft);

/* Data sets keep all sorts of things under "output", which matter only to an audit. */
static inline bool draft_ignores(const struct draft *draft, enum field field)
{
    return is_answer(field) && !reads_answers(&draft->options);
}

/* Sets the target, the start or an answer. `expected` wins, else the first answer. */
lockdb_status draft_set_word(struct draft *draft, enum field field, const struct token *word,
                             lockdb_error *error);

/* For a bare code that only its position makes a target, where targets are not used. */
void draft_doubt_target(const struct draft *draft, const struct token *word);

/* A failure lacks its place. */
lockdb_status draft_add_name(struct draft *draft, struct excerpt name, lockdb_error *error);

/* Sets any field from a table's cell or a JSON string. Only the deadends may not be empty. */
lockdb_status draft_set_cell(struct draft *draft, enum field field, struct text *cell,
                             lockdb_error *error);

#endif
