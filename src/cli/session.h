/* What commands share: how they open the database and read their FILE operands. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/cli.h"

/* With these, long work shows progress and heeds signals. A database is opened with them. */
lockdb_options work_options(struct call *call);
lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db);

/* Tells of a name that has moved. */
lockdb_clash_fn note_moved_name;
void warn_of_unreachable_name(const char *name);

/* Passes a row's failure on. Under --keep-going, a fault of the row alone is only told. */
lockdb_status excuse_bad_row(struct call *call, lockdb_status fault);

/* `each` is NULL for a row that has been excused. */
typedef lockdb_status case_fn(void *context, const struct puzzle_case *each);

/* Visits each case of the operands, or of standard input. */
lockdb_status each_case(struct call *call, case_fn *visit, void *context);

/* That of --target, or else the case's own. */
lockdb_status target_of(struct call *call, const struct puzzle_case *each, lockdb_code *target);

/* The FILE operand of that number, "-" if there are none. */
const char *file_operand(const struct call *call, size_t file);

/* Whoever writes our input may be waiting for our output. */
before_read_fn flush_if_idle;

#endif
