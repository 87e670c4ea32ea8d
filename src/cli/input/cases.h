/* Input of any form, as a stream of cases. */
#ifndef CLI_INPUT_CASES_H
#define CLI_INPUT_CASES_H

#include "base/memory.h"
#include "cli/input/text/text.h"

enum { KIND_SIZE = 32 };

struct puzzle_case {
    struct place place; /* where it begins */
    lockdb_set set;
    struct code_array *room; /* of its deadends; to keep them, take this and leave it zeroed */
    bool has_target, has_expected;
    lockdb_code target;
    int32_t expected;
    const char *const *names; /* that of the name column first */
    size_t name_count;
    char kind[KIND_SIZE]; /* what a suite says that the case is for; or empty */
    struct excerpt route; /* only with a route column */
};

/* Tells sets apart as their ids do, in a fraction of the time. */
lockdb_status fingerprint_of(const lockdb_set *set, uint64_t *fingerprint, lockdb_error *error);

struct cases;

/* "-" is standard input. `path` and `options` must outlive the stream. Close it even if this
 * fails. */
lockdb_status cases_open(const char *path, const struct input_options *options,
                         struct cases **cases, lockdb_error *error);
void cases_close(struct cases *cases);

/* `next` is NULL at the end, and otherwise lasts until the next call. A failure ends the stream. */
lockdb_status cases_next(struct cases *cases, const struct puzzle_case **next, lockdb_error *error);

/*
 * In a table with a case a row: its header, and the row that the last call read. If that call
 * failed and `row` has bytes, the fault was in this row alone, and the stream may go on. Else all
 * is zero.
 */
struct case_rows {
    struct input_row header, row;
};

struct case_rows cases_rows(const struct cases *cases);

#endif
