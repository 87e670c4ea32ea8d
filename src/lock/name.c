#include "lock/name.h"

#include "base/utf8.h"
#include "lock/digest.h"

static const char *fault_of(const char *name, size_t length)
{
    if (length == 0)
        return "it is empty; give the set a name";
    if (length > MAX_NAME_BYTES)
        return "it is over 255 bytes; shorten it";
    if (length == ID_DIGITS && is_id_prefix(name, length))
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

lockdb_status name_check(const char *name, size_t length, lockdb_error *error)
{
    const char *fault = fault_of(name, length);
    if (fault && error)
        error_format(error, "%s cannot be a name: %s", show_quoted(name, length).text, fault);
    return fault ? LOCKDB_INVALID : LOCKDB_OK;
}
