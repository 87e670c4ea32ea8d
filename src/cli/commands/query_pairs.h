#ifndef CLI_COMMANDS_QUERY_PAIRS_H
#define CLI_COMMANDS_QUERY_PAIRS_H

#include "cli/cli.h"

lockdb_status query_pairs(struct call *call);

#endif
