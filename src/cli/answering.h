/* The middle step of a question: from a batch of rows to the library, and on to their replies. */
#ifndef CLI_ANSWERING_H
#define CLI_ANSWERING_H

#include "cli/output/replies.h"

/* Fill in the first four; the rest starts zeroed. */
struct answering {
    struct call *call;
    struct replies replies;
    lockdb_cache *cache;
    const struct loaded_set *set; /* NULL for pairs */

    uint64_t asked;
    struct byte_array keys, starts, distances, reasons, routes; /* room for those arrays */
};

/* Takes a `struct answering` as its context. Its failures are explained in the call. */
answer_fn answer_batch;
void answering_free(struct answering *answering);

#endif
