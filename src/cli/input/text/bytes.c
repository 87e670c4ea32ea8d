#include "cli/input/text/text.h"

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

typedef lockdb_status read_fn(struct byte_source *source, uint8_t *bytes, size_t capacity,
                              size_t *count, lockdb_error *error);

/* What one step has read from the step below and not used yet. Plain text passes it by. */
struct stage {
    size_t at, end;
    bool is_sniffed, has_ended;
    uint8_t bytes[STAGE_BYTES];
};

struct byte_source {
    const struct input_options *options;
    int fd;
    uint64_t taken;
    bool owns_fd, may_block, is_gzip, is_inside_member, is_utf16;
    z_stream gzip;
    iconv_t utf16;
    struct stage zipped, encoded;
};

lockdb_status bytes_open(const char *path, const struct input_options *options,
                         struct byte_source **source, lockdb_error *error)
{
    struct byte_source *made = *source = allocate_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->options = options;
    const bool is_stdin = strcmp(path, "-") == 0;
    made->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (made->fd < 0)
        return FAIL(error, LOCKDB_INVALID, "%s: %s; check the path", show_bare(path).text,
                    strerror(errno));
    struct stat facts;
    made->owns_fd = !is_stdin;
    made->may_block = fstat(made->fd, &facts) != 0 || !S_ISREG(facts.st_mode);
#ifdef F_SETPIPE_SZ
    if (made->may_block)
        fcntl(made->fd, F_SETPIPE_SZ, PIPE_BYTES); /* fewer switches between the writer and us */
#endif
    return LOCKDB_OK;
}

void bytes_close(struct byte_source *source)
{
    if (!source)
        return;
    if (source->is_gzip)
        inflateEnd(&source->gzip);
    if (source->is_utf16)
        iconv_close(source->utf16);
    if (source->owns_fd)
        close(source->fd);
    free(source);
}

static bool becomes_readable(int fd, int wait_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, wait_ms) > 0;
}

bool bytes_are_idle(const struct byte_source *source, int wait_ms)
{
    return source->may_block && source->zipped.at == source->zipped.end &&
           source->encoded.end - source->encoded.at < 2 && !becomes_readable(source->fd, wait_ms);
}

bool bytes_may_block(const struct byte_source *source)
{
    return source->may_block;
}

bool bytes_are_ready(const struct byte_source *source)
{
    return !source->may_block ||
           (!source->is_gzip && !source->is_utf16 && becomes_readable(source->fd, 0));
}

uint64_t bytes_taken(const struct byte_source *source)
{
    return source->taken;
}

static lockdb_status read_file(struct byte_source *source, uint8_t *bytes, size_t capacity,
                               size_t *count, lockdb_error *error)
{
    if (source->options->before_read)
        TRY(source->options->before_read(source->options->context, source, error));
    ssize_t got;
    while ((got = read(source->fd, bytes, capacity)) < 0) {
        if (errno == EINTR)
            return FAIL_STOPPED(error);
        if (errno != EAGAIN)
            return FAIL(error, LOCKDB_INVALID, "cannot read it: %s; name a readable file",
                        strerror(errno));
        becomes_readable(source->fd, -1);
    }
    source->taken += *count = (size_t)got;
    return LOCKDB_OK;
}

/* Reads until `stage` has `wanted` bytes, or the step below ends. */
static lockdb_status top_up(struct byte_source *source, struct stage *stage, read_fn *below,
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

static bool begins_with(const struct stage *stage, const char *magic)
{
    return stage->end >= strlen(magic) && memcmp(stage->bytes, magic, strlen(magic)) == 0;
}

static lockdb_status pass_through(struct byte_source *source, struct stage *stage, read_fn *below,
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

/* Waits only while what has come may yet be those bytes: a one-byte line is owed its reply. */
static lockdb_status await_magic(struct byte_source *source, struct stage *stage, read_fn *below,
                                 const char *magic, lockdb_error *error)
{
    for (size_t have = 0;
         magic[have] && stage->end >= have && memcmp(stage->bytes, magic, have) == 0; have++)
        TRY(top_up(source, stage, below, have + 1, error));
    return LOCKDB_OK;
}

/*
 * Not gzread, which holds back a pipe's lines and ignores junk after a member: input is answered as
 * it comes, and nothing is dropped in silence. Members may follow one another.
 */
static lockdb_status unzip(struct byte_source *source, uint8_t *bytes, size_t capacity,
                           size_t *count, lockdb_error *error)
{
    struct stage *stage = &source->zipped;
    z_stream *gzip = &source->gzip;
    for (;;) {
        /* Tapes and block devices pad a file with zeros. */
        while (!source->is_inside_member && stage->at < stage->end && stage->bytes[stage->at] == 0)
            stage->at++;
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
        } else if (result != Z_OK && result != Z_BUF_ERROR && *count == 0) {
            /* What came before the damage goes out first; zlib then reports it again. */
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

static lockdb_status read_unzipped(struct byte_source *source, uint8_t *bytes, size_t capacity,
                                   size_t *count, lockdb_error *error)
{
    struct stage *stage = &source->zipped;
    if (!stage->is_sniffed) {
        TRY(await_magic(source, stage, read_file, "\x1f\x8b", error));
        stage->is_sniffed = true;
        source->is_gzip = begins_with(stage, "\x1f\x8b");
        if (source->is_gzip && inflateInit2(&source->gzip, GZIP_WINDOW_BITS) != Z_OK)
            return FAIL_NO_MEMORY(error);
    }
    if (source->is_gzip)
        return unzip(source, bytes, capacity, count, error);
    return pass_through(source, stage, read_file, bytes, capacity, count, error);
}

static lockdb_status transcode(struct byte_source *source, uint8_t *bytes, size_t capacity,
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
        if (*count > 0 || (stage->has_ended && left == 0))
            return LOCKDB_OK;
        if (is_broken || stage->has_ended)
            return FAIL(error, LOCKDB_INVALID,
                        "the UTF-16 text is damaged or cut short; get the file again");
        TRY(top_up(source, stage, read_unzipped, left + 1, error));
    }
}

/* The one place that knows byte-order marks. iconv reads the order from UTF-16's, and drops it. */
static lockdb_status sniff_encoding(struct byte_source *source, lockdb_error *error)
{
    struct stage *stage = &source->encoded;
    stage->is_sniffed = true;
    static const char *const boms[] = {"\xef\xbb\xbf", "\xfe\xff", "\xff\xfe"};
    for (size_t i = 0; i < COUNT_OF(boms); i++)
        TRY(await_magic(source, stage, read_unzipped, boms[i], error));
    stage->at = begins_with(stage, "\xef\xbb\xbf") ? 3 : 0;
    if (!begins_with(stage, "\xfe\xff") && !begins_with(stage, "\xff\xfe"))
        return LOCKDB_OK;
    source->utf16 = iconv_open("UTF-8", "UTF-16");
    source->is_utf16 = (intptr_t)source->utf16 != -1;
    return source->is_utf16 ? LOCKDB_OK
                            : FAIL(error, LOCKDB_IO, "cannot convert UTF-16: %s; save it as UTF-8",
                                   strerror(errno));
}

lockdb_status bytes_read(struct byte_source *source, uint8_t *bytes, size_t capacity, size_t *count,
                         lockdb_error *error)
{
    if (!source->encoded.is_sniffed)
        TRY(sniff_encoding(source, error));
    if (source->is_utf16)
        return transcode(source, bytes, capacity, count, error);
    return pass_through(source, &source->encoded, read_unzipped, bytes, capacity, count, error);
}
