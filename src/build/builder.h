/* From a set's deadends to its record: search, then encode. */
#ifndef BUILD_BUILDER_H
#define BUILD_BUILDER_H

#include "base/pool.h"
#include "codec/record.h"
#include "search/search.h"

/* Each worker's working memory, made when it first needs it. */
struct builder {
    enum kernel kernel;
    struct search *searches[MAX_WORKERS];
    struct encoder *encoders[MAX_WORKERS];
};

/* `builder` starts zeroed. */
lockdb_status builder_init(struct builder *builder, lockdb_error *error);
void builder_free(struct builder *builder);

/* Builds a record on the calling worker alone. */
lockdb_status build_alone(struct builder *builder, uint32_t worker, const struct lock *lock,
                          const struct deadends *deadends, struct record **record,
                          lockdb_error *error);

/* Builds a large record from the pool's owner, with all its workers, reporting progress. */
lockdb_status build_together(struct builder *builder, struct pool *pool,
                             const lockdb_options *options, const struct lock *lock,
                             const struct deadends *deadends, struct record **record,
                             lockdb_error *error);

#endif
