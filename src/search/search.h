/*
 * The full-table search, from the start to every code.
 *
 * It is a breadth-first search in order of detour, not of distance. A level is all the codes with
 * one detour; moves away from the start stay in the level, so a scattered set has two or three
 * levels where it has twenty distances. A kernel settles a whole level in one sweep over bitsets.
 * Levels too thin to pay for a sweep go through a queue, which keeps the cost linear in a maze.
 */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "lock/deadends.h"
#include "lock/detours.h"

struct search;

/* Settles the current level. NULL for the reference search, which has no levels. */
typedef void sweep_fn(struct search *search);

struct kernel {
    const char *name;
    sweep_fn *sweep;
    bool (*runs_here)(void);
};

/* Every kernel in this build, best first, up to one without a name. */
extern const struct kernel search_kernels[];

/* The one that $LOCKDB_KERNEL names, else the best that this processor runs. */
lockdb_status search_choose_kernel(const struct kernel **kernel, lockdb_error *error);

/* Working memory for one thread, kept from one search to the next. NULL if out of memory. */
struct search *search_new(const struct kernel *kernel);
void search_free(struct search *search);

/*
 * Reads `bits` and `count` of the deadends. `table` lasts until the next search. `progress` may
 * be NULL.
 */
lockdb_status search_table(struct search *search, const struct lock *lock,
                           const struct deadends *deadends, lockdb_progress_fn *progress,
                           void *context, const struct detours **table, lockdb_error *error);

#endif
