/*
 * Questions a line each: pairs outside a table, or anything under --strict.
 *
 * A pair's target is the line's last word. Its name may hold separators itself, so it is all that
 * stands before that. An id holds none, so it and its target may be written as in any list.
 */
#include "cli/input/text/lines.h"
#include "cli/input/questions/batch.h"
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

/* The row goes on with the separator in its `gap`. False if it has more cells than its header. */
static bool echo(const struct pair_lines *lines, struct excerpt line, struct excerpt gap,
                 struct input_row *row)
{
    *row = (struct input_row){line, 0, memchr(gap.bytes, ',', gap.length) ? ',' : '\t', false};
    if (!lines->separator || !memchr(gap.bytes, lines->separator, gap.length))
        return true;
    row->separator = lines->separator;
    size_t cells = 1;
    for (size_t i = 0; i < line.length; i++)
        cells += line.bytes[i] == lines->separator;
    return cells <= 2 || header_survey(line, lines->separator, NULL).cells <= 2;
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
    lockdb_status fault = LOCKDB_OK;
    if (batch->rows && !echo(lines, row, is_as_in_list || !gap.bytes ? row : gap, batch->rows))
        fault = fail_surplus(&questions->text.place,
                             header_survey(row, lines->separator, NULL).cells, 2, &batch->cause);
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

/* Finds the last gap of a line that has several delimiters. False if the line needs a closer look.
 */
static bool split_at_last_gap(const struct line *line, struct excerpt *name, struct excerpt *target)
{
    const char *last_word = line->end;
    while (last_word > line->begin && !is_gap(last_word[-1]))
        last_word--;
    const char *gap = last_word;
    while (gap > line->begin && is_gap(gap[-1]))
        gap--;
    *name = unquoted(between(line->begin, gap));
    *target = unquoted(between(last_word, line->end));
    const size_t first_word = (size_t)(line->first_delimiter - line->begin);
    return !memchr(name->bytes, '"', name->length) &&
           (first_word >= name->length || !is_id_prefix(name->bytes, first_word));
}

static ALWAYS_INLINE bool is_digits(struct excerpt word)
{
    return word.length - 1 < MAX_WHEELS &&
           code_from_word(load_little(word.bytes, 8), word.length, MAX_SLOTS, &(lockdb_code){0});
}

/* Adds the pairs up to one in which anything has to be trimmed, unescaped or made plain. */
static ALWAYS_INLINE const struct line *add_bare_pairs(struct pair_lines *lines,
                                                       const struct line *line,
                                                       const struct line *end, bool echoes)
{
    struct batch *batch = &lines->questions->batch;
    lockdb_pair *const pairs = batch->pairs;
    size_t count = batch->count;
    for (; line < end; line++) {
        struct excerpt name = between(line->begin, line->first_delimiter);
        struct excerpt target = between(line->first_delimiter + 1, line->end);
        if (line->delimiters != 1 || !is_gap(*line->first_delimiter)) {
            struct excerpt parts[2];
            if (!split_at_last_gap(line, &parts[0], &parts[1]))
                break;
            name = parts[0];
            target = parts[1];
        }
        if (!is_digits(target) || !has_plain_ends(name) || line_is_too_long(line))
            break;
        if (echoes && !echo(lines, between(line->begin, line->end),
                            between(name.bytes + name.length, target.bytes), &batch->rows[count]))
            break;
        pairs[count++] = pair_of(name, target);
    }
    lines->may_meet_header &= count == batch->count;
    batch->count = count;
    return line;
}

static inline bool is_whole_id(const char *bytes)
{
    byte_vector id;
    memcpy(&id, bytes, ID_DIGITS);
    const word_vector others = (word_vector)((id - '0' > 9) & (id - 'a' > 5));
    return (others[0] | others[1]) == 0;
}

/*
 * A run, as of codes in a list: the lines that repeat the `model` with another id and other digits.
 * Their delimiters are where the model has them, so they need no splitting, which is a third of the
 * work.
 */
static void add_run_of_ids(struct batch *batch, size_t capacity, struct lines *lines,
                           const struct line *model)
{
    const size_t stride = (size_t)(lines->next - model->begin);
    const size_t end = (size_t)(model->end - model->begin);
    if (model->first_delimiter != model->begin + ID_DIGITS || !is_gap(*model->first_delimiter) ||
        lines->next[-1] != '\n')
        return;
    const char delimiters[] = {*model->first_delimiter, *model->end};
    const char *line = lines->next;
    lockdb_pair *pair = batch->pairs + batch->count;
    const lockdb_pair *const last =
        pair +
        MIN(capacity - batch->count - 1, (size_t)((const char *)lines->text->end - line) / stride);
    for (; pair < last; line += stride) {
        const struct excerpt target = between(line + ID_DIGITS + 1, line + end);
        if (line[ID_DIGITS] != delimiters[0] || line[end] != delimiters[1] ||
            line[stride - 1] != '\n' || !is_whole_id(line) || !is_digits(target))
            break;
        *pair++ = (lockdb_pair){line, target.bytes, ID_DIGITS, (uint32_t)target.length};
    }
    batch->count = (size_t)(pair - batch->pairs);
    if (line != lines->next)
        lines_go_on_from(lines, line);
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

static lockdb_status add_pairs(struct pair_lines *pairs, struct lines *lines)
{
    struct questions *questions = pairs->questions;
    struct batch *batch = &questions->batch;
    if (questions->capacity - batch->count <= lines->count)
        TRY(batch_hand_over(questions));
    for (const struct line *line = lines->items, *end = line + lines->count; line < end; line++) {
        line = batch->rows ? add_bare_pairs(pairs, line, end, true)
                           : add_bare_pairs(pairs, line, end, false);
        if (line == end) {
            if (!batch->rows && !questions->options->is_strict)
                add_run_of_ids(batch, questions->capacity, lines, end - 1);
            break;
        }
        TRY(line_is_too_long(line) ? refuse_long_line(questions, line)
                                   : add_odd_pair(pairs, between(line->begin, line->end)));
    }
    return LOCKDB_OK;
}

static lockdb_status add_targets(struct questions *questions, const struct lines *lines)
{
    for (const struct line *line = lines->items, *end = line + lines->count; line < end; line++) {
        const struct excerpt row = between(line->begin, line->end);
        batch_echo_line(questions, row, '\t');
        TRY(line_is_too_long(line) ? refuse_long_line(questions, line)
                                   : batch_add(questions, NOTHING, row));
    }
    return LOCKDB_OK;
}

lockdb_status split_lines(struct questions *questions)
{
    const struct input_options *options = questions->options;
    const char separator = questions->batch.header.separator;
    struct pair_lines pairs = {questions, separator, !options->is_strict && !separator, false};
    struct lines lines;
    lines_start(&lines, &questions->text, options->is_strict);
    while (lines_read(&lines, SIZE_MAX))
        TRY(options->has_pairs ? add_pairs(&pairs, &lines) : add_targets(questions, &lines));
    return LOCKDB_OK;
}
