/* From a set's deadends to its record: search, then encode. */
#ifndef BUILD_BUILDER_H
#define BUILD_BUILDER_H

#include "base/pool.h"
#include "codec/record.h"
#include "search/search.h"

/* Each worker's working memory, made when it first needs it. All but `kernel` starts zeroed. */
struct builder {
    enum kernel kernel;
    struct {
        struct search *search;
        struct encoder *encoder;
    } of[MAX_WORKERS];
};

void builder_free(struct builder *builder);

/*
 * Builds a record on the calling worker alone; or, from the owner of a `pool`, with all its
 * workers, reporting progress.
 */
lockdb_status build_record(struct builder *builder, uint32_t worker, struct pool *pool,
                           const lockdb_options *report_to, const lockdb_lock *lock,
                           const struct deadends *deadends, struct record **record,
                           lockdb_error *error);

#endif
