/*
 * A puzzle begins as a corridor of the right length with every neighbour dead, which has just one
 * route. Then every deadend goes that it can do without.
 */
#include "suite/draw.h"

struct puzzle {
    struct trial *trial;
    uint32_t distance;
    bool is_unique;
    uint8_t turns[CODES]; /* from each code to the target, without deadends */
};

/* A search that counts routes up to two, and leaves out codes that are too far from the target. */
static bool is_puzzle(const struct test_case *test, void *context)
{
    const struct puzzle *puzzle = context;
    uint16_t *queue = puzzle->trial->queue[0];
    uint8_t depth[CODES] = {1}; /* 0 while unseen, and else one more than its distance */
    uint8_t routes[CODES];
    for (size_t i = 0; i < test->count; i++)
        depth[test->list[i]] = UINT8_MAX;
    queue[0] = 0;
    routes[0] = 1;
    for (uint32_t head = 0, tail = 1; head < tail && queue[head] != test->target; head++) {
        const lockdb_code code = queue[head];
        for (uint32_t move = 0; move < MOVES; move++) {
            const uint16_t next = puzzle->trial->next[code][move];
            if (depth[next] == 0 && depth[code] + puzzle->turns[next] <= puzzle->distance) {
                depth[next] = depth[code] + 1;
                routes[next] = routes[code];
                queue[tail++] = next;
            } else if (depth[next] == depth[code] + 1) {
                routes[next] = 2;
            }
        }
    }
    return depth[test->target] == puzzle->distance + 1 &&
           (!puzzle->is_unique || routes[test->target] == 1);
}

void make_puzzle(struct generator *generator, uint32_t distance, bool is_unique,
                 struct test_case *test)
{
    struct puzzle puzzle = {generator->trial, distance, is_unique, {0}};
    /* From corridors that coil tightly, and need few walls, to those that wander anywhere. */
    draw_passage(generator, distance, 256U << random_under(generator, 6), test);
    if (test->count == 0 || turns_between(0, test->target) == distance) {
        test->count = 0;
        return;
    }
    case_scramble(generator, test);
    for (lockdb_code code = 0; code < CODES; code++)
        puzzle.turns[code] = (uint8_t)turns_between(code, test->target);
    shrink(test, is_puzzle, &puzzle);
    if (test->count > generator->max_deadends)
        test->count = 0;
}
