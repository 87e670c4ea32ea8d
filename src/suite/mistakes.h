/* The known mistakes, by their numbers in one table. */
#ifndef SUITE_MISTAKES_H
#define SUITE_MISTAKES_H

#include "suite/solvers.h"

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
    KIND_PUZZLE,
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

#endif
