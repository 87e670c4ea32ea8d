/*
 * A table as a heat map in SVG. Lengths are in pixels. The text is only digits and fixed words, so
 * nothing needs escaping.
 */
#include "lock/code.h"

#include <stdarg.h>
#include <stdio.h>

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

struct colour {
    char text[8];
};

static PRINTF_LIKE(2, 3) void put(const struct map *map, const char *format, ...)
{
    char text[512]; /* more than any one piece */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    map->write(map->context, text, strlen(text));
}

/* Yellow through green to blue, ever darker, so that the order shows with any colour vision. */
static struct colour shade_colour(const struct map *map, uint32_t shade)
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

static uint32_t shade_of(const struct map *map, lockdb_code code)
{
    const int32_t entry = map->entries[code];
    if (entry < 0)
        return entry == LOCKDB_DEADEND ? DEAD_SHADE : UNREACHED_SHADE;
    return (uint32_t)((uint64_t)entry * map->shades /
                      (uint32_t)(MAX(map->set->max_distance, entry) + 1));
}

/* Cells are too small for their codes, so a route or a wall is also written out, ten to a row. */

enum { PER_ROW = 10, PITCH = 80, ROW_HEIGHT = 42, TILE_HEIGHT = 22, HEADING_HEIGHT = 44 };

static uint32_t tile_count(const struct map *map)
{
    return map->route ? (uint32_t)map->answer.distance + 1 : (uint32_t)map->wall_count;
}

static uint32_t tiles_height(const struct map *map)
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

static void draw_tiles(const struct map *map, uint32_t top)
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

enum {
    GRID_SIDE = 800,
    MIN_CELL = 4,
    MAX_CELL = 40,
    LEGEND_WIDTH = 150,
    LEGEND_HEIGHT = 440,
    SCALE_HEIGHT = 252,
    MIN_WIDTH = 900,
    LONG_ROUTE = 30,
};

struct point {
    uint32_t x, y;
};

static struct point centre_of(const struct map *map, lockdb_code code)
{
    return (struct point){LEFT + code % map->columns * map->cell + map->cell / 2,
                          TOP + code / map->columns * map->cell + map->cell / 2};
}

/* A path of these, with round ends, is a set of dots. */
static void draw_dot(const struct map *map, struct point at)
{
    put(map, "M%u %uh.01", at.x, at.y);
}

/* One path for all the cells of a shade, with neighbours in a row joined. */
static void draw_shade(const struct map *map, uint32_t shade, const char *fill)
{
    bool has_begun = false;
    for (lockdb_code code = 0, end; code < map->columns * map->rows; code = end) {
        for (end = code + 1; end % map->columns != 0 && shade_of(map, end) == shade_of(map, code);)
            end++;
        if (shade_of(map, code) != shade)
            continue;
        if (!has_begun)
            put(map, "<path fill=\"%s\" d=\"", fill);
        has_begun = true;
        put(map, "M%u %uh%uv1H%uz", code % map->columns, code / map->columns, end - code,
            code % map->columns);
    }
    put(map, "%s", has_begun ? "\"/>\n" : "");
}

static void draw_cells(const struct map *map)
{
    put(map, "<g transform=\"translate(%d %d) scale(%u)\" shape-rendering=\"crispEdges\">\n", LEFT,
        TOP, map->cell);
    for (uint32_t shade = 0; shade < map->shades; shade++)
        draw_shade(map, shade, shade_colour(map, shade).text);
    draw_shade(map, UNREACHED_SHADE, "#d9d9d9");
    draw_shade(map, DEAD_SHADE, "#000");
    put(map, "</g>\n");

    /* Dots, so that colour alone need not tell an unreachable code from a near one. */
    put(map, "<path stroke=\"#666\" stroke-width=\"%u\" stroke-linecap=\"round\" d=\"M0 0",
        map->cell / 3);
    for (lockdb_code code = 0; code < map->columns * map->rows; code++) {
        if (map->entries[code] == LOCKDB_UNREACHED)
            draw_dot(map, centre_of(map, code));
    }
    put(map, "\"/>\n");
}

static const char *wheels_name(uint32_t count)
{
    static const char *const names[] = {"", "wheel", "two wheels", "three wheels", "four wheels"};
    return names[MIN(count, COUNT_OF(names) - 1)];
}

static void draw_axes(const struct map *map)
{
    const lockdb_lock *lock = map->lock;
    const int across = (int)map->across_wheels;
    const int down = (int)lock->wheels - across;
    uint32_t step = 1;
    while (step * map->cell < 10 * map->across_wheels + 12)
        step *= lock->slots;
    for (uint32_t column = 0; column < map->columns; column += step) {
        const uint32_t x = LEFT + column * map->cell;
        put(map,
            "<text x=\"%u\" y=\"%d\" text-anchor=\"middle\">%s</text><path d=\"M%u "
            "%dv-4\" stroke=\"#333\"/>\n",
            x + map->cell / 2, TOP - 8, code_text(lock, column).text + down, x + map->cell / 2,
            TOP);
    }
    for (uint32_t row = 0; down > 0 && row < map->rows; row += step) {
        const uint32_t y = TOP + row * map->cell + map->cell / 2;
        put(map,
            "<text x=\"%d\" y=\"%u\" text-anchor=\"end\">%.*s</text><path d=\"M%d "
            "%uh-4\" stroke=\"#333\"/>\n",
            LEFT - 8, y + 4, down, code_text(lock, row * map->columns).text, LEFT, y);
    }
    put(map, "<text x=\"%u\" y=\"%d\" text-anchor=\"middle\">last %s</text>\n",
        LEFT + map->columns * map->cell / 2, TOP - 28, wheels_name(map->across_wheels));
    if (down > 0)
        put(map,
            "<text transform=\"translate(%d %u) rotate(-90)\" "
            "text-anchor=\"middle\">first %s</text>\n",
            MARGIN, TOP + map->rows * map->cell / 2, wheels_name((uint32_t)down));
}

static void draw_start(const struct map *map, struct point at)
{
    put(map,
        "<circle cx=\"%u\" cy=\"%u\" r=\"5\" fill=\"#fff\" stroke=\"" MARK_COLOUR
        "\" stroke-width=\"2\"/>\n",
        at.x, at.y);
}

static void draw_target(const struct map *map, struct point at)
{
    put(map,
        "<path d=\"M%u %um0-6l6 6l-6 6l-6-6z\" fill=\"" MARK_COLOUR
        "\" stroke=\"#fff\" stroke-width=\"1.5\"/>\n",
        at.x, at.y);
}

/*
 * A move on an upper wheel, or round from 9 to 0, jumps over cells: an arc shows that it is one
 * move.
 */
static void draw_moves(const struct map *map, const char *colour, uint32_t width)
{
    const lockdb_code *route = map->route;
    struct point from = centre_of(map, route[0]);
    put(map, "<path stroke=\"%s\" stroke-width=\"%u\" d=\"M%u %u", colour, width, from.x, from.y);
    for (int32_t step = 1; step <= map->answer.distance; step++) {
        const struct point to = centre_of(map, route[step]);
        const uint32_t length =
            MAX(from.x, to.x) - MIN(from.x, to.x) + MAX(from.y, to.y) - MIN(from.y, to.y);
        const uint32_t bow = length > map->cell ? 2 * map->cell : 0;
        put(map, "Q%u %u %u %u", (from.x + to.x) / 2 + (from.x == to.x ? bow : 0),
            (from.y + to.y) / 2 + (from.y == to.y ? bow : 0), to.x, to.y);
        from = to;
    }
    put(map, "\"/>\n");
}

/* A frame leaves the cell's own colour to be seen. */
static void draw_frame(const struct map *map, struct point at, uint32_t side)
{
    put(map,
        "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" fill=\"none\" stroke=\"" MARK_COLOUR
        "\" stroke-width=\"%s\"/>\n",
        at.x - side / 2, at.y - side / 2, side, side, side > 8 ? "2" : "1.2");
}

static void draw_cross(const struct map *map, struct point at, uint32_t side)
{
    put(map,
        "<path d=\"M%u %ul%u %um-%u 0l%u-%u\" stroke=\"" MARK_COLOUR "\" stroke-width=\"2.5\"/>\n",
        at.x - side / 2, at.y - side / 2, side, side, side, side, side);
}

/* The lines of a long route would only hide the map. */
static void draw_route(const struct map *map)
{
    const int32_t distance = map->answer.distance;
    if (distance <= LONG_ROUTE) {
        put(map, "<g fill=\"none\" stroke-linejoin=\"round\">\n");
        draw_moves(map, "#fff", 3);
        draw_moves(map, MARK_COLOUR, 1);
        put(map, "</g>\n");
    }
    for (int32_t step = 0; step <= distance; step++)
        draw_frame(map, centre_of(map, map->route[step]), map->cell);
}

static void draw_key(const struct map *map, uint32_t x, uint32_t y, const char *label)
{
    put(map, "<text x=\"%u\" y=\"%u\">%s</text>\n", x + 24, y + 4, label);
}

static void draw_legend(const struct map *map, uint32_t x)
{
    const uint32_t greatest = (uint32_t)MAX(map->set->max_distance, 0);
    put(map, "<text x=\"%u\" y=\"%d\">distance</text>\n", x, TOP - 8);
    for (uint32_t shade = 0; shade < map->shades; shade++) {
        const uint32_t top = shade * SCALE_HEIGHT / map->shades;
        put(map, "<rect x=\"%u\" y=\"%u\" width=\"16\" height=\"%u\" fill=\"%s\"/>\n", x, TOP + top,
            (shade + 1) * SCALE_HEIGHT / map->shades - top, shade_colour(map, shade).text);
    }
    /* Each label stands at the very band that cells of its distance are drawn in. */
    for (uint32_t tick = 0, ticks = MIN(greatest, 4); tick <= ticks; tick++) {
        const uint32_t distance = ticks ? tick * greatest / ticks : 0;
        const uint32_t shade = distance * map->shades / (greatest + 1);
        const uint32_t middle = TOP + (2 * shade + 1) * SCALE_HEIGHT / (2 * MAX(map->shades, 1));
        put(map, "<path d=\"M%u %uh5\" stroke=\"#333\"/><text x=\"%u\" y=\"%u\">%u</text>\n",
            x + 16, middle, x + 24, middle + 4, distance);
    }

    uint32_t y = TOP + SCALE_HEIGHT + 28;
    put(map, "<rect x=\"%u\" y=\"%u\" width=\"16\" height=\"16\"/>\n", x, y - 8);
    draw_key(map, x, y, "deadend");
    y += 26;
    put(map,
        "<rect x=\"%u\" y=\"%u\" width=\"16\" height=\"16\" fill=\"#d9d9d9\"/><circle "
        "cx=\"%u\" cy=\"%u\" r=\"2.5\" fill=\"#666\"/>\n",
        x, y - 8, x + 8, y);
    draw_key(map, x, y, "unreachable");
    y += 26;
    draw_start(map, (struct point){x + 8, y});
    draw_key(map, x, y, "start");
    if (map->has_target) {
        y += 26;
        draw_target(map, (struct point){x + 8, y});
        draw_key(map, x, y, "target");
    }
    y += 26;
    if (map->route) {
        draw_frame(map, (struct point){x + 8, y}, 16);
        draw_key(map, x, y, "on the route");
    } else if (map->has_target) {
        put(map, "<rect x=\"%u\" y=\"%u\" width=\"16\" height=\"16\"/>\n", x, y - 8);
        draw_cross(map, (struct point){x + 8, y}, 16);
        draw_key(map, x, y, "in the wall");
    }
}

static void draw_heading(const struct map *map)
{
    const lockdb_info *set = map->set;
    put(map,
        "<text x=\"%d\" y=\"32\" font-size=\"17\" font-weight=\"bold\">Moves from %s to "
        "every code</text>\n",
        LEFT, code_text(map->lock, map->lock->start).text);
    put(map, "<text x=\"%d\" y=\"54\">Set %s: %u deadend%s, %u reachable.", LEFT, set->id,
        set->deadends, plural(set->deadends), set->reachable);
    const struct code_text target = code_text(map->lock, map->target);
    if (map->route)
        put(map, " %s is %d move%s away.", target.text, map->answer.distance,
            plural((uint64_t)map->answer.distance));
    else if (map->has_target)
        put(map, " No route to %s: %s.", target.text, lockdb_reason_name(map->answer.reason));
    put(map, "</text>\n");
}

static void draw_map(struct map *map)
{
    const lockdb_info *set = map->set;
    const lockdb_lock *lock = map->lock;
    map->across_wheels = (lock->wheels + 1) / 2;
    map->columns = code_count(&(lockdb_lock){map->across_wheels, lock->slots, 0});
    map->rows = code_count(lock) / map->columns;
    map->cell = MAX(MIN_CELL, MIN(GRID_SIDE / map->columns, MAX_CELL));
    map->shades = MIN((uint32_t)MAX(set->max_distance, 0) + 1, MAX_SHADES);

    const uint32_t legend_x = LEFT + map->columns * map->cell + MARGIN;
    const uint32_t width = MAX(legend_x + LEGEND_WIDTH, MIN_WIDTH);
    const uint32_t bottom = TOP + MAX(map->rows * map->cell, LEGEND_HEIGHT) + MARGIN / 2;
    const uint32_t height = bottom + tiles_height(map) + MARGIN / 2;
    put(map,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
        "viewBox=\"0 0 %u %u\" font-family=\"sans-serif\" font-size=\"13\">\n"
        "<title>Distances in lockdb set %s</title>\n<rect width=\"100%%\" "
        "height=\"100%%\" fill=\"#fff\"/>\n",
        width, height, width, height, set->id);
    draw_heading(map);
    draw_cells(map);
    draw_axes(map);
    draw_legend(map, legend_x);
    if (map->route)
        draw_route(map);
    for (size_t i = 0; i < map->wall_count; i++)
        draw_cross(map, centre_of(map, map->wall[i]), map->cell);
    draw_tiles(map, bottom);
    draw_start(map, centre_of(map, lock->start));
    if (map->has_target)
        draw_target(map, centre_of(map, map->target));
    put(map, "</svg>\n");
}

enum { MAX_MAP_CODES = 10000 };

static lockdb_status explain(struct map *map, lockdb_table *table, lockdb_error *error)
{
    TRY(lockdb_explain(table, map->target, &map->answer, &map->route, error));
    if (map->route)
        return LOCKDB_OK;
    lockdb_code *deadends;
    size_t count;
    TRY(lockdb_deadends(table, &deadends, &count, error));
    const lockdb_status status = lockdb_wall(&(lockdb_set){*map->lock, deadends, count},
                                             map->target, &map->wall, &map->wall_count, error);
    lockdb_route_free(deadends);
    return status;
}

lockdb_status lockdb_map(lockdb_table *table, const lockdb_code *target, lockdb_text_fn *write,
                         void *context, lockdb_error *error)
{
    const lockdb_info *set = lockdb_table_info(table);
    const uint32_t codes = code_count(&set->lock);
    if (codes > MAX_MAP_CODES)
        return FAIL(error, LOCKDB_INVALID,
                    "a map shows at most 10,000 codes, and this lock has %u; try `lockdb info`",
                    codes);
    int32_t entries[MAX_MAP_CODES];
    TRY(lockdb_entries(table, 0, codes, entries, error));
    struct map map = {.set = set,
                      .entries = entries,
                      .lock = &set->lock,
                      .has_target = target,
                      .target = target ? *target : 0,
                      .write = write,
                      .context = context};
    if (target)
        TRY(explain(&map, table, error));
    draw_map(&map);
    lockdb_route_free(map.route);
    lockdb_route_free(map.wall);
    return LOCKDB_OK;
}
