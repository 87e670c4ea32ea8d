/* The middle step of a question: from a batch of rows to their answers, which go to the writer. */
#ifndef CLI_RESOLVE_RESOLVE_H
#define CLI_RESOLVE_RESOLVE_H

#include "cli/output/replies.h"

struct resolver {
    struct call *call;
    struct replies replies;
    struct {
        int32_t *items;
        size_t count, capacity;
    } distances;

    const struct loaded_set *set; /* NULL for pairs, which have a cache instead */
    lockdb_cache *cache;
    uint64_t asked;
    lockdb_code *previous; /* once prepared: for each code, the one before it on its route */
};

/* Takes a resolver as its context. Its failures are explained in the call. */
answer_fn resolve_batch;
void resolver_free(struct resolver *resolver);

#endif
