/*
 * A whole distance table, as its differences from the table of a lock without deadends. Search
 * makes one and the codec stores it; neither has to touch the codes that do not differ.
 *
 * A code's detour is its distance less its free distance.
 */
#ifndef LOCK_DETOURS_H
#define LOCK_DETOURS_H

#include "lock/lock.h"

enum { LONG_DETOUR = UINT8_MAX };

struct detours {
    uint64_t *indirect;  /* the live codes that are not at their free distance */
    uint64_t *unreached; /* those of them that have no route at all */
    /*
     * By code, and defined only for the rest of `indirect`. A large lock keeps a byte a code, and
     * touches the pages of `detour` only for those that are LONG_DETOUR or more.
     */
    uint32_t *detour;
    uint8_t *short_detour; /* NULL on a small lock */
    uint32_t reachable;
    int32_t max_distance;
};

static inline void set_detour(const struct detours *table, lockdb_code code, uint32_t detour)
{
    if (table->short_detour)
        table->short_detour[code] = (uint8_t)MIN(detour, LONG_DETOUR);
    if (!table->short_detour || detour >= LONG_DETOUR)
        table->detour[code] = detour;
}

/* For a code that has none, this is any number. */
static inline uint32_t get_detour(const struct detours *table, size_t code)
{
    return table->short_detour && table->short_detour[code] < LONG_DETOUR
               ? table->short_detour[code]
               : table->detour[code];
}

/* The detour of a member of `indirect`, or 0 if it is unreached. */
static inline uint32_t detour_of(const struct detours *table, lockdb_code code)
{
    return bits_has(table->unreached, code) ? 0 : get_detour(table, code);
}

#endif
