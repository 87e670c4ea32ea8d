/* What commands share: how they open the database and read their FILE operands. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/cli.h"
#include "cli/input/cases.h"

/* With these, long work shows progress and heeds signals. A database is opened with them. */
lockdb_options work_options(struct call *call);
lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db);

/* What to do with the input. `file` counts the operands from 0. */
struct case_visitor {
    lockdb_status (*visit)(void *context, const struct puzzle_case *each, size_t file);
    void *context;
    /* Unless NULL, this comes first for each case, and for each failure: it may return LOCKDB_OK
     * for that. */
    lockdb_status (*meet)(void *context, struct case_rows rows, lockdb_status status);
};

/* Visits each case of the operands, or of standard input. */
lockdb_status each_case(struct call *call, const struct case_visitor *visitor);

/* The FILE operand of that number, "-" if there are none. */
const char *file_operand(const struct call *call, size_t file);

/* Whoever writes our input may be waiting for our output. */
before_read_fn flush_if_idle;

#endif
