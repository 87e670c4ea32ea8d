/* What `audit` prints about the wrong cases. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/routes/grade.h"

enum { MOST_KINDS = 64 };

/* The answer that a case or a solver gave. */
struct claim {
    enum { CLAIM_ABSENT, CLAIM_NUMBER, CLAIM_OTHER } is;
    int32_t number;
    struct shown words; /* what stood in place of a number */
};

/* Fill in the first three; the rest starts zeroed. */
struct report {
    struct rows rows;
    bool is_of_solver, has_routes;

    uint64_t cases, wrong;
    struct kind {
        char name[KIND_SIZE];
        uint64_t cases, wrong;
    } kinds[MOST_KINDS];
    size_t kind_count; /* past MOST_KINDS if they are too many to be kinds */
};

/* Counts the case, and prints it if `grade` has a fault. */
void report_case(struct report *report, const struct puzzle_case *each, const struct claim *claim,
                 const struct finding *right, const struct grade *grade);
void report_finish(struct report *report);

#endif
