/*
 * What a call or a method does to a list or a code. lockdb runs no code, so it goes by the words of
 * the name, and trusts only those that it knows: toList is harmless, and toSpliced is not.
 */
#ifndef CLI_INPUT_SOURCE_CONVERSIONS_H
#define CLI_INPUT_SOURCE_CONVERSIONS_H

#include "cli/input/text/token.h"

enum effect {
    EFFECT_KEEPS,   /* gives the same codes, as another type */
    EFFECT_READS,   /* gives something about them, such as their number */
    EFFECT_DERIVES, /* gives what may be other codes, and leaves these as they are */
    EFFECT_UNKNOWN, /* may even change them where they are */
};

static inline bool alters(enum effect effect)
{
    return effect == EFFECT_DERIVES || effect == EFFECT_UNKNOWN;
}

/* In both, `field` is FIELD_DEADENDS for a list, whose order may change; else it is one code. */

/* Of the function that a value is passed to. */
enum effect effect_of_call(const struct token *name, enum field field);

/* Of the methods and subscripts that stand at `offset`, right after a value. None keeps it. */
enum effect effect_of_suffix(struct text *text, size_t offset, enum field field);

#endif
