/* What only a terminal gets: a progress line on standard error, and bars. */
#ifndef CLI_OUTPUT_TERMINAL_H
#define CLI_OUTPUT_TERMINAL_H

#include "base/error.h"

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
