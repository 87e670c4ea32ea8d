/*
 * The longest corridor that so many deadends can make, by beam search.
 *
 * A corridor grows at its head. Each step closes the old head's other neighbours, which must be
 * deadends unless they are closed already: so a corridor that coils along its own walls is cheap.
 * Of all corridors of one length, the beam keeps those that need the fewest deadends. The last head
 * opens onto the rest of the lock, where the farthest code lies up to twenty moves further.
 */
#include "suite/suite.h"

enum {
    FINALISTS = 6,
    LAST_STEPS_WALLS = 24,
    NOISE = 640, /* in 256ths of a deadend: it keeps the beam from filling with near copies */
};

struct corridor {
    uint64_t closed[CODE_WORDS], floor[CODE_WORDS];
    uint32_t walls;
    lockdb_code head;
};

struct step {
    uint64_t rank;
    uint32_t parent, walls;
    lockdb_code head;
};

struct beam {
    struct generator *generator;
    struct corridor *now, *next;
    struct step *steps;
    uint32_t count, width, size;
    int32_t best_depth;
};

/* The neighbours of `code` that are not closed yet. */
static uint32_t ways_on(const struct trial *trial, const struct corridor *corridor,
                        lockdb_code code)
{
    uint32_t ways = 0;
    for (uint32_t move = 0; move < MOVES; move++)
        ways += !bits_has(corridor->closed, trial->next[code][move]);
    return ways;
}

static uint32_t list_steps(const struct beam *beam)
{
    const struct trial *trial = beam->generator->trial;
    uint32_t count = 0;
    for (uint32_t parent = 0; parent < beam->count; parent++) {
        const struct corridor *corridor = &beam->now[parent];
        const uint32_t walls = corridor->walls + ways_on(trial, corridor, corridor->head) - 1;
        for (uint32_t move = 0; move < MOVES && walls <= beam->size; move++) {
            const lockdb_code head = trial->next[corridor->head][move];
            const uint32_t ways =
                bits_has(corridor->closed, head) ? 0 : ways_on(trial, corridor, head);
            if (ways == 0)
                continue;
            /* No two ranks are equal, so every sort gives the same order. */
            const uint64_t cost = (walls + ways) * 256 + random_under(beam->generator, NOISE);
            beam->steps[count] = (struct step){cost << 32 | count, parent, walls, head};
            count++;
        }
    }
    return count;
}

static void advance(struct beam *beam)
{
    const uint32_t count = list_steps(beam);
    sort_by_key(beam->steps, count, sizeof *beam->steps);
    beam->count = MIN(count, beam->width);
    for (uint32_t i = 0; i < beam->count; i++) {
        const struct step *step = &beam->steps[i];
        struct corridor *corridor = &beam->next[i];
        *corridor = beam->now[step->parent];
        for (uint32_t move = 0; move < MOVES; move++)
            bits_add(corridor->closed, beam->generator->trial->next[corridor->head][move]);
        bits_add(corridor->floor, corridor->head = step->head);
        corridor->walls = step->walls;
    }
    struct corridor *spent = beam->now;
    beam->now = beam->next;
    beam->next = spent;
}

static size_t list_walls(const struct corridor *corridor, lockdb_code *walls)
{
    size_t count = 0;
    for (uint32_t word = 0; word < CODE_WORDS; word++) {
        for (uint64_t left = corridor->closed[word] & ~corridor->floor[word]; left;
             left &= left - 1)
            walls[count++] = 64 * word + lowest_bit(left);
    }
    return count;
}

/* Makes the corridor the case, if its farthest code is farther than any so far. */
static void judge(struct beam *beam, const struct corridor *corridor, struct test_case *test)
{
    struct trial *trial = beam->generator->trial;
    lockdb_code walls[CODES];
    const size_t count = list_walls(corridor, walls);
    const struct farthest farthest = trial_farthest(trial, walls, count);
    if (farthest.distance <= beam->best_depth || count == 0)
        return;
    beam->best_depth = farthest.distance;
    test->target = farthest.code;
    test->count = count;
    memcpy(test->list, walls, count * sizeof *walls);
}

lockdb_status draw_corridor(struct generator *generator, uint32_t size, uint32_t width,
                            struct test_case *test, lockdb_error *error)
{
    struct corridor *corridors = allocate(2 * (size_t)width, sizeof *corridors);
    struct beam beam = {
        generator, corridors, NULL, allocate((size_t)width * MOVES, sizeof *beam.steps),
        1,         width,     size, 0};
    const bool has_memory = corridors && beam.steps;
    test->count = 0;
    if (has_memory) {
        beam.next = corridors + width;
        beam.now[0] = (struct corridor){.closed = {1}, .floor = {1}};
    }
    for (uint32_t length = 0; has_memory && beam.count > 0; advance(&beam), length++) {
        /* A beam may also die out early, so some are judged along the way. */
        const bool is_near_end = beam.now[0].walls + LAST_STEPS_WALLS >= size;
        const uint32_t judged = is_near_end ? MIN(FINALISTS, 1 + width / 64) : length % 32 == 0;
        for (uint32_t i = 0; i < MIN(judged, beam.count); i++)
            judge(&beam, &beam.now[i * beam.count / MIN(judged, beam.count)], test);
    }
    free(corridors);
    free(beam.steps);
    return has_memory ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}
