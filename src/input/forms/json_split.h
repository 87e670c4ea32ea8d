/*
 * Cuts objects out of a stream of JSON, for SQLite to parse. Plain deadends are read on the way and
 * left out of the copy, so they are fast and their errors have exact places.
 */
#ifndef INPUT_FORMS_JSON_SPLIT_H
#define INPUT_FORMS_JSON_SPLIT_H

#include "input/forms/draft.h"

struct json_splitter {
    struct text *text;
    struct draft *draft;
    struct byte_array copy;
    uint64_t bytes; /* of the object so far, copied or not */
    uint32_t depth, max_depth;
    struct {
        size_t key, opener; /* offsets into the copy; `key` is of the string before the opener */
    } open[MAX_NESTING + 1];
    uint32_t deadends_depth; /* the depth inside the array of deadends, or 0 */
};

/* Begins an object whose "{" has been read, `depth` arrays deep. */
lockdb_status json_split_begin(struct json_splitter *splitter, uint32_t depth, lockdb_error *error);

/* Goes on until the copy is a whole object. It may pause. */
lockdb_status json_split(struct json_splitter *splitter, lockdb_error *error);

lockdb_status json_fail_invalid(const struct place *place, lockdb_error *error);

#endif
