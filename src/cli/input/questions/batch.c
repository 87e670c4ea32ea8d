#include "cli/input/questions/batch.h"

#include <stdio.h>

/*
 * Each table is loaded or searched once for a batch, so a batch is large unless all its questions
 * are about one set, from one start or on a lock so small that every start's table is kept. It ends
 * at so many rows, at so much text, or when a read would block. The other limits keep a query
 * within 256 MiB whatever its rows hold.
 */
enum {
    MOST_ROWS = 1 << 22,
    MOST_TEXT_BYTES = 96 << 20,
    MOST_ROW_BYTES = 88 << 20,
    MOST_BAD_BYTES = 8 << 20,
    MOST_BYTES = 232 << 20, /* of text, rows and names together */
    BYTES_PER_NAME = 128,   /* its key, and what the join keeps for it */
    NEW_NAMES = 256,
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

/* In the batch, in the answers and in the join. */
static size_t bytes_per_row(const struct questions *questions)
{
    const size_t question = sizeof(uint32_t) + sizeof(lockdb_digits); /* its set and its target */
    const size_t answer = sizeof(int32_t) + sizeof(uint8_t);          /* a distance and a reason */
    const size_t places = 2 * sizeof(uint32_t); /* in the text and its group */
    const size_t start = sizeof(lockdb_digits) + 2 * (question + sizeof(uint32_t)); /* to sort by */
    return question + answer + places +
           (questions->options->appends ? sizeof(struct input_row) : 0) +
           (questions->options->start_column ? start : 0) +
           (questions->keeps_unasked_starts ? sizeof(lockdb_digits) : 0);
}

#define FIT(array, rows) array_grow(&(array), &(size_t){rows}, rows, sizeof *(array))

bool batch_reserve(struct questions *questions, uint32_t rows)
{
    const struct input_options *options = questions->options;
    struct batch *batch = &questions->batch;
    batch->reader = questions;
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

/* So that on a small lock each start has a group. All its starts' tables are kept. */
enum { SMALL_LOCK_CODES = 10000, SMALL_LOCK_ROWS = 1 << 18, USUAL_ROW_BYTES = 32 };

static bool is_small_lock(const struct input_options *options)
{
    return !options->has_pairs && code_count(&options->lock) <= SMALL_LOCK_CODES;
}

size_t batch_text_bytes(const struct input_options *options)
{
    if (!options->has_pairs && !options->start_column)
        return 0;
    return is_small_lock(options) ? SMALL_LOCK_ROWS * USUAL_ROW_BYTES : MOST_TEXT_BYTES;
}

void batch_enlarge(struct questions *questions)
{
    const size_t rows = MIN(MOST_ROWS, MOST_ROW_BYTES / bytes_per_row(questions));
    if (!questions->batch.has_codes)
        batch_reserve(questions,
                      is_small_lock(questions->options) ? SMALL_LOCK_ROWS : (uint32_t)rows);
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
    dictionary_seal(&batch->names);
    if (questions->status == LOCKDB_OK && (has_rows || batch->header.text.bytes || batch->remark) &&
        !is_cut_short)
        questions->status = questions->answer(questions->context, batch, questions->error);
    batch->header.text = (struct excerpt){0};
    batch->remark = NULL;
    questions->has_had_rows |= has_rows;
    batch->count = 0;
    questions->bad.count = questions->bad_texts.count = questions->next_bad = 0;
    dictionary_clear(&batch->names);
    return questions->status;
}

static lockdb_status hand_over_if_heavy(struct questions *questions)
{
    const struct batch *batch = &questions->batch;
    const size_t text_bytes =
        batch->count > 0 && !batch->has_codes
            ? (size_t)((const char *)questions->text.end - questions->first_row)
            : 0;
    const size_t bytes = text_bytes + batch->count * bytes_per_row(questions) +
                         (size_t)batch->names.count * BYTES_PER_NAME + batch->names.texts.count;
    const size_t bad_bytes =
        questions->bad_texts.count + questions->bad.count * sizeof(struct bad_row);
    return bytes > MOST_BYTES || bad_bytes > MOST_BAD_BYTES ? batch_hand_over(questions)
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

/* For `count` rows of a piece, from its row `first` on. */
static void add_offsets(struct questions *questions, const struct questions *piece, size_t first,
                        size_t count)
{
    if (questions->batch.count == 0)
        batch_begin_at(questions, piece->first_row);
    const uint32_t shift = (uint32_t)(piece->first_row - questions->first_row);
    uint32_t *offsets = questions->offsets + questions->batch.count;
    for (size_t i = 0; i < count; i++)
        offsets[i] = piece->offsets[first + i] + shift;
}

lockdb_status batch_add_all(struct questions *questions, const struct questions *piece)
{
    struct batch *batch = &questions->batch;
    const struct batch *more = &piece->batch;
    for (size_t done = 0, count; done < more->count; done += count) {
        TRY(batch_number_names(questions));
        const size_t at = batch->count;
        count = MIN(more->count - done, questions->capacity - at);
        memcpy(batch->targets + at, more->targets + done, count * sizeof *more->targets);
        if (!batch->has_codes)
            add_offsets(questions, piece, done, count);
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
    struct questions *questions = batch->reader;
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
    struct questions *questions = batch->reader;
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
        text_advance(origin, (size_t)(questions->first_row + questions->offsets[row] -
                                      text_rest(origin).bytes));
        recalled->place = origin->place;
        if (batch->sets)
            recalled->name = (struct excerpt){dictionary_text(&batch->names, batch->sets[row]),
                                              dictionary_length(&batch->names, batch->sets[row])};
        recalled->target = write_digits(batch->targets[row], recalled->digits[0]);
        recalled->start = write_digits(batch->starts ? batch->starts[row] : LOCKDB_OWN_START,
                                       recalled->digits[1]);
    }
}
