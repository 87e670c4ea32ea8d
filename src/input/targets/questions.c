#include "input/targets/questions.h"

#include "lock/digest.h"

#include <stdlib.h>

lockdb_status questions_open(struct questions *questions, const char *path,
                             const struct input_options *options, lockdb_error *error)
{
    *questions = (struct questions){.options = options, .opening.form = FORM_LINES};
    struct text *text = &questions->text;
    /* A read brings in enough pairs to be worth waking other threads for. */
    TRY(text_open(text, path, options->has_pairs ? 8 * READ_BYTES : READ_BYTES, error));
    if (!options->has_pairs)
        TRY(text_outcome(text, detect_form(text, FIELD_TARGET, options, &questions->opening, error),
                         error));
    const struct header *header = &questions->opening.header;
    if (questions->opening.form == FORM_TABLE)
        questions->layout = (struct plain_layout){header->separator, header->cells,
                                                  header->column[FIELD_TARGET], 0};
    else if (options->has_pairs)
        questions->layout = (struct plain_layout){' ', 2, 2, 1};
    else
        questions->layout = (struct plain_layout){'\t', 1, 1, 0};
    questions->appended_separator = questions->layout.separator;
    return LOCKDB_OK;
}

void questions_close(struct questions *questions)
{
    text_close(&questions->text);
    free(questions->scratch.items);
}

static void consume_row(struct questions *questions)
{
    text_advance(&questions->text, questions->row_bytes);
    questions->row_bytes = 0;
}

static lockdb_status next_in_table(struct questions *questions, struct question *question,
                                   lockdb_error *error)
{
    struct text *text = &questions->text;
    struct row_cells cells;
    const lockdb_status shape = csv_next_row(text, &questions->opening.header, &cells, error);
    if (!cells.row.text.bytes)
        return shape;
    question->row = cells.row;
    questions->row_bytes = cells.row.text.length;
    question->kind = questions->is_past_header ? QUESTION_BAD : QUESTION_HEADER;
    questions->is_past_header = questions->is_inside_line = true;

    if (question->kind == QUESTION_HEADER)
        return shape;

    struct text cell;
    TRY(csv_cell_text(text, &cells.of[FIELD_TARGET], &questions->scratch, &cell, error));
    question->value = text_rest(&cell);
    TRY(shape);
    TRY(read_only_word(&cell, &question->target, error));
    question->kind = QUESTION_GOOD;
    return LOCKDB_OK;
}

/* Copies the line that begins here, and notes whether it has exactly one word. */
static lockdb_status keep_line(struct questions *questions, lockdb_error *error)
{
    const size_t length = text_line_end(&questions->text, 0, MAX_TOKEN_BYTES);
    questions->text.saw_end = false; /* looking ahead to the end is not reaching it */
    struct text line = text_slice(questions->text.at, length, questions->text.place);
    size_t words = 0;
    for (struct token token; (void)token_next(&line, &token, NULL), token.kind != TOKEN_END;)
        words += token.kind == TOKEN_WORD;
    questions->is_alone_on_line = words == 1 && length < MAX_TOKEN_BYTES;
    questions->scratch.count = 0;
    return byte_array_append(&questions->scratch, questions->text.at, length)
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}

static lockdb_status next_in_list(struct questions *questions, struct question *question,
                                  lockdb_error *error)
{
    struct token *token = &question->target;
    do {
        TRY(text_pace(&questions->text));
        if (questions->wants_rows && !questions->is_inside_line)
            TRY(keep_line(questions, error));
        const lockdb_status status = token_next(&questions->text, token, error);
        questions->is_inside_line = token->kind != TOKEN_LINE;
        if (status != LOCKDB_OK && token->kind == TOKEN_LINE)
            question->kind = QUESTION_STRAY_QUOTE;
        TRY(status);
        TRY(nesting_follow(&questions->nesting, token, error));
        if (token->kind == TOKEN_END)
            return LOCKDB_OK;
    } while (token->kind != TOKEN_WORD);

    question->kind = QUESTION_GOOD;
    question->value = (struct excerpt){token->text, token->length};
    const struct excerpt line = {questions->scratch.items, questions->scratch.count};
    question->row =
        (struct input_row){questions->is_alone_on_line ? line : question->value, '\t', 0};
    return LOCKDB_OK;
}

static lockdb_status split_pair(struct questions *questions, struct text line,
                                struct question *question, lockdb_error *error)
{
    struct token *name = &questions->name;
    struct token *target = &question->target;
    struct token extra;
    question->kind = QUESTION_BAD;
    do
        TRY(token_next(&line, name, error));
    while (name->kind == TOKEN_WORD && name->glyphs == 0);
    question->name = (struct excerpt){name->text, name->length};
    question->name_place = name->place;
    TRY(token_next(&line, target, error));
    question->value = (struct excerpt){target->text, target->length};
    TRY(token_next(&line, &extra, error));

    for (const char *separator = " \t,"; *separator; separator++) {
        if (memchr(question->row.text.bytes, *separator, question->row.text.length))
            questions->layout.separator = *separator;
    }
    questions->appended_separator = question->row.separator;
    questions->has_whole_id = name->length == ID_DIGITS && is_id_prefix(name->text, name->length);

    const bool is_header =

        !questions->is_past_header && (is_word(target, "target") || is_word(target, "code"));
    questions->is_past_header |= name->kind != TOKEN_END;
    if (name->kind == TOKEN_END)
        question->kind = QUESTION_NONE;
    else if (extra.kind == TOKEN_END && target->kind == TOKEN_WORD &&
             (is_header || is_id_prefix(name->text, name->length)))
        question->kind = is_header ? QUESTION_HEADER : QUESTION_GOOD;
    else
        return FAIL_AT(error, &name->place, "%s is not a pair; write a set's id, then a target",
                       show_quoted(question->row.text.bytes, question->row.text.length).text);
    return LOCKDB_OK;
}

static lockdb_status next_line(struct questions *questions, struct question *question,
                               lockdb_error *error)
{
    struct text *text = &questions->text;
    while (question->kind == QUESTION_NONE) {
        TRY(text_pace(text));
        if (text_byte(text, 0) == TEXT_END)
            break;
        const size_t length = text_line_end(text, 0, MAX_TOKEN_BYTES + 1);
        if (length > MAX_TOKEN_BYTES)
            return FAIL_AT(error, &text->place,
                           "this line is over 4 KiB; write one id and one target a line");
        const size_t line_end = text_glyph(text, length).width;
        const struct text line = text_slice(text->at, length, text->place);
        question->row =
            (struct input_row){text_rest(&line), memchr(line.at, ',', length) ? ',' : '\t', 0};
        text_advance(text, length + line_end);
        TRY(split_pair(questions, line, question, error));
    }
    return LOCKDB_OK;
}

lockdb_status questions_next(struct questions *questions, struct question *question,
                             lockdb_error *error)
{
    const enum form form = questions->opening.form;
    *question = (struct question){.name.bytes = "", .value.bytes = ""};
    consume_row(questions);
    const lockdb_status status = form == FORM_TABLE   ? next_in_table(questions, question, error)
                                 : form == FORM_LINES ? next_line(questions, question, error)
                                                      : next_in_list(questions, question, error);
    /* What stands right before a failure of the file may be cut short. */
    if (text_outcome(&questions->text, LOCKDB_OK, NULL) != LOCKDB_OK)
        question->kind = QUESTION_NONE;
    return text_outcome(&questions->text, status, error);
}

/* Looks only at what is in the window. */
static bool is_at_line_end(const struct text *text, size_t offset)
{
    return offset < text_rest(text).length && is_one_of(text->at[offset], "\r\n");
}

size_t questions_fast_codes(struct questions *questions, lockdb_code *codes, size_t capacity)
{
    const bool is_table = questions->opening.form == FORM_TABLE;
    consume_row(questions);
    /* Codes of mixed lengths have no pattern, but if they stand one a line they are plain rows. */
    if (questions->wants_rows || !questions->is_inside_line ||
        (is_table && questions->opening.header.cells > 1) ||
        (questions->options->pad && is_at_line_end(&questions->text, 0)))
        return 0;
    return read_fast_codes(&questions->text, &questions->options->lock,
                           is_table ? GAPS_COLUMN : GAPS_LIST, codes, capacity);
}

/*
 * Lines of a whole id and a target are all of one length, so they need no splitting. If one only
 * seems to be such a line, its set is not found, or its target is no code.
 */
static void peek_id_lines(const struct text *text, char separator, size_t most,
                          struct plain_rows *rows)
{
    enum { TARGET_AT = ID_DIGITS + 1, MAX_LINE = TARGET_AT + MAX_WHEELS + 2 };
    const struct excerpt rest = text_rest(text);
    const char *line = rows->text = rest.bytes;
    const char *feed = rest.length > PLAIN_SLACK ? memchr(line, '\n', MAX_LINE) : NULL;
    if (!feed || feed <= line + TARGET_AT)
        return;
    const uint32_t length = (uint32_t)(feed + 1 - line);
    const uint32_t end = length - 1 - (feed[-1] == '\r');
    const char line_end = line[end];
    uint32_t count = 0;
    for (most = MIN((rest.length - PLAIN_SLACK) / length, most);
         count < most && line[0] >= '0' && line[ID_DIGITS] == separator && line[end] == line_end &&
         line[length - 1] == '\n';
         line += length, count++) {
        rows->cells[count] = (lockdb_pair){line, line + TARGET_AT, ID_DIGITS, end - TARGET_AT};
        rows->ends[count] = count * length + end;
    }
    rows->count = count;
}

void questions_peek_rows(struct questions *questions, size_t most, struct plain_rows *rows)
{
    struct text *text = &questions->text;
    consume_row(questions);
    rows->count = 0;
    if (questions->is_inside_line) {
        const size_t closing = text->open_quote != 0;
        if (!is_at_line_end(text, closing) || (closing && *text->at != text->open_quote))
            return;
        text_advance(text, closing + 1);
        text->open_quote = 0;
        questions->is_inside_line = false;
    }
    if (questions->has_whole_id)
        peek_id_lines(text, questions->layout.separator, most, rows);
    if (rows->count == 0)
        plain_rows_split(text, &questions->layout, most, rows);
}
