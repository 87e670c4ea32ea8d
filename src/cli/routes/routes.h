/* All the shortest routes to a target that has any: listing them, and counting them. */
#ifndef CLI_ROUTES_ROUTES_H
#define CLI_ROUTES_ROUTES_H

#include "cli/output/answers.h"

/* Each route in ascending order, in place of the finding's own, in memory for just one. */
typedef lockdb_status route_fn(void *context, const struct finding *finding);
lockdb_status routes_visit(lockdb_table *table, const struct finding *finding, route_fn *visit,
                           void *context, lockdb_error *error);

/* Exact below 2^53, and else rounded, as 4.90127e+33. */
struct route_count {
    char text[32];
};

lockdb_status routes_count(lockdb_table *table, const struct finding *finding,
                           struct route_count *count, lockdb_error *error);

#endif
