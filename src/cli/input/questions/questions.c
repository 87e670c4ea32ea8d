/* Reads a file of questions, by the splitter that its form calls for. */
#include "cli/input/questions/batch.h"

#include "cli/input/lock_columns.h"

enum { FEW_TARGETS = 1024 }; /* they stay in the nearest cache, with their rows */

static lockdb_status catch_up(void *context, lockdb_error *error)
{
    struct questions *questions = context;
    return error_pass_on(batch_hand_over(questions), questions->error, error);
}

/* Under --strict. It looks no further than the first line, which is owed its reply. */
static lockdb_status detect_strictly(struct questions *questions, enum form *form)
{
    struct text *text = &questions->text;
    text->is_strict = true;
    const size_t length = text_line_end(text, 0, MAX_TOKEN_BYTES);
    struct text line = text_slice(text->at, length, text->place);
    const bool is_empty = text_byte(text, 0) == TEXT_END;
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    *form = text_byte(&line, 0) == '{' && json_begins_at(&line, 0) ? FORM_JSON : FORM_LINES;
    if (*form == FORM_JSON)
        return splitter_open(&questions->splitter, text, 0, ROLE_TARGET, questions->options,
                             &questions->cause);
    if (questions->options->start_column && !is_empty)
        return FAIL_AT(&questions->cause, &text->place,
                       "--strict reads no header, so --start-column needs JSON objects; leave one "
                       "of them out");
    return LOCKDB_OK;
}

static lockdb_status split_file(struct questions *questions, const char *path)
{
    const struct input_options *options = questions->options;
    struct splitter *splitter = &questions->splitter;
    enum form form;
    TRY(text_open(&questions->text, path, options, &questions->cause));
    text_widen(&questions->text, batch_text_bytes(options));
    TRY(options->is_strict ? detect_strictly(questions, &form)
                           : detect_form(&questions->text, ROLE_TARGET, options, &form, splitter,
                                         NULL, &questions->cause));
    questions->keeps_unasked_starts = options->has_pairs && splitter->unjudged &&
                                      (form == FORM_JSON || splitter_doubts_lock(splitter));
    if (!batch_reserve(questions, FEW_TARGETS))
        return FAIL_NO_MEMORY(&questions->cause);
    batch_enlarge(questions);
    text_on_move(&questions->text, catch_up, questions);
    questions->batch.is_json = form == FORM_JSON;
    if (form == FORM_TABLE)
        questions->batch.header =
            (struct input_row){.text = {splitter->header.items, splitter->header.count},
                               .separator = splitter->csv.separator};
    if (form == FORM_TABLE || form == FORM_JSON)
        return split_rows(questions);
    return form == FORM_LINES || !questions->batch.has_codes ? split_lines(questions)
                                                             : split_list(questions);
}

/* The rows that are left come before whatever ended the splitting. */
static lockdb_status finish(struct questions *questions, lockdb_status split)
{
    lockdb_status status = batch_hand_over(questions);
    if (status == LOCKDB_OK)
        status = text_outcome(&questions->text,
                              error_pass_on(split, &questions->cause, questions->error),
                              questions->error);
    questions_free(questions);
    return status;
}

lockdb_status questions_read(const char *path, const struct input_options *options,
                             answer_fn *answer, void *context, lockdb_error *error)
{
    struct questions questions = {
        .options = options, .answer = answer, .context = context, .error = error};
    return finish(&questions, split_file(&questions, path));
}

lockdb_status questions_of_words(const char *const *words, size_t count,
                                 const struct input_options *options, answer_fn *answer,
                                 void *context, lockdb_error *error)
{
    struct questions questions = {.text.place.file = "target",
                                  .options = options,
                                  .answer = answer,
                                  .context = context,
                                  .error = error};
    /* A row is echoed together with its slack, which an argument lacks; so it goes out alone. */
    char row[TEXT_SLACK] = "";
    lockdb_status status = batch_reserve(&questions, options->appends ? 1 : FEW_TARGETS)
                               ? LOCKDB_OK
                               : FAIL_NO_MEMORY(&questions.cause);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++) {
        const size_t length = strlen(words[i]);
        const struct excerpt word = {length < sizeof row ? memcpy(row, words[i], length) : words[i],
                                     length};
        status = batch_add(
            &questions,
            &(struct written_row){NOTHING, word, NOTHING, {.text = word, .separator = '\t'}});
    }
    return finish(&questions, status);
}
