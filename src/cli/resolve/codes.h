/* Answering rows whose table and codes are known. */
#ifndef CLI_RESOLVE_CODES_H
#define CLI_RESOLVE_CODES_H

#include "cli/resolve/resolve.h"

enum { RUN_ROWS = 512 };

/* Neighbouring rows that are for one table. */
struct run {
    lockdb_table *table;
    const struct input_row *rows; /* NULL unless they are echoed */
    size_t count;
    lockdb_code starts[RUN_ROWS], targets[RUN_ROWS];
};

static inline bool shows_only_distances(const struct replies *replies)
{
    return replies->rows.format == FORMAT_TEXT && !replies->wants_routes;
}

lockdb_status answer_run(struct resolver *resolver, const struct run *run);

/* For a batch of targets alone. On a small lock, it prepares every code's answer once many come. */
lockdb_status answer_targets(struct resolver *resolver, const struct batch *batch);

#endif
