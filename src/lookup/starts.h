/*
 * What a table needs to answer from other starts: its deadends, and the tables that were searched
 * from them. The blocks of those are in the block cache like any others, and may be dropped.
 */
#ifndef LOOKUP_STARTS_H
#define LOOKUP_STARTS_H

#include "lookup/block_cache.h"

enum { PAGE_STARTS = 256 };

/* Zeroed until its start is searched. */
struct start_table {
    struct cached_block *blocks; /* `only`, on a lock of one block */
    struct cached_block only;
};

struct starts {
    struct starts *older, **link; /* in the cache's list; `link` points to what points here */
    struct starts **owner;
    struct block_cache *cache;
    lockdb_lock lock;
    size_t bytes; /* all but the blocks */

    struct deadends deadends;
    size_t searched;
    struct start_table *pages[]; /* a table for each code; a page is made when it is first needed */
};

/*
 * With no deadends yet. It may take those of the cache's other tables away to make room, and then
 * sets their `owner` to NULL, as starts_free does.
 */
lockdb_status starts_new(struct block_cache *cache, const lockdb_lock *lock, struct starts **owner,
                         lockdb_error *error);
void starts_free(struct starts *starts);

/* NULL if that start has not been searched. `starts` may be NULL. */
static inline const struct cached_block *starts_blocks(const struct starts *starts,
                                                       lockdb_code start)
{
    const struct start_table *page = starts ? starts->pages[start / PAGE_STARTS] : NULL;
    return page ? page[start % PAGE_STARTS].blocks : NULL;
}

/* Searches from `start`, and keeps the table. At least block number `wanted` is then in memory. */
lockdb_status starts_search(struct starts *starts, lockdb_code start, uint32_t wanted,
                            lockdb_error *error);

/*
 * The same into blocks of the caller's, with the working memory of `helper`, which may be another
 * cache. Of `counts` it reads the lock, and fills in `reachable` and `max_distance`.
 */
lockdb_status starts_search_into(const struct starts *starts, struct block_cache *helper,
                                 struct cached_block *blocks, uint32_t wanted, lockdb_info *counts,
                                 lockdb_error *error);

#endif
