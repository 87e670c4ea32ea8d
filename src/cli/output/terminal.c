#include "cli/output/output.h"

#include "base/progress.h"

#include <inttypes.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REDRAW_MS = 100, QUIET_START_MS = 250, BAR_CELLS = 20 };

static struct {
    bool is_watched; /* standard error is a terminal */
    bool is_drawn;
    uint64_t started_ms, next_draw_ms;
    const char *stage;
    uint64_t stage_ms, stage_done; /* when the stage was first seen, and how far it was */
} meter;

static bool is_dumb(void)
{
    const char *term = getenv("TERM");
    return term && strcmp(term, "dumb") == 0;
}

void terminal_start_clock(void)
{
    meter.is_watched = isatty(STDERR_FILENO);
    meter.started_ms = monotonic_ms();
    meter.next_draw_ms = is_dumb() ? UINT64_MAX : meter.started_ms + QUIET_START_MS;
}

double terminal_seconds(void)
{
    return (double)(monotonic_ms() - meter.started_ms) / 1000;
}

void terminal_clear_progress(void)
{
    if (meter.is_drawn)
        fputs("\r\033[K", stderr);
    meter.is_drawn = false;
}

struct bar terminal_bar(int fd, uint32_t filled, uint32_t width)
{
    const char *no_colour = getenv("NO_COLOR");
    const bool is_terminal = isatty(fd) && !is_dumb();
    const bool has_colour = is_terminal && !(no_colour && *no_colour);
    const char *cell =
        is_terminal && setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? "█"
                                                                                             : "#";
    struct bar bar;
    char *end = stpcpy(bar.text, has_colour ? "\033[36m" : "");
    for (uint32_t i = 0; i < width; i++)
        end = stpcpy(end, i < filled ? cell : ".");
    stpcpy(end, has_colour ? "\033[0m" : "");
    return bar;
}

static void draw_time_left(const struct progress *progress, uint64_t now)
{
    if (progress->done <= meter.stage_done)
        return;
    const double pace =
        (double)(now - meter.stage_ms) / (double)(progress->done - meter.stage_done);
    const uint64_t seconds =
        (uint64_t)(pace * (double)(progress->total - progress->done) / 1000 + 0.5);
    fprintf(stderr, "  %" PRIu64 ":%02" PRIu64 " left", seconds / 60, seconds % 60);
}

void terminal_show_progress(const struct progress *progress)
{
    if (!meter.is_watched)
        return;
    const uint64_t now = monotonic_ms();
    if (progress->stage != meter.stage || progress->done < meter.stage_done) {
        meter.stage = progress->stage;
        meter.stage_ms = now;
        meter.stage_done = progress->done;
    }
    if (now < meter.next_draw_ms)
        return;
    meter.next_draw_ms = now + REDRAW_MS;
    meter.is_drawn = true;

    const bool has_total = progress->total > 0 && progress->done <= progress->total;
    fprintf(stderr, "\r%s", progress->stage);
    if (has_total) {
        const uint32_t percent = (uint32_t)(100 * (double)progress->done / (double)progress->total);
        fprintf(stderr, " %s %3u%%",
                terminal_bar(STDERR_FILENO, percent * BAR_CELLS / 100, BAR_CELLS).text, percent);
    }
    if (progress->unit)
        fprintf(stderr, "  %" PRIu64 " %s  %" PRIu64 "/s", progress->count, progress->unit,
                progress->count * 1000 / MAX(now - meter.started_ms, 1));
    if (has_total)
        draw_time_left(progress, now);
    fputs("\033[K", stderr);
}
