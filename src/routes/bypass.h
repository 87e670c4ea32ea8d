/*
 * The shortest way round each code of a route, all in one pass: the replacement paths of Nardelli,
 * Proietti and Widmayer.
 *
 * Take a tree of shortest ways from the start that contains the route, and label each code with the
 * place where its way leaves the route. Now block place i. A code labelled below i keeps its
 * distance from the start, since its way never comes to i. A code labelled above i keeps its
 * distance to the target, since going back through i would be longer than rejoining the route where
 * it left. Any way round i begins below and ends above, so look at its first move into a code
 * above:
 *
 * - If that move comes from a code below, the two known distances give the length. Such a move is a
 *   way round every place between its two labels.
 * - Else it comes from a code labelled i, and the best way there enters that group from below and
 *   stays in it. The groups are disjoint, so one search finds those ways for all places.
 */
#ifndef ROUTES_BYPASS_H
#define ROUTES_BYPASS_H

#include "lookup/table.h"

enum { NO_WAY = INT32_MAX / 2 };

struct bypass_question {
    const uint64_t *deadends;
    lockdb_table *from, *to; /* the tables of the start and of the target */
    int32_t distance;        /* between the two, which is not -1 */
    const lockdb_options *options;
};

/*
 * Sets `around[i]`, for each i from 1 to distance - 1, to the distance without the code at that
 * place of some shortest route, or to NO_WAY. It takes 20 bytes for each code that can be reached.
 */
lockdb_status find_bypasses(const struct bypass_question *question, int32_t *around,
                            lockdb_error *error);

#endif
