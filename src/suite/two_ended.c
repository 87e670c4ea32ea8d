/* Searches from both ends, a code from each in turn, that go wrong where the two meet. */
#include "suite/solvers.h"

struct end {
    uint16_t *queue;
    int16_t *depth; /* -1 while unseen */
    uint32_t head, tail;
};

/* A code that `near` takes from its queue is known to `far`. */
static int32_t report(const struct end *near, const struct end *far, lockdb_code code,
                      uint32_t variant)
{
    const int32_t distance = near->depth[code] + far->depth[code];
    switch (variant) {
    case ADDS_LEVELS:
        return near->depth[code] + far->depth[far->queue[MIN(far->head, far->tail - 1)]];
    case DROPS_JOINING_MOVE:
        return MAX(distance - 1, 0);
    case COUNTS_ROUNDS:
        return distance + distance % 2;
    default:
        return distance;
    }
}

int32_t search_from_both_ends(struct trial *trial, uint32_t variant)
{
    if (trial->dead[0] || trial->dead[trial->target])
        return -1;
    struct end ends[2];
    memset(trial->depth, -1, sizeof trial->depth);
    for (uint32_t side = 0; side < 2; side++) {
        ends[side] = (struct end){trial->queue[side], trial->depth[side], 0, 1};
        ends[side].queue[0] = (uint16_t)(side ? trial->target : 0);
        ends[side].depth[ends[side].queue[0]] = 0;
    }
    for (uint32_t side = 0; ends[side].head < ends[side].tail; side = !side) {
        struct end *near = &ends[side];
        const lockdb_code code = near->queue[near->head++];
        if (variant == MEETS_HALFWAY ? ends[!side].depth[code] == near->depth[code]
                                     : ends[!side].depth[code] >= 0)
            return report(near, &ends[!side], code, variant);
        for (const uint16_t *next = trial->next[code]; next < trial->next[code] + MOVES; next++) {
            if (!trial->dead[*next] && near->depth[*next] < 0) {
                near->depth[*next] = (int16_t)(near->depth[code] + 1);
                near->queue[near->tail++] = *next;
            }
        }
    }
    return -1;
}
