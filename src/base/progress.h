#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/error.h"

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
