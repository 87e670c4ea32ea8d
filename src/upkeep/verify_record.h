/* Proving one record right, without the search code. */
#ifndef UPKEEP_VERIFY_RECORD_H
#define UPKEEP_VERIFY_RECORD_H

#include "base/pool.h"
#include "codec/record.h"
#include "lock/proof.h"

/* One thread's working memory: four bytes for each code. It starts zeroed; free its `proof`. */
struct verifier {
    lockdb_lock lock;
    struct proof *proof;
};

/*
 * Checks the blocks' checksums, the id against the deadends, the row's counts, and every distance.
 * `pool` and `report_to` are as for pool_loop.
 */
lockdb_status verify_record(struct verifier *verifier, const struct record *record,
                            struct pool *pool, const lockdb_options *report_to,
                            lockdb_error *error);

#endif
