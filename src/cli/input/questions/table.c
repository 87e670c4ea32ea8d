/* Questions as rows: those of a table, or JSON objects. */
#include "cli/input/questions/batch.h"

#include "cli/input/lock_columns.h"

static lockdb_status read_cells(struct questions *questions, size_t row,
                                struct written_row *written)
{
    const struct input_options *options = questions->options;
    const struct splitter *splitter = &questions->splitter;
    lockdb_error *cause = &questions->cause;
    const role_set needed = only_role(ROLE_TARGET) | roles_asked_for(options);
    if (splitter->is_json)
        TRY(splitter_check(splitter, needed, needed, cause));
    TRY(splitter_value(splitter, row, ROLE_NAME, &questions->name, &written->name, cause));
    TRY(splitter_value(splitter, row, ROLE_TARGET, &questions->target, &written->target, cause));
    return options->start_column ? splitter_value(splitter, row, ROLE_START, &questions->start,
                                                  &written->start, cause)
                                 : LOCKDB_OK;
}

/* A piece may pass what tells nothing, but only the owner sees the rows in order. */
static lockdb_status note_unasked_start(struct questions *questions, size_t row)
{
    struct splitter *splitter = &questions->splitter;
    const role_set unjudged = splitter->unjudged;
    if (questions->options->has_pairs)
        questions->unasked_start = splitter_unasked_start(splitter, row);
    else
        TRY(splitter_judge_lock(splitter, row, &questions->cause));
    return questions->answer || splitter->unjudged == unjudged ? LOCKDB_OK : LOCKDB_STOPPED;
}

/* Any row can go this way. `shape` is what the splitter has said of it. */
static lockdb_status add_row(struct questions *questions, size_t row, lockdb_status shape)
{
    struct splitter *splitter = &questions->splitter;
    struct written_row written = {NOTHING, NOTHING, NOTHING, splitter->rows[row]};
    questions->unasked_start = LOCKDB_OWN_START;
    if (shape == LOCKDB_OK && splitter_doubts_lock(splitter))
        TRY(note_unasked_start(questions, row));
    const lockdb_status status =
        shape != LOCKDB_OK && splitter->is_json ? shape : read_cells(questions, row, &written);
    if (status != LOCKDB_INVALID)
        TRY(status);
    if (shape != LOCKDB_OK || status != LOCKDB_OK)
        return batch_add_bad(questions, &written, true);
    TRY(batch_add(questions, &written));
    return written.name.bytes == questions->name.items ? batch_number_names(questions) : LOCKDB_OK;
}

/* The inner loop for a table of one set. It takes the rows from `row` on that have a bare code. */
static size_t take_targets(struct questions *questions, size_t row)
{
    const struct splitter *splitter = &questions->splitter;
    struct batch *batch = &questions->batch;
    const lockdb_lock lock = questions->options->lock;
    const bool pad = questions->options->pad;
    const size_t width = splitter->width;
    const size_t most = MIN(splitter->count - row, questions->capacity - batch->count);
    const struct cell *cell = splitter_cell(splitter, row, ROLE_TARGET);
    lockdb_code *codes = batch->targets + batch->count;
    size_t count = 0;
    for (;
         count < most && read_bare_code(between(cell->begin, cell->end), &lock, pad, &codes[count]);
         cell += width)
        count++;
    return count;
}

/* The same with a column of starts. */
static size_t take_starts_and_targets(struct questions *questions, size_t row)
{
    const struct splitter *splitter = &questions->splitter;
    struct batch *batch = &questions->batch;
    const bool pad = questions->options->pad;
    const size_t width = splitter->width;
    const size_t most = MIN(splitter->count - row, questions->capacity - batch->count);
    const struct cell *start = splitter_cell(splitter, row, ROLE_START);
    const struct cell *target = splitter_cell(splitter, row, ROLE_TARGET);
    const struct input_row *rows = splitter->rows + row;
    if (batch->count == 0)
        batch_begin_at(questions, rows->text.bytes);
    size_t count = 0;
    for (size_t at = batch->count; count < most; count++, at++, start += width, target += width) {
        batch->starts[at] = digits_read(start->begin, (size_t)(start->end - start->begin), pad);
        batch->targets[at] = digits_read(target->begin, (size_t)(target->end - target->begin), pad);
        questions->offsets[at] = (uint32_t)(rows[count].text.bytes - questions->first_row);
        if (batch->starts[at] == LOCKDB_NO_DIGITS || batch->targets[at] == LOCKDB_NO_DIGITS)
            break;
    }
    return count;
}

/* How many rows from `row` on an inner loop has filled in. */
static size_t take_plain_rows(struct questions *questions, size_t row)
{
    const struct splitter *splitter = &questions->splitter;
    struct batch *batch = &questions->batch;
    if (batch->sets || splitter->is_json || splitter_doubts_lock(splitter))
        return 0;
    const size_t count =
        batch->starts ? take_starts_and_targets(questions, row) : take_targets(questions, row);
    if (batch->rows)
        memcpy(batch->rows + batch->count, splitter->rows + row, count * sizeof *batch->rows);
    return count;
}

static lockdb_status add_rows(struct questions *questions)
{
    for (size_t row = 0, count; row < questions->splitter.count; row += MAX(count, 1)) {
        count = take_plain_rows(questions, row);
        TRY(count > 0 ? batch_keep(questions, count) : add_row(questions, row, LOCKDB_OK));
    }
    return LOCKDB_OK;
}

static lockdb_status split_all(struct questions *questions, struct pieces *pieces, bool has_runs)
{
    struct splitter *splitter = &questions->splitter;
    for (;;) {
        const lockdb_status shape = splitter_next(splitter, SIZE_MAX, &questions->cause);
        if (splitter->count == 0)
            return shape;
        TRY(shape == LOCKDB_OK ? add_rows(questions) : add_row(questions, 0, shape));
        bool has_moved = has_runs;
        if (has_runs) {
            const struct excerpt last = splitter->rows[splitter->count - 1].text;
            text_arrive(&questions->text, last.bytes + last.length);
            const uint64_t line = questions->text.place.line;
            TRY(batch_add_run(questions, GAPS_COLUMN));
            splitter->csv.rows_split += questions->text.place.line - line;
        } else if (splitter->json.array.depth == 0) {
            TRY(pieces_split(pieces, splitter_end(splitter), &has_moved));
        }
        if (has_moved)
            splitter_restart(splitter);
    }
}

lockdb_status split_rows(struct questions *questions)
{
    const struct input_options *options = questions->options;
    const struct splitter *splitter = &questions->splitter;
    const bool has_runs = splitter->csv.width == 1 && !options->pad && !options->appends;
    const bool is_alone =
        has_runs || splitter->headless.count > 0 || (splitter->is_json && options->is_strict);
    struct pieces *pieces = is_alone ? NULL : pieces_new(questions, split_rows);
    const lockdb_status status = split_all(questions, pieces, has_runs);
    pieces_free(pieces);
    return status;
}
