#include "map/map.h"

/* Yellow through green to blue, ever darker, so that the order shows with any colour vision. */
struct colour shade_colour(const struct map *map, uint32_t shade)
{
    static const uint8_t stops[][3] = {
        {252, 240, 130}, {150, 212, 110}, {48, 170, 140}, {44, 112, 160}, {62, 50, 135}};
    const uint32_t steps = MAX(map->shades - 1, 1);
    const uint32_t along = shade * (uint32_t)(COUNT_OF(stops) - 1);
    const uint32_t stop = MIN(along / steps, (uint32_t)COUNT_OF(stops) - 2);
    const uint32_t part = along - stop * steps;
    struct colour colour = {"#"};
    for (size_t i = 0; i < 3; i++) {
        const uint32_t level =
            (stops[stop][i] * (steps - part) + stops[stop + 1][i] * part) / steps;
        colour.text[1 + 2 * i] = "0123456789abcdef"[level >> 4];
        colour.text[2 + 2 * i] = "0123456789abcdef"[level & 15];
    }
    return colour;
}

uint32_t shade_of(const struct map *map, lockdb_code code)
{
    const int32_t entry = map->entries[code];
    if (entry < 0)
        return entry == LOCKDB_DEADEND ? DEAD_SHADE : UNREACHED_SHADE;
    return (uint32_t)((uint64_t)entry * map->shades /
                      (uint32_t)(MAX(map->set->max_distance, entry) + 1));
}
