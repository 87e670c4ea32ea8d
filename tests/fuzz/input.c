/* The readers of cases, targets and pairs. The first byte chooses the options. */
#include "fuzz/fuzz.h"
#include "input/targets/questions.h"
#include "lock/lock.h"
#include "support/reading.h"

static void require_printable(const char *message)
{
    for (; *message; message++)
        REQUIRE((uint8_t)*message >= ' ' && *message != 0x7f);
}

/* Folds every target, and the failure with its place, into one number. */
static uint64_t read_questions(const uint8_t *data, size_t size,
                               const struct input_options *options, bool wants_rows)
{
    struct questions questions;
    lockdb_error error = {""};
    uint64_t sum = 0;
    feed_in_pieces(data, size, wants_rows ? 7 : SIZE_MAX);
    lockdb_status status = questions_open(&questions, "-", options, &error);
    questions.wants_rows = wants_rows;
    for (bool goes_on = status == LOCKDB_OK; goes_on;) {
        struct question question;
        lockdb_code codes[100];
        lockdb_pair cells[99];
        struct plain_span spans[99];
        struct plain_rows rows = {.cells = cells, .spans = spans};
        status = questions_next(&questions, &question, &error);
        goes_on = question.kind != QUESTION_NONE;
        if (question.kind == QUESTION_GOOD && options->has_pairs) /* only its reads are checked */
            questions_peek_rows(&questions, COUNT_OF(spans), &rows);
        if (question.kind != QUESTION_GOOD || options->has_pairs ||
            token_code(&question.target, &options->lock, options->pad, codes, &error) != LOCKDB_OK)
            continue;
        size_t more = wants_rows ? 0 : questions_fast_codes(&questions, codes + 1, 99);
        if (!wants_rows && more == 0) {
            questions_peek_rows(&questions, COUNT_OF(spans), &rows);
            more = plain_rows_codes(&rows, options, codes + 1);
            plain_rows_pass(&questions.text, &rows, more);
        }
        for (size_t i = 0; i <= more; i++)
            sum = 31 * sum + codes[i];
    }
    questions_close(&questions);
    require_printable(error.message);
    for (const char *c = error.message; *c; c++)
        sum = 31 * sum + (uint8_t)*c;
    return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    static const lockdb_lock locks[] = {{4, 10, 0}, {2, 3, 1}, {5, 7, 0}, {4, 10, 0}};
    struct input_options options = {
        .lock = locks[data[0] >> 6],
        .form = (enum form)(data[0] % 8 % 7),
        .column = data[0] >> 6 == 3 ? "x" : NULL,
        .name_column = data[0] % 8 == 7 ? "n" : NULL,
        .pad = data[0] & 8,
        .needs_target = data[0] & 16,
        .needs_answer = data[0] & 32,
    };
    char *reading = reading_in_pieces(data + 1, size - 1, SIZE_MAX, options);
    char *cut = reading_in_pieces(data + 1, size - 1, 7, options);
    require_printable(reading);
    REQUIRE(strcmp(reading, cut) == 0);
    free(cut);
    free(reading);

    options.form =
        options.form == FORM_TABLE || options.form == FORM_LIST ? options.form : FORM_ANY;
    options.is_strict = options.needs_target && !options.name_column && options.form == FORM_ANY;
    options.has_pairs = options.needs_answer;
    REQUIRE(read_questions(data + 1, size - 1, &options, false) ==
            read_questions(data + 1, size - 1, &options, true));
    return 0;
}
