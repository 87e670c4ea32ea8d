/* Timing things side by side, and printing how they compare. */
#ifndef SUPPORT_MEASURE_H
#define SUPPORT_MEASURE_H

#include "base/macros.h"
#include "support/check.h"

#include <stdint.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A function to call, or else a process to run. */
struct contender {
    void (*call)(const void *context);
    const void *context;

    const char *const *argv;
    const char *input, *output; /* files; /dev/null if NULL */
    const char *fresh;          /* a file to delete before each run, or NULL */

    double seconds;  /* the median */
    double peak_mib; /* of a process, over all its runs */
};

/* Runs them in turn, `rounds` times over, so that all meet the same weather. */
void race(struct contender *contenders, size_t count, size_t rounds);

/* Runs a process once, untimed. */
void run_once(const char *const *argv, const char *input, const char *output);

void shell(const char *command);
bool is_installed(const char *program);

enum bound { NO_BOUND, AT_LEAST, AT_MOST };

struct goal {
    enum bound bound;
    double limit;
};

void print_heading(const char *heading);

/* With AT_MOST the ratio is ours over theirs; otherwise theirs over ours. Times are per `units`. */
void print_ratio(const char *what, const struct contender *ours, const struct contender *theirs,
                 double units, struct goal goal);
void print_amount(const char *what, double amount, const char *unit, struct goal goal);

#endif
