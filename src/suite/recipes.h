/*
 * The candidates for a suite, by number. Each is made from its number and the seed alone, so any
 * worker may make it. The first is the deepest corridor, then comes a hunt for each known mistake,
 * and all the rest are there for variety: against the mistakes that nobody has listed.
 */
#ifndef SUITE_RECIPES_H
#define SUITE_RECIPES_H

#include "suite/sketch.h"

enum { FIRST_HUNT = 1 };

/* Gives a case that obeys the artist's limit, or else one without deadends. */
lockdb_status make_candidate(struct artist *artist, size_t number, struct sketch *sketch,
                             enum kind *kind, lockdb_error *error);

/*
 * The same hunt under every seed, for when the seed's own finds nothing. At the default limit it
 * finds a case for each mistake, which is why every seed's suite catches them all.
 */
lockdb_status hunt_unseeded(struct artist *artist, size_t mistake, struct sketch *sketch,
                            lockdb_error *error);

#endif
