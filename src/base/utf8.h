#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool utf8_is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The bytes in a character that begins with `lead`, or 0 if none does. */
static inline size_t utf8_width(uint8_t lead)
{
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    return 2U + (lead >= 0xe0) + (lead >= 0xf0);
}

/* Returns the width of the character at `bytes`, or 0 if it is not valid UTF-8. */
static inline size_t utf8_decode(const uint8_t *bytes, size_t available, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t width = utf8_width(bytes[0]);
    if (width == 0 || width > available)
        return 0;
    uint32_t value = width == 1 ? bytes[0] : bytes[0] & (0x7fU >> width);
    for (size_t i = 1; i < width; i++) {
        if (!utf8_is_continuation(bytes[i]))
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least[width] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return width;
}

/* False for controls, and for the marks that break or reorder a terminal's line. */
static inline bool utf8_is_printable(uint32_t c)
{
    return c >= 0x20 && !(c >= 0x7f && c <= 0x9f) && !(c >= 0x2028 && c <= 0x202e) &&
           !(c >= 0x2066 && c <= 0x2069);
}

#endif
