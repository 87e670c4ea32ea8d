/* A*, greedy and depth-first search, which differ only in what they take from a heap first. */
#include "suite/solvers.h"

struct best_first {
    struct trial *trial;
    uint32_t variant;
    uint32_t size, pushes;
    uint8_t estimate[2][100]; /* of the left two wheels, and of the right two */
};

static uint32_t estimate_wheel(uint32_t variant, uint32_t from, uint32_t to)
{
    const uint32_t straight = MAX(from, to) - MIN(from, to);
    if ((variant & ESTIMATES) == WRONG_WHEELS)
        return straight > 0;
    return (variant & ESTIMATES) == STRAIGHT_TURNS ? straight : MIN(straight, 10 - straight);
}

static uint32_t break_tie(const struct best_first *search, lockdb_code code, uint32_t depth)
{
    const uint32_t ties[] = {code,  CODES - code,   CODES - depth,
                             depth, search->pushes, CODES * MOVES - search->pushes,
                             0};
    return ties[(search->variant & TIES) / HIGH_CODE];
}

/* A key is a rank, a tie-break and a code. The code does not count. */
static bool comes_first(uint64_t key, uint64_t other)
{
    return key >> 16 < other >> 16;
}

static void sift_up(uint64_t *heap, uint32_t at, uint64_t key)
{
    for (; at > 0 && comes_first(key, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = key;
}

static void push(struct best_first *search, lockdb_code code, uint32_t depth)
{
    const uint32_t order = search->variant & ORDERS;
    const uint32_t estimate =
        (uint32_t)search->estimate[0][code / 100] + search->estimate[1][code % 100];
    const uint64_t rank = (order == BY_SUM ? depth : 0) + (order == BY_TIE_ALONE ? 0 : estimate);
    const uint64_t key = rank << 48 | (uint64_t)break_tie(search, code, depth) << 16 | code;
    sift_up(search->trial->heap, search->size++, key);
    search->pushes++;
    search->trial->depth[0][code] = (int16_t)depth;
    search->trial->blocked[code] = !(search->variant & CLOSING_ON_POP);
}

/* Down to a leaf and back up, as the heaps of Python and C++ do, so that ties fall as theirs. */
static lockdb_code pop(struct best_first *search)
{
    uint64_t *heap = search->trial->heap;
    const uint16_t code = (uint16_t)heap[0];
    const uint64_t last = heap[--search->size];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < search->size; at = child) {
        child += child + 1 < search->size && !comes_first(heap[child], heap[child + 1]);
        heap[at] = heap[child];
    }
    sift_up(heap, at, last);
    return code;
}

int32_t search_best_first(struct trial *trial, uint32_t variant)
{
    struct best_first search = {.trial = trial, .variant = variant};
    const bool may_improve = variant & CLOSING_ON_POP;
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t goal = half ? trial->target % 100 : trial->target / 100;
        for (uint32_t pair = 0; pair < 100; pair++)
            search.estimate[half][pair] = (uint8_t)(estimate_wheel(variant, pair / 10, goal / 10) +
                                                    estimate_wheel(variant, pair % 10, goal % 10));
    }
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    if (may_improve)
        memset(trial->depth[0], INT8_MAX, sizeof trial->depth[0]);
    /* Whatever its order, it would see all that can be reached, and not the target. */
    if (trial->right.distance >= 0)
        push(&search, 0, 0);
    while (search.size > 0) {
        const lockdb_code code = pop(&search);
        const int32_t depth = trial->depth[0][code];
        if (code == trial->target)
            return depth;
        if (may_improve && trial->blocked[code])
            continue;
        trial->blocked[code] = true;
        for (uint32_t move = 0; move < MOVES; move++) {
            const lockdb_code next =
                trial->next[code][variant & LAST_MOVE_FIRST ? MOVES - 1 - move : move];
            if (!trial->blocked[next] && (!may_improve || depth + 1 < trial->depth[0][next]))
                push(&search, next, (uint32_t)depth + 1);
        }
    }
    return -1;
}
