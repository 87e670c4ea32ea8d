#include "cli/commands/solve.h"
#include "cli/input/text/lines.h"
#include "cli/input/text/values.h"
#include "cli/output/messages.h"
#include "cli/report.h"
#include "cli/session.h"

#include <string.h>

#define COLUMNS "file,line,expected," ANSWER_COLUMNS ",path,case"
#define CURE "give one a line for every case; with --strict, line n is the answer to case n"

struct audit {
    struct solving solving;
    struct report report;
    struct text answers; /* from --expected */
    struct lines lines;
};

static lockdb_status next_answer(struct audit *audit, struct token *word, lockdb_error *error)
{
    do
        TRY(text_outcome(&audit->answers, token_next(&audit->answers, word, error), error));
    while (word->kind == TOKEN_LINE);
    return LOCKDB_OK;
}

/* Under --strict, whatever is wrong with a line is wrong with the solver that wrote it. */
static lockdb_status next_line(struct audit *audit, struct claim *claim, lockdb_error *error)
{
    struct token word;
    const bool has_line = lines_read(&audit->lines, 1);
    const struct line line = audit->lines.items[0];
    TRY(text_outcome(&audit->answers, LOCKDB_OK, error));
    const struct excerpt given = between(line.begin, line.end);
    struct text cell = text_over(given);
    claim->words = has_line && !is_blank(given, " ") ? show_quoted(given.bytes, given.length)
                                                     : (struct shown){"no answer"};
    const bool is_number =
        has_line && !line_is_too_long(&line) && read_only_word(&cell, &word, NULL) == LOCKDB_OK &&
        word.kind == TOKEN_WORD && token_answer(&word, &claim->number, NULL) == LOCKDB_OK;
    claim->is = is_number ? CLAIM_NUMBER : CLAIM_OTHER;
    return LOCKDB_OK;
}

static lockdb_status find_claim(struct audit *audit, const struct puzzle_case *each,
                                struct claim *claim, lockdb_error *error)
{
    claim->is = each->has_expected || audit->answers.stream ? CLAIM_NUMBER : CLAIM_ABSENT;
    claim->number = each->expected;
    if (!audit->answers.stream)
        return LOCKDB_OK;
    if (audit->solving.call->input.is_strict)
        return next_line(audit, claim, error);
    struct token word;
    TRY(next_answer(audit, &word, error));
    if (word.kind == TOKEN_END)
        return FAIL_AT(error, &each->place, "%s has no answer left for this case; " CURE,
                       show_bare(word.place.file).text);
    return token_answer(&word, &claim->number, error);
}

static lockdb_status check_case(void *context, const struct puzzle_case *each, size_t file)
{
    (void)file;
    struct audit *audit = context;
    lockdb_error *error = &audit->solving.call->error;
    struct claim claim;
    struct finding right = {.wants_route = true};
    struct grade grade;
    grade.fault = NULL;
    grade.words.message[0] = '\0';
    TRY(find_claim(audit, each, &claim, error));
    TRY(solve_case(&audit->solving, each, &right));
    const lockdb_status status =
        audit->report.has_routes ? grade_route(each, &right, &grade, error) : LOCKDB_OK;
    if (!grade.fault && claim.is != CLAIM_ABSENT &&
        (claim.is == CLAIM_OTHER || claim.number != right.answer.distance))
        grade.fault = "wrong-answer";
    if (status == LOCKDB_OK)
        report_case(&audit->report, each, &claim, &right, &grade);
    lockdb_route_free(right.route);
    return status;
}

static lockdb_status check_all(struct call *call, struct audit *audit)
{
    const char *answers = call->given[OPTION_EXPECTED];
    call->input.takes_answer = !answers;
    call->input.needs_answer = !answers && !call->input.route_column;
    if (call->input.is_strict && !answers)
        say("warning: --strict is for the lines of --expected FILE, and changes nothing without "
            "it");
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
    const bool has_routes = call->input.route_column;
    struct audit audit = {
        .report = {
            .rows = {.format = call->format, .csv_header = has_routes ? COLUMNS ",fault" : COLUMNS},
            .is_of_solver = call->given[OPTION_EXPECTED],
            .has_routes = has_routes}};
    TRY(solving_begin(&audit.solving, call));
    const lockdb_status status = check_all(call, &audit);
    text_close(&audit.answers);
    TRY(status);
    report_finish(&audit.report);
    call->verdict = audit.report.wrong > 0 ? EXIT_NO : EXIT_DONE;
    return LOCKDB_OK;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "[FILE...]",
    .summary = "check the expected answers of test cases",
    .details = "Checks each case's expected answer, with no database. Prints each wrong one\n"
               "with a route or a reason as proof, and then exits with 1. With --route-column\n"
               "it checks each case's route, and names its first fault.\n",
    .example = "  $ echo '[\"8888\"] \"0009\" 9' | lockdb audit\n"
               "  -:1: case 1: expected 9, but the answer is 1: 0000 -> 0009\n"
               "  1 case, 1 wrong\n  [exit 1]\n",
    .options = TAKES(TARGET) | TAKES(EXPECTED) | TAKES(ROUTE_COLUMN) | TAKES(FORMAT) | TAKES_INPUT |
               TAKES(STRICT),
    .max_operands = ANY_NUMBER,
    .run = run,
};
