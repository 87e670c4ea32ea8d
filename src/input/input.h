/* What every reader of input takes, and how it says where something went wrong. */
#ifndef INPUT_INPUT_H
#define INPUT_INPUT_H

#include "base/error.h"

enum {
    MAX_RECORD_BYTES = 256 << 20, /* a JSON value or a table's row */
    MAX_TOKEN_BYTES = 4096,
    MAX_NESTING = 32,
};

enum form { FORM_ANY, FORM_JSON, FORM_BRACKETS, FORM_STATEMENT, FORM_TABLE, FORM_LIST, FORM_LINES };

/* What a reader is about to read, for the `before_read` callback. */
struct read_ahead {
    int fd;
    bool may_block;
    uint64_t bytes_read;
};

struct input_options {
    lockdb_lock lock;
    enum form form;
    const char *column;      /* a table's column, in place of the usual names; or NULL */
    bool column_is_optional; /* the usual names will do if it is missing */
    bool pad;
    bool needs_target, needs_answer;

    /* Either may be NULL. A failure of `before_read` ends the input with that failure. */
    void (*warn)(const char *message);
    lockdb_status (*before_read)(void *context, const struct read_ahead *ahead,
                                 lockdb_error *error);
    void *context;
};

/* Lines and columns count from 1, columns in characters. A line of 0 means the file as a whole. */
struct place {
    const char *file;
    uint64_t line, column;
};

/* Bad input, as "file:line:column: message". */
#define FAIL_AT(error, place, ...) \
    (error_format(error, __VA_ARGS__), error_locate(error, place), LOCKDB_INVALID)

void error_locate(lockdb_error *error, const struct place *place);
void warn_at(const struct input_options *options, const struct place *place, const char *message);

#endif
