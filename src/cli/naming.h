/* What commands say and check about the names that they give. */
#ifndef CLI_NAMING_H
#define CLI_NAMING_H

#include "base/hash.h"
#include "cli/input/cases.h"

lockdb_clash_fn note_moved_name;
void warn_of_unreachable_name(const char *name);

struct given_name {
    struct given_name *older;
    struct place place;
    uint64_t fingerprint; /* of its set */
    struct hashed name;
};

/* Those of one `build`: none may be for two sets, and each goes out with its id. Starts zeroed. */
struct given_names {
    struct hash_table by_name;
    struct given_name *newest;
    struct {
        const char **items;
        size_t count, capacity;
    } waiting; /* for their receipts, from `taken` on */
    size_t taken;
};

lockdb_status given_names_add(struct given_names *names, const char *name,
                              const struct puzzle_case *each, lockdb_error *error);

/* The oldest name that is waiting. */
const char *given_names_take(struct given_names *names);
void given_names_free(struct given_names *names);

#endif
