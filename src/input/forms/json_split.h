/*
 * Cuts one object out of a stream of JSON, for SQLite to parse. Clean stretches of its deadends are
 * read on the way and left out of the copy, which stays valid JSON exactly if the object was.
 */
#ifndef INPUT_FORMS_JSON_SPLIT_H
#define INPUT_FORMS_JSON_SPLIT_H

#include "input/text/values.h"

enum { KNOWN_PLACES = 1024 };

/* Starts zeroed; free `text.items` when done. */
struct json_object {
    struct place place;
    struct byte_array text;
    struct place deadend_places[KNOWN_PLACES]; /* of the first deadends that are left in `text` */
    size_t place_count;
};

/* `opener` is the object's "{", which has been read, `depth` arrays deep. */
lockdb_status json_split(struct text *text, const struct token *opener, uint32_t depth,
                         const struct input_options *options, struct json_object *object,
                         struct code_array *deadends, lockdb_error *error);

#endif
