/*
 * A puzzle's shape: what is left when the order of its wheels, and the way that each one turns, are
 * forgotten.
 *
 * Eight wheels can be arranged in ten million ways, which is too many to try. So they are placed
 * one at a time, and of the choices for a place only those count that give the least hash so far.
 * That rule never looks at how the wheels stood at first, so all puzzles of one shape come to the
 * same arrangements. The least hash of a whole one is the shape.
 */
#ifndef SUITE_SHAPE_H
#define SUITE_SHAPE_H

#include "suite/puzzle.h"

/* The start is 0. Users keep shapes, so a later release must give the same ones. */
uint64_t puzzle_shape(const struct lock *lock, const struct drawn_puzzle *puzzle);

/* The same for just the same deadends and target, in any order. */
uint64_t puzzle_fingerprint(const struct drawn_puzzle *puzzle);

#endif
