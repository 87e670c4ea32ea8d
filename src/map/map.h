/*
 * What the parts of a map share. Lengths are in pixels. The text is only digits and fixed words, so
 * nothing needs escaping.
 */
#ifndef MAP_MAP_H
#define MAP_MAP_H

#include "lock/code.h"

enum {
    LEFT = 76,
    TOP = 116,
    MARGIN = 24,
    MAX_SHADES = 63,
    DEAD_SHADE = MAX_SHADES,
    UNREACHED_SHADE
};

#define MARK_COLOUR "#e8112d"

struct map {
    const lockdb_info *set;
    const int32_t *entries;
    const lockdb_lock *lock;
    uint32_t across_wheels, columns, rows, cell;
    uint32_t shades; /* one for each distance, unless there are too many */

    bool has_target;
    lockdb_code target;
    lockdb_answer answer;
    lockdb_code *route, *wall; /* it has the one or the other */
    size_t wall_count;

    lockdb_text_fn *write;
    void *context;
};

void put(const struct map *map, const char *format, ...) PRINTF_LIKE(2, 3);

/* The caller fills in all but the layout. */
void draw_map(struct map *map);

struct colour {
    char text[8];
};

uint32_t shade_of(const struct map *map, lockdb_code code);
struct colour shade_colour(const struct map *map, uint32_t shade);

/* The route's codes in order, or else the wall's, as rows of tiles below the grid. */
uint32_t tiles_height(const struct map *map);
void draw_tiles(const struct map *map, uint32_t top);

#endif
