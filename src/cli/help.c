#include "cli/options.h"
#include "cli/output/output.h"

#include <stdio.h>

void help_overview(const struct command *const *commands)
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

void help_command(const struct command *command)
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
        output_format("  %-21s%s\n", form, spec->help);
    }
    output_string("\nexample:\n");
    output_string(command->example);
}
