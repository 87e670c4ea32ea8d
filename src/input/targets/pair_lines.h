/* Lines of `ID TARGET`. The target stays a word, because only its set knows the lock. */
#ifndef INPUT_TARGETS_PAIR_LINES_H
#define INPUT_TARGETS_PAIR_LINES_H

#include "input/targets/targets.h"

struct pair {
    enum { PAIR_NONE, PAIR_GOOD, PAIR_BAD, PAIR_HEADER } kind;
    struct token name, target;
    struct excerpt row;
};

struct pairs {
    struct text text;
    bool is_past_header;
};

/* A malformed line is a failure of kind PAIR_BAD, after which reading may go on. */
lockdb_status pairs_next(struct pairs *pairs, struct pair *pair, lockdb_error *error);

/*
 * The fast path, for after pairs_next. Lists the coming lines that are shaped like the first: a
 * whole id, one separator, a target and a line end. It checks neither the id nor the target, and
 * consumes nothing: pass the lines that proved good with pairs_pass.
 */
size_t pairs_peek(const struct pairs *pairs, lockdb_pair *lines, size_t capacity);
void pairs_pass(struct pairs *pairs, size_t count);

#endif
