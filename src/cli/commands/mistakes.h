/* Trying the known mistakes on cases that come one at a time. */
#ifndef CLI_COMMANDS_MISTAKES_H
#define CLI_COMMANDS_MISTAKES_H

#include "cli/cli.h"

/* Cases wait here, to be shared out among threads. */
struct waiting_cases {
    ARRAY_OF(lockdb_set) sets;
    struct code_array targets, deadends;
};

/* The case that first catches each mistake. */
struct catches {
    struct call *call;
    struct waiting_cases waiting;
    ARRAY_OF(struct place) places; /* of those */
    size_t *catchers;
    struct place *caught_at; /* by mistake; its `file` is NULL until it is caught */
};

/* Free it even if this fails. */
lockdb_status catches_start(struct catches *catches, struct call *call);
lockdb_status catches_add(struct catches *catches, const lockdb_set *set, lockdb_code target,
                          struct place place);

/* Tries the cases that wait, which brings `caught_at` up to date. */
lockdb_status catches_settle(struct catches *catches);
void catches_free(struct catches *catches);

/* The mistakes that give a solver's very answers. */
struct diagnosis {
    struct call *call;
    struct waiting_cases waiting;
    ARRAY_OF(int32_t) answers; /* to those */
    bool *fits;                /* by mistake; NULL once none can */
};

/* Free it even if this fails. */
lockdb_status diagnosis_start(struct diagnosis *diagnosis, struct call *call);
lockdb_status diagnosis_add(struct diagnosis *diagnosis, const lockdb_set *set, lockdb_code target,
                            int32_t answer);

/* Tries the cases that wait, which brings `fits` up to date. */
lockdb_status diagnosis_settle(struct diagnosis *diagnosis);

/* It may be used afterwards, and no mistake fits then. */
void diagnosis_end(struct diagnosis *diagnosis);

#endif
