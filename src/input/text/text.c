#include "input/text/text.h"

#include "base/kernel.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <string.h>

/* Small enough to stay in a core's cache from the read to the parse. */
enum { PAGE_BYTES = 4096, WINDOW_BYTES = (1 << 17) + 2 * PAGE_BYTES };

struct stream {
    struct source *source;
    uint8_t *window;
    size_t capacity;
    bool has_ended;
    lockdb_status status;
    lockdb_error error;
};

lockdb_status text_open(struct text *text, const char *path, const struct input_options *options,
                        lockdb_error *error)
{
    struct stream *stream = allocate_zeroed(1, sizeof *stream);
    enum kernel kernel;
    kernel_choose(&kernel, NULL); /* a bad choice is for the search to report */
    *text = (struct text){
        .stream = stream, .place = {path, 1, 1}, .may_use_avx2 = kernel <= KERNEL_AVX2};
    if (stream)
        stream->window = allocate(stream->capacity = WINDOW_BYTES, 1);
    if (!stream || !stream->window)
        return FAIL_NO_MEMORY(error);
    text->at = text->end = stream->window;
    return source_open(path, options, &stream->source, error);
}

lockdb_status text_widen(struct text *text, size_t bytes, lockdb_error *error)
{
    struct stream *stream = text->stream;
    const size_t capacity = bytes + (size_t)2 * PAGE_BYTES;
    uint8_t *window = reallocate(stream->window, capacity, 1);
    if (!window)
        return FAIL_NO_MEMORY(error);
    text->at = text->end = stream->window = window;
    stream->capacity = capacity;
    return LOCKDB_OK;
}

void text_close(struct text *text)
{
    if (text->stream) {
        source_close(text->stream->source);
        free(text->stream->window);
    }
    free(text->stream);
    text->stream = NULL;
}

lockdb_status text_outcome(const struct text *text, lockdb_status status, lockdb_error *error)
{
    if (!text->saw_end || !text->stream || text->stream->status == LOCKDB_OK)
        return status;
    if (error)
        *error = text->stream->error;
    return text->stream->status;
}

bool text_is_idle(const struct text *text)
{
    return text->at == text->end && text->stream && source_is_idle(text->stream->source);
}

static lockdb_status make_room(struct text *text)
{
    struct stream *stream = text->stream;
    const size_t held = (size_t)(text->end - text->at);
    if (held > MAX_RECORD_BYTES)
        return FAIL_AT(&stream->error, &text->place,
                       "this row is over 256 MiB; look for an unclosed quote");

    /* Have the read land on a page boundary: some processors copy four times slower otherwise. */
    uint8_t *start = stream->window;
    if (held <= PAGE_BYTES)
        start += -((uintptr_t)start + held) % PAGE_BYTES;
    if (text->at != start)
        memmove(start, text->at, held);
    if (stream->capacity - held < PAGE_BYTES) {
        const size_t capacity = MIN(2 * stream->capacity, MAX_RECORD_BYTES + PAGE_BYTES);
        start = reallocate(stream->window, capacity, 1);
        if (!start) {
            text->at = stream->window;
            text->end = text->at + held;
            return FAIL_NO_MEMORY(&stream->error);
        }
        stream->window = start;
        stream->capacity = capacity;
    }
    text->at = start;
    text->end = start + held;
    return LOCKDB_OK;
}

static void finish_crlf(struct text *text)
{
    if (text->after_cr && text->at < text->end) {
        text->at += *text->at == '\n';
        text->after_cr = false;
    }
}

static lockdb_status read_more(struct text *text, size_t *count)
{
    struct stream *stream = text->stream;
    TRY(make_room(text));
    const size_t held = (size_t)(text->end - text->at);
    const size_t used = (size_t)(text->end - stream->window);
    const size_t room = (stream->capacity - used) / PAGE_BYTES * PAGE_BYTES;
    const lockdb_status status =
        source_read(stream->source, stream->window + used, room, count, &stream->error);
    if (status == LOCKDB_INVALID) {
        const struct place end = text_place_at(text, held);
        error_locate(&stream->error, &end);
    }
    TRY(status);
    text->end += *count;
    finish_crlf(text);
    return LOCKDB_OK;
}

bool text_reach(struct text *text, size_t offset)
{
    struct stream *stream = text->stream;
    while (offset >= (size_t)(text->end - text->at)) {
        if (!stream || stream->has_ended) {
            text->saw_end = true;
            return false;
        }
        size_t count = 0;
        stream->status = read_more(text, &count);
        stream->has_ended = stream->status != LOCKDB_OK || count == 0;
    }
    return true;
}

static int32_t plain_form(uint32_t c)
{
    static const struct {
        uint16_t first, last;
        char plain;
    } forms[] = {
        {'\t', '\t', ' '},      {'\v', '\f', ' '},     {0x00a0, 0x00a0, ' '}, {0x2000, 0x200f, ' '},
        {0x2018, 0x201b, '\''}, {0x201c, 0x201f, '"'}, {0x202f, 0x202f, ' '}, {0x205f, 0x2060, ' '},
        {0x2212, 0x2212, '-'},  {0x3000, 0x3000, ' '}, {0x3001, 0x3001, ','}, {0x3002, 0x3002, '.'},
        {0x300c, 0x300f, '"'},  {0xfeff, 0xfeff, ' '},
    };
    if (c >= 0xff01 && c <= 0xff5e) /* full-width ASCII */
        return (int32_t)(c - 0xff01 + '!');
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (c >= forms[i].first && c <= forms[i].last)
            return forms[i].plain;
    }
    return (int32_t)c;
}

/* Windows-1252 has the no-break space and the curly quotes as single bytes. */
static int32_t plain_byte(int32_t byte)
{
    if (byte >= 0x91 && byte <= 0x94)
        return byte <= 0x92 ? '\'' : '"';
    return byte == 0xa0 ? ' ' : STRAY_BYTE + byte;
}

static struct glyph entity(struct text *text, size_t offset)
{
    static const struct {
        const char *name;
        char plain;
    } entities[] = {{"&quot;", '"'}, {"&#34;", '"'}, {"&#39;", '\''}, {"&nbsp;", ' '}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        uint32_t width = 0;
        while (entities[i].name[width] &&
               text_byte(text, offset + width) == entities[i].name[width])
            width++;
        if (!entities[i].name[width])
            return (struct glyph){entities[i].plain, width};
    }
    return (struct glyph){'&', 1};
}

struct glyph text_unusual_glyph(struct text *text, size_t offset)
{
    const int32_t lead = text_byte(text, offset);
    if (lead == TEXT_END)
        return (struct glyph){TEXT_END, 0};
    if (lead == '&')
        return entity(text, offset);
    if (lead == '\r') /* never waits for the line feed: the writer may be waiting for an answer */
        return (struct glyph){
            '\n', text->at + offset + 1 < text->end && text->at[offset + 1] == '\n' ? 2 : 1};

    size_t width = 1;
    while (width < utf8_width((uint8_t)lead) &&
           utf8_is_continuation((uint8_t)text_byte(text, offset + width)))
        width++;
    uint32_t c;
    if (utf8_decode(text->at + offset, width, &c) == 0)
        return (struct glyph){plain_byte(lead), 1};
    return (struct glyph){plain_form(c), (uint32_t)width};
}

struct place text_place_at(const struct text *text, size_t offset)
{
    struct place place = text->place;
    for (size_t i = 0; i < offset && !text->is_pinned; i++) {
        const uint8_t byte = text->at[i];
        if (byte == '\n' || byte == '\r') {
            place.line += byte == '\r' || i == 0 || text->at[i - 1] != '\r';
            place.column = 1;
        } else {
            place.column += !utf8_is_continuation(byte);
        }
    }
    return place;
}

void text_advance(struct text *text, size_t bytes)
{
    if (bytes == 0)
        return;
    text->place = text_place_at(text, bytes);
    text->at += bytes;
    text->after_cr = text->at[-1] == '\r';
    finish_crlf(text);
}

size_t text_skip(struct text *text, size_t offset, const char *set)
{
    const size_t limit = offset + MAX_TOKEN_BYTES;
    for (struct glyph next; offset < limit && is_one_of((next = text_glyph(text, offset)).c, set);)
        offset += next.width;
    return offset;
}

size_t text_line_end(struct text *text, size_t offset, size_t limit)
{
    for (struct glyph next;
         offset < limit && (next = text_glyph(text, offset)).c != '\n' && next.c != TEXT_END;)
        offset += next.width;
    return offset;
}

void text_skip_line(struct text *text)
{
    for (size_t bytes; (bytes = text_line_end(text, 0, MAX_TOKEN_BYTES)) > 0;)
        text_advance(text, bytes);
}

static int32_t lower_case(int32_t c)
{
    return is_ascii_letter(c) ? c | 0x20 : c;
}

size_t text_match(struct text *text, size_t offset, const char *word)
{
    struct text wanted = text_slice(word, strlen(word), text->place);
    size_t length = 0;
    for (struct glyph due; (due = text_glyph(&wanted, 0)).c != TEXT_END; wanted.at += due.width) {
        const struct glyph found = text_glyph(text, offset + length);
        if (lower_case(found.c) != lower_case(due.c))
            return 0;
        length += found.width;
    }
    return length;
}
