#include "cli/input/text/text.h"

#include "base/memory.h"

#include <string.h>

enum { PAGE_BYTES = 4096, GATHER_MS = 5 };

struct stream {
    uint8_t *window;
    size_t capacity;
    size_t helping;   /* see text_widen */
    size_t span;      /* see text_reserve */
    size_t allowance; /* see text_allow */
    catch_up_fn *catch_up;
    void *context;
    bool has_ended;
    lockdb_status status;
    lockdb_error error;
};

lockdb_status text_open(struct text *text, const char *path, const struct input_options *options,
                        lockdb_error *error)
{
    struct stream *stream = allocate_zeroed(1, sizeof *stream);
    *text = (struct text){.stream = stream, .place = {path, 1, 1, 0}};
    if (stream)
        stream->window =
            allocate((stream->capacity = READ_BYTES + 2UL * PAGE_BYTES) + TEXT_SLACK, 1);
    if (!stream || !stream->window)
        return FAIL_NO_MEMORY(error);
    text->at = text->end = stream->window;
    *stream->window = '\0';
    return bytes_open(path, options, &text->source, error);
}

void text_close(struct text *text)
{
    bytes_close(text->source);
    if (text->stream)
        free(text->stream->window);
    free(text->stream);
}

lockdb_status text_outcome(const struct text *text, lockdb_status status, lockdb_error *error)
{
    if (!text->saw_end || !text->stream || text->stream->status == LOCKDB_OK)
        return status;
    return error_pass_on(text->stream->status, &text->stream->error, error);
}

lockdb_status text_fail_too_long(const struct text *text, lockdb_error *error)
{
    return FAIL_AT(error, &text->place,
                   "this row or object is over 256 MiB; look for an unclosed quote or bracket");
}

void text_allow(struct text *text, size_t bytes)
{
    if (text->stream)
        text->stream->allowance = bytes;
}

size_t text_longest_record(const struct text *text)
{
    return MAX_RECORD_BYTES + (text->stream ? text->stream->allowance : 0);
}

static lockdb_status make_room(struct text *text)
{
    struct stream *stream = text->stream;
    const size_t held = (size_t)(text->end - text->at);
    if (held > text_longest_record(text) + PAGE_BYTES) /* the exact limit is the reader's to keep */
        return text_fail_too_long(text, &stream->error);

    /* Have the read land on a page boundary: some processors copy four times slower otherwise. */
    uint8_t *start = stream->window;
    const size_t wanted = MAX(stream->helping, stream->span) + 2UL * PAGE_BYTES;
    const bool is_growing = stream->capacity < MAX(held + PAGE_BYTES, wanted);
    if (held <= PAGE_BYTES && !is_growing)
        start += -((uintptr_t)start + held) % PAGE_BYTES;
    if (text->at != start)
        memmove(start, text->at, held);
    if (is_growing) {
        const size_t capacity =
            MAX(wanted, MIN(2 * stream->capacity, text_longest_record(text) + 3UL * PAGE_BYTES));
        start = reallocate(stream->window, capacity + TEXT_SLACK, 1);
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

static size_t free_room(const struct text *text)
{
    const size_t used = (size_t)(text->end - text->stream->window);
    return (text->stream->capacity - used) / PAGE_BYTES * PAGE_BYTES;
}

/* Returns how many bytes it has added, which is 0 once the text has ended. */
static size_t read_more(struct text *text)
{
    struct stream *stream = text->stream;
    const size_t held = text_rest(text).length;
    size_t count = 0;
    if (stream->status == LOCKDB_OK) {
        stream->status = bytes_read(text->source, (uint8_t *)text_writable(text) + held,
                                    MIN(free_room(text), READ_BYTES), &count, &stream->error);
        if (stream->status == LOCKDB_INVALID) {
            const struct place end = text_place_at(text, held);
            error_locate(&stream->error, &end);
        }
    }
    count = stream->status == LOCKDB_OK ? count : 0;
    text_writable(text)[held + count] = '\0';
    text->end += count;
    finish_crlf(text);
    stream->has_ended = count == 0;
    return count;
}

/* A short read may be from a writer that awaits its reply, so only a long one is followed up. */
static void refill(struct text *text)
{
    struct stream *stream = text->stream;
    do
        stream->status = make_room(text);
    while (read_more(text) >= PAGE_BYTES && text_rest(text).length < stream->helping &&
           !bytes_are_idle(text->source, GATHER_MS));
}

bool text_read_ahead(struct text *text)
{
    return !text->stream->has_ended && free_room(text) > 0 && bytes_are_ready(text->source) &&
           read_more(text) > 0;
}

char *text_writable(struct text *text)
{
    return (char *)text->stream->window + (text->at - text->stream->window);
}

void text_widen(struct text *text, size_t bytes)
{
    text->stream->helping = bytes;
}

void text_reserve(struct text *text, size_t bytes)
{
    text->stream->span = bytes;
}

void text_on_move(struct text *text, catch_up_fn *call, void *context)
{
    text->stream->catch_up = call;
    text->stream->context = context;
}

static void catch_up(struct text *text)
{
    struct stream *stream = text->stream;
    const lockdb_status status =
        stream && stream->catch_up ? stream->catch_up(stream->context, &stream->error) : LOCKDB_OK;
    if (status != LOCKDB_OK) {
        stream->status = status;
        stream->has_ended = text->saw_end = true;
    }
}

bool text_reach(struct text *text, size_t offset)
{
    while (offset >= text_rest(text).length) {
        catch_up(text);
        if (!text->stream || text->stream->has_ended) {
            text->saw_end = true;
            return false;
        }
        refill(text);
    }
    return true;
}

void text_arrive(struct text *text, const char *row)
{
    text_advance(text, (size_t)MAX(row - text_rest(text).bytes, 0));
}

struct place text_place_in(struct text *text, const char *row, const char *byte)
{
    text_arrive(text, row);
    return text_place_at(text, (size_t)(byte - text_rest(text).bytes));
}

bool text_read_on(struct text *text, const char *row)
{
    text_arrive(text, row);
    const size_t held = text_rest(text).length;
    /* The row is split again from its start, so a long one has to grow by doubling. */
    if (text->stream)
        text->stream->helping = MAX(text->stream->helping, MIN(2 * held, MAX_RECORD_BYTES));
    return text_reach(text, held);
}

/* In blocks whose count fits in a byte, so that it is vectorised. */
static ALWAYS_INLINE size_t count_lines(const uint8_t *bytes, size_t length, bool counts_cr)
{
    size_t lines = bytes[0] == '\n' || (counts_cr && bytes[0] == '\r');
    for (size_t at = 1; at < length;) {
        uint8_t more = 0;
        for (const size_t end = MIN(at + 224, length); at < end; at++)
            more = (uint8_t)(more + (counts_cr ? (bytes[at] == '\r') |
                                                     ((bytes[at] == '\n') & (bytes[at - 1] != '\r'))
                                               : bytes[at] == '\n'));
        lines += more;
    }
    return lines;
}

struct place text_place_at(const struct text *text, size_t offset)
{
    struct place place = text->place;
    if (text->is_pinned)
        return place;
    size_t columns = 0;
    for (; offset > 0 && text->at[offset - 1] != '\n' &&
           (text->at[offset - 1] != '\r' || text->is_strict);
         offset--)
        columns += !is_continuation(text->at[offset - 1]);
    place.column = (offset > 0 ? 1 : place.column) + columns;
    if (offset > 0)
        place.line += !text->is_strict && memchr(text->at, '\r', offset)
                          ? count_lines(text->at, offset, true)
                          : count_lines(text->at, offset, false);
    return place;
}

void text_advance(struct text *text, size_t bytes)
{
    if (bytes == 0)
        return;
    size_t columns = 0; /* most steps are short, and stay in their line */
    while (columns < bytes && bytes <= 16 && text->at[columns] >= ' ' && text->at[columns] < 0x80)
        columns++;
    if (columns < bytes)
        text->place = text_place_at(text, bytes);
    else if (!text->is_pinned)
        text->place.column += columns;
    text->at += bytes;
    text->after_cr = text->at[-1] == '\r' && !text->is_strict;
    finish_crlf(text);
}

void text_jump_to_line(struct text *text, const char *begin, uint64_t line)
{
    text->at = (const uint8_t *)begin;
    text->place.line = line;
    text->place.column = 1;
    text->after_cr = false;
}

size_t text_line_end(struct text *text, size_t offset, size_t limit)
{
    for (int32_t byte; offset < limit && !is_string_mark(text, byte = text_byte(text, offset));
         offset++) {
        if (ends_line(byte) && (byte != '\r' || text_glyph(text, offset).c == '\n'))
            break;
    }
    return offset;
}

void text_skip_line(struct text *text)
{
    for (size_t bytes; (bytes = text_line_end(text, 0, MAX_TOKEN_BYTES)) > 0;)
        text_advance(text, bytes);
}

/* Glyphs: the plain form of each character, in which look-alikes are one. */

__extension__ const bool name_parts[256] = {
    ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true, ['_'] = true};

static inline uint32_t sort_key(const char bytes[4])
{
    return __builtin_bswap32((uint32_t)load_little(bytes, 4));
}

/*
 * By hand, because text that is ignored may be in any encoding, which a converter would refuse.
 * UTF-8 sorts as its characters do, so nothing needs decoding. The single bytes, with which no
 * character of UTF-8 begins, are those of Windows-1252.
 */
static int32_t plain_form(const uint8_t *bytes, size_t width)
{
    static const struct {
        char first[4], last[4], plain;
        bool counts_up;
    } forms[] = {
        {"\x91", "\x92", '\'', false},    {"\x93", "\x94", '"', false},
        {"\xa0", "\xa0", ' ', false},     {"\u00a0", "\u00a0", ' ', false},
        {"\u2000", "\u200f", ' ', false}, {"\u2018", "\u201b", '\'', false},
        {"\u201c", "\u201f", '"', false}, {"\u202f", "\u202f", ' ', false},
        {"\u205f", "\u2060", ' ', false}, {"\u2212", "\u2212", '-', false},
        {"\u3000", "\u3000", ' ', false}, {"\u3001", "\u3001", ',', false},
        {"\u3002", "\u3002", '.', false}, {"\u300c", "\u300f", '"', false},
        {"\ufeff", "\ufeff", ' ', false}, {"\uff01", "\uff3f", '!', true},
        {"\uff40", "\uff5e", '`', true},
    };
    const uint32_t key = __builtin_bswap32((uint32_t)load_short(bytes, width));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (key >= sort_key(forms[i].first) && key <= sort_key(forms[i].last))
            return forms[i].plain +
                   (forms[i].counts_up ? bytes[2] - (uint8_t)forms[i].first[2] : 0);
    }
    return bytes[0];
}

static struct glyph entity(struct text *text, size_t offset)
{
    static const struct {
        const char *name;
        char plain;
    } entities[] = {
        {"&quot;", '"'}, {"&#34;", '"'}, {"&#39;", '\''}, {"&nbsp;", ' '}, {"&gt;", '>'}};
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
    if (lead == '\r' && text->is_strict && text_byte(text, offset + 1) != '\n')
        return (struct glyph){' ', 1};
    if (lead == '\r') /* never waits for the line feed: the writer may be waiting for an answer */
        return (struct glyph){
            '\n', text->at + offset + 1 < text->end && text->at[offset + 1] == '\n' ? 2 : 1};

    if (is_string_mark(text, lead))
        return (struct glyph){'\n', 1};
    if (lead < 0x80)
        return (struct glyph){is_one_of(lead, "\t\v\f") ? ' ' : lead, 1};
    const uint32_t width = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (uint32_t i = 1; i < width; i++) {
        if (!is_continuation(text_byte(text, offset + i)))
            return (struct glyph){lead, 1};
    }
    return (struct glyph){plain_form(text->at + offset, width), width};
}

static int32_t lower_case(int32_t c)
{
    return is_ascii_letter(c) ? c | 0x20 : c;
}

size_t text_match_whole(struct text *text, size_t offset, const char *word)
{
    size_t length = 0;
    for (struct glyph due; *word; word += due.width) {
        const struct glyph found = text_glyph(text, offset + length);
        due = is_plain_byte(*word)
                  ? (struct glyph){*word, 1}
                  : text_glyph(&(struct text){.at = (const uint8_t *)word,
                                              .end = (const uint8_t *)word + strlen(word)},
                               0);
        if (lower_case(found.c) != lower_case(due.c) ||
            (due.c >= 0x80 && (found.width != due.width ||
                               memcmp(text->at + offset + length, word, due.width) != 0)))
            return 0;
        length += found.width;
    }
    return length;
}
