#include "cli/output/output.h"

#include "base/utf8.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 16, PATIENCE_AFTER_SIGNAL_MS = 250 };

static char buffer[FLUSH_BYTES + OUTPUT_ROOM];

static struct {
    int fd;
    const char *name;
    size_t used;
    int failure; /* an errno */
    enum { UNKNOWN, TERMINAL, OTHER } destination;
    char final[PATH_MAX], temporary[PATH_MAX + 32]; /* of a file that is being replaced */
} output = {.fd = STDOUT_FILENO, .name = "standard output"};

static bool becomes_writable(int timeout_ms)
{
    return poll(&(struct pollfd){.fd = output.fd, .events = POLLOUT}, 1, timeout_ms) > 0;
}

void output_flush(void)
{
    if (output.used > 0)
        terminal_clear_progress();
    for (size_t done = 0; done < output.used && !output.failure;) {
        size_t count = output.used - done;
        /* Once asked to stop, do not hang on a reader that has stopped too. */
        if (signals_caught()) {
            count = MIN(count, PIPE_BUF);
            if (!becomes_writable(PATIENCE_AFTER_SIGNAL_MS)) {
                output.failure = EINTR;
                break;
            }
        }
        const ssize_t written = write(output.fd, buffer + done, count);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            becomes_writable(-1);
        else if (errno != EINTR)
            output.failure = errno;
    }
    output.used = 0;
}

lockdb_status output_status(lockdb_error *error)
{
    if (!output.failure)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_IO, "%s: cannot write: %s; check the destination and its free space",
                show_bare(output.name).text, strerror(output.failure));
}

lockdb_status output_redirect(const char *path, lockdb_error *error)
{
    /* A device or a pipe is written to; a file is replaced, through any link that leads to it. */
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists || !realpath(path, output.final))
        snprintf(output.final, sizeof output.final, "%s", path);
    if (!exists || (S_ISREG(old.st_mode) && access(path, W_OK) == 0))
        snprintf(output.temporary, sizeof output.temporary, "%s.%ld~", output.final,
                 (long)getpid());
    output.name = path;
    output.fd = *output.temporary
                    ? open(output.temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                    : open(path, O_WRONLY | O_CLOEXEC);
    output.failure = output.fd < 0 ? errno : 0;
    if (output.fd >= 0 && exists && *output.temporary)
        fchmod(output.fd, old.st_mode & 0777);
    return output_status(error);
}

lockdb_status output_finish(lockdb_error *error)
{
    output_flush();
    if (*output.temporary && output.fd >= 0) {
        if (!output.failure &&
            (close(output.fd) != 0 || rename(output.temporary, output.final) != 0))
            output.failure = errno;
        if (output.failure)
            unlink(output.temporary);
    }
    *output.temporary = '\0';
    return output_status(error);
}

char *output_room(void)
{
    if (output.used >= FLUSH_BYTES)
        output_flush();
    return buffer + output.used;
}

void output_advance(const char *end)
{
    output.used = (size_t)(end - buffer);
}

void output_bytes(const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const size_t piece = MIN(count - done, OUTPUT_ROOM);
        memcpy(output_room(), (const char *)bytes + done, piece);
        output.used += piece;
        done += piece;
    }
}

void output_string(const char *string)
{
    output_bytes(string, strlen(string));
}

bool output_is_terminal(void)
{
    if (output.destination == UNKNOWN)
        output.destination = isatty(output.fd) ? TERMINAL : OTHER;
    return output.destination == TERMINAL;
}

void output_text(const char *bytes, size_t length)
{
    if (!output_is_terminal()) {
        output_bytes(bytes, length);
        return;
    }
    for (size_t at = 0; at < length;) {
        uint32_t c;
        const size_t width = utf8_decode(bytes + at, length - at, &c);
        if (width > 0 && (utf8_is_printable(c) || c == '\t' || c == '\n')) {
            output_bytes(bytes + at, width);
            at += width;
        } else {
            output_format("\\x%02x", (uint8_t)bytes[at++]);
        }
    }
}

void output_char(char c)
{
    *output_room() = c;
    output.used++;
}

char *write_number(char *out, int64_t number)
{
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    if (number < 0)
        *out++ = '-';
    char *end = out + 1;
    for (uint64_t high = rest / 10; high > 0; high /= 10)
        end++;
    for (char *digit = end; digit > out; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return end;
}

void output_number(int64_t number)
{
    output_advance(write_number(output_room(), number));
}

void output_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(output_room(), OUTPUT_ROOM, format, arguments);
    va_end(arguments);
    output.used += (size_t)MIN(MAX(length, 0), OUTPUT_ROOM - 1);
}
