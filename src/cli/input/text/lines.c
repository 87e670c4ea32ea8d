#include "cli/input/text/lines.h"

#include "cli/input/text/token.h"

static void lines_go_on_from(struct lines *lines, const void *next)
{
    lines->next = next;
    lines->cursor = delimiters_start(&lines->delimiters, next, lines->text->end);
}

void lines_start(struct lines *lines, struct text *text)
{
    *lines = (struct lines){.text = text, .delimiters.own = LINE_GAP};
    lines_go_on_from(lines, text->at);
}

/* Splits the lines that the window holds whole. The item after them is a part of the next. */
static void lines_split(struct lines *lines, size_t most)
{
    const int32_t other_end = lines->text->is_strict ? '\n' : '\r';
    delimiter_cursor cursor = lines->cursor;
    const char *begin = lines->next;
    struct line *line = lines->items;
    for (const struct line *last = line + MIN(most, COUNT_OF(lines->items)); line < last; line++) {
        struct delimiter delimiter = delimiters_next(&lines->delimiters, &cursor);
        *line = (struct line){begin, delimiter.at, delimiter.at, 0};
        while (delimiter.byte != '\n' && delimiter.byte != other_end &&
               delimiter.byte != TEXT_END) {
            const struct delimiter before = delimiter;
            delimiter = delimiters_next(&lines->delimiters, &cursor);
            const bool is_crlf =
                before.byte == '\r' && delimiter.byte == '\n' && delimiter.at == before.at + 1;
            line->end = delimiter.at - is_crlf;
            line->delimiters += !is_crlf;
        }
        if (delimiter.byte == TEXT_END) {
            cursor = delimiters_start(&lines->delimiters, begin, delimiter.at);
            break;
        }
        begin = delimiters_pass_line_end(&lines->delimiters, &cursor, delimiter);
    }
    lines->next = begin;
    lines->cursor = cursor;
    lines->count = (size_t)(line - lines->items);
}

/* Whether it is sure to be too long, even if its last byte is the CR before a line feed. */
static bool runs_on(const struct line *part)
{
    return part->end - part->begin > MAX_TOKEN_BYTES + 1;
}

/* False, with the part that there is, if the first line runs on or the text ends before it does. */
static bool await_lines(struct lines *lines, size_t most)
{
    struct text *text = lines->text;
    const struct line *first = lines->items;
    for (bool has_more = true; lines_split(lines, most), lines->count == 0;) {
        if (!has_more || runs_on(first)) {
            lines_go_on_from(lines, first->end);
            return false;
        }
        has_more = text_read_on(text, lines->next);
        lines_go_on_from(lines, text->at);
    }
    return true;
}

bool lines_read(struct lines *lines, size_t most)
{
    const struct line *first = lines->items;
    while (lines->is_in_long_line)
        lines->is_in_long_line = !await_lines(lines, 1) && runs_on(first);
    if (!await_lines(lines, most)) {
        lines->is_in_long_line = runs_on(first);
        lines->count = first->end > first->begin;
    }
    return lines->count > 0;
}
