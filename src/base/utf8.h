#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the width of the character at `text`, or 0 if it is not valid UTF-8. */
size_t utf8_decode(const char *text, size_t available, uint32_t *character);

/* Writes 1 to 4 bytes, and returns their number. */
size_t utf8_encode(uint32_t character, char *out);

bool is_utf8(const char *text, size_t length);

/* False for controls, and for the marks that break or reorder a terminal's line. */
static inline bool utf8_is_printable(uint32_t c)
{
    return c >= 0x20 && !(c >= 0x7f && c <= 0x9f) && !(c >= 0x2028 && c <= 0x202e) &&
           !(c >= 0x2066 && c <= 0x2069);
}

#endif
