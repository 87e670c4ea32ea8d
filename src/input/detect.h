/* Telling an input's form from its first lines. */
#ifndef INPUT_DETECT_H
#define INPUT_DETECT_H

#include "input/text/csv.h"

struct opening {
    enum form form;
    struct header header; /* of a table */
    size_t header_length;
};

/*
 * Consumes any title, and leaves the text at the first line of data or at a table's header.
 * `field` is FIELD_DEADENDS for cases, and FIELD_TARGET for targets, which are a list or a table.
 */
lockdb_status detect_form(struct text *text, enum field field, const struct input_options *options,
                          struct opening *opening, lockdb_error *error);

#endif
