/*
 * Random deadends catch almost nothing, as there is always another short way. So most cases are
 * rooms: a few codes, sealed in by making all their other neighbours deadends.
 */
#include "suite/sketch.h"

enum { MAX_ROOM = 256 };

struct room {
    size_t count;
    lockdb_code codes[MAX_ROOM];
    uint64_t taken[CODE_WORDS]; /* by the room, and later by its walls */
};

static void enter(struct room *room, lockdb_code code)
{
    if (!bits_has(room->taken, code) && room->count < MAX_ROOM) {
        bits_add(room->taken, code);
        room->codes[room->count++] = code;
    }
}

/* Up to three walks from `from`, on so many wheels. */
static void wander(struct artist *artist, struct room *room, lockdb_code from, uint32_t steps,
                   size_t wheels)
{
    const uint32_t walks = 1 + random_under(artist, 3);
    enter(room, from);
    for (uint32_t walk = 0; walk < walks; walk++) {
        lockdb_code at = from;
        for (uint32_t step = 0; step < (steps + walks - 1) / walks; step++)
            enter(room, at = artist->trial->next[at][random_under(artist, 2 * wheels)]);
    }
}

static void seal(const struct artist *artist, struct room *room, struct sketch *sketch)
{
    sketch->count = 0;
    for (size_t i = 0; i < room->count * MOVES; i++) {
        const lockdb_code next = artist->trial->next[room->codes[i / MOVES]][i % MOVES];
        if (!bits_has(room->taken, next))
            sketch->list[sketch->count++] = next;
        bits_add(room->taken, next);
    }
}

static void swap_codes(lockdb_code *a, lockdb_code *b)
{
    const lockdb_code kept = *a;
    *a = *b;
    *b = kept;
}

static void shuffle(struct artist *artist, lockdb_code *codes, size_t count)
{
    for (; count > 1; count--)
        swap_codes(&codes[count - 1], &codes[random_under(artist, count)]);
}

void sketch_scramble(struct artist *artist, struct sketch *sketch)
{
    lockdb_code units[WHEELS] = {1, 10, 100, 1000};
    const uint32_t mirrored = random_under(artist, 1 << WHEELS);
    shuffle(artist, units, WHEELS);
    for (size_t i = 0; i <= sketch->count; i++) {
        lockdb_code *code = i < sketch->count ? &sketch->list[i] : &sketch->target;
        lockdb_code rest = *code;
        *code = 0;
        for (uint32_t wheel = 0; wheel < WHEELS; wheel++, rest /= 10)
            *code += (mirrored >> wheel & 1 ? (10 - rest % 10) % 10 : rest % 10) * units[wheel];
    }
    shuffle(artist, sketch->list, sketch->count);
}

/* Adds random deadends, other than the two ends, until there are `size`. */
static void scatter(struct artist *artist, uint32_t size, struct sketch *sketch)
{
    uint64_t taken[CODE_WORDS] = {1};
    bits_add(taken, sketch->target);
    for (size_t i = 0; i < sketch->count; i++)
        bits_add(taken, sketch->list[i]);
    while (sketch->count < size) {
        const lockdb_code code = sketch->list[sketch->count] = random_under(artist, CODES);
        sketch->count += !bits_has(taken, code);
        bits_add(taken, code);
    }
}

static void draw_maze(struct artist *artist, uint32_t size, struct sketch *sketch)
{
    struct room room = {0};
    wander(artist, &room, 0, 1 + size / 4, 2 + random_under(artist, 3));
    sketch->target = room.codes[room.count - 1 - random_under(artist, (room.count + 1) / 2)];
    seal(artist, &room, sketch);
}

/* One end is in a room, and the other is outside, as often just behind the wall as far away. */
static void draw_wall(struct artist *artist, uint32_t size, struct sketch *sketch)
{
    struct room room = {0};
    const uint32_t place = random_under(artist, 20);
    const lockdb_code far = 1111 * (1 + place / 4) + place % 4;
    const bool holds_start = random_under(artist, 2);
    wander(artist, &room, holds_start ? 0 : far, 1 + size / 6, WHEELS);
    seal(artist, &room, sketch);
    sketch->target = far;
}

void draw_enclosure(struct artist *artist, uint32_t variant, struct sketch *sketch)
{
    struct room room = {0};
    sketch->target = variant % 3 == 2 ? 0 : 2222 + random_under(artist, 5000);
    enter(&room, variant % 3 == 0 ? sketch->target : 0);
    seal(artist, &room, sketch);
}

void draw_tour(struct artist *artist, bool goes_down, struct sketch *sketch)
{
    lockdb_code wheels[WHEELS * 11];
    for (uint32_t step = 0; step < COUNT_OF(wheels); step++)
        wheels[step] = step % WHEELS;
    do {
        struct room room = {0};
        shuffle(artist, wheels, COUNT_OF(wheels));
        enter(&room, sketch->target = 0);
        for (size_t step = 0; step < COUNT_OF(wheels); step++)
            enter(&room, sketch->target =
                             artist->trial->next[sketch->target][2 * wheels[step] + goes_down]);
        /* It ends beside its beginning, so turn a wheel on, away from that. */
        for (size_t step = 0; step < 2; step++)
            enter(&room, sketch->target = artist->trial->next[sketch->target][goes_down]);
        seal(artist, &room, sketch);
        sketch_try(sketch, artist->trial);
    } while (artist->trial->right.distance < 30);
    shuffle(artist, sketch->list, sketch->count);
}

/* Lists some of the neighbours of `end`, and repeats them until they tip a count. */
static void tip_count(struct artist *artist, enum tipping tipping, lockdb_code end,
                      lockdb_code other, struct sketch *sketch)
{
    const uint32_t turns = turns_between(end, other);
    lockdb_code *listed = sketch->list + sketch->count;
    uint32_t count = 0;
    for (uint32_t move = 0; move < MOVES; move++) {
        const lockdb_code next = artist->trial->next[end][move];
        const bool is_direct = turns_between(next, other) < turns;
        if (tipping == OPENS || is_direct == (tipping == BLOCKS))
            listed[count++] = next;
    }
    shuffle(artist, listed, count);
    const uint32_t entries = tipping == BLOCKS ? count : tipping == SHUTS ? MOVES : MOVES + 1;
    const uint32_t distinct = tipping == OPENS ? count : 1 + random_under(artist, count - 1);
    for (uint32_t i = distinct; i < entries; i++)
        listed[i] = listed[random_under(artist, distinct)];
    sketch->count += entries;
}

void draw_repeats(struct artist *artist, enum tipping tipping, bool is_far, struct sketch *sketch)
{
    /* As near as leaves the two ends their own neighbours. */
    const lockdb_code near = tipping == SHUTS ? 1 + 10 * random_under(artist, 2) : 111;
    sketch->count = 0;
    sketch->target = is_far ? 2343 + 1000 * random_under(artist, 3) : near;
    tip_count(artist, tipping, 0, sketch->target, sketch);
    tip_count(artist, tipping, sketch->target, 0, sketch);
    sketch_scramble(artist, sketch);
}

/* Both ends of a list as long as may be are needed to shut the target in. */
static void draw_long_list(struct artist *artist, struct sketch *sketch)
{
    draw_enclosure(artist, 0, sketch);
    scatter(artist, MIN(artist->max_deadends, 1000), sketch);
    shuffle(artist, sketch->list + 2, sketch->count - 2);
    swap_codes(&sketch->list[1], &sketch->list[sketch->count - 1]);
}

lockdb_status draw_case(struct artist *artist, enum kind kind, uint32_t size, struct sketch *sketch,
                        lockdb_error *error)
{
    sketch->count = 0;
    sketch->target = kind == KIND_START_IS_TARGET ? 0 : 1 + random_under(artist, CODES - 1);
    switch (kind) {
    case KIND_DEEP:
        TRY(draw_corridor(artist, size, 24, sketch, error));
        break;
    case KIND_LONG_LIST:
        draw_long_list(artist, sketch);
        return LOCKDB_OK;
    case KIND_REPEATS:
        draw_repeats(artist, size % TIPPINGS, true, sketch);
        return LOCKDB_OK;
    case KIND_DEAD_START:
        sketch->list[sketch->count++] = 0;
        scatter(artist, size, sketch);
        break;
    case KIND_FAR:
        sketch->target = 5555;
        scatter(artist, 1, sketch);
        break;
    case KIND_OPEN: /* within a few moves, so that it can be followed by hand */
        sketch->target = sketch->target / 3 % 3 * 10 + 1 + sketch->target % 3;
        scatter(artist, 1, sketch);
        break;
    case KIND_START_IS_TARGET:
    case KIND_CROWD:
        scatter(artist, size, sketch);
        break;
    case KIND_WALL:
        draw_wall(artist, size, sketch);
        break;
    default:
        draw_maze(artist, size, sketch);
    }
    for (size_t repeats = kind == KIND_LIST ? sketch->count / 2 : 0; repeats > 0;
         repeats--, sketch->count++)
        sketch->list[sketch->count] = sketch->list[random_under(artist, sketch->count)];
    if (kind != KIND_TRAP) /* which takes thousands of attempts, and is scrambled later */
        sketch_scramble(artist, sketch);
    return LOCKDB_OK;
}
