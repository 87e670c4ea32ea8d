#include "cli/commands/solve.h"
#include "cli/output/messages.h"
#include "cli/session.h"
#include "input/text/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct audit {
    struct solving solving;
    struct text answers; /* from --expected */
    uint64_t cases, wrong;
};

static lockdb_status next_answer(struct audit *audit, struct token *word, lockdb_error *error)
{
    do {
        while (text_pace(&audit->answers) == INPUT_PAUSED)
            TRY(heed_pause(audit->solving.call, audit->answers.source));
        TRY(text_outcome(&audit->answers, token_next(&audit->answers, word, error), error));
    } while (word->kind == TOKEN_LINE);
    return LOCKDB_OK;
}

static lockdb_status find_expected(struct audit *audit, const struct puzzle_case *each,
                                   int32_t *expected, lockdb_error *error)
{
    *expected = each->expected;
    if (!audit->answers.stream)
        return LOCKDB_OK;
    struct token word;
    TRY(next_answer(audit, &word, error));
    if (word.kind == TOKEN_END)
        return FAIL_AT(error, &each->place,
                       "%s has no answer left for this case; give one a line for every case",
                       show_bare(word.place.file).text);
    return token_answer(&word, expected, error);
}

static void print_wrong(struct rows *rows, const struct place *place, int32_t expected,
                        const struct finding *finding)
{
    if (rows->format != FORMAT_TEXT) {
        row_string(rows, "file", place->file);
        row_number(rows, "line", (int64_t)place->line);
        row_number(rows, "expected", expected);
        row_finding(rows, finding);
    } else {
        output_format("%s:%" PRIu64 ": expected %d, but the answer is %d: ",
                      show_bare(place->file).text, place->line, expected, finding->answer.distance);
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
    int32_t expected;
    struct finding finding = {.wants_route = true};
    TRY(find_expected(audit, each, &expected, &audit->solving.call->error));
    TRY(solve_case(&audit->solving, each, &finding));
    audit->cases++;
    if (finding.answer.distance != expected) {
        audit->wrong++;
        print_wrong(&audit->solving.rows, &each->place, expected, &finding);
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
    if (answers)
        TRY(text_open(&audit->answers, answers, READ_BYTES, &call->error));
    TRY(each_case(call, &(struct case_visitor){check_case, NULL, audit}));

    struct token word = {.kind = TOKEN_END};
    if (answers)
        TRY(next_answer(audit, &word, &call->error));
    if (word.kind != TOKEN_END)
        return FAIL_AT(&call->error, &word.place,
                       "there is no case left for the answer %s; give one a line for every case",
                       token_shown(&word).text);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct audit audit = {0};
    TRY(solving_begin(&audit.solving, call, "file,line,expected," ANSWER_COLUMNS ",path"));
    const lockdb_status status = check_all(call, &audit);
    text_close(&audit.answers);
    TRY(status);

    char summary[64];
    snprintf(summary, sizeof summary, "%" PRIu64 " case%s, %" PRIu64 " wrong\n", audit.cases,
             plural(audit.cases), audit.wrong);
    rows_finish(&audit.solving.rows);
    if (call->format == FORMAT_TEXT) {
        output_string(summary);
    } else {
        output_flush();
        fputs(summary, stderr);
    }
    call->verdict = audit.wrong > 0 ? EXIT_NO : EXIT_DONE;
    return LOCKDB_OK;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "[FILE...]",
    .summary = "check the expected answers of test cases",
    .details = "Checks each case's expected answer, with no database. Prints each wrong one with\n"
               "a route or a reason as proof, and then exits with 1.\n",
    .example = "  $ echo '[\"8888\"] \"0009\" 9' | lockdb audit\n"
               "  -:1: expected 9, but the answer is 1: 0000 -> 0009\n"
               "  1 case, 1 wrong\n  [exit 1]\n",
    .options = TAKES(TARGET) | TAKES(EXPECTED) | TAKES(FORMAT) | TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .run = run,
};
