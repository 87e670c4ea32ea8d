#include "base/error.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { QUOTED_BYTES = 40, BARE_BYTES = 300 };

void error_format(lockdb_error *error, const char *format, ...)
{
    if (!error)
        return;
    lockdb_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    memcpy(error->message, fresh.message, strlen(fresh.message) + 1);
}

static struct shown show(const char *text, size_t length, size_t room, const char *quote)
{
    struct shown shown;
    size_t used = (size_t)snprintf(shown.text, sizeof shown.text, "%s", quote);
    size_t at = 0;
    while (at < length && used < room) {
        int32_t character;
        const size_t width = utf8_decode(text + at, length - at, &character);
        if (width > 0 && utf8_is_printable(character)) {
            memcpy(shown.text + used, text + at, width);
            used += width;
            at += width;
        } else {
            used += (size_t)snprintf(shown.text + used, sizeof shown.text - used, "\\x%02x",
                                     (uint8_t)text[at++]);
        }
    }
    snprintf(shown.text + used, sizeof shown.text - used, "%s%s", at < length ? "..." : "", quote);
    return shown;
}

struct shown show_quoted(const char *text, size_t length)
{
    return show(text, length, QUOTED_BYTES, "\"");
}

struct shown show_string(const char *text)
{
    return show_quoted(text, strlen(text));
}

struct shown show_bare(const char *text)
{
    return show(text, strlen(text), BARE_BYTES, "");
}
