/* Replying to one row of input. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "cli/output/answers.h"

/* For --append: prints the row, and a separator for each cell that it lacks and for the new one. */
void append_to_row(const struct input_row *row);

/* Under --keep-going, turns the failure in `call` into a warning; otherwise returns it. */
lockdb_status tolerate_bad_row(struct call *call, lockdb_status status);

/* Both end the row. */
void print_answer(struct rows *rows, const struct finding *finding);
void print_no_answer(struct rows *rows, struct excerpt target, bool wants_route);

#endif
