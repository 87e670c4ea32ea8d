/*
 * A whole distance table, as its differences from the table of a lock without deadends. Search
 * makes one and the codec stores it; neither has to touch the codes that do not differ.
 *
 * A code's detour is its distance less its free distance.
 */
#ifndef LOCK_DETOURS_H
#define LOCK_DETOURS_H

#include "lock/lock.h"

struct detours {
    uint64_t *indirect;  /* the live codes that are not at their free distance */
    uint64_t *unreached; /* those of them that have no route at all */
    uint32_t *detour;    /* by code; defined only for the rest of `indirect` */
    uint32_t reachable;
    int32_t max_distance;
};

/* The detour of a member of `indirect`, or 0 if it is unreached. */
static inline uint32_t detour_of(const struct detours *table, lockdb_code code)
{
    return bits_has(table->unreached, code) ? 0 : table->detour[code];
}

#endif
