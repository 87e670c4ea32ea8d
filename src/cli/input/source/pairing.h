/*
 * Gathering the parts that the scanner finds into cases. The last few cases are held back, since
 * later lines may add a part, or use a part again by its variable's name.
 */
#ifndef CLI_INPUT_SOURCE_PAIRING_H
#define CLI_INPUT_SOURCE_PAIRING_H

#include "cli/input/forms/forms.h"
#include "cli/input/source/lexer.h"

enum { HELD_CASES = 128 };

struct part {
    enum {
        PART_NONE,
        PART_CODES, /* a code, or several in a row; a list once it has a bracket */
        PART_NUMBER,
        PART_CASE, /* stands for a held case, or for the one of its parts that `label` names */
    } kind;
    struct label label;
    struct place place;
    uint64_t last_line;
    struct token word;       /* one of the codes, and a faulty one if there is any */
    struct code_array codes; /* the others */
    uint64_t count, serial;
    uint64_t wrapper, item_wrapper; /* the names of the calls around it, and around each code */
    char bracket;
    bool has_real_code; /* it has a real code besides the start */
    bool is_faulty;     /* it has what was meant as a code, and is none */
    bool is_prose;      /* it stands among words, outside all brackets */
    bool is_computed, is_quoted;
    bool is_doubtful;      /* its label may mean something else, as in `start = 0` */
    bool is_compared;      /* it stands beside == */
    bool is_alone;         /* on its line */
    bool is_yaml;          /* a list with a dash before each code */
    bool is_wrapped_oddly; /* in a call that is not known to keep one code as it is */
    struct place change;   /* where code changes it before this use, unless its line is 0 */
};

struct held_case {
    struct part of[FIELD_EXPECTED + 1];
    uint64_t serial, last_line;
    uint64_t result;                    /* the variable that its call was assigned to */
    bool is_lent[FIELD_TARGET + 1];     /* another case has used that part */
    bool is_replaced[FIELD_TARGET + 1]; /* its variable has a new value */
    struct derived {
        uint64_t name;
        struct place place;
    } derived[FIELD_TARGET + 1]; /* another variable, that code has made from that part */
    bool is_called, has_leading_answer;
    bool has_several_answers;
    struct place change; /* where code has changed it before a use, unless its line is 0 */
    struct token remark; /* the answer in a comment, which serves if there is no other */
};

struct pairing {
    const struct input_options *options;
    struct held_case ring[HELD_CASES];
    uint64_t begun, released; /* serials count from 1 */
    struct place other_lock;  /* the last `wheels` or `slots` that is not the lock's */
    uint64_t stated;          /* the cases up to this one are all statements, with no variables */
};

void pairing_free(struct pairing *pairing);

/* NULL once the ring has moved past it. */
struct held_case *pairing_case(struct pairing *pairing, uint64_t serial);

/* A PART_CASE for the variable of that name, or a PART_NONE. */
struct part pairing_variable(struct pairing *pairing, uint64_t name);

/* The variable has a new value, so it no longer stands for anything in that case. */
void pairing_forget(struct pairing *pairing, uint64_t serial, uint64_t name);

/*
 * Code gives the variable `name` a value that it has made from this one, which may be its own. That
 * puts any later use of `name` in doubt.
 */
void pairing_derive(struct pairing *pairing, const struct part *variable, uint64_t name,
                    struct place place);

/* Hands out the oldest case that can no longer change: any up to `final`, and others unasked. */
lockdb_status pairing_release(struct pairing *pairing, uint64_t final, uint64_t in_use,
                              struct draft *draft, bool *found, lockdb_error *error);

lockdb_status fail_computed(const struct place *place, lockdb_error *error);

/* For grouping.c. */

/* Without a label, or across other code, parts belong together only if they are this close. */
enum { NEAR_LINES = 6 };

/* Empties a part that no case has used, with a warning if it has a code. */
void part_leave_out(const struct input_options *options, struct part *part);

/* Adds a part to the case `chosen`, else to the one beside it, else to a new one. Empties it. */
uint64_t pairing_place(struct pairing *pairing, enum field field, struct part *part,
                       uint64_t chosen);

/* The case of a list and a target that stand together. Empties both. 0 if they make none. */
lockdb_status pairing_join(struct pairing *pairing, struct part *list, struct part *target,
                           uint64_t *serial, lockdb_error *error);

/* Gives a case the one bare number beside it; NULL where there are several. */
void pairing_guess_answer(struct pairing *pairing, uint64_t serial, const struct part *number);

#endif
