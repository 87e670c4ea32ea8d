/* What is for people: messages on standard error, and on a terminal progress and bars. */
#ifndef CLI_OUTPUT_TERMINAL_H
#define CLI_OUTPUT_TERMINAL_H

#include "base/error.h"

/* Prints "lockdb: message", after all the results that came before it. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a terminal only: a closing line, with the time since terminal_start_clock. */
void say_summary(const char *format, ...) PRINTF_LIKE(1, 2);

/* Progress is shown only after this. */
void terminal_start_clock(void);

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
