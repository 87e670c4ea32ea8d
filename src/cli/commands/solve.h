/* What `solve` and `audit` share. */
#ifndef CLI_COMMANDS_SOLVE_H
#define CLI_COMMANDS_SOLVE_H

#include "cli/input/cases.h"
#include "cli/output/answers.h"

struct solving {
    struct call *call;
    lockdb_code target; /* from --target */
};

/* Reads --target, without which every case needs its own. */
lockdb_status solving_begin(struct solving *solving, struct call *call);

/* Fills in `finding`, of which only `wants_route` is read. Free its route. */
lockdb_status solve_case(const struct solving *solving, const struct puzzle_case *each,
                         struct finding *finding);

#endif
