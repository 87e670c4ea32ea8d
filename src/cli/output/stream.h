/* Writing to a file descriptor so that a signal neither tears a line nor goes unheeded. */
#ifndef CLI_OUTPUT_STREAM_H
#define CLI_OUTPUT_STREAM_H

#include <stddef.h>

/* All but `fd` start zeroed. */
struct stream {
    int fd;
    int failure; /* the errno of the first write that failed; the rest is then dropped */
    enum { STREAM_UNKNOWN, STREAM_PIPE, STREAM_OTHER } kind;
};

void stream_write(struct stream *stream, const char *bytes, size_t count);

/* How many of the bytes are whole lines; all, if they hold no line end. */
size_t whole_lines(const char *bytes, size_t count);

#endif
