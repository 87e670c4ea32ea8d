/* Names are to sets what tags are to commits. */
#ifndef LOCK_NAME_H
#define LOCK_NAME_H

#include "base/error.h"

enum { MAX_NAME_BYTES = 255 };

/* LOCKDB_INVALID, with the cause, unless these bytes can be a name. */
lockdb_status name_check(const char *name, size_t length, lockdb_error *error);

#endif
