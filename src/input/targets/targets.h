/* The targets of a query: a list or a table, read in constant memory and never ahead of a line. */
#ifndef INPUT_TARGETS_TARGETS_H
#define INPUT_TARGETS_TARGETS_H

#include "input/detect.h"
#include "input/text/values.h"

/* A piece of the input, good until the next read. */
struct excerpt {
    const char *bytes;
    size_t length;
};

struct target {
    enum { TARGET_NONE, TARGET_GOOD, TARGET_BAD, TARGET_STRAY_QUOTE } kind;
    lockdb_code code;
    struct excerpt value; /* as written */
    struct excerpt row;   /* the table's row; in a list, the line if it has no other target */
    size_t missing_cells; /* that the row has fewer than the header */
};

struct targets {
    struct text text;
    const struct input_options *options;
    struct opening opening;
    bool wants_rows;
    bool may_run;     /* the last thing read was a code */
    size_t row_bytes; /* of the table's row that was handed out last, and is yet to be consumed */
    struct nesting nesting;
    struct token token;
    struct byte_array scratch; /* a list's current line, or an unescaped cell */
    bool is_alone_on_line;
};

/* Call targets_close even if this fails. A table's header is then next in `text`. */
lockdb_status targets_open(struct targets *targets, const char *path,
                           const struct input_options *options, bool wants_rows,
                           lockdb_error *error);
void targets_close(struct targets *targets);

/* Reading may go on after a failure, unless its kind is TARGET_NONE, which is also the end. */
lockdb_status targets_next(struct targets *targets, struct target *target, lockdb_error *error);

/* The fast path, for after targets_next when no rows are wanted. It may well return 0. */
size_t targets_run(struct targets *targets, lockdb_code *codes, size_t capacity);

#endif
