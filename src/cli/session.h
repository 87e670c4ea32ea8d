/* What commands share: the database, the SET operand, and the cases in FILE operands. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/cli.h"
#include "input/cases.h"
#include "lock/lock.h"

/* Opens a database whose long work shows progress and heeds signals. */
lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db);

struct set_ids {
    const char **names;
    char (*ids)[LOCKDB_ID_SIZE];
};

/* Turns each SET operand into an id. Needs `call->db`. Call set_ids_free even if it fails. */
lockdb_status resolve_operands(struct call *call, struct set_ids *sets);
void set_ids_free(struct set_ids *sets);

struct loaded_set {
    lockdb_table *table;
    const lockdb_info *info;
    struct lock lock;
    bool came_from_file;
};

/* Opens the database to read, and calls `use` with the set that the first operand names. */
lockdb_status with_set(struct call *call,
                       lockdb_status (*use)(struct call *call, const struct loaded_set *set));

/* Calls `visit` with each entry of a table in order, as lockdb_entries has them. */
typedef lockdb_status entry_fn(void *context, lockdb_code code, int32_t entry);
lockdb_status each_entry(struct call *call, const struct loaded_set *set, entry_fn *visit,
                         void *context);

/* Calls `visit` with each case of the operands, or of standard input. `file` counts from 0. */
typedef lockdb_status case_fn(void *context, const struct puzzle_case *each, size_t file);
lockdb_status each_case(struct call *call, case_fn *visit, void *context);

/* The FILE operand of that number, "-" if there are none. */
const char *file_operand(const struct call *call, size_t file);

/* The usual `before_read`: whoever writes our input may be waiting for our output. */
lockdb_status flush_before_waiting(void *context, const struct read_ahead *ahead,
                                   lockdb_error *error);

#endif
