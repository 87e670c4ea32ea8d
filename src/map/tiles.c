/* Cells are too small for their codes, so a route or a wall is also written out, ten to a row. */
#include "map/map.h"

enum { PER_ROW = 10, PITCH = 80, ROW_HEIGHT = 42, TILE_HEIGHT = 22, HEADING_HEIGHT = 44 };

static uint32_t tile_count(const struct map *map)
{
    return map->route ? (uint32_t)map->answer.distance + 1 : (uint32_t)map->wall_count;
}

uint32_t tiles_height(const struct map *map)
{
    const uint32_t rows = (tile_count(map) + PER_ROW - 1) / PER_ROW;
    return rows ? HEADING_HEIGHT + rows * ROW_HEIGHT : 0;
}

static void draw_tile(const struct map *map, lockdb_code code, uint32_t x, uint32_t y,
                      uint32_t width)
{
    const uint32_t shade = shade_of(map, code);
    const bool is_dead = shade == DEAD_SHADE;
    put(map,
        "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%d\" rx=\"3\" fill=\"%s\"/>"
        "<text x=\"%u\" y=\"%u\" fill=\"%s\" font-family=\"monospace\" "
        "font-size=\"%d\">%s</text>\n",
        x, y, width, TILE_HEIGHT, is_dead ? "#000" : shade_colour(map, shade).text, x + width / 2,
        y + 16, is_dead || 3 * shade >= 2 * map->shades ? "#fff" : "#000",
        map->lock->wheels > 6 ? 12 : 15, code_text(map->lock, code).text);
}

void draw_tiles(const struct map *map, uint32_t top)
{
    const uint32_t count = tile_count(map);
    const uint32_t width = map->lock->wheels > 5 ? 64 : 56;
    if (count == 0)
        return;
    put(map, "<text x=\"%d\" y=\"%u\" font-weight=\"bold\">", LEFT, top + 20);
    if (map->route)
        put(map, "The route, move by move</text>\n");
    else
        put(map, "The wall: %u deadend%s, enough to cut the target off</text>\n", count,
            plural(count));
    put(map, "<g text-anchor=\"middle\">\n");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t x = LEFT + i % PER_ROW * PITCH;
        const uint32_t y = top + HEADING_HEIGHT + i / PER_ROW * ROW_HEIGHT;
        draw_tile(map, map->route ? map->route[i] : map->wall[i], x, y, width);
        if (map->route)
            put(map, "<text x=\"%u\" y=\"%u\" font-size=\"10\" fill=\"#555\">%u</text>",
                x + width / 2, y - 3, i);
        if (map->route && i + 1 < count)
            put(map, "<path d=\"M%u %ul4 4l-4 4\" fill=\"none\" stroke=\"#555\"/>\n",
                x + (width + PITCH) / 2 - 2, y + 7);
    }
    put(map, "</g>\n");
}
