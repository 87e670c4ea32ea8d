/* Words, brackets and line ends. Spaces, commas, quotes, comments and fences only part them. */
#ifndef CLI_INPUT_TEXT_TOKEN_H
#define CLI_INPUT_TEXT_TOKEN_H

#include "cli/input/text/text.h"

/* Trimming and comparing pieces of text that have been split off, by their plain forms. */

/* The piece without the glyphs of `set` at both its ends. */
struct excerpt trimmed(struct excerpt piece, const char *set);

bool is_blank(struct excerpt piece, const char *set);

/* Whether a part of the name, as in set_name or testCase, is one of `words`, which end with NULL.
 */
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

#endif
