/* What the readers of the forms share. Each reads one case into `draft`, or finds the end. */
#ifndef CLI_INPUT_FORMS_FORMS_H
#define CLI_INPUT_FORMS_FORMS_H

#include "base/dictionary.h"
#include "cli/input/cases.h"
#include "cli/input/detect.h"

/* The case that is being read, and what every form's reader has to work with. */

struct draft {
    struct input_options options; /* with the lock of this case */
    lockdb_lock given_lock;
    struct puzzle_case parts; /* all but the deadends */
    struct code_array deadends;
    struct byte_array route;
    struct dictionary names;
    ARRAY_OF(const char *) name_list;
    bool has[FIELD_NONE];
};

void draft_begin(struct draft *draft);
void draft_free(struct draft *draft);

static inline lockdb_set draft_set(const struct draft *draft)
{
    return (lockdb_set){draft->parts.set.lock, draft->deadends.items, draft->deadends.count};
}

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
lockdb_status draft_doubt_target(const struct draft *draft, const struct token *word,
                                 const char *form, lockdb_error *error);

/* A failure lacks its place. */
lockdb_status draft_add_name(struct draft *draft, struct excerpt name, lockdb_error *error);

/* Sets any field from a table's cell or a JSON string. Only the deadends may not be empty. */
lockdb_status draft_set_cell(struct draft *draft, enum field field, struct text *cell,
                             lockdb_error *error);

/* The forms `source` and `statement`: cases as literals in any program or prose. */

struct scanner;

/* It notes the text's first code, unless that is NULL. NULL if out of memory. */
struct scanner *scanner_new(struct text *text, const struct input_options *options,
                            struct first_code *first_code);
void scanner_free(struct scanner *scanner);

/* Adds the next case to `draft`, unless the text has ended. */
lockdb_status scanner_next(struct scanner *scanner, struct draft *draft, bool *found,
                           lockdb_error *error);

struct brackets_state {
    struct nesting nesting;
    struct token held;        /* read, but part of the next case */
    struct token bare_target; /* with no quotes and no answer yet; else its kind is TOKEN_END */
    bool is_holding, is_in_list;
    uint32_t lists, last_size; /* in the innermost group, and the codes of the last */
    bool has_bare_code;        /* in the last list */
    enum field awaited;        /* what a word after the last list would be */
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

    ARRAY_OF(struct gathered) sets; /* in order of first row, as their names are numbered */
    size_t handed_out;
    struct dictionary names, spellings, folded;
    struct code_array set_of_spelling;
    uint64_t groups[MAX_GROUPS], groups_sum; /* hashes of the first row's cells in such columns */
};

struct unanswered_case {
    uint64_t fingerprint;
    struct place place;
};

/* In source, a case may lack its answer if it also stands in the file with one. */
struct unanswered {
    struct dictionary answered; /* the bytes of their fingerprints */
    ARRAY_OF(struct unanswered_case) cases;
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
    struct unanswered unanswered;
    struct first_code first_code;
    struct byte_array scratch;
};

typedef lockdb_status form_fn(struct cases *cases, bool *found, lockdb_error *error);

form_fn read_case_row, read_code_rows, read_brackets, read_list;

/* With the slack that the JSON walker needs. NULL if out of memory. */
char *walkable_copy(struct excerpt piece);

/*
 * An "input" that is a string or an array holds the case as a statement or a call would. Reads up
 * to two cases from that of the row in hand.
 */
lockdb_status read_input(struct cases *cases, struct draft *draft, size_t *count,
                         lockdb_error *error);

/* Looks at the first rows, and sets their kind; or the form, where another reads them better. */
lockdb_status classify_rows(struct cases *cases, lockdb_error *error);
void rows_free(struct rows_state *state);

#endif
