/* Judging the route that a case claims. */
#ifndef CLI_ROUTES_GRADE_H
#define CLI_ROUTES_GRADE_H

#include "cli/input/cases.h"
#include "cli/output/answers.h"

struct grade {
    const char *fault; /* its keyword; NULL if the route is right */
    lockdb_error words;
};

/* Finds the first fault. `right` is the case's true answer. */
lockdb_status grade_route(const struct puzzle_case *each, const struct finding *right,
                          struct grade *grade, lockdb_error *error);

#endif
