#include "cli/output/output.h"

#include "base/utf8.h"
#include "cli/cli.h"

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

enum { PATIENCE_MS = 250 };

/* How many of the bytes are whole lines; all, if they hold no line end. */
static size_t whole_lines(const char *bytes, size_t count)
{
    size_t end = count;
    while (end > 0 && bytes[end - 1] != '\n')
        end--;
    return end > 0 ? end : count;
}

/* Once asked to stop, do not hang on a reader that has stopped too. */
static bool wait_for_room(int fd)
{
    for (bool was_asked = false; !was_asked;) {
        was_asked = signals_caught();
        if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, PATIENCE_MS) > 0)
            return true;
    }
    return false;
}

void stream_write(struct sink *stream, const char *bytes, size_t count)
{
    struct stat facts;
    if (stream->kind == STREAM_UNKNOWN)
        stream->kind =
            fstat(stream->fd, &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode))
                ? STREAM_PIPE
                : STREAM_OTHER;
    const bool is_pipe = stream->kind == STREAM_PIPE;
    while (count > 0 && !stream->failure) {
        if (signals_are_held() && !wait_for_room(stream->fd)) {
            stream->failure = EINTR;
            break;
        }
        /* A pipe takes up to PIPE_BUF bytes whole or not at all, whatever happens meanwhile. */
        const ssize_t written = write(
            stream->fd, bytes, is_pipe && count > PIPE_BUF ? whole_lines(bytes, PIPE_BUF) : count);
        if (written >= 0) {
            bytes += written;
            count -= (size_t)written;
        } else if (errno == EAGAIN) {
            wait_for_room(stream->fd);
        } else if (errno != EINTR) {
            stream->failure = errno;
        }
    }
}

enum { FLUSH_BYTES = 1 << 16, INHERITED_FDS = 256 };

static char buffer[FLUSH_BYTES + OUTPUT_ROOM];

static struct {
    struct sink stream;
    const char *name;
    size_t used;
    enum { UNKNOWN, TERMINAL, OTHER } destination;
    char final[PATH_MAX], temporary[PATH_MAX + 32]; /* of a file that is being written */
    bool replaces;
} output = {.stream.fd = STDOUT_FILENO, .name = "standard output"};

static void flush_first(size_t count)
{
    if (count == 0)
        return;
    terminal_clear_progress();
    stream_write(&output.stream, buffer, count);
    output.used -= count;
    memmove(buffer, buffer + count, output.used);
}

void output_flush(void)
{
    flush_first(output.used);
}

lockdb_status output_status(lockdb_error *error)
{
    if (!output.stream.failure)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_IO, "%s: cannot write: %s; check the destination and its free space",
                show_bare(output.name).text, strerror(output.stream.failure));
}

/* For a link such as /dev/stdout or /dev/fd/3, the descriptor that it stands for; else -1. */
static int inherited_fd(const char *path, const struct stat *target)
{
    struct stat facts;
    if (lstat(path, &facts) != 0 || S_ISREG(facts.st_mode))
        return -1;
    for (int fd = 0; fd < INHERITED_FDS; fd++) {
        if (fstat(fd, &facts) == 0 && facts.st_dev == target->st_dev &&
            facts.st_ino == target->st_ino && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return fd;
    }
    return -1;
}

/* A device or a pipe is written to; a file is replaced, through any link that leads to it. */
static int open_destination(const char *path)
{
    struct stat old;
    output.replaces = stat(path, &old) == 0;
    const int inherited = output.replaces ? inherited_fd(path, &old) : -1;
    if (inherited >= 0)
        return inherited;
    if (output.replaces && (!S_ISREG(old.st_mode) || access(path, W_OK) != 0))
        return open(path, O_WRONLY | O_CLOEXEC);

    if (!output.replaces || !realpath(path, output.final))
        snprintf(output.final, sizeof output.final, "%s", path);
    snprintf(output.temporary, sizeof output.temporary, "%s.%ld~", output.final, (long)getpid());
    const int fd = open(output.temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0 && output.replaces)
        fchmod(fd, old.st_mode & 0777);
    return fd;
}

lockdb_status output_redirect(const char *path, lockdb_error *error)
{
    const int fd = open_destination(path);
    output.stream = (struct sink){.fd = fd, .failure = fd < 0 ? errno : 0};
    output.name = path;
    return output_status(error);
}

lockdb_status output_finish(bool is_whole, lockdb_error *error)
{
    struct sink *stream = &output.stream;
    output_flush();
    if (*output.temporary && stream->fd >= 0) {
        /* Without the sync, a power cut could leave neither the old file nor the new one. */
        if (is_whole && !stream->failure &&
            ((output.replaces && fsync(stream->fd) != 0) || close(stream->fd) != 0 ||
             rename(output.temporary, output.final) != 0))
            stream->failure = errno;
        if (!is_whole || stream->failure)
            unlink(output.temporary);
    }
    *output.temporary = '\0';
    return output_status(error);
}

char *output_room(void)
{
    while (output.used >= FLUSH_BYTES)
        flush_first(whole_lines(buffer, output.used));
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
        output.destination = isatty(output.stream.fd) ? TERMINAL : OTHER;
    return output.destination == TERMINAL;
}

void output_text(const char *bytes, size_t length)
{
    if (!output_is_terminal()) {
        output_bytes(bytes, length);
        return;
    }
    for (size_t at = 0; at < length;) {
        int32_t c;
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

void say(const char *format, ...)
{
    static struct sink errors = {.fd = STDERR_FILENO};
    char line[2 * sizeof(lockdb_error)] = "lockdb: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - sizeof "lockdb: \n", format, arguments);
    va_end(arguments);
    output_flush();
    terminal_clear_progress();
    stream_write(&errors, line, (size_t)(stpcpy(line + strlen(line), "\n") - line));
}

void say_summary(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    output_flush();
    terminal_clear_progress();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, " in %.2f s\n", terminal_seconds());
}
