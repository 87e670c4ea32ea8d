/* The SET operand: a name, an id, a prefix of one, or a file that holds one set. */
#ifndef CLI_SET_OPERAND_H
#define CLI_SET_OPERAND_H

#include "cli/cli.h"

/* Opens the database, and calls `use` with the first `count` operands, each file as its id. */
lockdb_status with_sets(struct call *call, lockdb_mode mode, size_t count,
                        lockdb_status (*use)(struct call *call, const char *const *sets));

/* Opens the database to read, and loads the set of that operand into `call->sets`. */
lockdb_status load_set(struct call *call, size_t operand);

/* The same, with the whole table from --start, which may take a search. */
lockdb_status load_whole_table(struct call *call, size_t operand);

/* Fails if --wheels or --slots disagrees with a stored set. */
lockdb_status check_lock(const struct call *call, const char *id, const lockdb_lock *lock,
                         lockdb_error *error);

/* For a command that takes a set as it is stored. */
void warn_of_other_start(const struct call *call, const lockdb_info *set);

#endif
