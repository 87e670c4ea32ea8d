/* Telling the caller how long work goes, and the clock that paces it. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/error.h"

#include <stdint.h>
#include <time.h>

static inline uint64_t monotonic_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static inline uint64_t monotonic_ms(void)
{
    return monotonic_us() / 1000;
}

/* A stage in which nothing waits to be written, and which SQLite before 3.41 cannot cut short. */
#define STAGE_CHECKING "checking the file"

/* Tells the callback, if any; `options` may be NULL. LOCKDB_STOPPED if it asks for that. */
static inline lockdb_status progress_report(const lockdb_options *options, const char *stage,
                                            uint64_t done, uint64_t total, lockdb_error *error)
{
    if (options && options->progress && !options->progress(options->context, stage, done, total))
        return FAIL_STOPPED(error);
    return LOCKDB_OK;
}

#endif
