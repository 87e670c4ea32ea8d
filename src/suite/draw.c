/*
 * Random deadends catch almost nothing, as there is always another short way. So most cases are
 * rooms: a few codes, sealed in by making all their other neighbours deadends.
 */
#include "suite/suite.h"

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
static void wander(struct generator *generator, struct room *room, lockdb_code from, uint32_t steps,
                   size_t wheels)
{
    const uint32_t walks = 1 + random_under(generator, 3);
    enter(room, from);
    for (uint32_t walk = 0; walk < walks; walk++) {
        lockdb_code at = from;
        for (uint32_t step = 0; step < (steps + walks - 1) / walks; step++)
            enter(room, at = generator->trial->next[at][random_under(generator, 2 * wheels)]);
    }
}

static void seal(const struct generator *generator, struct room *room, struct test_case *test)
{
    test->count = 0;
    for (size_t i = 0; i < room->count * MOVES; i++) {
        const lockdb_code next = generator->trial->next[room->codes[i / MOVES]][i % MOVES];
        if (!bits_has(room->taken, next))
            test->list[test->count++] = next;
        bits_add(room->taken, next);
    }
}

void case_scramble(struct generator *generator, struct test_case *test)
{
    lockdb_code units[WHEELS] = {1, 10, 100, 1000};
    const uint32_t mirrored = random_under(generator, 1 << WHEELS);
    shuffle(&generator->random, units, WHEELS);
    for (size_t i = 0; i <= test->count; i++) {
        lockdb_code *code = i < test->count ? &test->list[i] : &test->target;
        lockdb_code rest = *code;
        *code = 0;
        for (uint32_t wheel = 0; wheel < WHEELS; wheel++, rest /= 10)
            *code += (mirrored >> wheel & 1 ? (10 - rest % 10) % 10 : rest % 10) * units[wheel];
    }
    shuffle(&generator->random, test->list, test->count);
}

/* Adds random deadends, other than the two ends, until there are `size`. */
static void scatter(struct generator *generator, uint32_t size, struct test_case *test)
{
    uint64_t taken[CODE_WORDS] = {1};
    bits_add(taken, test->target);
    for (size_t i = 0; i < test->count; i++)
        bits_add(taken, test->list[i]);
    while (test->count < size) {
        const lockdb_code code = test->list[test->count] = random_under(generator, CODES);
        test->count += !bits_has(taken, code);
        bits_add(taken, code);
    }
}

static void draw_maze(struct generator *generator, uint32_t size, struct test_case *test)
{
    struct room room = {0};
    wander(generator, &room, 0, 1 + size / 4, 2 + random_under(generator, 3));
    test->target = room.codes[room.count - 1 - random_under(generator, (room.count + 1) / 2)];
    seal(generator, &room, test);
}

/* One end is in a room, and the other is outside, as often just behind the wall as far away. */
static void draw_wall(struct generator *generator, uint32_t size, struct test_case *test)
{
    struct room room = {0};
    const uint32_t place = random_under(generator, 20);
    const lockdb_code far = 1111 * (1 + place / 4) + place % 4;
    const bool holds_start = random_under(generator, 2);
    wander(generator, &room, holds_start ? 0 : far, 1 + size / 6, WHEELS);
    seal(generator, &room, test);
    test->target = far;
}

void draw_enclosure(struct generator *generator, uint32_t variant, struct test_case *test)
{
    struct room room = {0};
    test->target = variant % 3 == 2 ? 0 : 2222 + random_under(generator, 5000);
    enter(&room, variant % 3 == 0 ? test->target : 0);
    seal(generator, &room, test);
}

void draw_tour(struct generator *generator, bool goes_down, struct test_case *test)
{
    lockdb_code wheels[WHEELS * 11];
    for (uint32_t step = 0; step < COUNT_OF(wheels); step++)
        wheels[step] = step % WHEELS;
    do {
        struct room room = {0};
        shuffle(&generator->random, wheels, COUNT_OF(wheels));
        enter(&room, test->target = 0);
        for (size_t step = 0; step < COUNT_OF(wheels); step++)
            enter(&room, test->target =
                             generator->trial->next[test->target][2 * wheels[step] + goes_down]);
        /* It ends beside its beginning, so turn a wheel on, away from that. */
        for (size_t step = 0; step < 2; step++)
            enter(&room, test->target = generator->trial->next[test->target][goes_down]);
        seal(generator, &room, test);
        case_try(test, generator->trial);
    } while (generator->trial->right.distance < 30);
    shuffle(&generator->random, test->list, test->count);
}

/* Lists some of the neighbours of `end`, and repeats them until they tip a count. */
static void tip_count(struct generator *generator, enum tipping tipping, lockdb_code end,
                      lockdb_code other, struct test_case *test)
{
    const uint32_t turns = turns_between(end, other);
    lockdb_code *listed = test->list + test->count;
    uint32_t count = 0;
    for (uint32_t move = 0; move < MOVES; move++) {
        const lockdb_code next = generator->trial->next[end][move];
        const bool is_direct = turns_between(next, other) < turns;
        if (tipping == OPENS || is_direct == (tipping == BLOCKS))
            listed[count++] = next;
    }
    shuffle(&generator->random, listed, count);
    const uint32_t entries = tipping == BLOCKS ? count : tipping == SHUTS ? MOVES : MOVES + 1;
    const uint32_t distinct = tipping == OPENS ? count : 1 + random_under(generator, count - 1);
    for (uint32_t i = distinct; i < entries; i++)
        listed[i] = listed[random_under(generator, distinct)];
    test->count += entries;
}

void draw_repeats(struct generator *generator, enum tipping tipping, bool is_far,
                  struct test_case *test)
{
    /* As near as leaves the two ends their own neighbours. */
    const lockdb_code near = tipping == SHUTS ? 1 + 10 * random_under(generator, 2) : 111;
    test->count = 0;
    test->target = is_far ? 2343 + 1000 * random_under(generator, 3) : near;
    tip_count(generator, tipping, 0, test->target, test);
    tip_count(generator, tipping, test->target, 0, test);
    case_scramble(generator, test);
}

/* Both ends of a list as long as may be are needed to shut the target in. */
static void draw_long_list(struct generator *generator, struct test_case *test)
{
    draw_enclosure(generator, 0, test);
    scatter(generator, MIN(generator->max_deadends, 1000), test);
    shuffle(&generator->random, test->list + 2, test->count - 2);
    swap_codes(&test->list[1], &test->list[test->count - 1]);
}

lockdb_status draw_case(struct generator *generator, enum kind kind, uint32_t size,
                        struct test_case *test, lockdb_error *error)
{
    test->count = 0;
    test->target = kind == KIND_START_IS_TARGET ? 0 : 1 + random_under(generator, CODES - 1);
    switch (kind) {
    case KIND_DEEP:
        TRY(draw_corridor(generator, size, 24, test, error));
        break;
    case KIND_LONG_LIST:
        draw_long_list(generator, test);
        return LOCKDB_OK;
    case KIND_REPEATS:
        draw_repeats(generator, size % TIPPINGS, true, test);
        return LOCKDB_OK;
    case KIND_DEAD_START:
        test->list[test->count++] = 0;
        scatter(generator, size, test);
        break;
    case KIND_FAR:
        test->target = 5555;
        scatter(generator, 1, test);
        break;
    case KIND_OPEN: /* within a few moves, so that it can be followed by hand */
        test->target = test->target / 3 % 3 * 10 + 1 + test->target % 3;
        scatter(generator, 1, test);
        break;
    case KIND_START_IS_TARGET:
    case KIND_CROWD:
        scatter(generator, size, test);
        break;
    case KIND_WALL:
        draw_wall(generator, size, test);
        break;
    default:
        draw_maze(generator, size, test);
    }
    for (size_t repeats = kind == KIND_LIST ? test->count / 2 : 0; repeats > 0;
         repeats--, test->count++)
        test->list[test->count] = test->list[random_under(generator, test->count)];
    if (kind != KIND_TRAP) /* which takes thousands of attempts, and is scrambled later */
        case_scramble(generator, test);
    return LOCKDB_OK;
}
