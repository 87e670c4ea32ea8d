/* Cases in line comments are left out, with a warning, unless the file has no others. */
#ifndef CLI_INPUT_SOURCE_COMMENTS_H
#define CLI_INPUT_SOURCE_COMMENTS_H

#include "cli/input/source/lexer.h"

struct comments {
    const struct input_options *options;
    struct byte_array kept; /* while there is no other case: the comments, each in its own place */
    struct place kept_from;
    uint64_t last_line;
    struct place first_case; /* its line is 0 if there is none */
    struct text reread;
    bool is_after_open, are_dropped, has_warned;
};

/* Consumes the rest of the line. */
lockdb_status comments_take(struct comments *comments, struct text *text, lockdb_error *error);

/* Call when a case is found. */
void comments_pass_over(struct comments *comments);

/* At the end of a text without cases, sets the lexer on its comments. False if there are none. */
bool comments_reread(struct comments *comments, struct lexer *lexer);

#endif
