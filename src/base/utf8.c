#include "base/utf8.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

/* Our text is UTF-8 whatever the locale of the program that calls us. */
static locale_t utf8;

static void open_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

size_t utf8_decode(const char *text, size_t available, uint32_t *character)
{
    wchar_t wide = (uint8_t)*text;
    size_t width = 1;
    if (wide >= 0x80) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, open_locale);
        locale_t callers = uselocale(utf8);
        width = mbrtowc(&wide, text, available, &(mbstate_t){0});
        uselocale(callers);
    }
    if (width > available || wide > 0x10ffff)
        return 0;
    *character = (uint32_t)wide;
    return width;
}

size_t utf8_encode(uint32_t character, char *out)
{
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t width = 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t at = width - 1; at > 0; at--, character >>= 6)
        out[at] = (char)(0x80 | (character & 0x3f));
    out[0] = (char)(leads[width] | character);
    return width;
}

bool is_utf8(const char *text, size_t length)
{
    uint32_t character;
    for (size_t at = 0, width; at < length; at += width) {
        if ((width = utf8_decode(text + at, length - at, &character)) == 0)
            return false;
    }
    return true;
}
