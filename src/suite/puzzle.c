#include "suite/puzzle.h"

#include "suite/random.h"

#include <string.h>

enum { FAR = UINT8_MAX, CORRIDOR_ATTEMPTS = 32, WALL_COST = 256 };

/* The moves from one end of the puzzle to each code. They only fall, as deadends go. */
struct field {
    uint8_t *moves;        /* FAR where no route that is short enough could pass */
    struct lock other_end; /* the lock, with that end as its start */
};

struct workshop {
    const struct puzzle_order *order;
    uint64_t *dead; /* while the corridor grows, its floor is in here too */
    lockdb_code *queue;
    struct field from_start, from_target;
    lockdb_code floor[LONGEST_PUZZLE + 1];
    uint64_t random;
    struct drawn_puzzle *puzzle;
};

struct workshop *workshop_new(const struct puzzle_order *order)
{
    const uint32_t codes = order->lock.codes;
    struct workshop *shop = allocate(1, sizeof *shop);
    if (!shop)
        return NULL;
    *shop = (struct workshop){order, allocate_zeroed(bits_words(codes), sizeof *shop->dead),
                              allocate(codes, sizeof *shop->queue),
                              .from_start.moves = allocate(codes, 1),
                              .from_target = {allocate(codes, 1), order->lock}};
    if (shop->dead && shop->queue && shop->from_start.moves && shop->from_target.moves)
        return shop;
    workshop_free(shop);
    return NULL;
}

void workshop_free(struct workshop *shop)
{
    if (!shop)
        return;
    free(shop->dead);
    free(shop->queue);
    free(shop->from_start.moves);
    free(shop->from_target.moves);
    free(shop);
}

static uint32_t open_neighbours(const struct workshop *shop, lockdb_code code,
                                lockdb_code neighbours[MAX_NEIGHBOURS])
{
    return lock_live_neighbours(&shop->order->lock, shop->dead, code, neighbours);
}

/* Walls in the corridor's head but for one way on, which tends to be one that needs few new walls.
 */
static bool extend_corridor(struct workshop *shop, uint32_t length, uint32_t noise)
{
    struct drawn_puzzle *puzzle = shop->puzzle;
    lockdb_code ways[MAX_NEIGHBOURS];
    const uint32_t count = open_neighbours(shop, shop->floor[length - 1], ways);
    for (uint32_t i = 0; i < count; i++)
        bits_add(shop->dead, ways[i]);
    uint32_t best = count;
    for (uint32_t i = 0, least = UINT32_MAX; i < count; i++) {
        const uint32_t walls = open_neighbours(shop, ways[i], (lockdb_code[MAX_NEIGHBOURS]){0});
        const uint32_t cost = walls * WALL_COST + roll(&shop->random, noise);
        if (cost < least && (walls > 0 || length == shop->order->distance)) {
            least = cost;
            best = i;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i == best)
            shop->floor[length] = ways[i];
        else
            puzzle->deadends[puzzle->count++] = ways[i];
    }
    return best < count;
}

static void mark_live(struct workshop *shop, const lockdb_code *codes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bits_remove(shop->dead, codes[i]);
}

/* It fails if it runs into itself, or is no longer than the way would be without it. */
static bool lay_corridor(struct workshop *shop)
{
    const struct puzzle_order *order = shop->order;
    /* From corridors that coil tightly, and need few walls, to those that wander anywhere. */
    const uint32_t noise = (uint32_t)WALL_COST << roll(&shop->random, 6);
    uint32_t length = 1;
    bits_add(shop->dead, shop->floor[0] = 0);
    while (length <= order->distance && extend_corridor(shop, length, noise))
        length++;
    shop->puzzle->target = shop->floor[length - 1];
    mark_live(shop, shop->floor, length);
    return length > order->distance &&
           lock_free_distance(&order->lock, shop->puzzle->target) < order->distance;
}

static bool improve(const struct workshop *shop, struct field *field, lockdb_code code,
                    uint32_t moves)
{
    if (moves >= field->moves[code] || bits_has(shop->dead, code) ||
        moves + lock_free_distance(&field->other_end, code) > shop->order->distance)
        return false;
    field->moves[code] = (uint8_t)moves;
    return true;
}

/* Takes a new way to `code`, and searches on from it as far as that is an improvement. */
static void spread(struct workshop *shop, struct field *field, lockdb_code code, uint32_t moves)
{
    lockdb_code *queue = shop->queue;
    uint32_t end = improve(shop, field, queue[0] = code, moves);
    for (uint32_t next = 0; next < end; next++) {
        lockdb_code neighbours[MAX_NEIGHBOURS];
        const uint32_t onward = field->moves[queue[next]] + 1U;
        for (uint32_t i = lock_neighbours(&shop->order->lock, queue[next], neighbours); i-- > 0;) {
            if (improve(shop, field, neighbours[i], onward))
                queue[end++] = neighbours[i];
        }
    }
    shop->puzzle->work += end;
}

static void survey(struct workshop *shop, struct field *field, lockdb_code end)
{
    memset(field->moves, FAR, shop->order->lock.codes);
    spread(shop, field, end, 0);
}

static uint32_t moves_to_wall(const struct workshop *shop, const struct field *field,
                              lockdb_code wall)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    uint32_t least = FAR;
    for (uint32_t i = lock_neighbours(&shop->order->lock, wall, neighbours); i-- > 0;)
        least = MIN(least, field->moves[neighbours[i]]);
    return least + 1;
}

/* Unless a route through it would be too short, or would be a second where one is wanted. */
static bool try_dropping(struct workshop *shop, lockdb_code wall)
{
    const uint32_t there = moves_to_wall(shop, &shop->from_start, wall);
    const uint32_t onward = moves_to_wall(shop, &shop->from_target, wall);
    if (there + onward < shop->order->distance + shop->order->is_unique)
        return false;
    bits_remove(shop->dead, wall);
    spread(shop, &shop->from_start, wall, there);
    spread(shop, &shop->from_target, wall, onward);
    return true;
}

/* A wall that is needed stays needed as others go, so each is tried once. */
static void drop_needless_walls(struct workshop *shop)
{
    const struct puzzle_order *order = shop->order;
    struct drawn_puzzle *puzzle = shop->puzzle;
    const lockdb_lock from_target = {order->lock.wheels, order->lock.slots, puzzle->target};
    lock_init(&shop->from_start.other_end, &from_target, NULL);
    survey(shop, &shop->from_start, 0);
    survey(shop, &shop->from_target, puzzle->target);
    shuffle(&shop->random, puzzle->deadends, puzzle->count);
    for (uint32_t kept = 0; kept < puzzle->count && kept <= order->max_deadends;) {
        if (try_dropping(shop, puzzle->deadends[kept]))
            puzzle->deadends[kept] = puzzle->deadends[--puzzle->count];
        else
            kept++;
    }
}

void draw_puzzle(struct workshop *shop, uint64_t random, struct drawn_puzzle *puzzle)
{
    shop->random = random;
    shop->puzzle = puzzle;
    puzzle->work = 0;
    bool is_drawn = false;
    for (uint32_t attempt = 0; attempt < CORRIDOR_ATTEMPTS && !is_drawn; attempt++) {
        puzzle->count = 0;
        if ((is_drawn = lay_corridor(shop)))
            drop_needless_walls(shop);
        mark_live(shop, puzzle->deadends, puzzle->count); /* for the next use of the workshop */
    }
    if (!is_drawn || puzzle->count > shop->order->max_deadends)
        puzzle->count = 0;
}
