/* Characters, through utf8proc. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <utf8proc.h>

/* Returns the width of the character at `text`, or 0 if it is not valid UTF-8. */
static inline size_t utf8_decode(const char *text, size_t available, int32_t *character)
{
    const utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)available, character);
    return width > 0 ? (size_t)width : 0;
}

static inline bool is_ascii(const char *text, size_t length)
{
    uint8_t any = 0;
    for (size_t at = 0; at < length; at++)
        any |= (uint8_t)text[at];
    return any < 0x80;
}

static inline bool is_utf8(const char *text, size_t length)
{
    return utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, NULL, 0, 0) >= 0;
}

/* False for controls, and for the marks that break or reorder a terminal's line. */
static inline bool utf8_is_printable(int32_t c)
{
    return c >= 0x20 && !(c >= 0x7f && c <= 0x9f) && !(c >= 0x2028 && c <= 0x202e) &&
           !(c >= 0x2066 && c <= 0x2069);
}

#endif
