/* What the readers of the forms share. Each reads one case into `draft`, or finds the end. */
#ifndef CLI_INPUT_FORMS_FORMS_H
#define CLI_INPUT_FORMS_FORMS_H

#include "base/hash.h"
#include "cli/input/forms/draft.h"
#include "cli/input/opening/opening.h"
#include "cli/input/source/scanner.h"
#include "cli/input/text/json.h"

struct brackets_state {
    struct nesting nesting;
    struct token held;        /* read, but part of the next case */
    struct token bare_target; /* with no quotes and no answer yet; else its kind is TOKEN_END */
    bool is_holding, is_in_list;
    uint32_t lists, last_size; /* in the innermost group, and the codes of the last */
    bool has_warned;
    enum field awaited; /* what a word after the last list would be */
};

struct list_state {
    struct nesting nesting;
    bool is_closed, has_warned;
    uint64_t last_line, crowded_line; /* that had a code, and that had several */
    struct token last;                /* if it is the one code below a line of several */
};

struct table_state {
    uint64_t groups[MAX_GROUP_COLUMNS]; /* hashes of the last row's cells */
    bool has_warned;
};

/* A name without its letter case, its full-width forms, or a stop at its end. */
struct plain_name {
    const struct hashed *written;
    struct hashed name;
};

/* The rows that share a name. */
struct named_rows {
    struct named_rows *next; /* in order of first row */
    struct place place;
    struct code_array deadends;
    struct plain_name *plain; /* NULL if an earlier set has the same */
    struct hashed name;
};

struct long_table_state {
    struct hash_table by_name, by_plain_name;
    struct named_rows *first, *last;
};

struct cases {
    struct text text;
    const struct input_options *options;
    struct opening opening;
    uint64_t count;           /* of the cases met */
    struct byte_array header; /* the text of a table's */
    struct input_row row;     /* the last case, if it is a row; it is yet to be consumed */

    struct draft draft;

    struct brackets_state brackets;
    struct list_state list;
    struct table_state table;
    struct long_table_state long_table;
    struct scanner *source;
    struct json json;
    struct byte_array scratch;
};

typedef lockdb_status form_fn(struct cases *cases, bool *found, lockdb_error *error);

form_fn read_json, read_brackets, read_table, read_long_table, read_list;
void long_table_free(struct long_table_state *state);

/* Looks at the first object. False if the text is better read as source. */
bool json_holds_a_case(struct cases *cases);

#endif
