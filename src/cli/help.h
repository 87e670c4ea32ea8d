#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/cli.h"

void help_overview(const struct command *const *commands);
void help_command(const struct command *command);

#endif
