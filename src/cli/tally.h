/* Which case of a stream first catches each known mistake. */
#ifndef CLI_TALLY_H
#define CLI_TALLY_H

#include "base/array.h"
#include "cli/cli.h"

enum { TALLY_CASES = 512 };

/* Cases wait here until they are enough to share out among threads. */
struct tally {
    struct call *call;
    size_t *catchers;
    struct place *caught_at; /* by mistake; its `file` is NULL until it is caught */

    size_t count;
    struct code_array deadends;
    lockdb_set sets[TALLY_CASES];
    lockdb_code targets[TALLY_CASES];
    struct place places[TALLY_CASES];
};

/* Call tally_free even if this fails. */
lockdb_status tally_begin(struct tally *tally, struct call *call);
lockdb_status tally_add(struct tally *tally, const lockdb_set *set, lockdb_code target,
                        struct place place);

/* Tries the cases that are waiting. */
lockdb_status tally_settle(struct tally *tally);
void tally_free(struct tally *tally);

#endif
