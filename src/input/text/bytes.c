#include "input/text/bytes.h"

#include "base/macros.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { STAGE_BYTES = 1 << 16, PIPE_BYTES = 1 << 20, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

typedef lockdb_status read_fn(struct source *source, uint8_t *bytes, size_t capacity, size_t *count,
                              lockdb_error *error);

/* What one step has read from the step below and not used yet. Plain text passes it by. */
struct stage {
    size_t at, end;
    bool is_sniffed, has_ended;
    uint8_t bytes[STAGE_BYTES];
};

struct source {
    const struct input_options *options;
    struct read_ahead file;
    bool owns_fd, is_gzip, is_inside_member, is_utf16;
    z_stream gzip;
    iconv_t utf16;
    struct stage zipped, encoded;
};

lockdb_status source_open(const char *path, const struct input_options *options,
                          struct source **source, lockdb_error *error)
{
    *source = allocate_zeroed(1, sizeof **source);
    if (!*source)
        return FAIL_NO_MEMORY(error);
    const bool is_stdin = strcmp(path, "-") == 0;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        const int cause = errno;
        free(*source);
        *source = NULL;
        return FAIL(error, LOCKDB_INVALID, "%s: %s; check the path", show_bare(path).text,
                    strerror(cause));
    }
    struct stat facts;
    (*source)->options = options;
    (*source)->owns_fd = !is_stdin;
    (*source)->file = (struct read_ahead){
        .fd = fd, .may_block = fstat(fd, &facts) != 0 || !S_ISREG(facts.st_mode)};
#ifdef F_SETPIPE_SZ
    if ((*source)->file.may_block)
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES); /* fewer switches between the writer and us */
#endif
    return LOCKDB_OK;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->is_gzip)
        inflateEnd(&source->gzip);
    if (source->is_utf16)
        iconv_close(source->utf16);
    if (source->owns_fd)
        close(source->file.fd);
    free(source);
}

bool becomes_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

bool source_is_idle(const struct source *source)
{
    return source->file.may_block && !becomes_readable(source->file.fd, 0);
}

static lockdb_status read_file(struct source *source, uint8_t *bytes, size_t capacity,
                               size_t *count, lockdb_error *error)
{
    const struct input_options *options = source->options;
    for (;;) {
        if (options->before_read)
            TRY(options->before_read(options->context, &source->file, error));
        const ssize_t got = read(source->file.fd, bytes, capacity);
        if (got >= 0) {
            *count = (size_t)got;
            source->file.bytes_read += *count;
            return LOCKDB_OK;
        }
        if (errno == EAGAIN)
            becomes_readable(source->file.fd, -1);
        else if (errno != EINTR)
            return FAIL(error, LOCKDB_INVALID, "cannot read it: %s; name a readable file",
                        strerror(errno));
    }
}

/* Reads until `stage` has `wanted` bytes, or the step below ends. */
static lockdb_status top_up(struct source *source, struct stage *stage, read_fn *below,
                            size_t wanted, lockdb_error *error)
{
    while (stage->end - stage->at < wanted && !stage->has_ended) {
        memmove(stage->bytes, stage->bytes + stage->at, stage->end - stage->at);
        stage->end -= stage->at;
        stage->at = 0;
        size_t count;
        TRY(below(source, stage->bytes + stage->end, STAGE_BYTES - stage->end, &count, error));
        stage->end += count;
        stage->has_ended = count == 0;
    }
    return LOCKDB_OK;
}

static bool begins_with(const struct stage *stage, uint8_t first, uint8_t second)
{
    return stage->end - stage->at >= 2 && stage->bytes[stage->at] == first &&
           stage->bytes[stage->at + 1] == second;
}

static lockdb_status pass_through(struct source *source, struct stage *stage, read_fn *below,
                                  uint8_t *bytes, size_t capacity, size_t *count,
                                  lockdb_error *error)
{
    if (stage->at == stage->end && !stage->has_ended)
        return below(source, bytes, capacity, count, error);
    *count = MIN(capacity, stage->end - stage->at);
    memcpy(bytes, stage->bytes + stage->at, *count);
    stage->at += *count;
    return LOCKDB_OK;
}

/* Members may follow one another, as `cat a.gz b.gz` makes them. */
static lockdb_status unzip(struct source *source, uint8_t *bytes, size_t capacity, size_t *count,
                           lockdb_error *error)
{
    struct stage *stage = &source->zipped;
    z_stream *gzip = &source->gzip;
    for (;;) {
        gzip->next_in = stage->bytes + stage->at;
        gzip->avail_in = (uInt)(stage->end - stage->at);
        gzip->next_out = bytes;
        gzip->avail_out = (uInt)MIN(capacity, UINT32_MAX);
        source->is_inside_member |= gzip->avail_in > 0;
        const int result = inflate(gzip, Z_NO_FLUSH);
        stage->at = stage->end - gzip->avail_in;
        *count = (size_t)(gzip->next_out - bytes);
        if (result == Z_STREAM_END) {
            source->is_inside_member = false;
            inflateReset(gzip);
        } else if (result == Z_MEM_ERROR) {
            return FAIL_NO_MEMORY(error);
        } else if (result != Z_OK && result != Z_BUF_ERROR) {
            return FAIL(error, LOCKDB_INVALID, "the gzip data is damaged; get the file again");
        }
        if (*count > 0)
            return LOCKDB_OK;
        TRY(top_up(source, stage, read_file, 1, error));
        if (stage->at == stage->end && source->is_inside_member)
            return FAIL(error, LOCKDB_INVALID, "the gzip data is cut short; get the file again");
        if (stage->at == stage->end)
            return LOCKDB_OK;
    }
}

static lockdb_status read_unzipped(struct source *source, uint8_t *bytes, size_t capacity,
                                   size_t *count, lockdb_error *error)
{
    struct stage *stage = &source->zipped;
    if (!stage->is_sniffed) {
        TRY(top_up(source, stage, read_file, 2, error));
        stage->is_sniffed = true;
        source->is_gzip = begins_with(stage, 0x1f, 0x8b);
        if (source->is_gzip && inflateInit2(&source->gzip, GZIP_WINDOW_BITS) != Z_OK)
            return FAIL_NO_MEMORY(error);
    }
    if (source->is_gzip)
        return unzip(source, bytes, capacity, count, error);
    return pass_through(source, stage, read_file, bytes, capacity, count, error);
}

static lockdb_status transcode(struct source *source, uint8_t *bytes, size_t capacity,
                               size_t *count, lockdb_error *error)
{
    struct stage *stage = &source->encoded;
    for (;;) {
        char *in = (char *)stage->bytes + stage->at;
        char *out = (char *)bytes;
        size_t left = stage->end - stage->at;
        size_t room = capacity;
        const bool is_broken =
            iconv(source->utf16, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
        stage->at = stage->end - left;
        *count = capacity - room;
        if (*count == 0 && is_broken) {
            /* Half a surrogate pair: harmless in ignored text, and an error anywhere else. */
            static const uint8_t replacement[] = {0xef, 0xbf, 0xbd};
            memcpy(bytes, replacement, *count = sizeof replacement);
            stage->at += 2;
        }
        if (*count > 0 || (stage->has_ended && left == 0))
            return LOCKDB_OK;
        if (stage->has_ended)
            return FAIL(error, LOCKDB_INVALID, "the UTF-16 text is cut short; get the file again");
        TRY(top_up(source, stage, read_unzipped, left + 1, error));
    }
}

lockdb_status source_read(struct source *source, uint8_t *bytes, size_t capacity, size_t *count,
                          lockdb_error *error)
{
    struct stage *stage = &source->encoded;
    if (!stage->is_sniffed) {
        TRY(top_up(source, stage, read_unzipped, 2, error));
        stage->is_sniffed = true;
        const bool is_big_endian = begins_with(stage, 0xfe, 0xff);
        if (is_big_endian || begins_with(stage, 0xff, 0xfe)) {
            source->utf16 = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
            source->is_utf16 = (intptr_t)source->utf16 != -1;
            if (!source->is_utf16)
                return FAIL(error, LOCKDB_IO, "cannot convert UTF-16: %s; save the input as UTF-8",
                            strerror(errno));
        }
    }
    if (source->is_utf16)
        return transcode(source, bytes, capacity, count, error);
    return pass_through(source, stage, read_unzipped, bytes, capacity, count, error);
}
