#include "cli/options.h"
#include "cli/output/output.h"

#include <stdio.h>

void help_overview(const struct command *const *commands)
{
    output_string("lockdb answers the \"Open the Lock\" puzzle: it searches once for each set of\n"
                  "deadends, stores the table of distances, and looks any target up.\n\n"
                  "usage: lockdb COMMAND [OPTION...] [ARGUMENT...]\n\ncommands:\n");
    for (const struct command *const *command = commands; *command; command++)
        output_format("  %-8s%s\n", (*command)->name, (*command)->summary);
    output_string(
        "\nexample:\n"
        "  $ echo 0201 0101 0102 1212 2002 | lockdb build\n"
        "  67cf2e8fb930da9d\n"
        "  $ lockdb query 67cf2e8fb930da9d 0202\n"
        "  6\n\n"
        "A SET is an id, 6 or more of its first digits, or the file that it was built from.\n"
        "Exit status: 0 done, 1 the answer is no, 2 bad usage or input, 3 database or system.\n"
        "See `lockdb COMMAND --help` and `lockdb --version`.\n");
}

void help_command(const struct command *command)
{
    output_format("usage: lockdb %s [OPTION...] %s\n\n", command->name, command->operands);
    output_string(command->details);
    output_string("\noptions:\n");
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = &option_specs[option];
        if (!command_takes(command, option))
            continue;
        const char letter[] = {'-', spec->letter, ',', ' ', '\0'};
        char form[32];
        snprintf(form, sizeof form, "%s--%s %s", spec->letter ? letter : "", spec->name,
                 spec->argument ? spec->argument : "");
        output_format("  %-19s%s\n", form, spec->help);
    }
    output_string("\nexample:\n");
    output_string(command->example);
}
