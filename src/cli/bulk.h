/*
 * The fast path of `query`: it answers the plain rows that follow a good question, many at a time.
 * It stops at anything else, a failure too, and leaves that row to the general path.
 */
#ifndef CLI_BULK_H
#define CLI_BULK_H

#include "cli/output/answers.h"
#include "input/targets/questions.h"

/* What `query` works with, on either path. */
struct query {
    struct call *call;
    const struct loaded_set *set; /* NULL under --pairs, which has a cache instead */
    lockdb_cache *cache;
    struct rows rows;
    struct questions questions;
    uint32_t last_wheels; /* of the set in the last good question */
    struct bulk *bulk;    /* made when first needed */
};

lockdb_status bulk_answer(struct query *query);
void bulk_free(struct bulk *bulk);

#endif
