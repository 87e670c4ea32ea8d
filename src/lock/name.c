#include "lock/lock.h"

#include "base/utf8.h"

static const char *fault_of(const char *name, size_t length)
{
    if (length == 0)
        return "it is empty; give the set a name";
    if (length >= LOCKDB_NAME_SIZE)
        return "it is over 255 bytes; shorten it";
    if (is_whole_id(name, length))
        return "16 hex digits are an id; add another character";
    for (size_t at = 0, width; at < length; at += width) {
        int32_t c;
        if ((width = utf8_decode(name + at, length - at, &c)) == 0)
            return "it is not UTF-8; save it as UTF-8";
        if (c < 0x20 || (c >= 0x7f && c <= 0x9f))
            return "it holds a control character; remove that";
    }
    return NULL;
}

bool name_is_sound(const char *name, size_t length)
{
    return !fault_of(name, length);
}

/*
 * Composes in place, and gives the length in bytes. U+11A7 composes with nothing, but utf8proc
 * 2.8 drops it after a Hangul syllable, so the runs that begin with it are composed apart.
 */
static size_t compose(int32_t *characters, size_t count, utf8proc_option_t options)
{
    size_t kept = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && characters[end] != 0x11a7;)
            end++;
        memmove(characters + kept, characters + first, (end - first) * sizeof *characters);
        kept += (size_t)utf8proc_normalize_utf32(characters + kept, (utf8proc_ssize_t)(end - first),
                                                 options);
    }
    return (size_t)utf8proc_reencode(characters, (utf8proc_ssize_t)kept, 0);
}

lockdb_status lockdb_name_check(const char *text, size_t length, char name[LOCKDB_NAME_SIZE],
                                lockdb_error *error)
{
    int32_t room[4 * LOCKDB_NAME_SIZE]; /* a character falls into four at most */
    const char *normal = text;
    size_t size = length;
    if (!is_ascii(text, length)) {
        const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        const utf8proc_ssize_t most = COUNT_OF(room) - 1;
        const utf8proc_ssize_t count =
            utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, room, most, nfc);
        if (count >= 0 && count <= most) { /* else the text itself shows the fault */
            size = compose(room, (size_t)count, nfc);
            normal = (const char *)room;
        }
    }
    const char *fault = fault_of(normal, size);
    if (fault)
        return FAIL(error, LOCKDB_INVALID, "%s cannot be a name: %s",
                    show_quoted(text, length).text, fault);
    memcpy(name, normal, size);
    name[size] = '\0';
    return LOCKDB_OK;
}

lockdb_status names_are_possible(const char *const *names, size_t count, lockdb_error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(lockdb_name_check(names[i], strlen(names[i]), (char[LOCKDB_NAME_SIZE]){0}, error));
    return LOCKDB_OK;
}
