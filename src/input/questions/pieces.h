/*
 * Splits a table on several threads. The window is cut at line feeds into pieces, each piece is
 * split as if it were a whole text, and the rows join the batch in order.
 *
 * A cut may fall inside quotes, but then the piece before it ends in an unclosed quote. A piece
 * with that or anything else to report is dropped, with those after it, and the caller goes on
 * from where it began. So the rows, errors and warnings are always those of one thread.
 */
#ifndef INPUT_QUESTIONS_PIECES_H
#define INPUT_QUESTIONS_PIECES_H

#include "input/questions/batch.h"

struct pieces;

/* NULL if there is only one thread to use, or no memory. `split` is for each piece. */
struct pieces *pieces_new(struct questions *questions, splitter_fn *split);
void pieces_free(struct pieces *pieces);

/* Takes the table's rows from where its splitter stands, for as far as it pays: often not at all.
 */
lockdb_status pieces_split(struct pieces *pieces);

#endif
