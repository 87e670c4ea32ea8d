#include "input/targets/targets.h"

#include <stdlib.h>

lockdb_status targets_open(struct targets *targets, const char *path,
                           const struct input_options *options, bool wants_rows,
                           lockdb_error *error)
{
    *targets =
        (struct targets){.options = options, .wants_rows = wants_rows, .token.kind = TOKEN_LINE};
    TRY(text_open(&targets->text, path, error));
    const lockdb_status status =
        detect_form(&targets->text, FIELD_TARGET, options, &targets->opening, error);
    if (targets->opening.form == FORM_TABLE)
        targets->row_bytes = targets->opening.header_length;
    return text_outcome(&targets->text, status, error);
}

void targets_close(struct targets *targets)
{
    text_close(&targets->text);
    free(targets->scratch.items);
}

static void consume_row(struct targets *targets)
{
    text_advance(&targets->text, targets->row_bytes);
    targets->row_bytes = 0;
}

static lockdb_status next_in_table(struct targets *targets, struct target *target,
                                   lockdb_error *error)
{
    struct text *text = &targets->text;
    const struct header *header = &targets->opening.header;
    consume_row(targets);
    struct row_cells row;
    const lockdb_status shape = csv_next_row(text, header, &row, error);
    if (row.count == 0)
        return shape;
    targets->row_bytes = row.length;

    struct text cell;
    TRY(csv_cell_text(text, &row.of[FIELD_TARGET], &targets->scratch, &cell, error));
    *target = (struct target){
        .kind = TARGET_BAD,
        .value = {(const char *)cell.at, (size_t)(cell.end - cell.at)},
        .row = {(const char *)text->at, row.length},
        .missing_cells = row.count < header->cells ? header->cells - row.count : 0,
    };
    TRY(shape);
    TRY(read_only_code(&cell, targets->options, &target->code, error));
    target->kind = TARGET_GOOD;
    return LOCKDB_OK;
}

/* Copies the line that begins here, if it has exactly one word. */
static lockdb_status keep_line(struct targets *targets, lockdb_error *error)
{
    const size_t length = text_line_end(&targets->text, 0, MAX_TOKEN_BYTES);
    targets->text.saw_end = false; /* looking ahead to the end is not reaching it */
    struct text line = text_slice(targets->text.at, length, targets->text.place);
    size_t words = 0;
    for (struct token token; (void)token_next(&line, &token, NULL), token.kind != TOKEN_END;)
        words += token.kind == TOKEN_WORD;
    targets->is_alone_on_line = words == 1 && length < MAX_TOKEN_BYTES;
    targets->scratch.count = 0;
    return byte_array_append(&targets->scratch, targets->text.at, length) ? LOCKDB_OK
                                                                          : FAIL_NO_MEMORY(error);
}

static lockdb_status next_in_list(struct targets *targets, struct target *target,
                                  lockdb_error *error)
{
    struct token *token = &targets->token;
    do {
        TRY(text_pace(&targets->text));
        if (targets->wants_rows && token->kind == TOKEN_LINE)
            TRY(keep_line(targets, error));
        const lockdb_status status = token_next(&targets->text, token, error);
        if (status != LOCKDB_OK && token->kind == TOKEN_LINE)
            target->kind = TARGET_STRAY_QUOTE;
        TRY(status);
        TRY(nesting_follow(&targets->nesting, token, error));
        if (token->kind == TOKEN_END)
            return LOCKDB_OK;
    } while (token->kind != TOKEN_WORD || (token->glyphs == 0 && targets->nesting.depth == 0));

    *target = (struct target){.kind = TARGET_BAD, .value = {token->text, token->length}};
    target->row = targets->is_alone_on_line
                      ? (struct excerpt){targets->scratch.items, targets->scratch.count}
                      : target->value;
    TRY(token_code(token, targets->options, &target->code, error));
    target->kind = TARGET_GOOD;
    return LOCKDB_OK;
}

lockdb_status targets_next(struct targets *targets, struct target *target, lockdb_error *error)
{
    const bool is_table = targets->opening.form == FORM_TABLE;
    target->kind = TARGET_NONE;
    const lockdb_status status =
        is_table ? next_in_table(targets, target, error) : next_in_list(targets, target, error);
    /* What stands right before a failure of the file may be cut short. */
    if (text_outcome(&targets->text, LOCKDB_OK, NULL) != LOCKDB_OK)
        target->kind = TARGET_NONE;
    targets->may_run =
        target->kind == TARGET_GOOD && (!is_table || targets->opening.header.cells == 1);
    return text_outcome(&targets->text, status, error);
}

size_t targets_run(struct targets *targets, lockdb_code *codes, size_t capacity)
{
    if (!targets->may_run)
        return 0;
    consume_row(targets);
    return read_fast_codes(&targets->text, &targets->options->lock,
                           targets->opening.form == FORM_TABLE ? GAPS_COLUMN : GAPS_LIST, codes,
                           capacity);
}
