/*
 * The one rule of the source form: a list, the one other code and the one bare number of the same
 * call, row or statement are a case.
 *
 * The parts of all open brackets stand on one stack. When a bracket closes or a statement ends, its
 * parts are grouped: those that make a case are replaced by a reference to it, and what a bracket
 * leaves over moves out into the statement around it. So the nearest partner always wins, and every
 * part ends in a case, in a warning or as prose.
 */
#ifndef CLI_INPUT_SOURCE_GROUPING_H
#define CLI_INPUT_SOURCE_GROUPING_H

#include "cli/input/source/pairing.h"

enum { MAX_GROUP_PARTS = 16 };

struct group {
    struct part *parts;
    size_t count;
    bool is_bracket; /* and not a whole statement, which leaves nothing over */
};

/* Makes cases of the parts, and moves those that are left over to the front. */
lockdb_status group_into_cases(struct pairing *pairing, struct group *group, lockdb_error *error);

#endif
