/* Drawing puzzles on all threads, and choosing among them: new shapes first. */
#include "suite/shape.h"
#include "suite/suite.h"

#include <inttypes.h>
#include <stdio.h>

/*
 * The search gives up after so much work in vain, which is 40 to 2,000 attempts. It counts work and
 * not time, so that all machines agree.
 */
enum { PATIENCE = 20000000, LEAST_EFFORT = PATIENCE / 2000, MOST_EFFORT = PATIENCE / 40 };
enum { SMALLEST_ROUND = 8, LARGEST_ROUND = 1024 };

struct attempt {
    struct drawn_puzzle puzzle;
    uint64_t shape;
};

struct kept_puzzle {
    uint64_t rank; /* the smallest come first, and equals in the order in which they were found */
    uint64_t shape;
    lockdb_code *deadends;
    uint32_t count;
    lockdb_code target;
};

struct shelf {
    ARRAY_OF(struct kept_puzzle) puzzles;
    struct dictionary seen;
    uint64_t vain_effort; /* since `seen` last grew */
};

struct search {
    struct puzzle_order order;
    lockdb_lock lock; /* with the start that was asked for */
    uint32_t wanted;
    uint64_t seed, attempts_made;
    struct workshop *shops[MAX_WORKERS];
    struct attempt *round;
    struct shelf novel;   /* the first puzzle of each shape; it has seen shapes */
    struct shelf repeats; /* the others; it has seen the fingerprints of all */
};

/* Moves a code from where the start is 0 to where it is the one that was asked for. */
static lockdb_code from_start(const struct search *search, lockdb_code code)
{
    const struct lock *lock = &search->order.lock;
    lockdb_code moved = 0;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        const uint32_t turned =
            lock_digit(lock, code, wheel) + lock_digit(lock, search->lock.start, wheel);
        moved += turned % lock->slots * lock->stride[wheel];
    }
    return moved;
}

static lockdb_status make_attempt(void *context, uint32_t index, uint32_t worker,
                                  lockdb_error *error)
{
    struct search *search = context;
    struct drawn_puzzle *puzzle = &search->round[index].puzzle;
    if (!search->shops[worker] && !(search->shops[worker] = workshop_new(&search->order)))
        return FAIL_NO_MEMORY(error);
    draw_puzzle(search->shops[worker], random_state(search->seed, search->attempts_made + index),
                puzzle);
    if (puzzle->count == 0)
        return LOCKDB_OK;
    search->round[index].shape = puzzle_shape(&search->order.lock, puzzle);
    puzzle->target = from_start(search, puzzle->target);
    for (uint32_t i = 0; i < puzzle->count; i++)
        puzzle->deadends[i] = from_start(search, puzzle->deadends[i]);
    return confirm_answer(&(lockdb_set){search->lock, puzzle->deadends, puzzle->count},
                          puzzle->target, (int32_t)search->order.distance, error);
}

static lockdb_status see(struct shelf *shelf, uint64_t key, bool *is_new, lockdb_error *error)
{
    const uint32_t before = shelf->seen.count;
    if (dictionary_intern(&shelf->seen, (const char *)&key, sizeof key) == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    if ((*is_new = shelf->seen.count > before))
        shelf->vain_effort = 0;
    return LOCKDB_OK;
}

static lockdb_status keep(struct shelf *shelf, const struct attempt *attempt, lockdb_error *error)
{
    const struct drawn_puzzle *puzzle = &attempt->puzzle;
    lockdb_code *deadends =
        ARRAY_RESERVE(&shelf->puzzles, 1) ? allocate(puzzle->count, sizeof *deadends) : NULL;
    if (!deadends)
        return FAIL_NO_MEMORY(error);
    memcpy(deadends, puzzle->deadends, puzzle->count * sizeof *deadends);
    const uint64_t rank = (uint64_t)puzzle->count << 32 | shelf->puzzles.count;
    shelf->puzzles.items[shelf->puzzles.count++] =
        (struct kept_puzzle){rank, attempt->shape, deadends, puzzle->count, puzzle->target};
    return LOCKDB_OK;
}

static size_t kept_count(const struct search *search)
{
    return search->novel.puzzles.count + search->repeats.puzzles.count;
}

static lockdb_status consider(struct search *search, const struct attempt *attempt,
                              lockdb_error *error)
{
    const uint32_t effort = MIN(MAX(attempt->puzzle.work, LEAST_EFFORT), MOST_EFFORT);
    search->novel.vain_effort += effort;
    search->repeats.vain_effort += effort;
    if (attempt->puzzle.count == 0)
        return LOCKDB_OK;
    bool is_new_shape;
    bool is_new_puzzle;
    TRY(see(&search->novel, attempt->shape, &is_new_shape, error));
    TRY(see(&search->repeats, puzzle_fingerprint(&attempt->puzzle), &is_new_puzzle, error));
    if (is_new_shape)
        return keep(&search->novel, attempt, error);
    return is_new_puzzle && kept_count(search) < search->wanted
               ? keep(&search->repeats, attempt, error)
               : LOCKDB_OK;
}

static bool is_over(const struct search *search)
{
    const bool has_all_repeats =
        kept_count(search) >= search->wanted || search->repeats.vain_effort >= PATIENCE;
    return search->novel.puzzles.count == search->wanted ||
           (search->novel.vain_effort >= PATIENCE && has_all_repeats);
}

/* Attempts are considered in order, so the size of a round changes nothing but the time. */
static lockdb_status run_search(struct search *search, struct pool *pool,
                                const lockdb_options *options, lockdb_error *error)
{
    while (!is_over(search)) {
        /* Rounds grow as the search goes on, so that little is wasted on one that ends at once. */
        const uint64_t missing = search->wanted - search->novel.puzzles.count;
        const uint32_t size = (uint32_t)MIN(
            MAX(MIN(missing, search->attempts_made), MAX(pool_workers(pool), SMALLEST_ROUND)),
            LARGEST_ROUND);
        TRY(pool_loop(pool, &(struct loop){make_attempt, search, size, options, "searching"},
                      error));
        search->attempts_made += size;
        for (uint32_t i = 0; i < size && !is_over(search); i++)
            TRY(consider(search, &search->round[i], error));
    }
    return LOCKDB_OK;
}

static lockdb_status visit_shelf(const struct search *search, struct shelf *shelf, size_t most,
                                 lockdb_case_fn *visit, void *context, lockdb_error *error)
{
    const size_t count = MIN(shelf->puzzles.count, most);
    sort_by_key(shelf->puzzles.items, count, sizeof *shelf->puzzles.items);
    for (size_t i = 0; i < count; i++) {
        const struct kept_puzzle *each = &shelf->puzzles.items[i];
        char shape[24]; /* with a letter in front, so that no spreadsheet takes it for a number */
        snprintf(shape, sizeof shape, "s%016" PRIx64, each->shape);
        const lockdb_case made = {{search->lock, each->deadends, each->count},
                                  each->target,
                                  (int32_t)search->order.distance,
                                  "puzzle",
                                  shape};
        if (!visit(context, &made))
            return FAIL_STOPPED(error);
    }
    return LOCKDB_OK;
}

static void shelf_free(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->puzzles.count; i++)
        free(shelf->puzzles.items[i].deadends);
    free(shelf->puzzles.items);
    dictionary_clear(&shelf->seen);
}

static lockdb_status find_and_visit(struct search *search, const lockdb_options *options,
                                    lockdb_case_fn *visit, void *context, lockdb_error *error)
{
    struct pool *pool = pool_new(options ? options->jobs : 0);
    search->round = allocate(LARGEST_ROUND, sizeof *search->round);
    const lockdb_status status =
        pool && search->round ? run_search(search, pool, options, error) : FAIL_NO_MEMORY(error);
    pool_free(pool);
    TRY(status);
    TRY(visit_shelf(search, &search->novel, search->wanted, visit, context, error));
    return visit_shelf(search, &search->repeats, search->wanted - search->novel.puzzles.count,
                       visit, context, error);
}

lockdb_status lockdb_puzzles_on(const lockdb_lock *lock, uint32_t distance, bool is_unique,
                                uint32_t count, uint32_t max_deadends, uint64_t seed,
                                const lockdb_options *options, lockdb_case_fn *visit, void *context,
                                lockdb_error *error)
{
    uint32_t codes;
    TRY(lockdb_lock_check(lock, &codes, error));
    if (codes > MAX_PUZZLE_CODES)
        return FAIL(error, LOCKDB_INVALID,
                    "puzzles need a lock of up to a million codes, and this one has %u; take fewer "
                    "wheels or slots",
                    codes);
    if (distance < SHORTEST_PUZZLE || distance > LONGEST_PUZZLE)
        return FAIL(error, LOCKDB_INVALID, "a puzzle cannot take %u moves; ask for 4 to 60",
                    distance);
    TRY(check_suite_size(count, max_deadends, error));
    struct search search = {
        {.distance = distance, max_deadends, is_unique}, *lock, count, .seed = seed};
    TRY(lock_init(&search.order.lock, &(lockdb_lock){lock->wheels, lock->slots, 0}, error));
    const lockdb_status status = find_and_visit(&search, options, visit, context, error);
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        workshop_free(search.shops[worker]);
    free(search.round);
    shelf_free(&search.novel);
    shelf_free(&search.repeats);
    return status;
}

lockdb_status lockdb_puzzles(uint32_t distance, bool is_unique, uint32_t count,
                             uint32_t max_deadends, uint64_t seed, const lockdb_options *options,
                             lockdb_case_fn *visit, void *context, lockdb_error *error)
{
    return lockdb_puzzles_on(&(lockdb_lock)LOCKDB_STANDARD_LOCK, distance, is_unique, count,
                             max_deadends, seed, options, visit, context, error);
}
