#include "cli/routes/grade.h"

#include "base/memory.h"
#include "cli/output/messages.h"
#include "lock/deadends.h"

#define FIND(grade, keyword, ...) \
    ((grade)->fault = (keyword), error_format(&(grade)->words, __VA_ARGS__))

static bool is_one_move(const struct lock *lock, lockdb_code from, lockdb_code to)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    uint32_t count = lock_neighbours(lock, from, neighbours);
    while (count > 0 && neighbours[count - 1] != to)
        count--;
    return count > 0;
}

/* The start is step 0. */
static void check_steps(const struct puzzle_case *each, const struct lock *lock,
                        const uint64_t *dead, struct grade *grade)
{
    for (size_t step = 0; step < each->route_length && !grade->fault; step++) {
        const lockdb_code code = each->route[step];
        const struct code_text text = code_text(&lock->spec, code);
        if (step == 0 && code != lock->start)
            FIND(grade, "wrong-start", "the route begins at %s, not at %s",
                 code == NO_CODE ? each->stray_word : text.text,
                 code_text(&lock->spec, lock->start).text);
        else if (code == NO_CODE)
            FIND(grade, "illegal-move", "step %zu goes to %s, which is no code", step,
                 each->stray_word);
        else if (step > 0 && !is_one_move(lock, each->route[step - 1], code))
            FIND(grade, "illegal-move", "step %zu, from %s to %s, does not turn one wheel one slot",
                 step, code_text(&lock->spec, each->route[step - 1]).text, text.text);
        else if (bits_has(dead, code))
            FIND(grade, "deadend", "step %zu shows the deadend %s", step, text.text);
    }
}

lockdb_status grade_route(const struct puzzle_case *each, const struct finding *right,
                          struct grade *grade, lockdb_error *error)
{
    grade->fault = NULL;
    if (each->route_length == 0) {
        if (right->answer.distance >= 0)
            FIND(grade, "route-exists", "no route is given");
        return LOCKDB_OK;
    }
    struct lock lock;
    TRY(lock_init(&lock, &each->set.lock, error));
    struct deadends deadends = {.bits = allocate_zeroed(bits_words(lock.codes), sizeof(uint64_t))};
    if (!deadends.bits)
        return FAIL_NO_MEMORY(error);
    deadends_add(&deadends, &each->set);
    check_steps(each, &lock, deadends.bits, grade);
    free(deadends.bits);

    const size_t moves = each->route_length - 1;
    if (!grade->fault && each->route[moves] != right->target)
        FIND(grade, "wrong-end", "the route ends after step %zu at %s, not at %s", moves,
             code_text(&lock.spec, each->route[moves]).text,
             code_text(&lock.spec, right->target).text);
    else if (!grade->fault && moves != (size_t)right->answer.distance)
        FIND(grade, "not-shortest", "the route takes %zu move%s", moves, plural(moves));
    return LOCKDB_OK;
}
