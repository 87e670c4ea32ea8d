/* What the makers of suites share. Only integers go in, so all machines agree. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "base/pool.h"
#include "lock/lock.h"
#include "suite/random.h"

/* Move m turns wheel m / 2, counted from the left: up if m is even, else down. */
enum { CODES = 10000, WHEELS = 4, MOVES = 2 * WHEELS, CODE_WORDS = (CODES + 63) / 64 };

/* What a breadth-first search found, and what that took. */
struct outcome {
    int32_t distance;
    uint32_t visits;  /* codes taken from the queue */
    int32_t levels;   /* that it took codes from */
    uint32_t backlog; /* the most that waited in it at the end of a level */
};

struct trial {
    uint16_t next[CODES][MOVES];
    const lockdb_code *list;
    size_t count;
    lockdb_code target;
    bool dead[CODES + 1]; /* the last is no code, and so a target that is never found */
    struct outcome right;

    bool blocked[CODES + 1];
    uint16_t queue[2][CODES + 1];
    int16_t depth[2][CODES];
    uint64_t heap[CODES * MOVES];
};

/* A trial for each worker, made when it first needs one. Starts zeroed. */
struct trials {
    struct trial *of[MAX_WORKERS];
};

/* NULL if out of memory. */
struct trial *trials_get(struct trials *trials, uint32_t worker);
void trials_free(struct trials *trials);

/* Finds the right answer. `list` must last as long as the case is tried. */
void trial_begin(struct trial *trial, const lockdb_code *list, size_t count, lockdb_code target);

struct farthest {
    lockdb_code code;
    int32_t distance;
};

/* The last code that a search reaches, with these deadends. The start must not be one. */
struct farthest trial_farthest(struct trial *trial, const lockdb_code *list, size_t count);

static inline uint32_t wheel_unit(uint32_t wheel)
{
    static const uint32_t units[WHEELS] = {1000, 100, 10, 1};
    return units[wheel];
}

static inline uint32_t wheel_digit(lockdb_code code, uint32_t wheel)
{
    return code / wheel_unit(wheel) % 10;
}

/* The distance without deadends. */
uint32_t turns_between(lockdb_code from, lockdb_code to);

/* Where a faulty move leads from `code`; `right` is where it should. */
typedef uint32_t turn_fn(uint32_t move, lockdb_code code, lockdb_code right);

/* Searches the codes that are not `blocked`. The moves with a bit in `faulty` go through `turn`. */
struct outcome search_breadth_first(struct trial *trial, uint32_t faulty, turn_fn *turn);

/* The known mistakes, by their numbers in one table. */

/* What a generated case is there to catch. */
enum kind {
    KIND_DEAD_START,
    KIND_START_IS_TARGET,
    KIND_OPEN,
    KIND_FAR,
    KIND_WHEELS,
    KIND_DETOUR,
    KIND_WALL,
    KIND_TRAP,
    KIND_MEETING,
    KIND_DEEP,
    KIND_LIST,
    KIND_REPEATS,
    KIND_LONG_LIST,
    KIND_CROWD,
};

const char *kind_name(enum kind kind);

/* Any multiple of 64 will do. */
enum { MAX_MISTAKES = 128, MISTAKE_WORDS = MAX_MISTAKES / 64 };

struct mistakes {
    uint64_t bits[MISTAKE_WORDS];
};

static inline struct mistakes only_mistake(size_t mistake)
{
    struct mistakes only = {{0}};
    bits_add(only.bits, (uint32_t)mistake);
    return only;
}

static inline struct mistakes mistakes_without(struct mistakes these, struct mistakes those)
{
    for (size_t word = 0; word < MISTAKE_WORDS; word++)
        these.bits[word] &= ~those.bits[word];
    return these;
}

static inline uint32_t mistakes_count(struct mistakes these)
{
    uint32_t count = 0;
    for (size_t word = 0; word < MISTAKE_WORDS; word++)
        count += count_bits(these.bits[word]);
    return count;
}

struct mistakes all_mistakes(void);
struct mistakes mistakes_of_kind(enum kind kind);
enum kind mistake_kind(size_t mistake);

int32_t mistake_answer(struct trial *trial, size_t mistake);

/* Those among `tried` whose answer to the trial's case is wrong. */
struct mistakes mistakes_caught(struct trial *trial, struct mistakes tried);

/* Whether the trial's case is what a case of that kind is said to be. */
bool is_of_kind(struct trial *trial, enum kind kind);

/* What a count of deadends leads a solver to think, once repeats have tipped it. */
enum tipping { SHUTS, BLOCKS, OPENS, TIPPINGS };

/* A case in the making, and the ways to draw one. */

struct test_case {
    size_t count;
    lockdb_code target;
    lockdb_code list[CODES];
};

struct generator {
    struct trial *trial;
    uint64_t random;
    uint32_t max_deadends; /* a case may have more, until it is shrunk */
};

static inline uint32_t random_under(struct generator *generator, size_t limit)
{
    return roll(&generator->random, limit);
}

static inline void case_copy(struct test_case *to, const struct test_case *from)
{
    memcpy(to, from, offsetof(struct test_case, list) + from->count * sizeof *from->list);
}

static inline void case_try(const struct test_case *test, struct trial *trial)
{
    trial_begin(trial, test->list, test->count, test->target);
}

/* A random case of that kind, with about `size` deadends where the kind leaves a choice. */
lockdb_status draw_case(struct generator *generator, enum kind kind, uint32_t size,
                        struct test_case *test, lockdb_error *error);

/* Every wheel goes all the way round, up or down, through a corridor. */
void draw_tour(struct generator *generator, bool goes_down, struct test_case *test);

/* Walls in the start, the target or both, with their neighbours alone. */
void draw_enclosure(struct generator *generator, uint32_t variant, struct test_case *test);

/* Repeats that tip a count around the start, and another around the target. */
void draw_repeats(struct generator *generator, enum tipping tipping, bool is_far,
                  struct test_case *test);

/* The longest corridor that a beam of this width finds with up to `size` deadends. */
lockdb_status draw_corridor(struct generator *generator, uint32_t size, uint32_t width,
                            struct test_case *test, lockdb_error *error);

/* Swaps and mirrors the wheels, which keeps the answer, and shuffles the list. */
void case_scramble(struct generator *generator, struct test_case *test);

/* These leave the case without deadends if they find none within the generator's limit. */

/*
 * The same hunt under every seed, for when the seed's own finds nothing. At the default limit it
 * finds a case for each mistake, which is why every seed's suite catches them all.
 */
lockdb_status hunt_unseeded(struct generator *generator, size_t mistake, struct test_case *test,
                            lockdb_error *error);

/*
 * The candidates for a suite, by number. Each is made from its number and the seed alone, so any
 * worker may make it. The first is the deepest corridor, then comes a hunt for each known mistake,
 * and all the rest are there for variety: against the mistakes that nobody has listed.
 */
enum { FIRST_HUNT = 1 };
lockdb_status make_candidate(struct generator *generator, size_t number, struct test_case *test,
                             enum kind *kind, lockdb_error *error);

/* What suites and puzzles have in common. */

lockdb_status check_suite_size(uint32_t count, uint32_t max_deadends, lockdb_error *error);

/* Fails unless a search that played no part in making the case gives its answer too. */
lockdb_status confirm_answer(const lockdb_set *set, lockdb_code target, int32_t expected,
                             lockdb_error *error);

#endif
