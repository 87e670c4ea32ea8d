/* The SET operand: an id, a prefix of one, or a file that holds one set. */
#ifndef CLI_SET_OPERAND_H
#define CLI_SET_OPERAND_H

#include "cli/cli.h"
#include "lock/code.h"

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
    lockdb_lock lock;
    uint32_t codes;
    bool came_from_file;
};

/* Opens the database to read, and calls `use` with the set that the first operand names. */
lockdb_status with_set(struct call *call,
                       lockdb_status (*use)(struct call *call, const struct loaded_set *set));

/* Calls `visit` with each entry of a table in order, as lockdb_entries has them. */
typedef lockdb_status entry_fn(void *context, lockdb_code code, int32_t entry);
lockdb_status each_entry(struct call *call, const struct loaded_set *set, entry_fn *visit,
                         void *context);

#endif
