/* What `solve` and `audit` share. */
#ifndef CLI_COMMANDS_SOLVE_H
#define CLI_COMMANDS_SOLVE_H

#include "cli/output/answers.h"
#include "input/cases.h"

struct solving {
    struct call *call;
    struct rows rows;
    struct input_row row; /* for --append */
    uint64_t header_hash; /* of the last header that was printed, or 0 */
    lockdb_code target;   /* from --target */
};

/* Reads --target, without which every case needs its own. */
lockdb_status solving_begin(struct solving *solving, struct call *call, const char *csv_header);

/* Fills in `finding`, of which only `wants_route` is read. Free its route. */
lockdb_status solve_case(struct solving *solving, const struct puzzle_case *each,
                         struct finding *finding);

#endif
