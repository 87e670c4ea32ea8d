/* The SET operand: an id, a prefix of one, or a file that holds one set. */
#ifndef CLI_SET_OPERAND_H
#define CLI_SET_OPERAND_H

#include "base/array.h"
#include "cli/cli.h"
#include "lock/code.h"

/* Opens the database, and calls `use` with the ids of the first `count` operands. */
lockdb_status with_ids(struct call *call, lockdb_mode mode, size_t count,
                       lockdb_status (*use)(struct call *call, const char *const *ids));

/* Opens the database to read, and calls `use` with the set that the first operand names. */
lockdb_status with_set(struct call *call, bool keeps_start,
                       lockdb_status (*use)(struct call *call, const struct loaded_set *set));

/* Calls `use` with the set's table from the start of its `lock`, which may take a search. */
lockdb_status with_whole_table(struct call *call, const struct loaded_set *set,
                               lockdb_status (*use)(struct call *call,
                                                    const struct loaded_set *set));

static inline bool has_lock_options(const struct call *call)
{
    return call->given[OPTION_WHEELS] || call->given[OPTION_SLOTS] || call->given[OPTION_START];
}

/* Warns, once, of such an option that the stored set overrules. */
void doubt_lock(struct call *call, const lockdb_info *set, bool keeps_start);

/* Calls `visit` with each entry of a table in order, as lockdb_entries has them. */
typedef lockdb_status entry_fn(void *context, lockdb_code code, int32_t entry);
lockdb_status each_entry(struct call *call, const struct loaded_set *set, entry_fn *visit,
                         void *context);

/* As lockdb_wall. */
lockdb_status find_wall(struct call *call, const struct loaded_set *set, lockdb_code target,
                        struct code_array *wall);

#endif
