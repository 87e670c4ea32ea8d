#include "input/targets/questions.h"

#include "lock/digest.h"

#include <stdlib.h>

/* Two columns such as id,target are read like a list of pairs: with comments, any separator. */
static lockdb_status settle_pairs(struct questions *questions, lockdb_error *error)
{
    struct opening *opening = &questions->opening;
    const struct header *header = &opening->header;
    if (opening->form != FORM_TABLE || questions->options->name_column)
        return LOCKDB_OK;
    if (header->used == 2 && header->column[FIELD_TARGET] == 2 && !header->column[COLUMN_NAME] &&
        !header->column[COLUMN_CHOSEN])
        opening->form = FORM_LINES;
    else if (!header->column[COLUMN_OF_SETS])
        return FAIL_AT(error, &questions->text.place,
                       "%s has no column called id, set or name; name the one that holds the sets "
                       "with --name-column",
                       show_quoted((const char *)questions->text.at, opening->header_length).text);
    return LOCKDB_OK;
}

lockdb_status questions_open(struct questions *questions, const char *path,
                             const struct input_options *options, lockdb_error *error)
{
    *questions = (struct questions){.options = options,
                                    .opening.form = FORM_LINES,
                                    .lines.is_strict = options->is_strict,
                                    .is_past_header = options->is_strict};
    struct text *text = &questions->text;
    TRY(text_open(text, path, options, error));
    if (!options->is_strict)
        TRY(text_outcome(text, detect_form(text, FIELD_TARGET, options, &questions->opening, error),
                         error));
    if (options->has_pairs)
        TRY(settle_pairs(questions, error));
    const struct header *header = &questions->opening.header;
    if (questions->opening.form == FORM_TABLE)
        questions->layout =
            (struct plain_layout){header->separator, header->cells, header->column[FIELD_TARGET],
                                  header->column[COLUMN_OF_SETS], false};
    else if (options->has_pairs)
        questions->layout = (struct plain_layout){' ', 2, 2, 1, options->is_strict};
    else
        questions->layout = (struct plain_layout){'\t', 1, 1, 0, options->is_strict};
    questions->appended_separator = questions->layout.separator;
    return LOCKDB_OK;
}

void questions_close(struct questions *questions)
{
    text_close(&questions->text);
    free(questions->scratch.items);
    free(questions->unescaped_name.items);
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
    TRY(csv_cell_name(text, &cells.name, &questions->unescaped_name, &cell, error));
    question->name = text_rest(&cell);
    question->name_place = cell.place;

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

/* An id and a target are two words, written in any way that a list allows. */
static bool split_id_pair(struct questions *questions, struct text line, struct question *question)
{
    struct token *id = &questions->id;
    struct token extra;
    bool is_sound;
    do
        is_sound = token_next(&line, id, NULL) == LOCKDB_OK;
    while (is_sound && id->kind == TOKEN_WORD && id->glyphs == 0);
    is_sound &= token_next(&line, &question->target, NULL) == LOCKDB_OK;
    is_sound &= token_next(&line, &extra, NULL) == LOCKDB_OK;
    question->name = (struct excerpt){id->text, id->length};
    question->name_place = id->place;
    question->value = (struct excerpt){question->target.text, question->target.length};
    return is_sound && extra.kind == TOKEN_END && question->target.kind == TOKEN_WORD &&
           is_id_prefix(id->text, id->length);
}

/* A name may hold separators itself, so it is all that stands before the last word. */
static lockdb_status split_named_pair(struct questions *questions, struct text line,
                                      struct question *question, lockdb_error *error)
{
    text_trim(&line, " ,;");
    size_t name_end = 0;
    size_t target = 0;
    for (size_t at = 0, gap;
         line.at + at<line.end; at = gap> at ? gap : at + text_glyph(&line, at).width) {
        gap = text_skip(&line, at, " ,;");
        name_end = gap > at ? at : name_end;
        target = gap > at ? gap : target;
    }
    const bool is_quoted = name_end >= 2 && line.at[0] == '"' && line.at[name_end - 1] == '"';
    const struct token *second = &question->target;
    const bool has_id = !is_quoted && is_id_prefix(questions->id.text, questions->id.length) &&
                        second->kind == TOKEN_WORD && second->digits == second->glyphs &&
                        second->place.column <= line.place.column + name_end;
    if (target == 0 || has_id)
        return FAIL_AT(error, &line.place,
                       "%s is not a pair; write a set's name or id, then a target",
                       show_quoted(question->row.text.bytes, question->row.text.length).text);
    struct text name;
    TRY(csv_cell_text(&line, &(struct cell){is_quoted, name_end - is_quoted, is_quoted},
                      &questions->unescaped_name, &name, error));
    question->name = text_rest(&name);
    question->name_place = line.place;
    question->row.separator = memchr(line.at + name_end, ',', target - name_end) ? ',' : '\t';
    questions->layout.separator =
        (char)(is_one_of(line.at[name_end], ",;\t") ? line.at[name_end] : ' ');
    text_advance(&line, target);
    question->value = text_rest(&line);
    return read_only_word(&line, &question->target, error);
}

static lockdb_status split_pair(struct questions *questions, struct text line,
                                struct question *question, lockdb_error *error)
{
    const struct token *id = &questions->id;
    const bool has_id = split_id_pair(questions, line, question);
    if (id->kind == TOKEN_END && !questions->options->is_strict) {
        question->kind = QUESTION_NONE;
        return LOCKDB_OK;
    }
    const bool may_be_header = !questions->is_past_header;
    questions->is_past_header = true;
    questions->has_whole_id = has_id && id->length == ID_DIGITS;
    for (const char *separator = " \t;,"; *separator; separator++) {
        if (memchr(line.at, *separator, text_rest(&line).length))
            questions->layout.separator = *separator;
    }
    question->row.separator = questions->layout.separator == ',' ? ',' : '\t';
    if (!has_id)
        TRY(split_named_pair(questions, line, question, error));
    questions->appended_separator = question->row.separator;
    const bool is_header =
        may_be_header && (questions->opening.header.cells || is_word(&question->target, "target") ||
                          is_word(&question->target, "code"));
    question->kind = is_header ? QUESTION_HEADER : QUESTION_GOOD;
    return LOCKDB_OK;
}

static lockdb_status next_line(struct questions *questions, struct question *question,
                               lockdb_error *error)
{
    while (question->kind == QUESTION_NONE) {
        struct text line;
        const lockdb_status status = lines_next(&questions->lines, &questions->text, &line, error);
        if (!line.at)
            return status;
        question->kind = QUESTION_BAD;
        question->value = text_rest(&line);
        question->row = (struct input_row){question->value, '\t', 0};
        TRY(status);
        if (questions->options->has_pairs) {
            TRY(split_pair(questions, line, question, error));
        } else {
            TRY(read_only_word(&line, &question->target, error));
            question->kind = QUESTION_GOOD;
        }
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
    if (!feed || feed <= line + TARGET_AT || !is_digit(line[TARGET_AT]))
        return;
    const uint32_t length = (uint32_t)(feed + 1 - line);
    const uint32_t end = length - 1 - (feed[-1] == '\r');
    const char line_end = line[end];
    lockdb_pair *restrict cells = rows->cells;
    struct plain_span *restrict spans = rows->spans;
    uint32_t count = 0;
    for (most = MIN((rest.length - PLAIN_SLACK) / length, most);
         count < most && line[0] >= '0' && line[ID_DIGITS] == separator && line[end] == line_end &&
         line[length - 1] == '\n';
         line += length, count++) {
        cells[count] = (lockdb_pair){line, line + TARGET_AT, ID_DIGITS, end - TARGET_AT};
        spans[count] = (struct plain_span){count * length, (uint16_t)end, 0};
    }
    rows->count = count;
    rows->is_line_a_row = true;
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
    if (rows->count > 0)
        return;
    plain_rows_split(text, &questions->layout, most, rows);
    /* In a list of pairs, a line that begins with a mark may be a comment. */
    for (size_t row = 0; questions->opening.form == FORM_LINES && questions->options->has_pairs &&
                         row < rows->count;
         row++) {
        if (is_one_of(rows->cells[row].name[0], "#/"))
            rows->count = row;
    }
}
