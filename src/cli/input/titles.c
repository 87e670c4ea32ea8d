#include "cli/input/titles.h"

static size_t digits_at(struct text *text, size_t offset)
{
    return text_skip(text, offset, "0123456789") - offset;
}

static bool is_year(const struct text *text, size_t offset, size_t digits)
{
    const char *century = text_rest(text).bytes + offset;
    return digits == 4 && (memcmp(century, "19", 2) == 0 || memcmp(century, "20", 2) == 0);
}

/* A year, and one or two short numbers before or after it. */
size_t date_length(struct text *text)
{
    size_t end = 0;
    uint32_t years = 0;
    uint32_t parts = 0;
    for (size_t at = 0, digits; parts < 3 && (digits = digits_at(text, at)) > 0; parts++) {
        years += is_year(text, at, digits);
        if (digits > 2 && !is_year(text, at, digits))
            return 0;
        end = at + digits;
        at = end + text_match(text, end, "年") + is_one_of(text_byte(text, end), "-/.");
    }
    return years == 1 && parts > 1 ? end : 0;
}

bool has_run_of_digits(struct text line, uint32_t length)
{
    uint32_t run = 0;
    while (line.at < line.end && run < length) {
        const struct glyph next = text_glyph(&line, 0);
        const size_t date = run == 0 && is_digit(next.c) ? date_length(&line) : 0;
        run = is_digit(next.c) && !date ? run + 1 : 0;
        line.at += MAX(date, next.width);
    }
    return run == length;
}

/* Goes through a text, from one code that stands by itself to the next. */
struct code_finder {
    struct text rest;
    int32_t before; /* a colon lasts over spaces, quotes and brackets */

    const uint8_t *found;
    lockdb_code code;
    bool follows_colon;
};

static bool find_next_code(struct code_finder *finder, const lockdb_lock *lock)
{
    struct text *rest = &finder->rest;
    for (finder->found = NULL; !finder->found && rest->at < rest->end;) {
        const size_t date = date_length(rest);
        const size_t digits = date ? date : digits_at(rest, 0);
        const struct glyph next = text_glyph(rest, digits);
        if (digits > 0 && !date && !is_ascii_letter(finder->before) && !is_ascii_letter(next.c) &&
            read_code((struct excerpt){text_rest(rest).bytes, digits}, lock, false, &finder->code,
                      NULL) == LOCKDB_OK)
            finder->found = rest->at;
        finder->follows_colon = finder->before == ':';
        if (!finder->follows_colon || digits > 0 || !is_one_of(next.c, " \"'`*[("))
            finder->before = next.c;
        rest->at += digits + next.width;
    }
    return finder->found != NULL;
}

bool title_holds_code(struct text title, const lockdb_lock *lock)
{
    for (struct code_finder finder = {title, .before = ' '}; find_next_code(&finder, lock);) {
        const uint32_t number = change_base(finder.code, lock->slots, 10);
        if (finder.follows_colon || lock->wheels != 4 || number < 1900 || number > 2099)
            return true;
    }
    return false;
}

void look_for_first_code(struct first_code *first, const struct text *text, size_t length,
                         const lockdb_lock *lock)
{
    struct code_finder finder = {text_slice(text->at, length, text->place), .before = ' '};
    if (first->place.line == 0 && find_next_code(&finder, lock))
        *first = (struct first_code){text_place_at(text, (size_t)(finder.found - text->at)),
                                     code_text(lock, finder.code)};
}

bool is_boxed_row(struct excerpt line)
{
    static const char *const uprights[] = {"│", "┃", "║", "┆"};
    bool has_upright = false;
    for (size_t i = 0; i < COUNT_OF(uprights); i++)
        has_upright |= memmem(line.bytes, line.length, uprights[i], strlen(uprights[i])) != NULL;
    return has_upright && has_run_of_digits(text_over(line), 1);
}

/* A line as words between spaces. */
struct spacing {
    uint32_t words, known, dashes, numbers;
    bool has_wide_gap, has_separator;
};

static struct spacing spacing_of(struct excerpt line, const struct vocabulary *vocabulary)
{
    struct spacing seen = {.has_separator = memchr(line.bytes, '\t', line.length) ||
                                            memchr(line.bytes, '|', line.length)};
    const char *const end = line.bytes + line.length;
    const char *last_end = NULL;
    for (const char *at = line.bytes, *stop; at < end; at = stop + 1) {
        stop = memchr(at, ' ', (size_t)(end - at));
        stop = stop ? stop : end;
        if (stop == at)
            continue;
        const struct excerpt word = between(at, stop);
        seen.words++;
        seen.known += recognise(vocabulary, word) != NULL;
        seen.dashes += word.length > 1 && is_blank(word, "-=");
        seen.numbers += is_blank(word, "0123456789,;\"'[]");
        seen.has_wide_gap |= last_end && at - last_end > 1;
        last_end = stop;
    }
    return seen;
}

bool are_lined_up(struct excerpt header, struct excerpt below, const struct vocabulary *vocabulary)
{
    const struct spacing above = spacing_of(header, vocabulary);
    const struct spacing row = spacing_of(below, vocabulary);
    if (above.words < 2 || row.words < 2 || above.has_separator || row.has_separator)
        return false;
    if (row.dashes == row.words) /* a rule under each column */
        return true;
    if (row.numbers == 0)
        return false;
    /* pandas and R print each row's number first, under no heading. */
    const struct excerpt bare = trimmed(below, " ");
    const bool is_numbered = row.words > above.words && *header.bytes == ' ' && bare.length > 1 &&
                             is_one_of(bare.bytes[0], "01") && bare.bytes[1] == ' ';
    const bool is_wide = above.has_wide_gap && row.has_wide_gap;
    const bool is_alike =
        row.words == above.words && (above.known == above.words || above.has_wide_gap ||
                                     (row.has_wide_gap && row.numbers < row.words));
    return is_numbered || (above.known > 0 && (is_wide || is_alike));
}
