/*
 * The fast path. Clean input repeats itself: the same gap, then a code, again and again. Right
 * after a code that the general path has read, this reads the codes that follow that pattern, and
 * leaves the text just as the general path would have.
 */
#ifndef INPUT_TEXT_FAST_CODES_H
#define INPUT_TEXT_FAST_CODES_H

#include "input/text/text.h"

enum run_rules {
    RUN_LIST,     /* any separators */
    RUN_ONE_LINE, /* no line end among them */
    RUN_JSON,     /* one comma, and white space */
    RUN_COLUMN,   /* a line end alone */
};

/* Uses only what is in the window, so it never waits. Returns how many codes it read. */
size_t run_read(struct text *text, const lockdb_lock *lock, enum run_rules rules,
                lockdb_code *codes, size_t capacity);

#endif
