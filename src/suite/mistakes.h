/* The known mistakes. A set of them is a mask, with a bit for each in the order of their table. */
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
    KIND_LONG_LIST,
    KIND_CROWD,
};

const char *kind_name(enum kind kind);

enum { MAX_MISTAKES = 64 };

enum kind mistake_kind(size_t mistake);
uint64_t mistakes_of_kind(enum kind kind);

int32_t mistake_answer(struct trial *trial, size_t mistake);

/* Those among `tried` whose answer to the trial's case is wrong. */
uint64_t mistakes_caught(struct trial *trial, uint64_t tried);

#endif
