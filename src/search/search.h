/*
 * The full-table search, from the start to every code.
 *
 * It goes in order of detour, not of distance. A move changes the free distance by at most one, so
 * it adds 0, 1 or 2 to the detour, and this is Dijkstra's search with those costs: once all lower
 * levels are settled, what a level's seeds reach at no cost has exactly that detour.
 *
 * Moves away from the start cost nothing, so a scattered set has two or three levels where it has
 * twenty distances. A kernel settles a whole level in one sweep over bitsets. Levels too thin to
 * pay for a sweep go code by code, which keeps the cost linear in a maze.
 */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "base/kernel.h"
#include "lock/deadends.h"
#include "lock/detours.h"

struct search;

/* Working memory for one thread, kept from one search to the next. NULL if out of memory. */
struct search *search_new(enum kernel kernel);

/* Makes one with the kernel in use, unless `search` has one already. */
lockdb_status search_prepare(struct search **search, lockdb_error *error);
void search_free(struct search *search);

/*
 * Reads `bits` and `count` of the deadends, whose lock must be possible. `table` lasts until the
 * next search. `report_to` may be NULL.
 */
lockdb_status search_table(struct search *search, const lockdb_lock *lock,
                           const struct deadends *deadends, const lockdb_options *report_to,
                           const struct detours **table, lockdb_error *error);

#endif
