/* A depth-first walk that only ever steps nearer to the target, and so never has to turn back. */
#include "cli/routes/routes.h"
#include "lock/lock.h"

struct walk {
    lockdb_table *table;
    struct lock lock;
    lockdb_code targets[MAX_NEIGHBOURS]; /* all the same: distances are symmetric, so it serves as
                                            the start */
};

/* The least neighbour of `code` from `least` on that is `distance` from the target, or MAX_CODES.
 */
static lockdb_status next_step(const struct walk *walk, lockdb_code code, lockdb_code least,
                               int32_t distance, lockdb_code *step, lockdb_error *error)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    int32_t distances[MAX_NEIGHBOURS];
    const uint32_t count = lock_neighbours(&walk->lock, code, neighbours);
    TRY(lockdb_distances_from(walk->table, walk->targets, neighbours, count, distances, NULL,
                              error));
    *step = MAX_CODES;
    for (uint32_t i = 0; i < count; i++) {
        if (distances[i] == distance && neighbours[i] >= least)
            *step = MIN(*step, neighbours[i]);
    }
    return LOCKDB_OK;
}

lockdb_status routes_visit(lockdb_table *table, const struct finding *finding, route_fn *visit,
                           void *context, lockdb_error *error)
{
    struct walk walk = {.table = table};
    TRY(lock_init(&walk.lock, finding->lock, error));
    for (size_t i = 0; i < MAX_NEIGHBOURS; i++)
        walk.targets[i] = finding->target;
    lockdb_code *route = finding->route;
    const int32_t length = finding->answer.distance;
    lockdb_code least = 0;
    for (int32_t moves = 0; moves >= 0;) {
        lockdb_code step = MAX_CODES;
        TRY(moves == length
                ? visit(context, finding)
                : next_step(&walk, route[moves], least, length - moves - 1, &step, error));
        least = step == MAX_CODES ? route[moves] + 1 : 0;
        moves += step == MAX_CODES ? -1 : 1;
        if (step != MAX_CODES)
            route[moves] = step;
    }
    return LOCKDB_OK;
}
