/*
 * The inner loop of every list. Clean input repeats itself: the same gap, then a code, again and
 * again. Right after a code, this reads those that follow in that pattern, and leaves the text just
 * as the tokenizer would have.
 */
#ifndef INPUT_TEXT_FAST_CODES_H
#define INPUT_TEXT_FAST_CODES_H

#include "input/text/text.h"

enum gap_rules {
    GAPS_LIST,     /* any separators */
    GAPS_ONE_LINE, /* no line end among them */
    GAPS_JSON,     /* one comma, and white space */
    GAPS_COLUMN,   /* a line end alone */
};

/* Uses only what is in the window, so it never waits. Returns how many codes it read. */
size_t read_fast_codes(struct text *text, const lockdb_lock *lock, enum gap_rules rules,
                       lockdb_code *codes, size_t capacity);

#endif
