/* Questions as the rows of a table. */
#include "cli/input/questions/pieces.h"

static lockdb_status add_odd_row(struct questions *questions, size_t row, lockdb_status shape)
{
    const struct csv *csv = &questions->opening.csv;
    const size_t *columns = questions->opening.header.column;
    text_arrive(csv->text, csv->rows[row].text.bytes);
    const struct excerpt name =
        columns[COLUMN_OF_SETS]
            ? cell_name(csv_cell(csv, row, columns[COLUMN_OF_SETS]), &questions->name)
            : NOTHING;
    const struct excerpt target =
        cell_content(csv_cell(csv, row, columns[FIELD_TARGET]), &questions->target);
    const struct excerpt start =
        columns[FIELD_START]
            ? cell_content(csv_cell(csv, row, columns[FIELD_START]), &questions->start)
            : NOTHING;
    if (!name.bytes || !target.bytes || !start.bytes)
        return FAIL_NO_MEMORY(&questions->batch.cause);
    batch_echo(questions, &csv->rows[row]);
    if (columns[FIELD_START])
        batch_start(questions, start);
    return batch_end(questions, name, target, shape);
}

/* Each of these two fills in up to `most` rows from `first` on, and stops before an odd one. */
static size_t take_targets(struct questions *questions, size_t first, size_t most)
{
    const struct csv *csv = &questions->opening.csv;
    const lockdb_lock lock = questions->options->lock;
    const bool pad = questions->options->pad;
    const size_t width = csv->width;
    const struct cell *cell = csv_cell(csv, first, questions->opening.header.column[FIELD_TARGET]);
    lockdb_code *codes = questions->batch.targets + questions->batch.count;
    for (size_t i = 0; i < most; i++, cell += width) {
        const struct excerpt target = between(cell->begin, cell->end);
        if (!read_bare_code(target, &lock, pad, &codes[i]) &&
            (cell->has_escapes ||
             read_odd_code(target, &questions->options->lock, pad, &codes[i], NULL) != LOCKDB_OK))
            return i;
    }
    return most;
}

static size_t take_pairs(struct questions *questions, size_t first, size_t most)
{
    const struct csv *csv = &questions->opening.csv;
    const size_t *columns = questions->opening.header.column;
    const struct batch batch = questions->batch;
    const size_t width = csv->width;
    const struct cell *target = csv_cell(csv, first, columns[FIELD_TARGET]);
    const bool has_names = columns[COLUMN_OF_SETS];
    const struct cell *name = has_names ? csv_cell(csv, first, columns[COLUMN_OF_SETS]) : target;
    const struct cell *start = batch.starts ? csv_cell(csv, first, columns[FIELD_START]) : target;
    for (size_t i = 0; i < most; i++, target += width, name += width, start += width) {
        if (name->has_escapes || target->has_escapes || start->has_escapes)
            return i;
        batch.pairs[batch.count + i] =
            pair_of(has_names ? cell_name(name, NULL) : NOTHING, cell_content(target, NULL));
        if (batch.starts)
            batch.starts[batch.count + i] = cell_content(start, NULL);
    }
    return most;
}

static lockdb_status add_rows(struct questions *questions)
{
    const struct csv *csv = &questions->opening.csv;
    struct batch *batch = &questions->batch;
    for (size_t row = 0; row < csv->count;) {
        const size_t most = MIN(csv->count - row, questions->capacity - batch->count);
        const size_t count = (batch->pairs ? take_pairs : take_targets)(questions, row, most);
        if (batch->rows)
            memcpy(batch->rows + batch->count, csv->rows + row, count * sizeof *csv->rows);
        row += count;
        TRY(batch_keep(questions, count));
        if (count < most)
            TRY(add_odd_row(questions, row++, LOCKDB_OK));
    }
    return LOCKDB_OK;
}

static bool has_runs(const struct questions *questions)
{
    const struct input_options *options = questions->options;
    return questions->opening.csv.width == 1 && !options->pad && !options->appends;
}

static lockdb_status split_all(struct questions *questions, struct pieces *pieces)
{
    struct csv *csv = &questions->opening.csv;
    for (;;) {
        const lockdb_status shape = csv_split(csv, SIZE_MAX, &questions->batch.cause);
        if (csv->count == 0)
            return shape;
        TRY(shape == LOCKDB_OK ? add_rows(questions) : add_odd_row(questions, 0, shape));
        bool has_moved = has_runs(questions);
        if (has_moved) {
            const struct excerpt last = csv->rows[csv->count - 1].text;
            text_arrive(csv->text, last.bytes + last.length);
            TRY(batch_add_run(questions, GAPS_COLUMN));
        } else {
            TRY(pieces_split(pieces, csv->next, &has_moved));
        }
        if (has_moved)
            csv_start(csv, csv->text, csv->separator);
    }
}

static bool split_piece(struct questions *piece, const void *model)
{
    const struct opening *opening = model;
    struct csv *csv = &piece->opening.csv;
    piece->opening.header = opening->header;
    csv->options = piece->options;
    csv->keeps_gaps = opening->csv.keeps_gaps;
    csv->takes_surplus = opening->csv.takes_surplus;
    csv->has_warned = opening->csv.has_warned;
    csv_start(csv, &piece->text, opening->csv.separator);
    return csv_set_width(csv, opening->csv.width, NULL) == LOCKDB_OK &&
           split_all(piece, NULL) == LOCKDB_OK && csv->has_warned == opening->csv.has_warned;
}

lockdb_status split_table(struct questions *questions)
{
    struct pieces *pieces =
        has_runs(questions) ? NULL : pieces_new(questions, split_piece, &questions->opening);
    questions->batch.has_column_of_names = true;
    const lockdb_status status = split_all(questions, pieces);
    pieces_free(pieces);
    return status;
}
