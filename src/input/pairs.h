/* Lines of `ID TARGET`. The target stays a word, because only its set knows the lock. */
#ifndef INPUT_PAIRS_H
#define INPUT_PAIRS_H

#include "input/targets.h"
#include "lock/deadends.h"

struct pair {
    enum { PAIR_NONE, PAIR_GOOD, PAIR_BAD, PAIR_HEADER } kind;
    struct token name, target;
    struct excerpt row;
};

struct pairs {
    struct text text;
    bool is_past_header;
};

/* A malformed line is a failure of kind PAIR_BAD, after which reading may go on. */
lockdb_status pairs_next(struct pairs *pairs, struct pair *pair, lockdb_error *error);

/*
 * The fast path works on the window itself. A clean line is a whole id, one separator, a code and a
 * line end, and is at most this long.
 */
enum { CLEAN_TARGET_AT = ID_DIGITS + 1, MAX_CLEAN_LINE = CLEAN_TARGET_AT + MAX_WHEELS + 2 };

static inline bool pairs_may_be_clean(const uint8_t *line, const uint8_t *end)
{
    const uint64_t separators = UINT64_C(1) << ' ' | UINT64_C(1) << '\t' | UINT64_C(1) << ',';
    return end - line >= MAX_CLEAN_LINE && line[ID_DIGITS] < 64 &&
           separators >> line[ID_DIGITS] & 1;
}

/* Reads the rest of such a line, and returns the line's length, or 0 if it is not clean after all.
 */
static inline size_t pairs_read_clean(const uint8_t *line, const lockdb_lock *lock,
                                      lockdb_code *code)
{
    const size_t end = CLEAN_TARGET_AT + lock->wheels;
    const size_t line_feed = end + (line[end] == '\r');
    return line[line_feed] == '\n' &&
                   lock_read_code(lock, (const char *)line + CLEAN_TARGET_AT, code)
               ? line_feed + 1
               : 0;
}

/* Consumes whole clean lines. */
static inline void pairs_pass_clean(struct pairs *pairs, const uint8_t *to, size_t lines)
{
    pairs->text.at = to;
    pairs->text.place.line += lines;
}

#endif
