/* From argv to a `struct call`. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/cli.h"

struct option_spec {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* NULL for a flag */
    const char *help;
};

extern const struct option_spec option_specs[OPTION_TOTAL];

/* Fills in `given` and the operands, which it gathers at the front of `argv`. */
lockdb_status options_split(int argc, char **argv, struct call *call);

/* Checks them against the command, and fills in the rest of the settings. */
lockdb_status options_apply(struct call *call);

/* Leaves `number` alone if the option is not given. */
lockdb_status options_number(struct call *call, enum option_id option, uint64_t least,
                             uint64_t most, uint64_t *number);

/* Gives the index of the option's argument among `names`, or 0 if it is not given. */
lockdb_status options_choice(struct call *call, enum option_id option, const char *const *names,
                             size_t count, uint32_t *choice);

/* Reads the `text` that was given on the command line as `what`. */
lockdb_status options_code(struct call *call, const char *what, const char *text,
                           const lockdb_lock *lock, lockdb_code *code);

#endif
