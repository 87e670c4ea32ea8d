/* A set that is too large for a chunk, and is built alone with all the threads. */
#ifndef BUILD_LARGE_SET_H
#define BUILD_LARGE_SET_H

#include "build/builder.h"
#include "lock/name.h"
#include "store/database.h"

/* So many deadends take longer to hash than to search, and much memory while they are a list. */
enum { CROWD = 1 << 20 };

struct large_set {
    struct task task;
    lockdb_lock lock;
    struct deadends deadends; /* free its bits */
    uint64_t tag;
    char name[MAX_NAME_BYTES + 1]; /* empty if it has none */
};

/* Copies the set in, and its name unless that is NULL. */
lockdb_status large_set_fill(struct large_set *large, const lockdb_set *set, const char *name,
                             uint64_t tag, struct pool *pool, lockdb_error *error);

/* Fills in the digest. Leaves `record` NULL if the set is stored already. */
lockdb_status large_set_build(struct large_set *large, lockdb *db, struct builder *builder,
                              struct pool *pool, struct record **record, lockdb_error *error);

#endif
