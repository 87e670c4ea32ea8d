#include "cli/commands/mistakes.h"
#include "cli/input/text/lines.h"
#include "cli/input/text/token.h"
#include "cli/output/replies.h"

#include <inttypes.h>
#include <stdio.h>

#define COLUMNS "file,line,expected," ANSWER_COLUMNS ",path,case"
#define CURE "give one a line for every case; with --strict, line n is the answer to case n"

enum { MOST_KINDS = 64, FEW_DEADENDS = 16, LONGEST_ROUTE = 12, ROUTE_END = 4 };

struct audit {
    struct call *call;
    struct replies replies;
    struct text answers; /* a solver's, from --expected */
    struct lines lines;

    uint64_t cases, wrong;
    bool has_wrong_number;
    struct diagnosis diagnosis;
    struct dictionary kinds; /* more than MOST_KINDS are too many to be kinds */
    uint64_t cases_of_kind[MOST_KINDS + 1], wrong_of_kind[MOST_KINDS + 1];
};

/* The answer that a case or a solver gave, and what is wrong. */
struct verdict {
    enum { CLAIM_ABSENT, CLAIM_NUMBER, CLAIM_OTHER } claim;
    int32_t number;
    struct shown words; /* what stood in place of a number */
    const char *fault;  /* NULL if the case is right */
    lockdb_error route_fault;
};

static lockdb_status next_answer(struct audit *audit, struct token *word, lockdb_error *error)
{
    do
        TRY(text_outcome(&audit->answers, token_next(&audit->answers, word, error), error));
    while (word->kind == TOKEN_LINE);
    return LOCKDB_OK;
}

/* Under --strict, whatever is wrong with a line is wrong with the solver that wrote it. */
static lockdb_status next_line(struct audit *audit, struct verdict *verdict, lockdb_error *error)
{
    const bool has_line = lines_read(&audit->lines, 1);
    const struct line line = audit->lines.items[0];
    TRY(text_outcome(&audit->answers, LOCKDB_OK, error));
    const struct excerpt given = between(line.begin, line.end);
    verdict->words = has_line && !is_blank(given, " ") ? show_quoted(given.bytes, given.length)
                                                       : (struct shown){"no answer"};
    const bool is_number = has_line && !line_is_too_long(&line) &&
                           read_only_answer(text_over(given), &verdict->number);
    verdict->claim = is_number ? CLAIM_NUMBER : CLAIM_OTHER;
    return LOCKDB_OK;
}

/* A case that cannot be read still uses up its answer. */
static lockdb_status read_claim(struct audit *audit, const struct puzzle_case *each,
                                struct verdict *verdict)
{
    lockdb_error *error = &audit->call->error;
    verdict->claim =
        (each && each->has_expected) || audit->answers.stream ? CLAIM_NUMBER : CLAIM_ABSENT;
    verdict->number = each ? each->expected : 0;
    if (!audit->answers.stream)
        return LOCKDB_OK;
    if (audit->call->input.is_strict)
        return next_line(audit, verdict, error);
    struct token word;
    TRY(next_answer(audit, &word, error));
    if (word.kind == TOKEN_END)
        return FAIL_AT(error, each ? &each->place : &word.place,
                       "%s has no answer left for this case; " CURE,
                       show_bare(word.place.file).text);
    return each ? token_answer(&word, &verdict->number, error) : LOCKDB_OK;
}

/* `words` comes with what lockdb_route_parse found wrong, if anything. */
static void describe_fault(lockdb_fault fault, const struct finding *right,
                           const lockdb_code *route, size_t step, lockdb_error *words)
{
    const lockdb_lock *lock = right->lock;
    if (fault == LOCKDB_ROUTE_EXISTS)
        error_format(words, "it claims that there is no route");
    if (fault == LOCKDB_ROUTE_EXISTS || fault == LOCKDB_UNREADABLE)
        return;
    const struct code_text code = code_text(lock, route[step]);
    if (route[step] == UINT32_MAX)
        error_format(words, "at step %zu, %s", step, words->message);
    else if (fault == LOCKDB_WRONG_START)
        error_format(words, "the route begins at %s, not at %s", code.text,
                     code_text(lock, lock->start).text);
    else if (fault == LOCKDB_ILLEGAL_MOVE)
        error_format(words, "step %zu, from %s to %s, does not turn one wheel one slot", step,
                     code_text(lock, route[step - 1]).text, code.text);
    else if (fault == LOCKDB_SHOWS_DEADEND)
        error_format(words, "step %zu shows the deadend %s", step, code.text);
    else if (fault == LOCKDB_WRONG_END)
        error_format(words, "the route ends after step %zu at %s, not at %s", step, code.text,
                     code_text(lock, right->target).text);
    else
        error_format(words, "the route takes %zu move%s", step, plural(step));
}

static lockdb_status grade_route(struct call *call, const struct puzzle_case *each,
                                 const struct finding *right, struct verdict *verdict)
{
    lockdb_code *route;
    size_t length;
    size_t step;
    lockdb_fault fault;
    if (lockdb_route_parse(right->lock, each->route.bytes, each->route.length, call->input.pad,
                           &route, &length, &verdict->route_fault) == LOCKDB_NO_MEMORY)
        return FAIL_NO_MEMORY(&call->error);
    const lockdb_status status =
        lockdb_grade(&each->set, right->target, route, length, &fault, &step, &call->error);
    if (status == LOCKDB_OK && fault != LOCKDB_NO_FAULT) {
        verdict->fault = lockdb_fault_name(fault);
        describe_fault(fault, right, route, step, &verdict->route_fault);
    }
    lockdb_route_free(route);
    return status;
}

static void print_record(struct audit *audit, const struct puzzle_case *each,
                         const struct verdict *verdict, const struct finding *right)
{
    struct rows *rows = &audit->replies.rows;
    row_string(rows, "file", each->place.file);
    row_number(rows, "line", (int64_t)each->place.line);
    if (verdict->claim == CLAIM_NUMBER)
        row_number(rows, "expected", verdict->number);
    else
        row_null(rows, "expected");
    row_finding(rows, right);
    row_number(rows, "case", (int64_t)audit->cases);
    if (audit->call->input.route_column)
        row_string(rows, "fault", verdict->fault);
    row_end(rows);
}

static void print_proof(const struct finding *right, bool shortens)
{
    const size_t codes = (size_t)right->answer.distance + 1;
    if (!right->route) {
        output_string(reason_in_words(right).text);
    } else if (!shortens || codes <= LONGEST_ROUTE) {
        output_route(right);
    } else {
        output_codes(right->lock, right->route, ROUTE_END, " -> ");
        output_format(" -> (%zu more) -> ", codes - 2 * (size_t)ROUTE_END);
        output_codes(right->lock, right->route + codes - ROUTE_END, ROUTE_END, " -> ");
    }
}

static void print_text(struct audit *audit, const struct puzzle_case *each,
                       const struct verdict *verdict, const struct finding *right)
{
    const bool is_of_solver = audit->answers.stream;
    const lockdb_set *set = &each->set;
    output_format("%s:%" PRIu64 ": case %" PRIu64 ": ", show_bare(each->place.file).text,
                  each->place.line, audit->cases);
    if (audit->call->input.route_column)
        output_format("%s: %s", verdict->fault, verdict->route_fault.message);
    if (!*verdict->route_fault.message) {
        output_string(is_of_solver ? "the solver gave " : "expected ");
        if (verdict->claim == CLAIM_NUMBER)
            output_number(verdict->number);
        else
            output_string(verdict->words.text);
    }
    output_format(", but the answer is %d", right->answer.distance);
    if (is_of_solver) {
        const bool are_few = set->count > 0 && set->count <= FEW_DEADENDS;
        output_format("\n    target %s; ", code_text(&set->lock, right->target).text);
        if (are_few)
            output_format("deadend%s ", plural(set->count));
        else
            output_format("%zu deadends", set->count);
        output_codes(&set->lock, set->deadends, are_few ? set->count : 0, " ");
    }
    output_string(is_of_solver ? "\n    " : ": ");
    print_proof(right, is_of_solver);
    output_char('\n');
}

/* Its own, or that in a file's name such as 07-detour.in. */
static struct excerpt kind_of(const struct puzzle_case *each)
{
    if (*each->kind)
        return (struct excerpt){each->kind, strlen(each->kind)};
    const char *slash = strrchr(each->place.file, '/');
    const char *name = slash ? slash + 1 : each->place.file;
    const size_t digits = strspn(name, "0123456789");
    const char *dot = strrchr(name, '.');
    return digits > 0 && name[digits] == '-' && dot ? between(name + digits + 1, dot) : NOTHING;
}

static lockdb_status count_kind(struct audit *audit, struct excerpt name, bool is_wrong)
{
    if (name.length == 0 || name.length >= KIND_SIZE || audit->kinds.count > MOST_KINDS)
        return LOCKDB_OK;
    const uint32_t kind = dictionary_intern(&audit->kinds, name.bytes, name.length);
    if (kind == NO_ENTRY)
        return FAIL_NO_MEMORY(&audit->call->error);
    audit->cases_of_kind[kind]++;
    audit->wrong_of_kind[kind] += is_wrong;
    return LOCKDB_OK;
}

/* A solver's report ends with what its failures have in common. */
static lockdb_status note_for_report(struct audit *audit, const struct puzzle_case *each,
                                     const struct verdict *verdict, const struct finding *right)
{
    TRY(count_kind(audit, kind_of(each), verdict->fault));
    if (verdict->claim != CLAIM_NUMBER)
        diagnosis_end(&audit->diagnosis);
    audit->has_wrong_number |= verdict->number != right->answer.distance;
    return diagnosis_add(&audit->diagnosis, &each->set, right->target, verdict->number);
}

static lockdb_status judge(struct audit *audit, const struct puzzle_case *each,
                           struct verdict *verdict, const struct finding *right)
{
    struct call *call = audit->call;
    if (call->input.route_column)
        TRY(grade_route(call, each, right, verdict));
    if (!verdict->fault && verdict->claim != CLAIM_ABSENT &&
        (verdict->claim == CLAIM_OTHER || verdict->number != right->answer.distance))
        verdict->fault = "wrong-answer";
    audit->wrong += verdict->fault != NULL;
    if (call->input.appends) {
        reply_with_word(&audit->replies, &call->rows.row, verdict->fault);
        return LOCKDB_OK;
    }
    if (verdict->fault)
        (call->format == FORMAT_TEXT ? print_text : print_record)(audit, each, verdict, right);
    return audit->answers.stream && call->format == FORMAT_TEXT
               ? note_for_report(audit, each, verdict, right)
               : LOCKDB_OK;
}

static lockdb_status check_case(void *context, const struct puzzle_case *each)
{
    struct audit *audit = context;
    struct call *call = audit->call;
    struct verdict verdict;
    verdict.fault = NULL;
    verdict.route_fault.message[0] = '\0';
    audit->cases++;
    TRY(reply_to_cases(&audit->replies, call));
    TRY(read_claim(audit, each, &verdict));
    if (!each && call->input.appends)
        reply_with_word(&audit->replies, &call->rows.row, "bad-case");
    if (!each)
        return LOCKDB_OK;
    struct finding right = {.lock = &each->set.lock, .wants_route = true};
    TRY(target_of(call, each, &right.target));
    TRY(lockdb_solve(&each->set, right.target, &right.answer, &right.route, &call->error));
    const lockdb_status status = judge(audit, each, &verdict, &right);
    lockdb_route_free(right.route);
    return status;
}

static lockdb_status check_all(struct call *call, struct audit *audit)
{
    const char *answers = call->given[OPTION_EXPECTED];
    call->input.needs_target = !call->given[OPTION_TARGET];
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
        audit->answers.is_strict = call->input.is_strict;
        lines_start(&audit->lines, &audit->answers);
        TRY(diagnosis_start(&audit->diagnosis, call));
    }
    TRY(each_case(call, check_case, audit));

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
    /* Else those would fit that the suite does not catch. */
    if (!audit->has_wrong_number)
        diagnosis_end(&audit->diagnosis);
    return diagnosis_settle(&audit->diagnosis);
}

static void sum_up(struct audit *audit)
{
    for (uint32_t i = 0; i < audit->kinds.count && audit->kinds.count <= MOST_KINDS; i++) {
        if (audit->wrong_of_kind[i] > 0)
            output_format("%s: %" PRIu64 " of %" PRIu64 " failed\n",
                          show_bare(dictionary_text(&audit->kinds, i)).text,
                          audit->wrong_of_kind[i], audit->cases_of_kind[i]);
    }
    for (size_t i = 0; audit->diagnosis.fits && i < lockdb_mistake_count(); i++) {
        if (audit->diagnosis.fits[i])
            output_format("every answer fits the known mistake %s: %s\n", lockdb_mistake_at(i).name,
                          lockdb_mistake_at(i).description);
    }
    char summary[64];
    snprintf(summary, sizeof summary, "%" PRIu64 " case%s, %" PRIu64 " wrong\n", audit->cases,
             plural(audit->cases), audit->wrong);
    rows_sum_up(audit->replies.appends ? &(struct rows){.format = FORMAT_JSON}
                                       : &audit->replies.rows,
                summary);
    audit->call->verdict = MAX(audit->call->verdict, audit->wrong > 0 ? EXIT_NO : EXIT_DONE);
}

static lockdb_status run(struct call *call)
{
    struct audit audit = {.call = call, .replies = replies_for(call)};
    audit.replies.rows.csv_header = call->input.route_column ? COLUMNS ",fault" : COLUMNS;
    const lockdb_status status = check_all(call, &audit);
    if (status == LOCKDB_OK)
        sum_up(&audit);
    text_close(&audit.answers);
    dictionary_clear(&audit.kinds);
    diagnosis_end(&audit.diagnosis);
    return status;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "[FILE...]",
    .summary = "check the expected answers of test cases",
    .details = "Checks each case's expected answer, with no database. Prints each wrong one\n"
               "with a route or a reason as proof, and then exits with 1. With --route-column\n"
               "it checks each case's route, and names its first fault. With --append it prints\n"
               "every row of a table or of JSON Lines, with its fault added. With --expected it\n"
               "judges a solver, and names each known mistake that gives the very same answers.\n",
    .example = "  $ echo '[\"8888\"] \"0009\" 9' | lockdb audit\n"
               "  -:1: case 1: expected 9, but the answer is 1: 0000 -> 0009\n"
               "  1 case, 1 wrong\n  [exit 1]\n",
    .options = TAKES(TARGET) | TAKES(EXPECTED) | TAKES(ROUTE_COLUMN) | TAKES(FORMAT) | TAKES_INPUT |
               TAKES(STRICT) | TAKES_APPEND,
    .appends = "fault",
    .max_operands = ANY_NUMBER,
    .run = run,
};
