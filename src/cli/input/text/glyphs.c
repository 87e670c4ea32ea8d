/* The plain form of each character, in which look-alikes are one. */
#include "cli/input/text/text.h"

__extension__ const bool name_parts[256] = {
    ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true, ['_'] = true};

static inline uint32_t sort_key(const char bytes[4])
{
    return __builtin_bswap32((uint32_t)load_little(bytes, 4));
}

/*
 * By hand, because text that is ignored may be in any encoding, which a converter would refuse.
 * UTF-8 sorts as its characters do, so nothing needs decoding. The single bytes, with which no
 * character of UTF-8 begins, are those of Windows-1252.
 */
static int32_t plain_form(const uint8_t *bytes, size_t width)
{
    static const struct {
        char first[4], last[4], plain;
        bool counts_up;
    } forms[] = {
        {"\x91", "\x92", '\'', false},    {"\x93", "\x94", '"', false},
        {"\xa0", "\xa0", ' ', false},     {"\u00a0", "\u00a0", ' ', false},
        {"\u2000", "\u200f", ' ', false}, {"\u2018", "\u201b", '\'', false},
        {"\u201c", "\u201f", '"', false}, {"\u202f", "\u202f", ' ', false},
        {"\u205f", "\u2060", ' ', false}, {"\u2212", "\u2212", '-', false},
        {"\u3000", "\u3000", ' ', false}, {"\u3001", "\u3001", ',', false},
        {"\u3002", "\u3002", '.', false}, {"\u300c", "\u300f", '"', false},
        {"\ufeff", "\ufeff", ' ', false}, {"\uff01", "\uff3f", '!', true},
        {"\uff40", "\uff5e", '`', true},
    };
    const uint32_t key = __builtin_bswap32((uint32_t)load_short(bytes, width));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (key >= sort_key(forms[i].first) && key <= sort_key(forms[i].last))
            return forms[i].plain +
                   (forms[i].counts_up ? bytes[2] - (uint8_t)forms[i].first[2] : 0);
    }
    return bytes[0];
}

static struct glyph entity(struct text *text, size_t offset)
{
    static const struct {
        const char *name;
        char plain;
    } entities[] = {
        {"&quot;", '"'}, {"&#34;", '"'}, {"&#39;", '\''}, {"&nbsp;", ' '}, {"&gt;", '>'}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        uint32_t width = 0;
        while (entities[i].name[width] &&
               text_byte(text, offset + width) == entities[i].name[width])
            width++;
        if (!entities[i].name[width])
            return (struct glyph){entities[i].plain, width};
    }
    return (struct glyph){'&', 1};
}

struct glyph text_unusual_glyph(struct text *text, size_t offset)
{
    const int32_t lead = text_byte(text, offset);
    if (lead == TEXT_END)
        return (struct glyph){TEXT_END, 0};
    if (lead == '&')
        return entity(text, offset);
    if (lead == '\r' && text->is_strict && text_byte(text, offset + 1) != '\n')
        return (struct glyph){' ', 1};
    if (lead == '\r') /* never waits for the line feed: the writer may be waiting for an answer */
        return (struct glyph){
            '\n', text->at + offset + 1 < text->end && text->at[offset + 1] == '\n' ? 2 : 1};

    if (is_string_mark(text, lead))
        return (struct glyph){'\n', 1};
    if (lead < 0x80)
        return (struct glyph){is_one_of(lead, "\t\v\f") ? ' ' : lead, 1};
    const uint32_t width = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (uint32_t i = 1; i < width; i++) {
        if (!is_continuation(text_byte(text, offset + i)))
            return (struct glyph){lead, 1};
    }
    return (struct glyph){plain_form(text->at + offset, width), width};
}

static int32_t lower_case(int32_t c)
{
    return is_ascii_letter(c) ? c | 0x20 : c;
}

size_t text_match_whole(struct text *text, size_t offset, const char *word)
{
    size_t length = 0;
    for (struct glyph due; *word; word += due.width) {
        const struct glyph found = text_glyph(text, offset + length);
        due = is_plain_byte(*word)
                  ? (struct glyph){*word, 1}
                  : text_glyph(&(struct text){.at = (const uint8_t *)word,
                                              .end = (const uint8_t *)word + strlen(word)},
                               0);
        if (lower_case(found.c) != lower_case(due.c) ||
            (due.c >= 0x80 && (found.width != due.width ||
                               memcmp(text->at + offset + length, word, due.width) != 0)))
            return 0;
        length += found.width;
    }
    return length;
}
