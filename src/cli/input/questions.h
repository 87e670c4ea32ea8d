/*
 * What `query` is asked: targets, or pairs of a set and a target. They are split into batches, in
 * constant memory. A batch is handed over when it is full, at an odd row, and before more is read,
 * so no row waits for the next.
 */
#ifndef CLI_INPUT_QUESTIONS_H
#define CLI_INPUT_QUESTIONS_H

#include "cli/input/input.h"

/* One row, as it was written. */
struct question {
    struct excerpt name, target, start;
    struct input_row row;
};

struct batch {
    struct input_row header; /* comes before the rows, unless its bytes are NULL */

    size_t count;
    lockdb_code *targets;   /* for one set, whose lock is known */
    lockdb_pair *pairs;     /* for many sets; only its set can tell whether a target is a code */
    struct excerpt *starts; /* with a column of them; the rows are then pairs, even for one set */
    struct input_row *rows; /* if the options append; TEXT_SLACK bytes may be loaded past each */

    bool has_column_of_names, is_json;

    /* The row that ends the batch, if any: a bad one, or one that is not in the text as it is
     * meant. */
    const struct question *odd;
    lockdb_status fault; /* of that row; without one, of a stray quote, which is owed no reply */
    lockdb_error cause;

    bool wants_more; /* whoever answers sets this, to get larger batches from now on */
};

typedef lockdb_status answer_fn(void *context, struct batch *batch, lockdb_error *error);

/* "-" is standard input. */
lockdb_status questions_read(const char *path, const struct input_options *options,
                             answer_fn *answer, void *context, lockdb_error *error);

/* The same for targets that are a word each. */
lockdb_status questions_of_words(const char *const *words, size_t count, answer_fn *answer,
                                 void *context, lockdb_error *error);

/* Where a cell of the batch stands. Ask for them in order. */
struct place batch_place(struct batch *batch, const char *cell);

#endif
