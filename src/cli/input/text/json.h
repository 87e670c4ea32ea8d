/*
 * Walks JSON an item at a time, and checks it on the way. An object is not consumed until the next
 * one is sought, so it can be echoed, or walked again. Any kind of space is white space.
 */
#ifndef CLI_INPUT_TEXT_JSON_H
#define CLI_INPUT_TEXT_JSON_H

#include "cli/input/text/token.h"

enum json_type {
    JSON_STRING,
    JSON_INTEGER,
    JSON_FRACTION,
    JSON_BOOLEAN,
    JSON_NULL,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_CLOSE
};

/* By offsets, which survive further reading. A string's leave out its quotes. */
struct json_span {
    size_t begin, end;
    bool has_escapes;
};

/* A member, an element, or the end of either's bracket. An array or object is only its opener. */
struct json_item {
    enum json_type type;
    struct json_span key, value;
};

/* Begins with `text` set and the rest zero. A slice must end in a 0, or with `is_one_line` in a
 * line feed, and have TEXT_SLACK bytes after that. */
struct json {
    struct text *text;
    struct nesting array; /* that the objects stand in, if any */
    size_t at;
    uint32_t depth;
    uint64_t objects; /* a bit for each open bracket, the innermost lowest */
    bool is_first, is_broken;
    bool is_question; /* and no case, which could be read as source instead */
    bool is_one_line; /* an object may not go on below */
    bool takes_codes; /* until this array closes, 0201 is a number and a last comma is fine */
};

/* Consumes the last object and what stands between two. `found` is false at the end. */
lockdb_status json_seek(struct json *json, bool *found, lockdb_error *error);

/* Enters the object at `at`. */
lockdb_status json_enter(struct json *json, lockdb_error *error);
lockdb_status json_next(struct json *json, struct json_item *item, lockdb_error *error);

/* Walks over all of an item that is an array or an object, and widens its value to that. */
lockdb_status json_skip(struct json *json, struct json_item *item, lockdb_error *error);

/* The same for an array of codes, which is left for whoever reads them to check. */
lockdb_status json_skip_codes(struct json *json, struct json_item *item, lockdb_error *error);

/* Walks to the object's end, and gives it as a row. If it is not valid, that is its first line. */
struct input_row json_row(struct json *json);

/* Returns the new length. `out` may be where the text is. */
size_t json_unescape(struct excerpt text, char *out);

#endif
