/*
 * Questions a line each: pairs outside a table, or anything under --strict.
 *
 * A pair's target is the line's last word. Its name may hold separators itself, so it is all that
 * stands before that. An id holds none, so it and its target may be written as in any list.
 */
#include "input/text/lines.h"
#include "input/questions/batch.h"
#include "lock/digest.h"

struct pair_lines {
    struct questions *questions;
    char separator; /* of the header, or 0 */
    bool may_meet_header, has_warned;
};

static inline bool is_gap(char byte)
{
    return byte == ' ' || byte == ',' || byte == '\t' || byte == ';';
}

static inline struct excerpt part_of(struct excerpt line, size_t begin, size_t end)
{
    return (struct excerpt){line.bytes + begin, end - begin};
}

static inline struct excerpt unquoted(struct excerpt word)
{
    const bool is_quoted =
        word.length >= 2 && word.bytes[0] == '"' && word.bytes[word.length - 1] == '"';
    return is_quoted ? (struct excerpt){word.bytes + 1, word.length - 2} : word;
}

/* Echoes a line, to go on with the separator in its `gap`. Refuses one with cells to spare. */
static lockdb_status echo(struct pair_lines *lines, struct excerpt line, struct excerpt gap)
{
    struct questions *questions = lines->questions;
    char separator = memchr(gap.bytes, ',', gap.length) ? ',' : '\t';
    if (lines->separator && memchr(gap.bytes, lines->separator, gap.length))
        separator = lines->separator;
    batch_echo_line(questions, line, separator);
    size_t cells = 1;
    for (size_t i = 0; separator == lines->separator && i < line.length; i++)
        cells += line.bytes[i] == separator;
    if (cells <= 2 || (cells = header_survey(line, separator, NULL).cells) <= 2)
        return LOCKDB_OK;
    text_arrive(&questions->text, line.bytes);
    batch_echo_line(questions, line, separator);
    return fail_surplus(&questions->text.place, cells, 2, &questions->batch.cause);
}

/* Whatever its spaces and commas look like. Its bytes are NULL if there is none. */
static struct excerpt last_gap(struct excerpt line)
{
    struct text text = text_over(line);
    struct excerpt gap = {0};
    for (size_t at = 0; at < line.length;) {
        const size_t end = text_skip(&text, at, LINE_GAP);
        gap = end > at ? part_of(line, at, end) : gap;
        at = end + text_glyph(&text, end).width;
    }
    return gap;
}

/* Gives the line's first three words, and whether it has just two. */
static bool read_words(struct excerpt line, struct token words[3])
{
    struct text text = text_over(line);
    bool is_sound;
    do
        is_sound = token_next(&text, &words[0], NULL) == LOCKDB_OK;
    while (is_sound && words[0].kind == TOKEN_WORD && words[0].glyphs == 0);
    is_sound &= token_next(&text, &words[1], NULL) == LOCKDB_OK;
    is_sound &= token_next(&text, &words[2], NULL) == LOCKDB_OK;
    return is_sound && words[1].kind == TOKEN_WORD && words[2].kind == TOKEN_END;
}

/* Below a header, #7,0202 is a row as in any table, unless it reads as a remark or as an id. */
static bool is_comment(struct pair_lines *lines, struct excerpt line, struct excerpt gap)
{
    struct questions *questions = lines->questions;
    if (!gap.bytes || !is_digit(line.bytes[line.length - 1]))
        return true;
    if (is_quote(line.bytes[0]))
        return false;
    if (!lines->separator || !memchr(gap.bytes, lines->separator, gap.length))
        return true;
    const struct excerpt bare = trimmed(part_of(line, 0, (size_t)(gap.bytes - line.bytes)), "#/");
    if (bare.bytes[0] != ' ' && !is_id_prefix(bare.bytes, bare.length))
        return false;
    if (questions->status == LOCKDB_OK)
        warn_once(questions->options, &lines->has_warned, &questions->text.place,
                  "skipped %s as a comment; if it is a pair, put quotes around its name",
                  show_quoted(line.bytes, line.length).text);
    return true;
}

static NEVER_INLINE lockdb_status add_odd_pair(struct pair_lines *lines, struct excerpt row)
{
    struct questions *questions = lines->questions;
    struct batch *batch = &questions->batch;
    text_arrive(&questions->text, row.bytes);
    const struct excerpt line = trimmed(row, LINE_GAP);
    const struct excerpt gap = last_gap(line);
    struct token words[3];
    const bool is_two_words = read_words(line, words);
    if (words[0].kind == TOKEN_END && !questions->options->is_strict &&
        is_comment(lines, line, gap))
        return LOCKDB_OK;

    const bool has_id = is_id_prefix(words[0].text, words[0].length);
    const size_t name_end = gap.bytes ? (size_t)(gap.bytes - line.bytes) : 0;
    struct excerpt name = unquoted(part_of(line, 0, name_end));
    struct excerpt target = part_of(line, name_end + gap.length, line.length);
    const bool is_quoted = name.length < name_end;
    const bool has_two_targets = has_id && !is_quoted && words[2].kind != TOKEN_END &&
                                 words[1].kind == TOKEN_WORD && words[1].digits == words[1].glyphs;
    const bool is_as_in_list = has_id && is_two_words;
    lockdb_status fault =
        batch->rows ? echo(lines, row, is_as_in_list || !gap.bytes ? row : gap) : LOCKDB_OK;
    if (is_as_in_list || !gap.bytes || has_two_targets) {
        name = (struct excerpt){words[0].text, words[0].length};
        if (target.length != words[1].length ||
            memcmp(target.bytes, words[1].text, target.length) != 0) /* else it keeps its place */
            target = (struct excerpt){words[1].text, words[1].length};
        if (!is_as_in_list)
            fault = FAIL_AT(&batch->cause, &questions->text.place,
                            "%s is not a pair; write a set's name or id, then a target",
                            show_quoted(line.bytes, line.length).text);
    } else if (is_quoted && !(name = csv_unescaped(name, &questions->name)).bytes) {
        return FAIL_NO_MEMORY(&batch->cause);
    }
    const bool is_header = lines->may_meet_header && fault == LOCKDB_OK &&
                           (is_called(target, "target") || is_called(target, "code"));
    lines->may_meet_header = false;
    if (is_header && batch->rows)
        batch->header = batch->rows[0];
    return is_header ? LOCKDB_OK : batch_end(questions, name, target, fault);
}

/* A pair is odd if anything in it has to be trimmed, unescaped or made plain. */
static ALWAYS_INLINE lockdb_status add_pair(struct pair_lines *lines, struct line line)
{
    const struct excerpt row = between(line.begin, line.end);
    const char *gap = line.first_mark;
    const char *last_word = MIN(gap + 1, line.end);
    struct excerpt name = between(line.begin, gap);
    struct excerpt target = between(last_word, line.end);
    if (line.marks != 1) {
        for (last_word = line.end; last_word > line.begin && !is_gap(last_word[-1]);)
            last_word--;
        for (gap = last_word; gap > line.begin && is_gap(gap[-1]);)
            gap--;
        name = unquoted(between(line.begin, gap));
        target = unquoted(between(last_word, line.end));
        const size_t word = (size_t)(line.first_mark - line.begin);
        if (memchr(name.bytes, '"', name.length) ||
            (word < name.length && is_id_prefix(name.bytes, word)))
            return add_odd_pair(lines, row);
    }
    if (target.length - 1 >= MAX_WHEELS || !is_gap(*gap) || !has_plain_ends(name) ||
        !code_from_word(load_little(target.bytes, 8), target.length, MAX_SLOTS, &(lockdb_code){0}))
        return add_odd_pair(lines, row);
    lines->may_meet_header = false;
    if (lines->questions->batch.rows && echo(lines, row, between(gap, last_word)) != LOCKDB_OK)
        return batch_end(lines->questions, name, target, LOCKDB_INVALID);
    return batch_add(lines->questions, name, target);
}

static lockdb_status refuse_long_line(struct questions *questions, const struct line *line)
{
    const struct excerpt beginning = {line->begin, MAX_TOKEN_BYTES};
    text_arrive(&questions->text, line->begin);
    batch_echo_line(questions, beginning, '\t');
    return batch_end(questions, NOTHING, beginning,
                     FAIL_AT(&questions->batch.cause, &questions->text.place,
                             "this line is over 4 KiB; write one item a line"));
}

lockdb_status split_lines(struct questions *questions)
{
    const struct input_options options = *questions->options;
    const char separator = questions->batch.header.separator;
    struct pair_lines pairs = {questions, separator, !options.is_strict && !separator, false};
    struct lines lines;
    lines_start(&lines, &questions->text, options.is_strict);
    while (lines_read(&lines, SIZE_MAX)) {
        for (const struct line *line = lines.items, *end = line + lines.count; line < end; line++) {
            if (line_is_too_long(line)) {
                TRY(refuse_long_line(questions, line));
            } else if (options.has_pairs) {
                TRY(add_pair(&pairs, *line));
            } else {
                batch_echo_line(questions, between(line->begin, line->end), '\t');
                TRY(batch_add(questions, NOTHING, between(line->begin, line->end)));
            }
        }
    }
    return LOCKDB_OK;
}
