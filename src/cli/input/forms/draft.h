/* The case that is being read, and what every form's reader has to work with. */
#ifndef CLI_INPUT_FORMS_DRAFT_H
#define CLI_INPUT_FORMS_DRAFT_H

#include "cli/input/cases.h"
#include "cli/input/input.h"
#include "cli/input/text/values.h"
#include "lock/name.h"

struct draft {
    const struct input_options *options;
    struct puzzle_case parts; /* all but the deadends */
    struct code_array deadends;
    struct code_array route;
    struct shown stray_word;
    bool has[FIELD_NONE], has_route;
    char name[MAX_NAME_BYTES + 1];
};

void draft_begin(struct draft *draft);

/* The first field that is needed and missing, or FIELD_NONE. */
enum field draft_lack(const struct draft *draft);

/* Data sets keep all sorts of things under "output", which matter only to an audit. */
static inline bool draft_ignores(const struct draft *draft, enum field field)
{
    return is_answer(field) && !reads_answers(draft->options);
}

/* Sets the target, the start or an answer. `expected` wins, else the first answer. */
lockdb_status draft_set_word(struct draft *draft, enum field field, const struct token *word,
                             lockdb_error *error);

/* For a bare code that only its position makes a target, where targets are not used. */
void draft_doubt_target(const struct draft *draft, const struct token *word);

lockdb_status draft_set_name(struct draft *draft, struct excerpt name, struct place place,
                             lockdb_error *error);

void draft_set_kind(struct draft *draft, struct excerpt kind);

/* Adds the words of a cell or a string to the route, whatever they are. */
lockdb_status draft_add_route(struct draft *draft, struct excerpt words, lockdb_error *error);

/* Adds the one code of a table's cell or a JSON string to the deadends. */
lockdb_status draft_add_code(struct draft *draft, struct text *cell, lockdb_error *error);

/* Sets any field from a table's cell or a JSON string. Only the deadends may not be empty. */
lockdb_status draft_set_cell(struct draft *draft, enum field field, struct text *cell,
                             lockdb_error *error);

#endif
