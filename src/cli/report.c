#include "cli/report.h"

#include "cli/output/messages.h"

#include <inttypes.h>
#include <stdio.h>

enum { FEW_DEADENDS = 16, LONGEST_ROUTE = 12, ROUTE_END = 4 };

static void print_record(struct report *report, const struct puzzle_case *each,
                         const struct claim *claim, const struct finding *right,
                         const struct grade *grade)
{
    struct rows *rows = &report->rows;
    row_string(rows, "file", each->place.file);
    row_number(rows, "line", (int64_t)each->place.line);
    if (claim->is == CLAIM_NUMBER)
        row_number(rows, "expected", claim->number);
    else
        row_null(rows, "expected");
    row_finding(rows, right);
    row_number(rows, "case", (int64_t)report->cases);
    if (report->has_routes)
        row_string(rows, "fault", grade->fault);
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

static void print_question(const struct puzzle_case *each, const struct finding *right)
{
    const lockdb_set *set = &each->set;
    output_format("\n    target %s; ", code_text(&set->lock, right->target).text);
    if (set->count > 0 && set->count <= FEW_DEADENDS) {
        output_format("deadend%s ", plural(set->count));
        output_codes(&set->lock, set->deadends, set->count, " ");
    } else {
        output_format("%zu deadends", set->count);
    }
}

static void print_text(const struct report *report, const struct puzzle_case *each,
                       const struct claim *claim, const struct finding *right,
                       const struct grade *grade)
{
    output_format("%s:%" PRIu64 ": case %" PRIu64 ": ", show_bare(each->place.file).text,
                  each->place.line, report->cases);
    if (report->has_routes)
        output_format("%s: %s", grade->fault, grade->words.message);
    if (!*grade->words.message) {
        output_string(report->is_of_solver ? "the solver gave " : "expected ");
        if (claim->is == CLAIM_NUMBER)
            output_number(claim->number);
        else
            output_string(claim->words.text);
    }
    output_format(", but the answer is %d", right->answer.distance);
    if (report->is_of_solver)
        print_question(each, right);
    output_string(report->is_of_solver ? "\n    " : ": ");
    print_proof(right, report->is_of_solver);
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

static void count_kind(struct report *report, struct excerpt name, bool is_wrong)
{
    if (name.length == 0 || name.length >= KIND_SIZE || report->kind_count > MOST_KINDS)
        return;
    size_t at = 0;
    while (at < report->kind_count &&
           (strlen(report->kinds[at].name) != name.length ||
            memcmp(report->kinds[at].name, name.bytes, name.length) != 0))
        at++;
    report->kind_count += at == report->kind_count;
    if (at == MOST_KINDS)
        return;
    memcpy(report->kinds[at].name, name.bytes, name.length);
    report->kinds[at].cases++;
    report->kinds[at].wrong += is_wrong;
}

void report_case(struct report *report, const struct puzzle_case *each, const struct claim *claim,
                 const struct finding *right, const struct grade *grade)
{
    report->cases++;
    if (report->is_of_solver && report->rows.format == FORMAT_TEXT)
        count_kind(report, kind_of(each), grade->fault);
    if (!grade->fault)
        return;
    report->wrong++;
    if (report->rows.format == FORMAT_TEXT)
        print_text(report, each, claim, right, grade);
    else
        print_record(report, each, claim, right, grade);
    row_end(&report->rows);
}

void report_finish(struct report *report)
{
    for (size_t i = 0; i < report->kind_count && report->kind_count <= MOST_KINDS; i++) {
        const struct kind *kind = &report->kinds[i];
        if (kind->wrong > 0)
            output_format("%s: %" PRIu64 " of %" PRIu64 " failed\n", show_bare(kind->name).text,
                          kind->wrong, kind->cases);
    }
    char summary[64];
    snprintf(summary, sizeof summary, "%" PRIu64 " case%s, %" PRIu64 " wrong\n", report->cases,
             plural(report->cases), report->wrong);
    rows_sum_up(&report->rows, summary);
}
