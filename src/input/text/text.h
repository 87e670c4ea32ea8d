/*
 * Text with unlimited look-ahead and a place: a window on a source, or a slice of memory.
 *
 * Offsets count bytes from the current place. A source that fails looks as if it had ended, so
 * readers need no error paths of their own; text_outcome then puts the real cause first.
 */
#ifndef INPUT_TEXT_TEXT_H
#define INPUT_TEXT_TEXT_H

#include "input/text/bytes.h"

enum { TEXT_END = -1 };

struct stream;

struct text {
    const uint8_t *at, *end;
    struct byte_source *source;
    struct stream *stream; /* both are NULL for a slice */
    struct place place;
    bool is_pinned; /* the place does not move: the text is not spelled as it was in the file */
    bool is_value;  /* a cell, a string or an argument, which has no comments */
    bool after_cr;  /* a line feed that comes next belongs to the line before */
    bool saw_end;
    bool may_use_avx2;
    int32_t open_quote; /* the tokenizer's: the quote that is open on this line, or 0 */
};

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

static inline struct excerpt text_rest(const struct text *text)
{
    return (struct excerpt){(const char *)text->at, (size_t)(text->end - text->at)};
}

/* A reader's `status`, unless the reader ran into a failure of the source. */
lockdb_status text_outcome(const struct text *text, lockdb_status status, lockdb_error *error);

lockdb_status text_fail_too_long(const struct text *text, lockdb_error *error);

/* Reads on until `offset` is in the window, which moves it. False at the end. */
bool text_reach(struct text *text, size_t offset);

/* Reads on until the window holds that many bytes, as long as they come without delay. */
void text_gather(struct text *text, size_t bytes);

static inline int32_t text_byte(struct text *text, size_t offset)
{
    return offset < (size_t)(text->end - text->at) || text_reach(text, offset) ? text->at[offset]
                                                                               : TEXT_END;
}

struct glyph text_unusual_glyph(struct text *text, size_t offset);

static inline struct glyph text_glyph(struct text *text, size_t offset)
{
    const int32_t byte = text_byte(text, offset);
    if ((byte >= ' ' && byte < 0x7f && byte != '&') || byte == '\n')
        return (struct glyph){byte, 1};
    return text_unusual_glyph(text, offset);
}

/* Consumes bytes that have been looked at. Offsets taken before are void. */
void text_advance(struct text *text, size_t bytes);
struct place text_place_at(const struct text *text, size_t offset);

/* The offset of the first glyph from `offset` on that is not in `set`, within a token's length. */
size_t text_skip(struct text *text, size_t offset, const char *set);

/* Narrows a slice, leaving out the glyphs of `set` at both its ends. */
void text_trim(struct text *slice, const char *set);

/* The offset of the line end, or `limit` if that comes first. */
size_t text_line_end(struct text *text, size_t offset, size_t limit);

/* Consumes the rest of the line, however long, but not its end. */
void text_skip_line(struct text *text);

/* The bytes that `word` takes at `offset` in any letter case, or 0 if it is not there. */
size_t text_match(struct text *text, size_t offset, const char *word);

static inline bool is_digit(int32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(int32_t c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_name_part(int32_t c)
{
    return is_digit(c) || is_ascii_letter(c) || c == '_';
}

static inline bool is_quote(int32_t c)
{
    return c == '"' || c == '\'' || c == '`';
}

static inline bool is_one_of(int32_t c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

#endif
