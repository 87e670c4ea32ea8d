/* Standard output, buffered. The first failed write is remembered, and the rest is dropped. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "base/error.h"

#include <stddef.h>

/* Writing to a file descriptor so that a signal neither tears a line nor goes unheeded. */

/* All but `fd` start zeroed. */
struct sink {
    int fd;
    int failure; /* the errno of the first write that failed; the rest is then dropped */
    enum { STREAM_UNKNOWN, STREAM_PIPE, STREAM_OTHER } kind;
};

void stream_write(struct sink *stream, const char *bytes, size_t count);

enum { OUTPUT_ROOM = 1 << 15 };

/* Room for OUTPUT_ROOM bytes. Write there, then pass the end to output_advance. */
char *output_room(void);
void output_advance(const char *end);

void output_bytes(const void *bytes, size_t count);
void output_string(const char *string);
void output_char(char c);
void output_number(int64_t number);
void output_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Users' text as it is, except that a terminal gets its control characters escaped. */
void output_text(const char *bytes, size_t length);

void output_flush(void);
lockdb_status output_status(lockdb_error *error);

/* From now on, write to a file. An old one stays unless the new one is whole. `path` must last. */
lockdb_status output_redirect(const char *path, lockdb_error *error);
lockdb_status output_finish(bool is_whole, lockdb_error *error);
bool output_is_terminal(void);

/* Writes at most 20 bytes, and returns their end. */
char *write_number(char *out, int64_t number);

/* What is for people: messages on standard error, and on a terminal progress and bars. */

/* Prints "lockdb: message", after all the results that came before it. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a terminal only: a closing line, with the time since terminal_start_clock. */
void say_summary(const char *format, ...) PRINTF_LIKE(1, 2);

/* Progress is shown only after this. */
void terminal_start_clock(void);
double terminal_seconds(void);

struct progress {
    const char *stage;
    uint64_t done, total; /* for the bar and the time left; a total of 0 is unknown */
    uint64_t count;       /* for the rate */
    const char *unit;     /* what `count` counts, or NULL to leave it out */
};

/* Cheap to call often: it redraws ten times a second, and not at all for quick work. */
void terminal_show_progress(const struct progress *progress);
void terminal_clear_progress(void);

/* A bar of `filled` cells out of `width`, for the stream `fd`. `width` is at most 40. */
struct bar {
    char text[144];
};

struct bar terminal_bar(int fd, uint32_t filled, uint32_t width);

#endif
