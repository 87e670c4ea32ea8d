/* What the readers of the forms share. Each reads one case into `current`, or finds the end. */
#ifndef INPUT_FORMS_FORMS_H
#define INPUT_FORMS_FORMS_H

#include "input/cases.h"
#include "input/detect.h"
#include "input/forms/labels.h"
#include "input/text/values.h"

struct brackets_state {
    struct nesting nesting;
    struct token held; /* read, but part of the next case */
    bool is_holding;
    enum field awaited; /* what a word after the last list would be */
};

struct statement_state {
    struct label held;
    bool is_holding;
};

struct cases {
    struct text text;
    const struct input_options *options;
    struct opening opening;
    uint64_t count; /* of the cases handed out */

    struct puzzle_case current;
    struct code_array deadends;
    bool has[FIELD_NONE];

    struct brackets_state brackets;
    struct statement_state statement;
    struct json_reader *json;
    struct byte_array scratch;
};

typedef lockdb_status form_fn(struct cases *cases, bool *found, lockdb_error *error);

form_fn read_json, read_brackets, read_statement, read_table, read_list, read_lines;
void json_reader_free(struct json_reader *json);

void case_begin(struct cases *cases);

/* Data sets keep all sorts of things under "output", which matter only to an audit. */
static inline bool case_ignores(const struct cases *cases, enum field field)
{
    return is_answer(field) && !cases->options->needs_answer;
}

/* Sets the target, the start or an answer. `expected` wins, else the first answer. */
lockdb_status case_set_word(struct cases *cases, enum field field, const struct token *word,
                            lockdb_error *error);

/* Sets any field from a table's cell or a JSON string. Only the deadends may not be empty. */
lockdb_status case_set_cell(struct cases *cases, enum field field, struct text *cell,
                            lockdb_error *error);

#endif
