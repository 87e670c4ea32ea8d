/* Seeded random inputs, in memory or as files in the current directory. */
#ifndef SUPPORT_WORKLOAD_H
#define SUPPORT_WORKLOAD_H

#include "lockdb.h"

uint32_t random_below(uint32_t limit);

/* Distinct codes in random order. Never the start: a dead start would leave nothing to search. */
void random_deadends(uint32_t codes, lockdb_code *deadends, size_t count);

/* A set a line: ["0201","0101"], or {"deadends":[...],"target":"0202"}. */
void write_sets(const char *path, uint32_t wheels, size_t sets, size_t deadends, bool as_objects);
void write_targets(const char *path, uint32_t wheels, size_t count);

/* Writes the file "pairs": in random order, over the first `sets` ids in the file `listed`. */
void write_random_pairs(const char *listed, size_t sets, size_t pairs);

/* The id on this line of the output of `lockdb build`, counting from 0. */
void read_id(const char *path, size_t line, char id[LOCKDB_ID_SIZE]);

/*
 * Checks that lockdb's set `id` in lock.db and the obvious program's `row` in obvious.db answer
 * alike.
 */
void check_same_answers(const char *id, const char *wheels, const char *row, const char *targets);

double file_bytes(const char *path);

#endif
