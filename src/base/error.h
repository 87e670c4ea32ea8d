/* Failures as values, and users' text made safe to show in them. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/macros.h"
#include "lockdb.h"

/* Passes a failure up. Only for functions that hold nothing that needs freeing. */
#define TRY(call)                           \
    do {                                    \
        const lockdb_status tried = (call); \
        if (tried != LOCKDB_OK)             \
            return tried;                   \
    } while (0)

/* Macros, so that static analysis sees which status comes back. */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (lockdb_status)(status))
#define FAIL_STOPPED(error) FAIL(error, LOCKDB_STOPPED, "stopped")
#define FAIL_NO_MEMORY(error) \
    FAIL(error, LOCKDB_NO_MEMORY, "out of memory; free some or raise the limit, and try again")

/* `error` may be NULL, and the arguments may point into its old message. */
void error_format(lockdb_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns `status`, and for a failure copies its `cause` to `error`, which may be NULL. */
static inline lockdb_status error_pass_on(lockdb_status status, const lockdb_error *cause,
                                          lockdb_error *error)
{
    if (status != LOCKDB_OK && error)
        *error = *cause;
    return status;
}

/* Whether it is the system that has failed, so that to go on with other rows would be in vain. */
static inline bool is_system_failure(lockdb_status status)
{
    return status == LOCKDB_BUSY || status == LOCKDB_IO || status == LOCKDB_NO_MEMORY ||
           status == LOCKDB_STOPPED;
}

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Returned by value, so that a call can stand among the arguments of a printf. */
struct shown {
    char text[320];
};

/* Input in double quotes, shortened, with control characters and broken UTF-8 escaped. */
struct shown show_quoted(const char *text, size_t length);
struct shown show_string(const char *text);

/* A file's name or a library's message: escaped too, but without quotes and less shortened. */
struct shown show_bare(const char *text);

#endif
