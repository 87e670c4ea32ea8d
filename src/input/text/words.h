/* Trimming and comparing pieces of text that have been split off, by their plain forms. */
#ifndef INPUT_TEXT_WORDS_H
#define INPUT_TEXT_WORDS_H

#include "input/text/text.h"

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

#endif
