#include "cli/output/stream.h"

#include "cli/signals.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MS = 250 };

size_t whole_lines(const char *bytes, size_t count)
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

void stream_write(struct stream *stream, const char *bytes, size_t count)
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
