#include "cli/commands/solve.h"
#include "cli/output/messages.h"
#include "cli/session.h"
#include "input/text/lines.h"
#include "input/text/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CURE "give one a line for every case; with --strict, line n is the answer to case n"

struct audit {
    struct solving solving;
    struct rows rows;
    struct text answers; /* from --expected */
    struct lines lines;
    uint64_t cases, wrong;
};

struct expectation {
    bool is_number;
    int32_t number;
    struct shown words; /* what stood in its place */
};

static lockdb_status next_answer(struct audit *audit, struct token *word, lockdb_error *error)
{
    do
        TRY(text_outcome(&audit->answers, token_next(&audit->answers, word, error), error));
    while (word->kind == TOKEN_LINE);
    return LOCKDB_OK;
}

/* Under --strict, whatever is wrong with a line is wrong with the solver that wrote it. */
static lockdb_status next_line(struct audit *audit, struct expectation *expected,
                               lockdb_error *error)
{
    struct token word;
    const bool has_line = lines_read(&audit->lines, 1);
    const struct line line = audit->lines.items[0];
    TRY(text_outcome(&audit->answers, LOCKDB_OK, error));
    const struct excerpt given = between(line.begin, line.end);
    struct text cell = text_over(given);
    expected->words = has_line ? show_quoted(given.bytes, given.length) : (struct shown){"nothing"};
    expected->is_number =
        has_line && !line_is_too_long(&line) && read_only_word(&cell, &word, NULL) == LOCKDB_OK &&
        word.kind == TOKEN_WORD && token_answer(&word, &expected->number, NULL) == LOCKDB_OK;
    return LOCKDB_OK;
}

static lockdb_status find_expected(struct audit *audit, const struct puzzle_case *each,
                                   struct expectation *expected, lockdb_error *error)
{
    expected->is_number = true;
    expected->number = each->expected;
    if (!audit->answers.stream)
        return LOCKDB_OK;
    if (audit->solving.call->input.is_strict)
        return next_line(audit, expected, error);
    struct token word;
    TRY(next_answer(audit, &word, error));
    if (word.kind == TOKEN_END)
        return FAIL_AT(error, &each->place, "%s has no answer left for this case; " CURE,
                       show_bare(word.place.file).text);
    return token_answer(&word, &expected->number, error);
}

static void print_wrong(struct audit *audit, const struct place *place,
                        struct expectation *expected, const struct finding *finding)
{
    struct rows *rows = &audit->rows;
    if (rows->format != FORMAT_TEXT) {
        row_string(rows, "file", place->file);
        row_number(rows, "line", (int64_t)place->line);
        if (expected->is_number)
            row_number(rows, "expected", expected->number);
        else
            row_null(rows, "expected");
        row_finding(rows, finding);
        row_number(rows, "case", (int64_t)audit->cases);
    } else {
        if (expected->is_number)
            *write_number(expected->words.text, expected->number) = '\0';
        output_format("%s:%" PRIu64 ": case %" PRIu64 ": expected %s, but the answer is %d: ",
                      show_bare(place->file).text, place->line, audit->cases, expected->words.text,
                      finding->answer.distance);
        if (finding->route)
            output_route(finding);
        else
            output_string(reason_in_words(finding).text);
    }
    row_end(rows);
}

static lockdb_status check_case(void *context, const struct puzzle_case *each, size_t file)
{
    (void)file;
    struct audit *audit = context;
    struct expectation expected;
    struct finding finding = {.wants_route = true};
    TRY(find_expected(audit, each, &expected, &audit->solving.call->error));
    TRY(solve_case(&audit->solving, each, &finding));
    audit->cases++;
    if (!expected.is_number || finding.answer.distance != expected.number) {
        audit->wrong++;
        print_wrong(audit, &each->place, &expected, &finding);
    }
    lockdb_route_free(finding.route);
    return LOCKDB_OK;
}

static lockdb_status check_all(struct call *call, struct audit *audit)
{
    const char *answers = call->given[OPTION_EXPECTED];
    call->input.needs_answer = !answers;
    if (answers && strcmp(answers, "-") == 0 && strcmp(file_operand(call, 0), "-") == 0)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "the cases and their answers cannot both be standard input; name a file");
    if (answers) {
        TRY(text_open(&audit->answers, answers, &call->input, &call->error));
        lines_start(&audit->lines, &audit->answers, true);
    }
    TRY(each_case(call, &(struct case_visitor){check_case, audit, NULL}));

    struct token word = {.kind = TOKEN_END};
    if (answers && call->input.is_strict) {
        text_arrive(&audit->answers, audit->lines.next);
        if (audit->lines.is_in_long_line)
            text_skip_line(&audit->answers);
    }
    if (answers)
        TRY(next_answer(audit, &word, &call->error));
    if (word.kind != TOKEN_END)
        return FAIL_AT(&call->error, &word.place, "there is no case left for the answer %s; " CURE,
                       token_shown(&word).text);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct audit audit = {
        .rows = {.format = call->format,
                 .csv_header = "file,line,expected," ANSWER_COLUMNS ",path,case"},
    };
    TRY(solving_begin(&audit.solving, call));
    const lockdb_status status = check_all(call, &audit);
    text_close(&audit.answers);
    TRY(status);

    char summary[64];
    snprintf(summary, sizeof summary, "%" PRIu64 " case%s, %" PRIu64 " wrong\n", audit.cases,
             plural(audit.cases), audit.wrong);
    rows_sum_up(&audit.rows, summary);
    call->verdict = audit.wrong > 0 ? EXIT_NO : EXIT_DONE;
    return LOCKDB_OK;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "[FILE...]",
    .summary = "check the expected answers of test cases",
    .details = "Checks each case's expected answer, with no database. Prints each wrong one\n"
               "with a route or a reason as proof, and then exits with 1.\n",
    .example = "  $ echo '[\"8888\"] \"0009\" 9' | lockdb audit\n"
               "  -:1: case 1: expected 9, but the answer is 1: 0000 -> 0009\n"
               "  1 case, 1 wrong\n  [exit 1]\n",
    .options = TAKES(TARGET) | TAKES(EXPECTED) | TAKES(FORMAT) | TAKES_INPUT | TAKES(STRICT),
    .max_operands = ANY_NUMBER,
    .run = run,
};
