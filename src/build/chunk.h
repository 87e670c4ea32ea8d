/* A run of small sets, which go through the stages of a batch together. */
#ifndef BUILD_CHUNK_H
#define BUILD_CHUNK_H

#include "base/array.h"
#include "build/builder.h"
#include "store/store.h"

enum {
    CHUNK_SETS = 64,
    CHUNK_WORDS = 16384, /* 128 KiB of bitsets: enough for one set on six wheels */
    CHUNK_PLACES = 1 << 15,
};

struct job {
    uint64_t tag;
    lockdb_lock lock;
    struct deadends deadends; /* its bits are among the chunk's words */
    bool is_stored;
    struct record *record;
    struct byte_array names; /* one after the other, each with its terminator */
};

struct chunk {
    struct task task;
    struct builder *builder;
    uint32_t count; /* a failure cuts it back to the sets before the one that failed */
    lockdb_status status;
    lockdb_error error;
    struct job jobs[CHUNK_SETS];
    size_t words_used, places_used;
    uint64_t words[CHUNK_WORDS];
    uint16_t places[CHUNK_PLACES]; /* lists of deadends that serve both the id and the encoding */
};

/* Copies the set in, and leaves the job's tag and names to the caller. NULL if there is no room. */
struct job *chunk_add(struct chunk *chunk, const lockdb_set *set, uint32_t lock_codes);

/* The stages, in order. The first and last are tasks; the database is the owner's alone. */
void chunk_identify(struct task *task, uint32_t worker);
void chunk_look_up(struct chunk *chunk, struct store *store);
void chunk_build(struct task *task, uint32_t worker);

/* Frees any records that it still has, and makes it ready for chunk_add. */
void chunk_empty(struct chunk *chunk);
void chunk_free(struct chunk *chunk);

#endif
