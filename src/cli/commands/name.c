#include "cli/session.h"
#include "cli/set_operand.h"
#include "cli/signals.h"

static lockdb_status give_names(struct call *call, const char *const *sets)
{
    const char *const *names = call->operands + 1;
    const size_t count = call->operand_count - 1;
    lockdb_on_clash(call->db, note_moved_name, NULL);
    signals_catch();
    TRY(lockdb_name_many(call->db, sets[0], names, count, &call->error));
    for (size_t i = 0; i < count; i++)
        warn_of_unreachable_name(names[i]);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    if (call->given[OPTION_DELETE]) {
        TRY(open_database(call, call->db_path, LOCKDB_WRITE, &call->db));
        signals_catch();
        return lockdb_unname(call->db, call->operands, call->operand_count, &call->error);
    }
    if (call->operand_count < 2)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too few arguments; give a set and then its new name, or see the names that it "
                    "has with `lockdb info`");
    return with_sets(call, LOCKDB_WRITE, 1, give_names);
}

const struct command name_command = {
    .name = "name",
    .operands = "SET NAME... | --delete NAME...",
    .summary = "give names to a set, or take names away",
    .details = "Gives the names to a stored set; a name that another set has moves. With\n"
               "--delete it takes the names away and keeps their sets. If one name fails,\n"
               "nothing is changed.\n",
    .example = "  $ lockdb name 67cf2e8fb930da9d north && lockdb query north 0202\n"
               "  6\n",
    .options = TAKES(DELETE) | TAKES_INPUT | TAKES(DB),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
