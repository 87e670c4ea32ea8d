/* A run of small sets, which go through the stages of a batch together. */
#ifndef BUILD_CHUNK_H
#define BUILD_CHUNK_H

#include "build/builder.h"
#include "store/store.h"

enum {
    CHUNK_SETS = 64,
    /* 128 KiB of bitsets and 256 KiB of codes: enough for one set on six wheels. */
    CHUNK_WORDS = 16384,
    CHUNK_CODES = 65536,
};

struct job {
    uint64_t tag;
    lockdb_lock lock;
    struct deadends deadends; /* in the chunk's arrays; as given, until they are identified */
    struct digest digest;
    bool is_stored;
    struct record *record;
};

struct chunk {
    struct task task;
    struct builder *builder;
    uint32_t count; /* a failure cuts it back to the sets before the one that failed */
    lockdb_status status;
    lockdb_error error;
    struct job jobs[CHUNK_SETS];
    size_t words_used, codes_used;
    uint64_t words[CHUNK_WORDS];
    lockdb_code codes[CHUNK_CODES];
};

/* Whether a set is small enough for a chunk. */
bool chunk_could_hold(uint32_t lock_codes, size_t deadends);

/* Copies the set in. False if there is no room. */
bool chunk_add(struct chunk *chunk, const lockdb_set *set, uint32_t lock_codes, uint64_t tag);

/* The stages, in order. The first and last are tasks; the database is the owner's alone. */
void chunk_identify(struct task *task, uint32_t worker);
void chunk_look_up(struct chunk *chunk, struct store *store);
void chunk_build(struct task *task, uint32_t worker);

/* Frees any records that it still has, and makes it ready for chunk_add. */
void chunk_empty(struct chunk *chunk);

#endif
