#include "cli/session.h"
#include "cli/set_operand.h"
#include "cli/signals.h"

static lockdb_status run(struct call *call)
{
    TRY(open_database(call, call->db_path, LOCKDB_WRITE, &call->db));
    struct set_ids sets;
    lockdb_status status = resolve_operands(call, &sets);
    signals_catch();
    if (status == LOCKDB_OK)
        status = lockdb_remove(call->db, sets.names, call->operand_count, &call->error);
    set_ids_free(&sets);
    return status;
}

const struct command remove_command = {
    .name = "remove",
    .operands = "SET...",
    .summary = "delete sets",
    .details = "Deletes the sets, damaged ones too. If one of them is unknown, none is deleted.\n",
    .example = "  $ lockdb remove 67cf2e8fb930da9d\n",
    .options = TAKES(FORMAT) | TAKES_INPUT,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
