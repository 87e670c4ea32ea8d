/* Finds the command, runs it, and turns its outcome into a message and an exit code. */
#include "cli/cli.h"
#include "cli/output/output.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { STACK_BYTES = 512 << 10 }; /* the codec and the proof keep whole blocks there */

/* In the order of the help. */
static const struct command *const commands[] = {
    &build_command,    &query_command,    &path_command,  &whatif_command,
    &dump_command,     &diff_command,     &solve_command, &audit_command,
    &generate_command, &coverage_command, &list_command,  &info_command,
    &map_command,      &verify_command,   &name_command,  &remove_command,
    &merge_command,    &export_command,   NULL,
};

static void print_overview(void)
{
    output_string("lockdb answers the \"Open the Lock\" puzzle: it searches once for each set of\n"
                  "deadends, stores the table of distances, and looks any target up.\n\n"
                  "usage: lockdb COMMAND [OPTION...] [ARGUMENT...]\n\ncommands:\n");
    for (const struct command *const *command = commands; *command; command++)
        output_format("  %-10s%s\n", (*command)->name, (*command)->summary);
    output_string("\nexample:\n"
                  "  $ echo 0201 0101 0102 1212 2002 | lockdb build\n"
                  "  67cf2e8fb930da9d\n"
                  "  $ lockdb query 67cf2e8fb930da9d 0202\n"
                  "  6\n\n"
                  "A SET is a name, an id, 6 or more of an id's first digits, or the file that it\n"
                  "was built from. The exit status is 0 when done, 1 when the answer is no, 2 for\n"
                  "bad usage or input, and 3 for trouble with the database or the system.\n"
                  "See `lockdb COMMAND --help` and `lockdb --version`.\n");
}

static void print_help(const struct command *command)
{
    output_format("usage: lockdb %s [OPTION...]%s%s\n\n", command->name,
                  *command->operands ? " " : "", command->operands);
    output_string(command->details);
    output_string("\noptions:\n");
    for (enum option_id option = 0; option < OPTION_TOTAL; option++) {
        const struct option_spec *spec = &option_specs[option];
        if (!((command->options | TAKES(HELP)) >> option & 1))
            continue;
        const char letter[] = {'-', spec->letter, ',', ' ', '\0'};
        char form[32];
        snprintf(form, sizeof form, "%s--%s %s", spec->letter ? letter : "", spec->name,
                 spec->argument ? spec->argument : "");
        output_format("  %-21s%s\n", form,
                      option == OPTION_DB && command->writes
                          ? "the database (default: $LOCKDB_PATH, or lock.db)"
                          : spec->help);
    }
    output_string("\nexample:\n");
    output_string(command->example);
}

static lockdb_status print_version(struct call *call)
{
    const char *kernel;
    TRY(lockdb_kernel(&kernel, &call->error));
    output_format("lockdb %s (search kernel: %s)\n", lockdb_version(), kernel);
    return LOCKDB_OK;
}

static lockdb_status take_command(struct call *call)
{
    const char *name = *call->operands++;
    call->operand_count--;
    for (const struct command *const *each = commands; (call->command = *each); each++) {
        if (strcmp(call->command->name, name) == 0)
            return LOCKDB_OK;
    }
    return FAIL(&call->error, LOCKDB_INVALID, "unknown command %s; see `lockdb --help`",
                show_string(name).text);
}

static void warn(const char *message)
{
    say("%s", message);
}

static NEVER_INLINE void touch_stack(void)
{
    volatile char room[STACK_BYTES];
    room[0] = 0;
    (void)room[0];
}

/*
 * Under a limit on memory, a stack that cannot grow ends in a crash and not in an error. So it is
 * grown to all that it will need before anything else is allocated.
 */
static lockdb_status claim_stack(lockdb_error *error)
{
    void *probe = mmap(NULL, STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe == MAP_FAILED)
        return FAIL_NO_MEMORY(error);
    munmap(probe, STACK_BYTES);
    touch_stack();
    return LOCKDB_OK;
}

static lockdb_status run(int argc, char **argv, struct call *call)
{
    TRY(claim_stack(&call->error));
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
        print_overview();
        return LOCKDB_OK;
    }

    TRY(take_command(call));
    if (call->given[OPTION_HELP]) {
        print_help(call->command);
        return LOCKDB_OK;
    }
    TRY(options_apply(call));
    call->input.warn = warn;
    call->input.before_read = flush_if_idle;
    return call->command->run(call);
}

int main(int argc, char **argv)
{
    signals_init();
    /* The statistics cost a mutex for every allocation, and nothing reads them. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    struct call call = {0};
    lockdb_status status = run(argc, argv, &call);
    if (status == LOCKDB_DAMAGED && call.db)
        error_format(&call.error, "%s; `lockdb verify` tells how to mend it", call.error.message);
    for (size_t i = 0; i < COUNT_OF(call.sets); i++) {
        lockdb_unload(call.sets[i].searched);
        lockdb_cache_close(call.sets[i].cache);
    }
    lockdb_close(call.db);
    lockdb_close(call.against);

    /* Lost output outranks any other failure: what came before that one was meant to be printed. */
    if (output_finish(status == LOCKDB_OK, &call.error) != LOCKDB_OK)
        status = LOCKDB_IO;
    terminal_clear_progress();
    signals_die_if_caught();
    if (status == LOCKDB_OK)
        return (int)call.verdict;
    warn(call.error.message);
    return status == LOCKDB_INVALID ? EXIT_BAD_INPUT : EXIT_TROUBLE;
}
