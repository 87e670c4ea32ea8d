/*
 * What `query` is asked: targets, or pairs of a set and a target. They are split into batches, in
 * bounded memory. A batch is handed over when it is full, and before more is read, so no row waits
 * for the next.
 */
#ifndef CLI_INPUT_QUESTIONS_H
#define CLI_INPUT_QUESTIONS_H

#include "base/dictionary.h"
#include "cli/input/input.h"

/* One row, as it was written. */
struct written_row {
    struct excerpt name, target, start;
    struct input_row row;
};

struct questions;

struct batch {
    struct input_row header; /* comes before the rows, unless its bytes are NULL */
    const char *remark;      /* a fault that comes before them and is no row's; or NULL */
    bool is_json;

    uint32_t count;
    bool has_codes;                /* there is one lock and one start, so `targets` are its codes */
    lockdb_digits *targets;        /* LOCKDB_NO_DIGITS in each bad row */
    lockdb_digits *starts;         /* with a column of them */
    lockdb_digits *unasked_starts; /* among pairs, with one that no option asks for */
    uint32_t *sets;                /* among pairs: the numbers of their names */
    struct dictionary names;
    struct input_row *rows; /* if the options append; TEXT_SLACK bytes may be loaded past each */

    struct questions *reader; /* that made it, and can recall its rows */
};

typedef lockdb_status answer_fn(void *context, struct batch *batch, lockdb_error *error);

/* "-" is standard input. */
lockdb_status questions_read(const char *path, const struct input_options *options,
                             answer_fn *answer, void *context, lockdb_error *error);

/* The same for targets that are a word each. */
lockdb_status questions_of_words(const char *const *words, size_t count,
                                 const struct input_options *options, answer_fn *answer,
                                 void *context, lockdb_error *error);

/* The first row from `row` on that could not be read, or the count. Ask for rows in order. */
uint32_t batch_next_bad(struct batch *batch, uint32_t row);

struct recalled {
    struct excerpt name, target, start;
    struct place place;
    const char *fault; /* with its place; NULL if only the row's set can tell what is wrong */
    char digits[2][16];
};

/* What is known of a row that has failed. Ask for them in order. */
void batch_recall(struct batch *batch, uint32_t row, struct recalled *recalled);

#endif
