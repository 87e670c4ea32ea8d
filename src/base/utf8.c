#include "base/utf8.h"

#include "base/bits.h"

#include <iconv.h>
#include <pthread.h>

enum { LONGEST_CHARACTER = 4, LAST_CHARACTER = 0x10ffff };

/* iconv, unlike mbrtowc, needs no locale to be installed. One thread at a time may use it. */
static pthread_mutex_t decoder_lock = PTHREAD_MUTEX_INITIALIZER;
static iconv_t decoder;
static bool has_decoder;

/* The extension is unloaded with its connection. */
__attribute__((destructor)) static void close_decoder(void)
{
    if (has_decoder)
        iconv_close(decoder);
    has_decoder = false;
}

size_t utf8_decode(const char *text, size_t available, uint32_t *character)
{
    if ((uint8_t)*text < 0x80) {
        *character = (uint8_t)*text;
        return 1;
    }
    char bytes[LONGEST_CHARACTER];
    char decoded[sizeof *character];
    char *in = memcpy(bytes, text, MIN(available, sizeof bytes));
    char *out = decoded;
    size_t left = MIN(available, sizeof bytes);
    size_t room = sizeof decoded; /* so it stops after one character */
    pthread_mutex_lock(&decoder_lock);
    if (!has_decoder)
        has_decoder = (intptr_t)(decoder = iconv_open("UCS-4LE", "UTF-8")) != -1;
    if (has_decoder)
        iconv(decoder, &in, &left, &out, &room);
    pthread_mutex_unlock(&decoder_lock);
    if (room > 0 || load_little(decoded, sizeof decoded) > LAST_CHARACTER)
        return 0;
    *character = (uint32_t)load_little(decoded, sizeof decoded);
    return (size_t)(in - bytes);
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
