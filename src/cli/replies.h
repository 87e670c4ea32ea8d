/* Replying to a row of input, as `query SET` and `query --pairs` do. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "cli/output/answers.h"
#include "input/targets/targets.h"

/* For --append: prints the row, and a separator for each cell that it lacks and for the new one. */
void append_to_row(struct excerpt row, char separator, size_t missing_cells);

/* Fills in `finding->answer`, as far as the output's format shows it. */
lockdb_status find_answer(struct call *call, lockdb_table *table, struct finding *finding);

/* Under --keep-going, turns the failure in `call` into a warning; otherwise returns it. */
lockdb_status tolerate_bad_target(struct call *call);

/* Both end the row. */
void print_answer(struct rows *rows, const struct finding *finding);
void print_no_answer(struct rows *rows, struct excerpt value);

#endif
