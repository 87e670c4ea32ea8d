#include "input/text/words.h"

#include <strings.h>

struct excerpt trimmed(struct excerpt piece, const char *set)
{
    struct text text = text_over(piece);
    size_t begin = 0;
    size_t end = 0;
    for (size_t at = 0; at < piece.length;) {
        const struct glyph next = text_glyph(&text, at);
        begin = end == 0 ? at : begin;
        at += next.width;
        end = is_one_of(next.c, set) ? end : at;
    }
    return (struct excerpt){piece.bytes + begin, end - MIN(begin, end)};
}

bool is_blank(struct excerpt piece, const char *set)
{
    struct text text = text_over(piece);
    for (size_t bytes; (bytes = text_skip(&text, 0, set)) > 0;)
        text.at += bytes;
    return text.at == text.end;
}

bool has_foreign_ends(struct excerpt word)
{
    struct text text = text_over(word);
    size_t last = word.length - 1;
    while (last > 0 && is_continuation(text.at[last]))
        last--;
    const struct glyph end = text_glyph(&text, last);
    return (is_name_part(text.at[0]) || text_glyph(&text, 0).c >= 0x80) &&
           (is_name_part(text.at[last]) || end.c >= 0x80) && last + end.width == word.length;
}

bool is_called_loosely(struct excerpt piece, const char *name)
{
    struct text text = text_over(has_plain_ends(piece) ? piece : trimmed(piece, " \n\"'"));
    const size_t length = text_match(&text, 0, name);
    return length > 0 && length == text_rest(&text).length;
}

bool has_part(struct excerpt name, const char *const *words)
{
    for (size_t begin = 0, end; begin < name.length; begin = end + (end == begin)) {
        for (end = begin; end < name.length && is_ascii_letter(name.bytes[end]); end++) {
            if (end > begin && name.bytes[end] < 'a' && name.bytes[end - 1] >= 'a')
                break;
        }
        for (const char *const *word = words; *word; word++) {
            if (strlen(*word) == end - begin &&
                strncasecmp(name.bytes + begin, *word, end - begin) == 0)
                return true;
        }
    }
    return false;
}
