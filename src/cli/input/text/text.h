/*
 * Text with unlimited look-ahead and a place: a window on a source, or a slice of memory.
 *
 * Offsets count bytes from the current place. A source that fails looks as if it had ended, so
 * readers need no error paths of their own; text_outcome then puts the real cause first.
 */
#ifndef CLI_INPUT_TEXT_TEXT_H
#define CLI_INPUT_TEXT_TEXT_H

#include "base/bits.h"
#include "cli/input/input.h"

/* A file's bytes as UTF-8: unzipped, and turned from UTF-16, where its first bytes call for it. */

/* "-" is standard input. Call bytes_close even if this fails. */
lockdb_status bytes_open(const char *path, const struct input_options *options,
                         struct byte_source **source, lockdb_error *error);
void bytes_close(struct byte_source *source);

/*
 * Waits only until it has some bytes; none means the end. `capacity` is at least 16. Messages for
 * LOCKDB_INVALID lack their place, which the caller knows. A signal gives LOCKDB_STOPPED.
 */
lockdb_status bytes_read(struct byte_source *source, uint8_t *bytes, size_t capacity, size_t *count,
                         lockdb_error *error);

/* Whether nothing comes to be read within that time. */
bool bytes_are_idle(const struct byte_source *source, int wait_ms);

/* False for a regular file. */
bool bytes_may_block(const struct byte_source *source);

/* Whether a read is sure not to wait. Bytes that have yet to be converted may turn into none. */
bool bytes_are_ready(const struct byte_source *source);

/* How many bytes have been taken from the file itself. */
uint64_t bytes_taken(const struct byte_source *source);

enum {
    TEXT_END = -1,
    TEXT_SLACK = 128, /* bytes that may be loaded past the end of a window; the first is 0 */
};

struct stream;

struct text {
    const uint8_t *at, *end;
    struct byte_source *source;
    struct stream *stream; /* both are NULL for a slice */
    struct place place;
    bool is_pinned;   /* the place does not move: the text is not spelled as it was in the file */
    bool is_value;    /* a cell, a string or an argument, which has no comments */
    bool is_strict;   /* only a line feed ends a line */
    bool after_cr;    /* a line feed that comes next belongs to the line before */
    bool is_unfolded; /* so the three bytes below have their meaning */
    bool saw_end;

    /* What the tokenizer has seen on this line. */
    int32_t open_quote; /* or 0 */
    uint32_t words;
    bool has_bracket;
};

/* What unfold_strings leaves in place of a JSON string's quotes and escaped line ends. */
enum { STRING_BEGIN = '\x1d', STRING_LINE = '\x1e', STRING_END = '\x1f' };

static inline bool is_string_mark(const struct text *text, int32_t byte)
{
    return text->is_unfolded && byte >= STRING_BEGIN && byte <= STRING_END;
}

/* One character in its plain form. Every line end is '\n', and every kind of space is ' '. One
 * that has no plain form is its first byte. */
struct glyph {
    int32_t c;
    uint32_t width;
};

/* Small enough to stay in a core's cache from the read to the parse. */
enum { READ_BYTES = 1 << 17 };

/* Call text_close even if this fails. */
lockdb_status text_open(struct text *text, const char *path, const struct input_options *options,
                        lockdb_error *error);

void text_close(struct text *text);

static inline struct text text_slice(const void *bytes, size_t length, struct place place)
{
    return (struct text){.at = bytes, .end = (const uint8_t *)bytes + length, .place = place};
}

/* A slice without a place, so that its failures have none. */
static inline struct text text_over(struct excerpt piece)
{
    return text_slice(piece.bytes, piece.length, (struct place){0});
}

static inline struct excerpt text_rest(const struct text *text)
{
    return (struct excerpt){(const char *)text->at, (size_t)(text->end - text->at)};
}

/*
 * For a reader that keeps pointers into the window: the call comes whenever the window runs
 * out, and so before it moves. A failure ends the text.
 */
typedef lockdb_status catch_up_fn(void *context, lockdb_error *error);
void text_on_move(struct text *text, catch_up_fn *call, void *context);

/* For a splitter that runs ahead in the window: consumes what is before `row`. */
void text_arrive(struct text *text, const char *row);

/* The same, and says where `byte` of that row stands. */
struct place text_place_in(struct text *text, const char *row, const char *byte);

/* As text_arrive, and reads more of a row that the window cuts short. False at the end. */
bool text_read_on(struct text *text, const char *row);

/* The window from the text's place on, to rewrite in place. The text is no slice. */
char *text_writable(struct text *text);

/* A reader's `status`, unless the reader ran into a failure of the source. */
lockdb_status text_outcome(const struct text *text, lockdb_status status, lockdb_error *error);

lockdb_status text_fail_too_long(const struct text *text, lockdb_error *error);

/* From now on, a row or an object may be that much longer than MAX_RECORD_BYTES. */
void text_allow(struct text *text, size_t bytes);
size_t text_longest_record(const struct text *text);

/* Reads on until `offset` is in the window, which moves it. False at the end. */
bool text_reach(struct text *text, size_t offset);

/* From now on, the window is filled with that many bytes at a time, as long as they stream in. */
void text_widen(struct text *text, size_t bytes);

/* From its next move on, the window has room for that many bytes, for text_read_ahead. */
void text_reserve(struct text *text, size_t bytes);

/* Adds to the window, but only if it can without moving it and without waiting. */
bool text_read_ahead(struct text *text);

static inline int32_t text_byte(struct text *text, size_t offset)
{
    return offset < (size_t)(text->end - text->at) || text_reach(text, offset) ? text->at[offset]
                                                                               : TEXT_END;
}

struct glyph text_unusual_glyph(struct text *text, size_t offset);

static inline bool is_plain_byte(int32_t byte)
{
    return (byte >= ' ' && byte < 0x7f && byte != '&') || byte == '\n';
}

static inline struct glyph text_glyph(struct text *text, size_t offset)
{
    const int32_t byte = text_byte(text, offset);
    if (is_plain_byte(byte))
        return (struct glyph){byte, 1};
    return text_unusual_glyph(text, offset);
}

/* Consumes bytes that have been looked at. Offsets taken before are void. */
void text_advance(struct text *text, size_t bytes);
struct place text_place_at(const struct text *text, size_t offset);

/* The same up to a line that follows a line feed, and whose number is known already. */
void text_jump_to_line(struct text *text, const char *begin, uint64_t line);

static ALWAYS_INLINE bool is_one_of(int32_t c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

static inline bool ends_line(int32_t byte)
{
    return byte == '\n' || byte == '\r' || byte == TEXT_END;
}

/* The offset of the first glyph from `offset` on that is not in `set`, within a token's length. */
static ALWAYS_INLINE size_t text_skip(struct text *text, size_t offset, const char *set)
{
    const size_t limit = offset + MAX_TOKEN_BYTES;
    for (struct glyph next; offset < limit && is_one_of((next = text_glyph(text, offset)).c, set);)
        offset += next.width;
    return offset;
}

/* The offset of the line end, or `limit` if that comes first. */
size_t text_line_end(struct text *text, size_t offset, size_t limit);

/* Consumes the rest of the line, however long, but not its end. */
void text_skip_line(struct text *text);

/* The bytes that `word` takes at `offset` in any letter case, or 0 if it is not there. */
size_t text_match_whole(struct text *text, size_t offset, const char *word);

static inline size_t text_match(struct text *text, size_t offset, const char *word)
{
    const int32_t first = text_byte(text, offset);
    const bool differs =
        is_plain_byte(first) && is_plain_byte(*word) && (first | 0x20) != (*word | 0x20);
    return differs ? 0 : text_match_whole(text, offset, word);
}

static inline bool is_continuation(int32_t byte)
{
    return (byte & 0xc0) == 0x80;
}

static inline bool is_digit(int32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(int32_t c)
{
    return (uint32_t)((c | 0x20) - 'a') < 26;
}

/* By a table, as no branch could guess whether an id begins with a digit or a letter. */
extern const bool name_parts[256];

static inline bool is_name_part(int32_t c)
{
    return name_parts[(uint8_t)c];
}

static inline bool is_quote(int32_t c)
{
    return c == '"' || c == '\'' || c == '`';
}

#endif
