/* A set's SHA-256, and the id that is its beginning. */
#ifndef LOCK_DIGEST_H
#define LOCK_DIGEST_H

#include "lock/code.h"

#include <nettle/sha2.h>

enum { DIGEST_TAIL_BYTES = 24 };

/* The id is the first 8 bytes, and the tail tells sets with one id apart. */
struct digest {
    char id[LOCKDB_ID_SIZE];
    uint8_t tail[DIGEST_TAIL_BYTES];
};

/* `first` below is a multiple of this, so that decimal codes differ in their last four digits. */
enum { DIGEST_STRETCH = 10000 };

struct digester {
    lockdb_lock lock;
    struct sha256_ctx hash;
};

/* Add the deadends in ascending order, each as its place in the stretch from `first` on. */
void digest_begin(struct digester *digester, const lockdb_lock *lock);
void digest_add(struct digester *digester, lockdb_code first, const uint16_t *places, size_t count);
struct digest digest_end(struct digester *digester);

#endif
