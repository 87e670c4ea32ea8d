/* The named parts of a case, which JSON keys, labels and columns share. */
#ifndef INPUT_FIELDS_H
#define INPUT_FIELDS_H

#include <stdbool.h>

enum field { FIELD_DEADENDS, FIELD_TARGET, FIELD_START, FIELD_EXPECTED, FIELD_OUTPUT, FIELD_NONE };

static inline bool is_answer(enum field field)
{
    return field == FIELD_EXPECTED || field == FIELD_OUTPUT;
}

static inline const char *field_name(enum field field)
{
    static const char *const names[] = {"deadends", "target", "start", "expected", "output", ""};
    return names[field];
}

#endif
