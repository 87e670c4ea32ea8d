/* The forms `source` and `statement`: cases as literals in any program or prose. */
#ifndef CLI_INPUT_SOURCE_SCANNER_H
#define CLI_INPUT_SOURCE_SCANNER_H

#include "cli/input/forms/draft.h"

struct scanner;

/* NULL if out of memory. */
struct scanner *scanner_new(struct text *text, const struct input_options *options);
void scanner_free(struct scanner *scanner);

/* Adds the next case to `draft`, unless the text has ended. */
lockdb_status scanner_next(struct scanner *scanner, struct draft *draft, bool *found,
                           lockdb_error *error);

#endif
