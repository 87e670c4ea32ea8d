/* What commands share: how they open the database and read their FILE operands. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/cli.h"
#include "input/cases.h"

/* Opens a database whose long work shows progress and heeds signals. */
lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db);

/* Calls `visit` with each case of the operands, or of standard input. `file` counts from 0. */
typedef lockdb_status case_fn(void *context, const struct puzzle_case *each, size_t file);
lockdb_status each_case(struct call *call, case_fn *visit, void *context);

/* The FILE operand of that number, "-" if there are none. */
const char *file_operand(const struct call *call, size_t file);

/* The usual `before_read`: whoever writes our input may be waiting for our output. */
lockdb_status flush_before_waiting(void *context, const struct read_ahead *ahead,
                                   lockdb_error *error);

#endif
