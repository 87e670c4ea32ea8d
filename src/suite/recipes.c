#include "suite/draw.h"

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
    for (uint32_t left = recipe.way == DRAW && recipe.kind != KIND_DEEP ? ATTEMPTS : 1; left > 0;
         left--) {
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
