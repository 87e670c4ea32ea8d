#include "cli/output/rows.h"
#include "cli/output/terminal.h"
#include "cli/session.h"
#include "cli/set_operand.h"
#include "cli/signals.h"

static void note_name(void *context, const char *id, const char *name)
{
    (void)context;
    if (name)
        say("the name \"%s\" went with set %s", show_bare(name).text, id);
}

static void print_id(void *rows, const char *id, const char *name)
{
    (void)name;
    row_string(rows, "id", id);
    row_end(rows);
}

static lockdb_status remove_sets(struct call *call, const char *const *sets)
{
    signals_catch();
    if (!call->given[OPTION_UNNAMED]) {
        lockdb_on_removal(call->db, note_name, NULL);
        return lockdb_remove(call->db, sets, call->operand_count, &call->error);
    }
    struct rows rows = {.format = call->format, .csv_header = "id"};
    lockdb_on_removal(call->db, print_id, &rows);
    TRY(lockdb_remove_unnamed(call->db, &call->error));
    rows_finish(&rows);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    if ((call->operand_count > 0) == (call->given[OPTION_UNNAMED] != NULL))
        return FAIL(&call->error, LOCKDB_INVALID, "too %s arguments; usage: lockdb remove %s",
                    call->operand_count > 0 ? "many" : "few", call->command->operands);
    return with_sets(call, LOCKDB_WRITE, call->operand_count, remove_sets);
}

const struct command remove_command = {
    .name = "remove",
    .operands = "SET... | --unnamed",
    .summary = "take names away, and delete sets",
    .details = "Given a name, takes it away, and deletes its set only if no other name is left.\n"
               "Given an id or a file, deletes the set with all its names, even a damaged one.\n"
               "If one of them is unknown, nothing is changed. --unnamed prints what it deleted.\n",
    .example = "  $ lockdb remove 67cf2e8fb930da9d\n",
    .options = TAKES(UNNAMED) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .max_operands = ANY_NUMBER,
    .run = run,
};
