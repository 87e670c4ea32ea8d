#include "cli/set_operand.h"
#include "cli/signals.h"

static lockdb_status remove_sets(struct call *call, const char *const *ids)
{
    signals_catch();
    return lockdb_remove(call->db, ids, call->operand_count, &call->error);
}

static lockdb_status run(struct call *call)
{
    return with_ids(call, LOCKDB_WRITE, remove_sets);
}

const struct command remove_command = {
    .name = "remove",
    .operands = "SET...",
    .summary = "delete sets",
    .details = "Deletes the sets with their names, damaged ones too. If one of them is unknown,\n"
               "none is deleted.\n",
    .example = "  $ lockdb remove 67cf2e8fb930da9d\n",
    .options = TAKES_INPUT | TAKES(DB),
    .idle_options = TAKES(FORMAT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
