/* What the splitters share: the batch that each adds its rows to. */
#ifndef CLI_INPUT_QUESTIONS_BATCH_H
#define CLI_INPUT_QUESTIONS_BATCH_H

#include "cli/input/detect.h"
#include "cli/input/questions.h"

/* Its name, target, start and message follow one another in `bad_texts`. */
struct bad_row {
    uint32_t row;
    struct place place;
    size_t at, lengths[3];
};

struct questions {
    struct batch batch;
    uint32_t capacity, room; /* the rows that this batch may have, and that its arrays can hold */
    uint32_t *offsets;       /* unless it has codes: where each row begins, from `first_row` on */
    const char *first_row;
    struct text origin;                 /* stays behind the rows, to find their places */
    ARRAY_OF(struct excerpt) new_names; /* of the last rows, which have yet to get their numbers */
    ARRAY_OF(struct bad_row) bad;
    size_t next_bad;
    bool has_had_rows;
    bool keeps_unasked_starts;
    lockdb_digits unasked_start; /* of the row that is being added */
    struct byte_array bad_texts;

    struct text text;
    struct splitter splitter;
    struct byte_array name, target, start; /* room to unescape one of each */
    const struct input_options *options;
    lockdb_error cause; /* of a splitter's own failure */

    answer_fn *answer; /* NULL in a piece, which stops at anything but a plain row */
    void *context;
    lockdb_status status; /* of answering; after a failure, nothing more is handed over */
    lockdb_error *error;
};

/* Each splits the rest of the text. */
typedef lockdb_status splitter_fn(struct questions *questions);
splitter_fn split_list, split_lines, split_rows;

/* Makes a batch of up to that many rows. False if out of memory, which leaves it as it was. */
bool batch_reserve(struct questions *questions, uint32_t rows);

/* Makes it as large as its questions gain by. Without the memory for that, it is only slower. */
void batch_enlarge(struct questions *questions);

/* How much text it may wait for; 0 if each read will do. */
size_t batch_text_bytes(const struct input_options *options);

lockdb_status batch_hand_over(struct questions *questions);
void questions_free(struct questions *questions);

/* For rows that have been filled in. */
static inline lockdb_status batch_keep(struct questions *questions, size_t count)
{
    questions->batch.count += (uint32_t)count;
    return questions->batch.count == questions->capacity ? batch_hand_over(questions) : LOCKDB_OK;
}

/* Gives the new names their numbers, after which their texts may go. */
lockdb_status batch_number_names(struct questions *questions);

/* For a row whose `cause` is in `questions`, if it `has_cause`; else its codes cannot be read. */
lockdb_status batch_add_bad(struct questions *questions, const struct written_row *row,
                            bool has_cause);

/* The rows of a batch all stand in one window, at or after the text's place. */
static inline void batch_begin_at(struct questions *questions, const char *row)
{
    questions->origin = questions->text;
    questions->first_row = row;
}

static ALWAYS_INLINE lockdb_status batch_push(struct questions *questions, struct excerpt name,
                                              const struct input_row *row, lockdb_digits start,
                                              lockdb_digits target)
{
    struct batch *batch = &questions->batch;
    const uint32_t at = batch->count;
    batch->targets[at] = target;
    if (batch->rows)
        batch->rows[at] = *row;
    if (batch->has_codes)
        return batch_keep(questions, 1);
    if (at == 0)
        batch_begin_at(questions, row->text.bytes);
    questions->offsets[at] = (uint32_t)(row->text.bytes - questions->first_row);
    if (batch->starts)
        batch->starts[at] = start;
    if (batch->unasked_starts)
        batch->unasked_starts[at] = questions->unasked_start;
    if (batch->sets)
        questions->new_names.items[questions->new_names.count++] = name;
    TRY(batch_keep(questions, 1));
    return batch->sets && questions->new_names.count == questions->new_names.capacity
               ? batch_number_names(questions)
               : LOCKDB_OK;
}

/* The row must stand in the window. If its name does not, follow with batch_number_names. */
static ALWAYS_INLINE lockdb_status batch_add(struct questions *questions,
                                             const struct written_row *row)
{
    const struct input_options *options = questions->options;
    lockdb_digits target;
    lockdb_digits start = LOCKDB_OWN_START;
    if (!questions->batch.has_codes)
        target = read_digits(row->target, options->pad);
    else if (read_code(row->target, &options->lock, options->pad, &target, NULL) != LOCKDB_OK)
        target = LOCKDB_NO_DIGITS;
    if (row->start.length > 0 &&
        (start = read_digits(row->start, options->pad)) == LOCKDB_NO_DIGITS &&
        is_blank(row->start, " \"'"))
        start = LOCKDB_OWN_START;
    if (target == LOCKDB_NO_DIGITS || start == LOCKDB_NO_DIGITS)
        return batch_add_bad(questions, row, false);
    return batch_push(questions, row->name, &row->row, start, target);
}

/* Adds the rows of a piece of the same window. */
lockdb_status batch_add_all(struct questions *questions, const struct questions *piece);

/* Reads on from a code that has just been consumed, as long as the codes repeat their pattern. */
lockdb_status batch_add_run(struct questions *questions, enum gap_rules rules);

/* pieces.c. NULL if there is only one thread to use, or no memory. */
struct pieces *pieces_new(struct questions *questions, splitter_fn *split);
void pieces_free(struct pieces *pieces);

/*
 * Takes rows from `row` on, for as far as it pays: often not at all. If it has moved the text, that
 * stands after them. `pieces` may be NULL.
 */
lockdb_status pieces_split(struct pieces *pieces, const char *row, bool *has_moved);

#endif
