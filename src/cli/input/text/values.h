/* Words as codes and answers, and lists of them: the one place that says what a code is. */
#ifndef CLI_INPUT_TEXT_VALUES_H
#define CLI_INPUT_TEXT_VALUES_H

#include "base/array.h"
#include "cli/input/text/text.h"
#include "cli/input/text/token.h"
#include "lock/code.h"

/*
 * The inner loop of every list. Clean input repeats itself: the same gap, then a code, again and
 * again. Right after a code, this reads those that follow in that pattern, and leaves the text just
 * as the tokenizer would have.
 */

enum gap_rules {
    GAPS_LIST,     /* any separators */
    GAPS_ONE_LINE, /* no line end among them */
    GAPS_JSON,     /* one comma, and white space */
    GAPS_COLUMN,   /* a line end alone */
};

/* Uses only what is in the window, so it never waits. Returns how many codes it read. */
size_t read_fast_codes(struct text *text, const lockdb_lock *lock, enum gap_rules rules,
                       lockdb_code *codes, size_t capacity);

lockdb_status token_code(const struct token *token, const lockdb_lock *lock, bool pad,
                         lockdb_code *code, lockdb_error *error);
lockdb_status token_answer(const struct token *token, int32_t *answer, lockdb_error *error);

/* The one word of a cell, string or argument, empty if it has none. A second word is an error. */
lockdb_status read_only_word(struct text *cell, struct token *word, lockdb_error *error);

/* Takes digits and nothing else. They stand in a window, so eight bytes can be loaded. */
static ALWAYS_INLINE bool read_bare_code(struct excerpt digits, const lockdb_lock *lock, bool pad,
                                         lockdb_code *code)
{
    if (!pad)
        return code_read(lock, digits.bytes, digits.length, code);
    const uint64_t word = load_little(digits.bytes, 8);
    if (digits.length - 1 >= lock->wheels)
        return false;
    return has_standard_wheels(lock)
               ? code_from_four((uint32_t)((word << 32 | 0x30303030) >> 8 * digits.length), code)
               : code_from_word(word, digits.length, lock->slots, code);
}

/* Also takes what programs put around them: spaces, "0202", ="0202", and with `pad` 202.0. */
bool read_wrapped_code(struct excerpt cell, const lockdb_lock *lock, bool pad, lockdb_code *code);

lockdb_status read_odd_code(struct excerpt cell, const lockdb_lock *lock, bool pad,
                            lockdb_code *code, lockdb_error *error);

/* The one code of a cell. A failure lacks its place, which is worth finding only then. */
static inline lockdb_status read_code(struct excerpt cell, const lockdb_lock *lock, bool pad,
                                      lockdb_code *code, lockdb_error *error)
{
    return code_read(lock, cell.bytes, cell.length, code)
               ? LOCKDB_OK
               : read_odd_code(cell, lock, pad, code, error);
}

lockdb_digits read_odd_digits(struct excerpt cell, bool pad);

/* The same where the lock is not known yet. */
static inline lockdb_digits read_digits(struct excerpt cell, bool pad)
{
    const lockdb_digits digits = digits_read(cell.bytes, cell.length, pad);
    return digits != LOCKDB_NO_DIGITS ? digits : read_odd_digits(cell, pad);
}

static inline bool is_code(struct excerpt cell, const struct input_options *options)
{
    return read_code(cell, &options->lock, options->pad, &(lockdb_code){0}, NULL) == LOCKDB_OK;
}

/* Drops repeats, when they begin to take room. The adders below call it themselves. */
lockdb_status make_room_for_deadends(const struct input_options *options,
                                     struct code_array *deadends, size_t more, lockdb_error *error);

lockdb_status add_fast_codes(struct text *text, enum gap_rules rules,
                             const struct input_options *options, struct code_array *deadends,
                             lockdb_error *error);

/* The word just read, and the clean run that follows it. */
lockdb_status add_word(struct text *text, const struct token *word, enum gap_rules rules,
                       const struct input_options *options, struct code_array *deadends,
                       lockdb_error *error);

lockdb_status fail_spaced_digits(const struct place *place, lockdb_error *error);
lockdb_status fail_still_open(const struct place *bracket, lockdb_error *error);

/* A list from the opening bracket in `token` to its closing one. */
lockdb_status add_list_in_brackets(struct text *text, struct token *token,
                                   const struct input_options *options, struct code_array *deadends,
                                   lockdb_error *error);

#endif
