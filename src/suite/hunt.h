/* Searching for a small case that catches a mistake. */
#ifndef SUITE_HUNT_H
#define SUITE_HUNT_H

#include "suite/sketch.h"

/* Leaves the sketch without deadends if it finds none within the artist's limit. */
lockdb_status hunt(struct artist *artist, size_t mistake, struct sketch *sketch,
                   lockdb_error *error);

#endif
