/* What the driver, the kernels and the queue share during a full-table search. */
#ifndef SEARCH_STATE_H
#define SEARCH_STATE_H

#include "search/plan.h"
#include "search/search.h"

struct seed {
    packed_code at;
    uint32_t distance;
};

struct search {
    struct plan plan;
    struct lock lock;
    void (*sweep)(struct search *search); /* settles a level; NULL for the reference search */

    /* While the search runs, `unreached` holds the live codes that are not settled yet. */
    struct detours table;
    uint32_t unsettled; /* how many those are; the driver counts them after level 0 */
    uint32_t level;     /* the detour being settled */

    /*
     * Seeds are the codes one move from a settled one, filed under the level that the move gives
     * them, modulo MOVE_COSTS. They stand either in rows, for a sweep, or in lists, for the queue.
     */
    struct row *seed_rows[MOVE_COSTS];
    struct seed *seed_lists[MOVE_COSTS];
    uint32_t seed_count[MOVE_COSTS], seed_capacity;
};

/* `unreached` has this many spare zero words at its end, so that its last row loads whole. */
enum { SPARE_WORDS = ROW_WORDS + 2 };

void sweep_portable(struct search *search);
void sweep_avx2(struct search *search);
void sweep_avx512(struct search *search);

/* Moves the seeds from rows to lists. False, with nothing moved, if they are too many. */
bool thin_take_seeds(struct search *search);

enum thin_outcome {
    THIN_FINISHED, /* no seed is left */
    THIN_PAUSED,   /* call again, after reporting progress */
    THIN_FLOODED,  /* the seeds grew too many and are back in their rows */
};

enum thin_outcome thin_settle(struct search *search);

/* The textbook search, into `search->table`. False if out of memory. */
bool reference_search(struct search *search);

#endif
