/* Solvers that count the entries of the list around one end, and so count a repeat twice. */
#include "suite/solvers.h"

int32_t count_repeats(struct trial *trial, uint32_t variant)
{
    const lockdb_code end = variant & AT_TARGET ? trial->target : 0;
    const lockdb_code other = variant & AT_TARGET ? 0 : trial->target;
    const enum tipping tipping = variant % AT_TARGET;
    const uint32_t turns = turns_between(end, other);
    const int32_t right = trial->right.distance;
    uint32_t ways = 0;
    uint32_t dead = 0;
    uint32_t entries = 0;
    for (uint32_t move = 0; move < MOVES; move++) {
        const lockdb_code next = trial->next[end][move];
        if (tipping == BLOCKS && turns_between(next, other) > turns)
            continue;
        ways++;
        dead += trial->dead[next];
        for (size_t i = 0; trial->dead[next] && i < trial->count; i++)
            entries += trial->list[i] == next;
    }
    if (entries == dead || turns == 0 || trial->dead[0])
        return right;
    if (tipping == OPENS)
        return dead == ways ? (int32_t)turns : right;
    if (entries < ways || right < 0)
        return right;
    return tipping == SHUTS ? -1 : MAX(right, (int32_t)turns + 2);
}
