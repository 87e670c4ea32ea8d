/* Every limit here counts attempts, never time, so that all machines find the same case. */
#include "suite/hunt.h"

enum { MAZE_ATTEMPTS = 40000, OTHER_ATTEMPTS = 24, MAX_SHRINKS = 12, CLIMB_STEPS = 120 };

static bool catches(const struct sketch *sketch, struct trial *trial, struct mistakes wanted)
{
    sketch_try(sketch, trial);
    return !trial->dead[sketch->target] &&
           mistakes_count(mistakes_caught(trial, wanted)) == mistakes_count(wanted);
}

/* Drops runs of deadends, ever shorter, until each one that is left is needed to catch `kept`. */
static void shrink(struct sketch *sketch, struct trial *trial, struct mistakes kept)
{
    struct sketch less;
    for (size_t run = sketch->count / 2, before = 0; run > 0;
         run = MAX(run / 3, sketch->count < before || run > 1)) {
        before = sketch->count;
        for (size_t at = 0; at + run <= sketch->count && run < sketch->count;) {
            sketch_copy(&less, sketch);
            less.count -= run;
            memmove(less.list + at, less.list + at + run, (less.count - at) * sizeof *less.list);
            if (catches(&less, trial, kept))
                sketch_copy(sketch, &less);
            else
                at += run;
        }
    }
}

/*
 * Whether A* goes wrong hangs on its tie-break, and there are more of those than can be listed. A
 * case that trips several at once trips most others too, so small changes are tried for one.
 */
static struct mistakes climb(struct artist *artist, struct sketch *sketch, struct mistakes wanted)
{
    const struct mistakes kin = mistakes_of_kind(KIND_TRAP);
    sketch_try(sketch, artist->trial);
    struct mistakes caught = mistakes_caught(artist->trial, kin);
    struct sketch changed;
    for (uint32_t step = 0; step < CLIMB_STEPS && mistakes_count(caught) < mistakes_count(kin);
         step++) {
        sketch_copy(&changed, sketch);
        if (step % 3 == 0 || changed.count + 2 > artist->max_deadends)
            sketch_scramble(artist, &changed);
        for (uint32_t more = step % 3; more > 0 && changed.count < artist->max_deadends; more--) {
            lockdb_code near = changed.list[random_under(artist, changed.count)];
            for (uint32_t moves = 1 + random_under(artist, 2); moves > 0; moves--)
                near = artist->trial->next[near][random_under(artist, MOVES)];
            changed.list[changed.count++] = near;
        }
        if (!catches(&changed, artist->trial, wanted))
            continue;
        const struct mistakes now = mistakes_caught(artist->trial, kin);
        if (mistakes_count(now) >= mistakes_count(caught)) {
            caught = now;
            sketch_copy(sketch, &changed);
        }
    }
    return caught;
}

static uint32_t size_to_try(struct artist *artist, enum kind kind, uint32_t attempt)
{
    if (kind == KIND_DEEP) /* as small as will do */
        return MIN(16 + 4 * attempt * attempt, artist->max_deadends);
    if (kind == KIND_REPEATS) /* where it chooses the way to tip a count */
        return attempt;
    return kind <= KIND_FAR ? 1 : 16 + random_under(artist, 16 + MIN(attempt, 130));
}

lockdb_status hunt(struct artist *artist, size_t mistake, struct sketch *sketch,
                   lockdb_error *error)
{
    const enum kind kind = mistake_kind(mistake);
    const struct mistakes wanted = only_mistake(mistake);
    const uint32_t attempts = kind <= KIND_FAR || kind == KIND_DEEP || kind >= KIND_REPEATS
                                  ? OTHER_ATTEMPTS
                                  : MAZE_ATTEMPTS;
    for (uint32_t attempt = 0, shrinks = 0; attempt < attempts && shrinks < MAX_SHRINKS;
         attempt++) {
        TRY(draw_case(artist, kind, size_to_try(artist, kind, attempt), sketch, error));
        /* A near target is easier to follow by hand, and quicker to shrink. */
        if (!catches(sketch, artist->trial, wanted) ||
            (kind == KIND_TRAP && artist->trial->right.distance > 9 + (int32_t)(attempt / 1500)))
            continue;
        if (kind != KIND_REPEATS ||
            sketch->count > artist->max_deadends) /* else it serves both ends */
            shrink(sketch, artist->trial, wanted);
        if (kind == KIND_TRAP && sketch->count <= artist->max_deadends)
            shrink(sketch, artist->trial, climb(artist, sketch, wanted));
        if (sketch->count <= artist->max_deadends)
            return LOCKDB_OK;
        shrinks++;
    }
    sketch->count = 0;
    return LOCKDB_OK;
}
