#include "cli/input/questions/batch.h"

#include "base/memory.h"

enum {
    BYTES_PER_PAIR = 20, /* of text, about */
    /* With a full cache of tables, these keep a query within 256 MiB. */
    MOST_ROWS = 1 << 20,
    MOST_ECHOED_ROWS = 3 << 18,
};

void questions_free(struct questions *questions)
{
    text_close(&questions->text);
    csv_free(&questions->opening.csv);
    free(questions->batch.targets);
    free(questions->batch.pairs);
    free(questions->batch.rows);
    free(questions->batch.starts);
    free(questions->name.items);
    free(questions->target.items);
    free(questions->start.items);
}

bool batch_reserve(struct questions *questions, size_t rows)
{
    const struct input_options *options = questions->options;
    struct batch *batch = &questions->batch;
    const size_t most = options->appends ? MOST_ECHOED_ROWS : MOST_ROWS;
    rows = MIN(rows, options->start_column ? most / 2 : most);
    size_t old[] = {questions->capacity, questions->capacity, questions->capacity};
    const bool has_room =
        (options->has_pairs || options->start_column
             ? array_grow(&batch->pairs, &old[0], rows, sizeof *batch->pairs)
             : array_grow(&batch->targets, &old[0], rows, sizeof *batch->targets)) &&
        (!options->appends || array_grow(&batch->rows, &old[1], rows, sizeof *batch->rows)) &&
        (!options->start_column ||
         array_grow(&batch->starts, &old[2], rows, sizeof *batch->starts));
    questions->capacity = has_room ? rows : questions->capacity;
    if (options->has_pairs && questions->text.stream)
        text_widen(&questions->text, questions->capacity * BYTES_PER_PAIR);
    return has_room;
}

lockdb_status batch_hand_over(struct questions *questions)
{
    struct batch *batch = &questions->batch;
    const bool is_empty =
        !batch->header.text.bytes && !batch->count && !batch->odd && !batch->fault;
    /* A row that has met a failure of the file may be cut short. Those before it have gone out. */
    const bool is_cut_short = text_outcome(&questions->text, LOCKDB_OK, NULL) != LOCKDB_OK;
    if (questions->status == LOCKDB_OK && !is_empty && !is_cut_short)
        questions->status = questions->answer(questions->context, batch, questions->error);
    if (batch->wants_more) /* without the memory, it is only slower */
        batch_reserve(questions, 2 * questions->capacity);
    batch->header.text = (struct excerpt){0};
    batch->count = 0;
    batch->odd = NULL;
    batch->fault = LOCKDB_OK;
    batch->wants_more = false;
    return questions->status;
}

lockdb_status batch_end(struct questions *questions, struct excerpt name, struct excerpt target,
                        lockdb_status fault)
{
    struct batch *batch = &questions->batch;
    struct question odd = {.name = name, .target = target};
    if (batch->rows)
        odd.row = batch->rows[batch->count];
    if (batch->starts)
        odd.start = batch->starts[batch->count];
    batch->odd = &odd;
    batch->fault = fault;
    return batch_hand_over(questions);
}

lockdb_status batch_add_all(struct questions *questions, const struct batch *more)
{
    struct batch *batch = &questions->batch;
    for (size_t done = 0, count; done < more->count; done += count) {
        const size_t at = batch->count;
        count = MIN(more->count - done, questions->capacity - at);
        if (batch->targets)
            memcpy(batch->targets + at, more->targets + done, count * sizeof *more->targets);
        if (batch->pairs)
            memcpy(batch->pairs + at, more->pairs + done, count * sizeof *more->pairs);
        if (batch->starts)
            memcpy(batch->starts + at, more->starts + done, count * sizeof *more->starts);
        if (batch->rows)
            memcpy(batch->rows + at, more->rows + done, count * sizeof *more->rows);
        TRY(batch_keep(questions, count));
    }
    return LOCKDB_OK;
}

lockdb_status batch_add_run(struct questions *questions, enum gap_rules rules)
{
    struct batch *batch = &questions->batch;
    while (batch->targets && !batch->rows) {
        const size_t room = questions->capacity - batch->count;
        const size_t count = read_fast_codes(&questions->text, &questions->options->lock, rules,
                                             batch->targets + batch->count, room);
        batch->count += count;
        if (count + 1 < room)
            break;
        TRY(batch_hand_over(questions));
    }
    return LOCKDB_OK;
}

struct place batch_place(struct batch *batch, const char *cell)
{
    struct text *text = ((struct questions *)batch)->trail;
    const size_t offset = (uintptr_t)cell - (uintptr_t)text->at;
    text_advance(text, offset <= text_rest(text).length ? offset : 0);
    return text->place;
}
