/* Words, brackets and line ends. Spaces, commas, quotes, comments and fences only part them. */
#ifndef CLI_INPUT_TEXT_TOKEN_H
#define CLI_INPUT_TEXT_TOKEN_H

#include "base/memory.h"
#include "cli/input/text/text.h"
#include "lock/code.h"

/* Trimming and comparing pieces of text that have been split off, by their plain forms. */

/* The piece without the glyphs of `set` at both its ends. */
struct excerpt trimmed(struct excerpt piece, const char *set);

bool is_blank(struct excerpt piece, const char *set);

/* Takes the first word off a name such as set_name or testCase. False if none is left. */
bool next_part(struct excerpt *name, struct excerpt *part);

/* Whether one of those is among `words`, which end with NULL. */
bool has_part(struct excerpt name, const char *const *words);

bool is_called_loosely(struct excerpt piece, const char *name);

/* Whether the piece, without the spaces and quotes around it, is `name` in any letter case. */
static inline bool is_called(struct excerpt piece, const char *name)
{
    if (piece.length == 0 || (is_name_part(piece.bytes[0]) && is_name_part(name[0]) &&
                              (piece.bytes[0] | 0x20) != (name[0] | 0x20)))
        return false;
    return (strncmp(name, piece.bytes, piece.length) == 0 && strlen(name) == piece.length) ||
           is_called_loosely(piece, name);
}

bool has_foreign_ends(struct excerpt word);

/* Whether it begins and ends with a letter or a digit, of any script: nothing can be trimmed. */
static inline bool has_plain_ends(struct excerpt word)
{
    return word.length > 0 &&
           ((is_name_part(word.bytes[0]) && is_name_part(word.bytes[word.length - 1])) ||
            has_foreign_ends(word));
}

enum token_kind { TOKEN_END, TOKEN_LINE, TOKEN_WORD, TOKEN_OPEN, TOKEN_CLOSE };

struct token {
    enum token_kind kind;
    struct place place;
    uint32_t glyphs, digits, letters; /* a word has no glyphs if it was written "" */
    bool is_spaced;   /* the first of several lone digits, which may be meant as one code */
    bool is_count;    /* it is short, and beside one code, so it may count or number that */
    uint32_t grouped; /* all the digits, if it may be the thousands of a number such as 1,212 */
    uint32_t length;  /* of `text` */
    char text[48];    /* its beginning, in plain form */
};

/* Fails on an unclosed double quote, which it then forgets, and on a word over 4 KiB. */
lockdb_status token_next(struct text *text, struct token *token, lockdb_error *error);

/* The same, passing over line ends. */
lockdb_status token_next_solid(struct text *text, struct token *token, lockdb_error *error);

/* For readers with words of their own: start one here, then add its glyphs. */
static inline void token_begin(struct token *token, enum token_kind kind, const struct text *text)
{
    token->kind = kind;
    token->place = text->place;
    token->glyphs = token->digits = token->letters = token->length = token->grouped = 0;
    token->is_spaced = token->is_count = false;
}

static inline void token_add(struct token *token, const uint8_t *bytes, struct glyph glyph)
{
    token->glyphs++;
    token->digits += is_digit(glyph.c);
    token->letters += is_ascii_letter(glyph.c) || glyph.c >= 0x80;
    if (token->length + 4 <= sizeof token->text) {
        if (glyph.c < 0x80) {
            token->text[token->length++] = (char)glyph.c;
        } else {
            memcpy(token->text + token->length, bytes, glyph.width);
            token->length += glyph.width;
        }
    }
}

/* The length of the Markdown fence at `offset` with its language's name, or 0. */
size_t fence_length(struct text *text, size_t offset);

/* Whether a cell at `offset` says that its value is missing, as #N/A and NaN do. */
bool is_missing_at(struct text *text, size_t offset);

bool is_comment_at(struct text *text, size_t offset);

/* Whether a word is language, rather than a code that went wrong. */
static inline bool token_is_wordy(const struct token *token)
{
    return token->letters > 2 || (token->letters > 0 && token->letters >= token->digits);
}

static inline struct shown token_shown(const struct token *token)
{
    return show_quoted(token->text, token->length);
}

/* Whether the token is that word, in any letter case. */
bool is_word(const struct token *token, const char *word);

static inline char closer_of(char opener)
{
    return (char)(opener == '(' ? ')' : opener + ']' - '[');
}

lockdb_status fail_too_deep(const struct place *place, lockdb_error *error);
lockdb_status fail_unpaired(const struct token *closer, lockdb_error *error);
lockdb_status fail_never_closed(const struct place *bracket, lockdb_error *error);

/* The brackets that are open. Starts zeroed. */
struct nesting {
    uint32_t depth;
    struct {
        struct place place;
        char opener;
    } open[MAX_NESTING];
};

/* Follows any token: fails if brackets are too deep, do not match, or are open at the end. */
lockdb_status nesting_follow(struct nesting *nesting, const struct token *token,
                             lockdb_error *error);

/* runs.c: what may stand between the codes of a run. */
enum gap_rules {
    GAPS_LIST,     /* any separators */
    GAPS_ONE_LINE, /* no line end among them */
    GAPS_JSON,     /* one comma, and white space */
    GAPS_COLUMN,   /* a line end alone */
};

/* Uses only what is in the window, so it never waits. Returns how many codes it read. */
size_t read_fast_codes(struct text *text, const lockdb_lock *lock, enum gap_rules rules,
                       lockdb_code *codes, size_t capacity);

/* values.c */

lockdb_status token_code(const struct token *token, const lockdb_lock *lock, bool pad,
                         lockdb_code *code, lockdb_error *error);
lockdb_status token_answer(const struct token *token, int32_t *answer, lockdb_error *error);

/* The one word of a cell, string or argument, empty if it has none. A second word is an error. */
lockdb_status read_only_word(struct text *cell, struct token *word, lockdb_error *error);

/* Whether a cell holds an answer and nothing else. */
bool read_only_answer(struct text cell, int32_t *answer);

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

bool is_code(struct excerpt cell, const struct input_options *options);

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
