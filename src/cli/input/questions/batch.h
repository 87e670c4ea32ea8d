/* What the splitters share: the batch that each adds its rows to. */
#ifndef CLI_INPUT_QUESTIONS_BATCH_H
#define CLI_INPUT_QUESTIONS_BATCH_H

#include "cli/input/opening/opening.h"
#include "cli/input/questions.h"
#include "cli/input/text/values.h"

struct questions {
    struct batch batch; /* first, so that its address is also that of the whole */
    size_t capacity;
    struct text text, copy;
    struct text *trail; /* stays behind the batch's rows, to find their places; one of those */
    struct byte_array name, target, start; /* room to unescape one of each */
    struct opening opening;
    const struct input_options *options;

    answer_fn *answer;
    void *context;
    lockdb_status status; /* of answering; after a failure, nothing more is handed over */
    lockdb_error *error;
};

/* Each splits the rest of the text. Its own failures are explained in the batch's `cause`. */
typedef lockdb_status splitter_fn(struct questions *questions);
splitter_fn split_list, split_lines, split_table, split_objects;

/* False if out of memory, which leaves the room as it was. */
bool batch_reserve(struct questions *questions, size_t rows);
lockdb_status batch_hand_over(struct questions *questions);
void questions_free(struct questions *questions);

/*
 * A splitter gives each row in two calls: this one, and then one of the three below. All its parts
 * stand in the text, unless it ends the batch.
 */
static ALWAYS_INLINE void batch_echo(struct questions *questions, const struct input_row *row)
{
    if (questions->batch.rows)
        questions->batch.rows[questions->batch.count] = *row;
}

static ALWAYS_INLINE void batch_echo_line(struct questions *questions, struct excerpt line,
                                          char separator)
{
    if (questions->batch.rows)
        questions->batch.rows[questions->batch.count] =
            (struct input_row){line, 0, separator, false};
}

/* Likewise, if there is a column of starts. */
static ALWAYS_INLINE void batch_start(struct questions *questions, struct excerpt start)
{
    questions->batch.starts[questions->batch.count] = start;
}

/* For an odd row, or a bad one, whose `cause` is in the batch. */
lockdb_status batch_end(struct questions *questions, struct excerpt name, struct excerpt target,
                        lockdb_status fault);

/* For rows whose targets have been filled in. */
static inline lockdb_status batch_keep(struct questions *questions, size_t count)
{
    questions->batch.count += count;
    return questions->batch.count == questions->capacity ? batch_hand_over(questions) : LOCKDB_OK;
}

static inline lockdb_pair pair_of(struct excerpt name, struct excerpt target)
{
    return (lockdb_pair){name.bytes, target.bytes, (uint32_t)name.length, (uint32_t)target.length};
}

static ALWAYS_INLINE lockdb_status batch_add(struct questions *questions, struct excerpt name,
                                             struct excerpt target)
{
    struct batch *batch = &questions->batch;
    const struct input_options *options = questions->options;
    if (batch->pairs) {
        batch->pairs[batch->count] = pair_of(name, target);
        return batch_keep(questions, 1);
    }
    lockdb_code *code = &batch->targets[batch->count];
    if (!read_bare_code(target, &options->lock, options->pad, code) &&
        read_odd_code(target, &options->lock, options->pad, code, NULL) != LOCKDB_OK)
        return batch_end(questions, name, target, LOCKDB_OK); /* to be refused, with its place */
    return batch_keep(questions, 1);
}

/* Adds the rows of another batch, which was split from the same window. */
lockdb_status batch_add_all(struct questions *questions, const struct batch *more);

/* Reads on from a code that has just been consumed, as long as the codes repeat their pattern. */
lockdb_status batch_add_run(struct questions *questions, enum gap_rules rules);

#endif
