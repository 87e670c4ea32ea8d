/* What stands above the data: a title, which is passed over or refused, and a table's header. */
#ifndef CLI_INPUT_OPENING_OPENING_H
#define CLI_INPUT_OPENING_OPENING_H

#include "cli/input/opening/header.h"

struct opening {
    enum form form;       /* FORM_LINES for a list of pairs */
    struct header header; /* of a table, and then the row of `csv` too */
    struct csv csv;
};

/*
 * Tells the form, and leaves the text at the first line of data or at a table's header. `field` is
 * FIELD_DEADENDS for cases, and FIELD_TARGET for questions. Free `csv` even if this fails.
 */
lockdb_status opening_read(struct text *text, enum field field, const struct input_options *options,
                           struct opening *opening, lockdb_error *error);

#endif
