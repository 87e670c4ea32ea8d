/* Finds the command, runs it, and turns its outcome into a message and an exit code. */
#include "cli/options.h"
#include "cli/output/messages.h"
#include "cli/output/output.h"
#include "cli/output/terminal.h"
#include "cli/session.h"
#include "cli/set_operand.h"
#include "cli/signals.h"

#include <sqlite3.h>
#include <string.h>

/* In the order of the help. */
static const struct command *const commands[] = {
    &build_command, &query_command,  &path_command,     &dump_command,
    &solve_command, &audit_command,  &generate_command, &coverage_command,
    &list_command,  &info_command,   &map_command,      &verify_command,
    &name_command,  &remove_command, &merge_command,    NULL,
};

static lockdb_status print_version(struct call *call)
{
    const char *kernel;
    TRY(lockdb_kernel(&kernel, &call->error));
    output_format("lockdb %s (search kernel: %s)\n", lockdb_version(), kernel);
    return LOCKDB_OK;
}

static lockdb_status take_command(struct call *call, const struct command **command)
{
    const char *name = *call->operands++;
    call->operand_count--;
    for (const struct command *const *each = commands; (*command = *each); each++) {
        if (strcmp((*command)->name, name) == 0)
            return LOCKDB_OK;
    }
    return FAIL(&call->error, LOCKDB_INVALID, "unknown command %s; see `lockdb --help`",
                show_string(name).text);
}

static lockdb_status run(int argc, char **argv, struct call *call)
{
    TRY(options_split(argc, argv, call));
    if (call->given[OPTION_VERSION])
        return print_version(call);
    if (call->operand_count > 0 && strcmp(call->operands[0], "help") == 0) {
        call->given[OPTION_HELP] = *call->operands++;
        call->operand_count--;
    }
    if (call->operand_count == 0 && !call->given[OPTION_HELP])
        return FAIL(&call->error, LOCKDB_INVALID, "no command is given; see `lockdb --help`");
    if (call->operand_count == 0) {
        help_overview(commands);
        return LOCKDB_OK;
    }

    const struct command *command;
    TRY(take_command(call, &command));
    if (call->given[OPTION_HELP]) {
        help_command(command);
        return LOCKDB_OK;
    }
    TRY(options_settle(command, call));
    call->input.warn = say;
    call->input.before_read = flush_if_idle;
    return command->run ? command->run(call)
                        : with_set(call, command->keeps_start, command->run_on_set);
}

int main(int argc, char **argv)
{
    signals_init();
    /* The statistics cost a mutex for every allocation, and nothing reads them. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    struct call call = {0};
    lockdb_status status = run(argc, argv, &call);
    lockdb_close(call.db);

    /* Lost output outranks any other failure: what came before that one was meant to be printed. */
    if (output_finish(&call.error) != LOCKDB_OK)
        status = LOCKDB_IO;
    terminal_clear_progress();
    signals_die_if_caught();
    if (status == LOCKDB_OK)
        return (int)call.verdict;
    say(call.error.message);
    return status == LOCKDB_INVALID ? EXIT_BAD_INPUT : EXIT_TROUBLE;
}
