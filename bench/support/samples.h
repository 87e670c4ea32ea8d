/* The sets on which searches are timed. */
#ifndef SUPPORT_SAMPLES_H
#define SUPPORT_SAMPLES_H

#include "lockdb.h"

/*
 * So many different sets that the processor cannot learn their branches; a maze is the same each
 * time.
 */
enum { SAMPLE_SETS = 500 };

struct sample {
    size_t size;        /* deadends in each set */
    lockdb_code *codes; /* free it when done */
    size_t stride;      /* from one set to the next */
};

struct sample sample_random(size_t size);
struct sample sample_maze(const char *name);

static inline const lockdb_code *sample_set(const struct sample *sample, size_t set)
{
    return sample->codes + set * sample->stride;
}

/* Searches every set of the sample in `context` with the baseline. */
void search_by_queue(const void *context);

/* lockdb's side: from a list of deadends to the table, in the form that it stores. */
struct kernel_run {
    const struct sample *sample;
    struct search *search;
};

void search_by_kernel(const void *context);

/* Checks that lockdb's table of one set has these distances, where any negative one means -1. */
void check_table(const struct kernel_run *run, size_t set, const int16_t *distances);

/* Writes the file "sets": the maze with two more deadends at random, so that the copies differ. */
void write_mazes(const char *name, size_t sets);

#endif
