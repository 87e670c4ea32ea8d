#include "cli/input/opening/detect.h"
#include "cli/input/questions/batch.h"

#include <stdlib.h>

enum {
    BATCH_TARGETS = 1024,  /* they stay in the nearest cache, with their rows */
    BATCH_PAIRS = 1 << 14, /* enough to be worth waking other threads for */
};

static lockdb_status catch_up(void *context, lockdb_error *error)
{
    struct questions *questions = context;
    return error_pass_on(batch_hand_over(questions), questions->error, error);
}

/* It looks no further than the line, which is owed its reply. */
static bool is_json_line(struct text *text)
{
    const size_t length = text_line_end(text, 0, MAX_TOKEN_BYTES);
    struct text line = text_slice(text->at, length, text->place);
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    return text_byte(&line, 0) == '{' && json_begins_at(&line, 0);
}

static lockdb_status split_file(struct questions *questions, const char *path)
{
    const struct input_options *options = questions->options;
    struct opening *opening = &questions->opening;
    lockdb_error *cause = &questions->batch.cause;
    questions->trail = &questions->text;
    TRY(text_open(&questions->text, path, options, cause));
    if (!batch_reserve(questions, options->has_pairs ? BATCH_PAIRS : BATCH_TARGETS))
        return FAIL_NO_MEMORY(cause);
    if (options->is_strict)
        opening->form = is_json_line(&questions->text) ? FORM_JSON : FORM_LINES;
    else
        TRY(opening_read(&questions->text, FIELD_TARGET, options, opening, cause));
    if (options->start_column && opening->form != FORM_JSON && opening->form != FORM_TABLE &&
        text_byte(&questions->text, 0) != TEXT_END)
        return FAIL_AT(cause, &questions->text.place,
                       "--strict reads no header, so --start-column needs JSON objects; leave one "
                       "of them out");
    text_on_move(&questions->text, catch_up, questions);
    if (opening->form == FORM_TABLE)
        questions->batch.header = *opening->csv.rows;
    if (opening->form == FORM_TABLE && header_is_of_pairs(&opening->header, options)) {
        text_advance(&questions->text, questions->batch.header.text.length);
        return split_lines(questions);
    }
    return opening->form == FORM_TABLE   ? split_table(questions)
           : opening->form == FORM_JSON  ? split_objects(questions)
           : opening->form == FORM_LINES ? split_lines(questions)
                                         : split_list(questions);
}

/* The rows that are left come before whatever ended the splitting. */
static lockdb_status finish(struct questions *questions, lockdb_status split)
{
    lockdb_status status = batch_hand_over(questions);
    if (status == LOCKDB_OK) {
        error_pass_on(split, &questions->batch.cause, questions->error);
        status = text_outcome(&questions->text, split, questions->error);
    }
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

lockdb_status questions_of_words(const char *const *words, size_t count, answer_fn *answer,
                                 void *context, lockdb_error *error)
{
    struct questions questions = {.text = text_slice("", 0, (struct place){.file = "target"})};
    questions.trail = &questions.text;
    for (size_t i = 0; i < count; i++) {
        const struct excerpt word = {words[i], strlen(words[i])};
        questions.batch.fault = LOCKDB_OK;
        questions.batch.odd =
            &(struct question){.target = word, .row = {.text = word, .separator = '\t'}};
        TRY(answer(context, &questions.batch, error));
    }
    return LOCKDB_OK;
}
