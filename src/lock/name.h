/* Names are to sets what tags are to commits. */
#ifndef LOCK_NAME_H
#define LOCK_NAME_H

#include "base/error.h"

/* Whether these bytes can be a name as they stand, in whichever spelling. */
bool name_is_sound(const char *name, size_t length);

/* LOCKDB_INVALID, with the cause, unless each can be given to a set. */
lockdb_status names_are_possible(const char *const *names, size_t count, lockdb_error *error);

#endif
