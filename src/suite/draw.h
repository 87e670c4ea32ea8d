/* A case in the making, and the ways to draw one. Only integers go in, so all machines agree. */
#ifndef SUITE_DRAW_H
#define SUITE_DRAW_H

#include "base/dictionary.h"
#include "suite/mistakes.h"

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

/* Call it once in an expression: C leaves the order of two calls to the compiler. */
static inline uint32_t random_under(struct generator *generator, size_t limit)
{
    generator->random = mix_bits(generator->random);
    return (uint32_t)((generator->random >> 32) * limit >> 32);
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

/* A random corridor of so many moves, walled in, to its target. It may run into itself and fail. */
void draw_passage(struct generator *generator, uint32_t moves, uint32_t noise,
                  struct test_case *test);

/* Drops runs of deadends, ever shorter, until each one that is left is needed for `holds`. */
typedef bool holds_fn(const struct test_case *test, void *context);
void shrink(struct test_case *test, holds_fn *holds, void *context);

/* These leave the case without deadends if they find none within the generator's limit. */

/* Searches for a small case that catches a mistake. */
lockdb_status hunt(struct generator *generator, size_t mistake, struct test_case *test,
                   lockdb_error *error);

/*
 * The same hunt under every seed, for when the seed's own finds nothing. At the default limit it
 * finds a case for each mistake, which is why every seed's suite catches them all.
 */
lockdb_status hunt_unseeded(struct generator *generator, size_t mistake, struct test_case *test,
                            lockdb_error *error);

void make_puzzle(struct generator *generator, uint32_t distance, bool is_unique,
                 struct test_case *test);

/*
 * The candidates for a suite, by number. Each is made from its number and the seed alone, so any
 * worker may make it. The first is the deepest corridor, then comes a hunt for each known mistake,
 * and all the rest are there for variety: against the mistakes that nobody has listed.
 */
enum { FIRST_HUNT = 1 };
lockdb_status make_candidate(struct generator *generator, size_t number, struct test_case *test,
                             enum kind *kind, lockdb_error *error);

#endif
