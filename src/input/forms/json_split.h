/*
 * Cuts objects out of a stream of JSON, for SQLite to parse. Plain deadends are read on the way and
 * left out of the copy, so they are fast and their errors have exact places. SQLite takes
 * many times the size of what it parses, so a large object goes to it in pieces: each is closed at
 * a comma, and the next opens the same brackets under the same keys.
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

/* Goes on until the copy is the next piece; the last leaves `depth` at 0. It may pause. */
lockdb_status json_split(struct json_splitter *splitter, lockdb_error *error);

/* Call when a piece has been parsed. */
void json_split_resume(struct json_splitter *splitter);

lockdb_status json_fail_invalid(const struct place *place, lockdb_error *error);

#endif
