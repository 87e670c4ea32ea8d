/* What the readers of the forms share. Each reads one case into `draft`, or finds the end. */
#ifndef CLI_INPUT_FORMS_FORMS_H
#define CLI_INPUT_FORMS_FORMS_H

#include "cli/input/detect.h"
#include "cli/input/source/scanner.h"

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

/* The rows of one set, in a table with a code a row. */
struct gathered {
    struct place place;
    struct code_array deadends;
};

struct rows_state {
    enum { ROWS_OF_CASES, ROWS_OF_CODES } kind;
    bool has_warned;

    struct {
        struct gathered *items; /* in order of first row, as their names are numbered */
        size_t count, capacity;
    } sets;
    size_t handed_out;
    struct dictionary names, spellings, folded;
    struct code_array set_of_spelling;
    uint64_t groups[MAX_GROUPS], groups_sum; /* hashes of the first row's cells in such columns */
};

struct cases {
    struct text text;
    const struct input_options *options;
    enum form form;
    uint64_t count;       /* of the cases met */
    struct input_row row; /* the last case, if it is a row; it is yet to be consumed */
    struct draft draft;

    struct splitter splitter;
    struct rows_state rows;
    struct brackets_state brackets;
    struct list_state list;
    struct scanner *source;
    struct byte_array scratch;
};

typedef lockdb_status form_fn(struct cases *cases, bool *found, lockdb_error *error);

form_fn read_case_row, read_code_rows, read_brackets, read_list;

/* Looks at the first rows, and sets their kind; or the form, for JSON that is better read as
 * source. */
lockdb_status classify_rows(struct cases *cases, lockdb_error *error);
void rows_free(struct rows_state *state);

#endif
