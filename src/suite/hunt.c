/* Every limit here counts attempts, never time, so that all machines find the same case. */
#include "suite/draw.h"

enum { MAZE_ATTEMPTS = 40000, OTHER_ATTEMPTS = 24, MAX_SHRINKS = 12, CLIMB_STEPS = 120 };

static bool catches(const struct test_case *test, struct trial *trial, struct mistakes wanted)
{
    case_try(test, trial);
    return !trial->dead[test->target] &&
           mistakes_count(mistakes_caught(trial, wanted)) == mistakes_count(wanted);
}

/* Returns whether it dropped any. */
static bool drop_runs(struct test_case *test, size_t run, holds_fn *holds, void *context)
{
    struct test_case less;
    const size_t before = test->count;
    for (size_t at = 0; at + run <= test->count && run < test->count;) {
        case_copy(&less, test);
        less.count -= run;
        memmove(less.list + at, less.list + at + run, (less.count - at) * sizeof *less.list);
        if (holds(&less, context))
            case_copy(test, &less);
        else
            at += run;
    }
    return test->count < before;
}

void shrink(struct test_case *test, holds_fn *holds, void *context)
{
    for (size_t run = test->count / 2; run > 1; run /= 3)
        drop_runs(test, run, holds, context);
    while (drop_runs(test, 1, holds, context))
        continue;
}

struct wanted_catch {
    struct trial *trial;
    struct mistakes wanted;
};

static bool still_catches(const struct test_case *test, void *context)
{
    const struct wanted_catch *catch = context;
    return catches(test, catch->trial, catch->wanted);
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

lockdb_status hunt(struct generator *generator, size_t mistake, struct test_case *test,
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
            shrink(test, still_catches, &(struct wanted_catch){generator->trial, wanted});
        if (kind == KIND_TRAP && test->count <= generator->max_deadends)
            shrink(test, still_catches,
                   &(struct wanted_catch){generator->trial, climb(generator, test, wanted)});
        if (test->count <= generator->max_deadends)
            return LOCKDB_OK;
        shrinks++;
    }
    test->count = 0;
    return LOCKDB_OK;
}
