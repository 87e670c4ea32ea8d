/* Questions as the rows of a table. */
#include "input/questions/batch.h"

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

static ALWAYS_INLINE lockdb_status add_rows(struct questions *questions, size_t names,
                                            size_t starts)
{
    const struct csv *csv = &questions->opening.csv;
    const size_t width = csv->width;
    const struct input_row *rows = csv->rows;
    const struct cell *target = csv_cell(csv, 0, questions->opening.header.column[FIELD_TARGET]);
    const struct cell *name = names ? csv_cell(csv, 0, names) : target;
    const struct cell *start = starts ? csv_cell(csv, 0, starts) : target;
    for (size_t row = 0, count = csv->count; row < count;
         row++, target += width, name += width, start += width) {
        batch_echo(questions, &rows[row]);
        if (starts)
            batch_start(questions, between(start->begin, start->end));
        if (name->has_escapes || target->has_escapes || start->has_escapes)
            TRY(add_odd_row(questions, row, LOCKDB_OK));
        else
            TRY(batch_add(questions, names ? cell_name(name, NULL) : NOTHING,
                          cell_content(target, NULL)));
    }
    return LOCKDB_OK;
}

lockdb_status split_table(struct questions *questions)
{
    struct csv *csv = &questions->opening.csv;
    const size_t names = questions->opening.header.column[COLUMN_OF_SETS];
    const size_t starts = questions->opening.header.column[FIELD_START];
    const bool has_runs =
        csv->width == 1 && !questions->options->pad && !questions->options->appends;
    questions->batch.has_column_of_names = true;
    for (;;) {
        const lockdb_status shape = csv_split(csv, SIZE_MAX, &questions->batch.cause);
        if (csv->count == 0)
            return shape;
        TRY(shape != LOCKDB_OK ? add_odd_row(questions, 0, shape)
            : starts           ? add_rows(questions, names, starts)
            : names            ? add_rows(questions, names, 0)
                               : add_rows(questions, 0, 0));
        if (has_runs) {
            const struct excerpt last = csv->rows[csv->count - 1].text;
            text_arrive(csv->text, last.bytes + last.length);
            TRY(batch_add_run(questions, GAPS_COLUMN));
            csv_start(csv, csv->text, csv->separator);
        }
    }
}
