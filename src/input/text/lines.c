#include "input/text/lines.h"

/* Finds the line's end, the end of the text, or the first offset past the limit. */
static lockdb_status find_end(const struct lines *lines, struct text *text, size_t *end)
{
    for (*end = 0; *end <= MAX_TOKEN_BYTES; ++*end) {
        const int32_t byte = text_byte(text, *end);
        if (byte == TEXT_END || byte == '\n' || (byte == '\r' && !lines->has_fed))
            break;
    }
    return LOCKDB_OK;
}

/* The next line is counted as the next, whatever this one held. */
static void consume(struct lines *lines, struct text *text, size_t end)
{
    const uint64_t number = text->place.line;
    lines->is_in_long_line = end > MAX_TOKEN_BYTES;
    const int32_t last = lines->is_in_long_line ? TEXT_END : text_byte(text, end);
    lines->has_fed |= lines->is_strict && last == '\n';
    text->at += end;
    text_advance(text, last != TEXT_END);
    text->place.line = number + (last != TEXT_END);
}

lockdb_status lines_next(struct lines *lines, struct text *text, struct text *line,
                         lockdb_error *error)
{
    size_t end;
    line->at = NULL;
    while (lines->is_in_long_line) {
        TRY(find_end(lines, text, &end));
        consume(lines, text, end);
    }
    TRY(find_end(lines, text, &end));
    if (text_byte(text, 0) == TEXT_END)
        return LOCKDB_OK;
    *line = text_slice(text->at, end - (end > 0 && text->at[end - 1] == '\r'), text->place);
    consume(lines, text, end);
    if (lines->is_in_long_line)
        return FAIL_AT(error, &line->place, "this line is over 4 KiB; write one item a line");
    return LOCKDB_OK;
}
