/*
 * Splits a table or JSON Lines on several threads. The window is cut at line feeds into pieces,
 * each piece is split as if it were a whole text, and the rows join the batch in order.
 *
 * A cut may fall inside a row, but then the piece before it ends with a quote or a bracket open. A
 * piece with that or anything else to report is dropped, with those after it, and the caller goes
 * on from where it began. So the rows, errors and warnings are always those of one thread.
 */
#ifndef CLI_INPUT_QUESTIONS_PIECES_H
#define CLI_INPUT_QUESTIONS_PIECES_H

#include "cli/input/questions/batch.h"

struct pieces;

/* Splits a piece as the splitter whose state is `model` would. False if it has anything to report.
 */
typedef bool piece_fn(struct questions *piece, const void *model);

/* NULL if there is only one thread to use, or no memory. */
struct pieces *pieces_new(struct questions *questions, piece_fn *split, const void *model);
void pieces_free(struct pieces *pieces);

/*
 * Takes rows from `row` on, for as far as it pays: often not at all. If it has taken any, the text
 * stands after them. `pieces` may be NULL.
 */
lockdb_status pieces_split(struct pieces *pieces, const char *row, bool *has_taken);

#endif
