#include "cli/input/questions/batch.h"

#include <stdio.h>

enum {
    USUAL_PAIRS = 1 << 14,  /* few enough that other threads split the next ones meanwhile */
    ROWS_PER_NAME = 16,     /* or so many, over which the work for each name is spread */
    MOST_PAIRS = 1 << 19,   /* but no more than fit beside a full cache */
    FEW_NAMES = 4096,       /* they stay in a near cache, and from one batch to the next */
    USUAL_STARTS = 1 << 18, /* so that on the standard lock each start has a group */
    NEW_NAMES = 256,
    /* A large batch keeps a query within 256 MiB: its text, its rows, and all with its names. */
    LARGE_TEXT_BYTES = 96 << 20,
    LARGE_ROWS_BYTES = 88 << 20,
    LARGE_BYTES = 232 << 20,
    BYTES_PER_NAME = 124, /* its key, and what the join keeps for it */
    BYTES_PER_PAIR = 32,  /* of text, about */
    MOST_BAD_BYTES = 8 << 20,
};

void questions_free(struct questions *questions)
{
    text_close(&questions->text);
    splitter_close(&questions->splitter);
    dictionary_clear(&questions->batch.names);
    void *const arrays[] = {
        questions->batch.targets, questions->batch.starts,    questions->batch.sets,
        questions->batch.rows,    questions->offsets,         questions->new_names.items,
        questions->bad.items,     questions->bad_texts.items, questions->name.items,
        questions->target.items,  questions->start.items,     questions->batch.unasked_starts};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

/* Here and in the join. */
static size_t bytes_per_row(const struct input_options *options)
{
    return 21 + (options->appends ? sizeof(struct input_row) : 0) +
           (options->start_column ? 24 : 0);
}

#define FIT(array, rows) array_grow(&(array), &(size_t){rows}, rows, sizeof *(array))

bool batch_reserve(struct questions *questions, uint32_t rows)
{
    const struct input_options *options = questions->options;
    struct batch *batch = &questions->batch;
    batch->has_codes = !options->has_pairs && !options->start_column;
    if (rows > questions->room &&
        !(FIT(batch->targets, rows) && (batch->has_codes || FIT(questions->offsets, rows)) &&
          (!options->start_column || FIT(batch->starts, rows)) &&
          (!questions->keeps_unasked_starts || FIT(batch->unasked_starts, rows)) &&
          (!options->appends || FIT(batch->rows, rows)) &&
          (!options->has_pairs ||
           (FIT(batch->sets, rows) &&
            ARRAY_RESERVE(&questions->new_names, questions->answer ? NEW_NAMES : rows)))))
        return false;
    questions->room = MAX(questions->room, rows);
    questions->capacity = rows;
    return true;
}

/* Without the memory for it, it is only slower. */
void batch_size_next(struct questions *questions)
{
    const struct input_options *options = questions->options;
    if (questions->batch.has_codes)
        return;
    /* Each start takes a search in each batch, unless the lock is so small that all can be kept. */
    const bool has_costly_starts =
        options->start_column && (options->has_pairs || code_count(&options->lock) > 10000);
    questions->batch.is_large |= has_costly_starts;
    const bool is_large = questions->batch.is_large;
    const size_t pairs = MAX((size_t)questions->batch.names.count * ROWS_PER_NAME, USUAL_PAIRS);
    const size_t usual = options->start_column ? USUAL_STARTS : MIN(pairs, MOST_PAIRS);
    const size_t rows = is_large ? LARGE_ROWS_BYTES / bytes_per_row(options) : usual;
    if (batch_reserve(questions, (uint32_t)rows) && questions->text.stream)
        text_widen(&questions->text, is_large ? LARGE_TEXT_BYTES : rows * BYTES_PER_PAIR);
}

static bool number_names(struct dictionary *names, const struct excerpt *texts, size_t count,
                         uint32_t *numbers)
{
    for (size_t i = 0; i < count; i++) {
        if ((numbers[i] = dictionary_intern(names, texts[i].bytes, texts[i].length)) == NO_ENTRY)
            return false;
    }
    return true;
}

static void number_new_names(struct questions *questions)
{
    struct batch *batch = &questions->batch;
    const size_t count = questions->new_names.count;
    questions->new_names.count = 0;
    if (!questions->answer)
        questions->status = LOCKDB_STOPPED;
    else if (count > 0 && questions->status == LOCKDB_OK &&
             !number_names(&batch->names, questions->new_names.items, count,
                           batch->sets + batch->count - count))
        questions->status = FAIL_NO_MEMORY(questions->error);
}

lockdb_status batch_hand_over(struct questions *questions)
{
    struct batch *batch = &questions->batch;
    number_new_names(questions);
    /* A row that has met a failure of the file may be cut short. Those before it have gone out. */
    const bool is_cut_short = text_outcome(&questions->text, LOCKDB_OK, NULL) != LOCKDB_OK;
    const bool has_rows = batch->count > 0;
    const bool forgets_names = batch->names.count > MIN(FEW_NAMES, batch->count / 4);
    if (forgets_names)
        dictionary_seal(&batch->names);
    if (questions->status == LOCKDB_OK && (has_rows || batch->header.text.bytes || batch->remark) &&
        !is_cut_short)
        questions->status = questions->answer(questions->context, batch, questions->error);
    batch->header.text = (struct excerpt){0};
    batch->remark = NULL;
    questions->has_had_rows |= has_rows;
    batch->count = 0;
    questions->bad.count = questions->bad_texts.count = questions->next_bad = 0;
    if (questions->status == LOCKDB_OK && has_rows)
        batch_size_next(questions);
    if (forgets_names)
        dictionary_clear(&batch->names);
    return questions->status;
}

static lockdb_status hand_over_if_heavy(struct questions *questions)
{
    const struct batch *batch = &questions->batch;
    const size_t bytes = LARGE_TEXT_BYTES + batch->count * bytes_per_row(questions->options) +
                         (size_t)batch->names.count * BYTES_PER_NAME + batch->names.texts.count;
    const size_t bad_bytes =
        questions->bad_texts.count + questions->bad.count * sizeof(struct bad_row);
    return bytes > LARGE_BYTES || bad_bytes > MOST_BAD_BYTES ? batch_hand_over(questions)
                                                             : questions->status;
}

lockdb_status batch_number_names(struct questions *questions)
{
    number_new_names(questions);
    return hand_over_if_heavy(questions);
}

lockdb_status batch_add_bad(struct questions *questions, const struct written_row *row,
                            bool has_cause)
{
    struct text *text = &questions->text;
    if (!questions->answer)
        return LOCKDB_STOPPED;
    const struct excerpt parts[] = {row->name, row->target, row->start};
    struct bad_row bad = {
        .row = questions->batch.count, .place = text->place, .at = questions->bad_texts.count};
    const struct excerpt whole = row->row.text;
    const bool blames_start = row->start.length > 0 &&
                              read_digits(row->target, questions->options->pad) != LOCKDB_NO_DIGITS;
    const uintptr_t offset =
        (uintptr_t)(blames_start ? row->start : row->target).bytes - (uintptr_t)whole.bytes;
    if (!has_cause && text->stream)
        bad.place =
            text_place_in(text, whole.bytes, whole.bytes + (offset <= whole.length ? offset : 0));
    const char *message = has_cause ? questions->cause.message : "";
    bool has_room = ARRAY_RESERVE(&questions->bad, 1);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        has_room &= byte_array_append(&questions->bad_texts, parts[i].bytes,
                                      bad.lengths[i] = parts[i].length);
    if (!has_room || !byte_array_append(&questions->bad_texts, message, strlen(message) + 1))
        return FAIL_NO_MEMORY(&questions->cause);
    questions->bad.items[questions->bad.count++] = bad;
    TRY(batch_push(questions, row->name, &row->row, LOCKDB_OWN_START, LOCKDB_NO_DIGITS));
    return batch_number_names(questions);
}

lockdb_status batch_add_all(struct questions *questions, const struct questions *piece)
{
    struct batch *batch = &questions->batch;
    const struct batch *more = &piece->batch;
    for (size_t done = 0, count; done < more->count; done += count) {
        TRY(batch_number_names(questions));
        const size_t at = batch->count;
        count = MIN(more->count - done, questions->capacity - at);
        questions->origin = at == 0 ? questions->text : questions->origin;
        memcpy(batch->targets + at, more->targets + done, count * sizeof *more->targets);
        if (!batch->has_codes)
            memcpy(questions->offsets + at, piece->offsets + done, count * sizeof *piece->offsets);
        if (batch->starts)
            memcpy(batch->starts + at, more->starts + done, count * sizeof *more->starts);
        if (batch->unasked_starts)
            memcpy(batch->unasked_starts + at, more->unasked_starts + done,
                   count * sizeof *more->unasked_starts);
        if (batch->rows)
            memcpy(batch->rows + at, more->rows + done, count * sizeof *more->rows);
        if (batch->sets &&
            !number_names(&batch->names, piece->new_names.items + done, count, batch->sets + at))
            return questions->status = FAIL_NO_MEMORY(questions->error);
        TRY(batch_keep(questions, count));
    }
    return LOCKDB_OK;
}

lockdb_status batch_add_run(struct questions *questions, enum gap_rules rules)
{
    struct batch *batch = &questions->batch;
    while (batch->has_codes && !batch->rows) {
        const size_t room = questions->capacity - batch->count;
        const size_t count = read_fast_codes(&questions->text, &questions->options->lock, rules,
                                             batch->targets + batch->count, room);
        batch->count += (uint32_t)count;
        if (count + 1 < room)
            break;
        TRY(batch_hand_over(questions));
    }
    return LOCKDB_OK;
}

uint32_t batch_next_bad(struct batch *batch, uint32_t row)
{
    struct questions *questions = (struct questions *)batch;
    while (questions->next_bad < questions->bad.count &&
           questions->bad.items[questions->next_bad].row < row)
        questions->next_bad++;
    return questions->next_bad < questions->bad.count
               ? questions->bad.items[questions->next_bad].row
               : batch->count;
}

static struct excerpt write_digits(lockdb_digits digits, char text[16])
{
    const int length = digits == LOCKDB_OWN_START
                           ? 0
                           : snprintf(text, 16, "%0*u", (int)MIN(digits_count(digits), MAX_WHEELS),
                                      digits & NUMBER_MASK);
    return (struct excerpt){text, (size_t)length};
}

void batch_recall(struct batch *batch, uint32_t row, struct recalled *recalled)
{
    struct questions *questions = (struct questions *)batch;
    *recalled = (struct recalled){NOTHING, NOTHING, NOTHING, .fault = NULL};
    if (batch_next_bad(batch, row) == row) {
        const struct bad_row *bad = &questions->bad.items[questions->next_bad];
        recalled->name = (struct excerpt){questions->bad_texts.items + bad->at, bad->lengths[0]};
        recalled->target =
            (struct excerpt){recalled->name.bytes + bad->lengths[0], bad->lengths[1]};
        recalled->start =
            (struct excerpt){recalled->target.bytes + bad->lengths[1], bad->lengths[2]};
        const char *message = recalled->start.bytes + bad->lengths[2];
        recalled->fault = *message ? message : NULL;
        recalled->place = bad->place;
    } else if (!batch->has_codes) {
        struct text *origin = &questions->origin;
        text_advance(origin, (uint32_t)(questions->offsets[row] - (uint32_t)(uintptr_t)origin->at));
        recalled->place = origin->place;
        if (batch->sets)
            recalled->name = (struct excerpt){dictionary_text(&batch->names, batch->sets[row]),
                                              dictionary_length(&batch->names, batch->sets[row])};
        recalled->target = write_digits(batch->targets[row], recalled->digits[0]);
        recalled->start = write_digits(batch->starts ? batch->starts[row] : LOCKDB_OWN_START,
                                       recalled->digits[1]);
    }
}
