/* A case in the making, and the ways to draw one. Only integers go in, so all machines agree. */
#ifndef SUITE_SKETCH_H
#define SUITE_SKETCH_H

#include "base/hash.h"
#include "suite/mistakes.h"

struct sketch {
    size_t count;
    lockdb_code target;
    lockdb_code list[CODES];
};

struct artist {
    struct trial *trial;
    uint64_t random;
    uint32_t max_deadends; /* a sketch may have more, until it is shrunk */
};

/* Call it once in an expression: C leaves the order of two calls to the compiler. */
static inline uint32_t random_under(struct artist *artist, size_t limit)
{
    artist->random = mix_bits(artist->random);
    return (uint32_t)((artist->random >> 32) * limit >> 32);
}

static inline void sketch_copy(struct sketch *to, const struct sketch *from)
{
    memcpy(to, from, offsetof(struct sketch, list) + from->count * sizeof *from->list);
}

static inline void sketch_try(const struct sketch *sketch, struct trial *trial)
{
    trial_begin(trial, sketch->list, sketch->count, sketch->target);
}

/* A random case of that kind, with about `size` deadends where the kind leaves a choice. */
lockdb_status draw_case(struct artist *artist, enum kind kind, uint32_t size, struct sketch *sketch,
                        lockdb_error *error);

/* Every wheel goes all the way round, up or down, through a corridor. */
void draw_tour(struct artist *artist, bool goes_down, struct sketch *sketch);

/* Walls in the start, the target or both, with their neighbours alone. */
void draw_enclosure(struct artist *artist, uint32_t variant, struct sketch *sketch);

/* Repeats that tip a count around the start, and another around the target. */
void draw_repeats(struct artist *artist, enum tipping tipping, bool is_far, struct sketch *sketch);

/* The longest corridor that a beam of this width finds with up to `size` deadends. */
lockdb_status draw_corridor(struct artist *artist, uint32_t size, uint32_t width,
                            struct sketch *sketch, lockdb_error *error);

/* Swaps and mirrors the wheels, which keeps the answer, and shuffles the list. */
void sketch_scramble(struct artist *artist, struct sketch *sketch);

#endif
