/*
 * The candidates for a suite: hunts for known mistakes, and recipes for variety. Every
 * limit counts attempts, never time, so that all machines find the same case.
 */
#include "suite/suite.h"

enum { MAZE_ATTEMPTS = 40000, OTHER_ATTEMPTS = 24, MAX_SHRINKS = 12, CLIMB_STEPS = 120 };

static bool catches(const struct test_case *test, struct trial *trial, struct mistakes wanted)
{
    case_try(test, trial);
    return !trial->dead[test->target] &&
           mistakes_count(mistakes_caught(trial, wanted)) == mistakes_count(wanted);
}

/* Returns whether it dropped any. */
static bool drop_runs(struct test_case *test, size_t run, struct trial *trial,
                      struct mistakes wanted)
{
    struct test_case less;
    const size_t before = test->count;
    for (size_t at = 0; at + run <= test->count && run < test->count;) {
        case_copy(&less, test);
        less.count -= run;
        memmove(less.list + at, less.list + at + run, (less.count - at) * sizeof *less.list);
        if (catches(&less, trial, wanted))
            case_copy(test, &less);
        else
            at += run;
    }
    return test->count < before;
}

/* Drops runs of deadends, ever shorter, until each one that is left is needed for the catch. */
static void shrink(struct test_case *test, struct trial *trial, struct mistakes wanted)
{
    for (size_t run = test->count / 2; run > 1; run /= 3)
        drop_runs(test, run, trial, wanted);
    while (drop_runs(test, 1, trial, wanted))
        continue;
}

/*
 * Whether A* goes wrong hangs on its tie-break, and there are more of those than can be listed. A
 * case that trips several at once trips most others too, so small changes are tried for one.
 */
static struct mistakes climb(struct generator *generator, struct test_case *test,
                             struct mistakes wanted)
{
    const struct mistakes kin = mistakes_of_kind(KIND_TRAP);
    case_try(test, generator->trial);
    struct mistakes caught = mistakes_caught(generator->trial, kin);
    struct test_case changed;
    for (uint32_t step = 0; step < CLIMB_STEPS && mistakes_count(caught) < mistakes_count(kin);
         step++) {
        case_copy(&changed, test);
        if (step % 3 == 0 || changed.count + 2 > generator->max_deadends)
            case_scramble(generator, &changed);
        for (uint32_t more = step % 3; more > 0 && changed.count < generator->max_deadends;
             more--) {
            lockdb_code near = changed.list[random_under(generator, changed.count)];
            for (uint32_t moves = 1 + random_under(generator, 2); moves > 0; moves--)
                near = generator->trial->next[near][random_under(generator, MOVES)];
            changed.list[changed.count++] = near;
        }
        if (!catches(&changed, generator->trial, wanted))
            continue;
        const struct mistakes now = mistakes_caught(generator->trial, kin);
        if (mistakes_count(now) >= mistakes_count(caught)) {
            caught = now;
            case_copy(test, &changed);
        }
    }
    return caught;
}

static uint32_t size_to_try(struct generator *generator, enum kind kind, uint32_t attempt)
{
    if (kind == KIND_DEEP) /* as small as will do */
        return MIN(16 + 4 * attempt * attempt, generator->max_deadends);
    if (kind == KIND_REPEATS) /* where it chooses the way to tip a count */
        return attempt;
    return kind <= KIND_FAR ? 1 : 16 + random_under(generator, 16 + MIN(attempt, 130));
}

/* Searches for a small case that catches a mistake. */
static lockdb_status hunt(struct generator *generator, size_t mistake, struct test_case *test,
                          lockdb_error *error)
{
    const enum kind kind = mistake_kind(mistake);
    const struct mistakes wanted = only_mistake(mistake);
    const uint32_t attempts = kind <= KIND_FAR || kind == KIND_DEEP || kind >= KIND_REPEATS
                                  ? OTHER_ATTEMPTS
                                  : MAZE_ATTEMPTS;
    for (uint32_t attempt = 0, shrinks = 0; attempt < attempts && shrinks < MAX_SHRINKS;
         attempt++) {
        TRY(draw_case(generator, kind, size_to_try(generator, kind, attempt), test, error));
        /* A near target is easier to follow by hand, and quicker to shrink. */
        if (!catches(test, generator->trial, wanted) ||
            (kind == KIND_TRAP && generator->trial->right.distance > 9 + (int32_t)(attempt / 1500)))
            continue;
        if (kind != KIND_REPEATS ||
            test->count > generator->max_deadends) /* else it serves both ends */
            shrink(test, generator->trial, wanted);
        if (kind == KIND_TRAP && test->count <= generator->max_deadends)
            shrink(test, generator->trial, climb(generator, test, wanted));
        if (test->count <= generator->max_deadends)
            return LOCKDB_OK;
        shrinks++;
    }
    test->count = 0;
    return LOCKDB_OK;
}

enum {
    BEAM_WORK = 600000,
    WIDEST_BEAM = 1200,
    COSTLY_ROUNDS = 1,
    ATTEMPTS = 12,
    ROOMY_LIMIT = 100
};

/* `value` is a size, a variant, or for HUNT the rank of a mistake among those of its kind. */
static const struct recipe {
    enum { DRAW, TOUR, ENCLOSURE, NEAR_REPEATS, HUNT } way;
    enum kind kind;
    uint32_t value;
} recipes[] = {
    {ENCLOSURE, KIND_WALL, 0},
    {TOUR, KIND_WHEELS, 0},
    {TOUR, KIND_WHEELS, 1},
    {ENCLOSURE, KIND_WALL, 1},
    {NEAR_REPEATS, KIND_REPEATS, SHUTS},
    {NEAR_REPEATS, KIND_REPEATS, BLOCKS},
    {NEAR_REPEATS, KIND_REPEATS, OPENS},
    {DRAW, KIND_LONG_LIST, 0},
    {HUNT, KIND_TRAP, 3},
    {DRAW, KIND_WALL, 400},
    {ENCLOSURE, KIND_START_IS_TARGET, 2},
    {HUNT, KIND_TRAP, 4},
    {DRAW, KIND_DEAD_START, 40},
    {HUNT, KIND_TRAP, 11},
    {DRAW, KIND_MEETING, 80},
    {HUNT, KIND_TRAP, 5},
    {DRAW, KIND_CROWD, 500},
    {DRAW, KIND_WALL, 60},
    {HUNT, KIND_TRAP, 11},
    {DRAW, KIND_DEEP, 400},
    {DRAW, KIND_LIST, 120},
    {HUNT, KIND_TRAP, 12},
    {DRAW, KIND_WALL, 20},
    {HUNT, KIND_TRAP, 6},
    {DRAW, KIND_DETOUR, 250},
    {DRAW, KIND_DEEP, 60},
    {HUNT, KIND_TRAP, 4},
    {HUNT, KIND_TRAP, 5},
    {HUNT, KIND_TRAP, 7},
    {HUNT, KIND_TRAP, 8},
    {HUNT, KIND_TRAP, 3},
    {DRAW, KIND_DEEP, 200},
    {HUNT, KIND_TRAP, 11},
};

static lockdb_status follow(struct generator *generator, const struct recipe *recipe,
                            struct test_case *test, lockdb_error *error)
{
    size_t mistake = 0;
    switch (recipe->way) {
    case HUNT:
        for (uint32_t rank = 0; mistake_kind(mistake) != recipe->kind || rank++ < recipe->value;)
            mistake++;
        return hunt(generator, mistake, test, error);
    case NEAR_REPEATS:
        draw_repeats(generator, recipe->value, false, test);
        return LOCKDB_OK;
    case TOUR:
        draw_tour(generator, recipe->value, test);
        return LOCKDB_OK;
    case ENCLOSURE:
        draw_enclosure(generator, recipe->value, test);
        return LOCKDB_OK;
    default:
        return draw_case(generator, recipe->kind, MIN(recipe->value, generator->max_deadends), test,
                         error);
    }
}

static bool obeys_limits(const struct generator *generator, const struct test_case *test)
{
    for (size_t i = 0; i < test->count; i++) {
        if (test->list[i] == test->target)
            return false;
    }
    return test->count > 0 && test->count <= generator->max_deadends;
}

lockdb_status hunt_unseeded(struct generator *generator, size_t mistake, struct test_case *test,
                            lockdb_error *error)
{
    generator->random = mistake;
    return hunt(generator, mistake, test, error);
}

lockdb_status make_candidate(struct generator *generator, size_t number, struct test_case *test,
                             enum kind *kind, lockdb_error *error)
{
    const uint32_t most = generator->max_deadends;
    const size_t first_other = FIRST_HUNT + lockdb_mistake_count();
    if (number < FIRST_HUNT) {
        TRY(draw_corridor(generator, most, MIN(BEAM_WORK / most, WIDEST_BEAM), test, error));
        case_try(test, generator->trial);
        *kind = is_of_kind(generator->trial, KIND_DEEP) ? KIND_DEEP : KIND_CROWD;
        return LOCKDB_OK;
    }
    if (number < first_other) {
        *kind = mistake_kind(number - FIRST_HUNT);
        TRY(hunt(generator, number - FIRST_HUNT, test, error));
        return test->count > 0 || most < ROOMY_LIMIT
                   ? LOCKDB_OK
                   : hunt_unseeded(generator, number - FIRST_HUNT, test, error);
    }
    struct recipe recipe = recipes[(number - first_other) % COUNT_OF(recipes)];
    /* A large suite is filled up with what is quick to make. */
    if ((number - first_other) / COUNT_OF(recipes) >= COSTLY_ROUNDS &&
        (recipe.way != DRAW || recipe.kind == KIND_DEEP))
        recipe = (struct recipe){DRAW, KIND_DETOUR, 8 + random_under(generator, 300)};
    *kind = recipe.kind;
    const bool is_quick =
        recipe.way == NEAR_REPEATS || (recipe.way == DRAW && recipe.kind != KIND_DEEP);
    for (uint32_t left = is_quick ? ATTEMPTS : 1; left > 0; left--) {
        TRY(follow(generator, &recipe, test, error));
        if (!obeys_limits(generator, test))
            continue;
        case_try(test, generator->trial);
        if (is_of_kind(generator->trial, recipe.kind))
            return LOCKDB_OK;
    }
    *kind = KIND_CROWD;
    return draw_case(generator, KIND_CROWD, 1 + random_under(generator, most), test, error);
}
