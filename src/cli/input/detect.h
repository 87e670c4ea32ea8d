/* Telling the form of an input from its first lines, and passing or refusing its title. */
#ifndef CLI_INPUT_DETECT_H
#define CLI_INPUT_DETECT_H

#include "cli/input/rows.h"
#include "cli/input/titles.h"

/*
 * Leaves the text at the first line of data. For a table or JSON it opens `splitter`, which starts
 * zeroed, and is to be closed even if this fails. `subject` is ROLE_DEADENDS for cases, and
 * ROLE_TARGET for questions. A list of pairs is FORM_LINES. `first_code` may be NULL.
 */
lockdb_status detect_form(struct text *text, enum role subject, const struct input_options *options,
                          enum form *form, struct splitter *splitter, struct first_code *first_code,
                          lockdb_error *error);

/* Whether `{"key":` or `[{"key":` begins at `offset`, on however many lines. */
bool json_begins_at(struct text *text, size_t offset);

#endif
