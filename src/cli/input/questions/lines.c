/*
 * Questions a line each: pairs outside a table, or anything under --strict.
 *
 * A pair's target is the line's last word. Its name may hold separators itself, so it is all that
 * stands before that, unless it is quoted. An id holds none, so a comment may follow its target.
 */
#include "cli/input/questions/batch.h"

#include "cli/input/text/lines.h"

static inline bool is_gap(char byte)
{
    return byte == ' ' || byte == ',' || byte == '\t' || byte == ';';
}

/* The row goes on with a comma if it has one before its target. */
static inline struct input_row echo_of(struct excerpt line, const char *gap, const char *target)
{
    while (gap < target && *gap != ',')
        gap++;
    return (struct input_row){line, 0, gap < target ? ',' : '\t', false};
}

static size_t word_end(struct text *line, size_t at)
{
    for (struct glyph next;
         (next = text_glyph(line, at)).c != TEXT_END && !is_one_of(next.c, LINE_GAP);)
        at += next.width;
    return at;
}

/* Where the quoted name that begins the line ends, or 0. */
static size_t read_quoted_name(struct text *line, struct cell *name)
{
    struct glyph next = text_glyph(line, 0);
    *name = (struct cell){.begin = text_rest(line).bytes + next.width};
    for (size_t at = next.c == '"' ? next.width : SIZE_MAX; at < text_rest(line).length;
         at += next.width) {
        next = text_glyph(line, at);
        if (line->at[at] == '"' && text_byte(line, at + 1) == '"') {
            name->escaped = '"';
            next.width++;
        } else if (next.c == '"' && word_end(line, at) == at + next.width) {
            name->end = text_rest(line).bytes + at;
            return at + next.width;
        }
    }
    return 0;
}

/* False if the line is no pair. */
static bool split_pair(struct text *line, struct cell *name, struct excerpt *target)
{
    const struct excerpt all = text_rest(line);
    const size_t quoted = read_quoted_name(line, name);
    size_t name_end = quoted ? quoted : word_end(line, 0);
    size_t begin = text_skip(line, name_end, LINE_GAP);
    size_t end = word_end(line, begin);
    const bool is_whole = quoted || (is_id_prefix(all.bytes, name_end) &&
                                     read_digits((struct excerpt){all.bytes + begin, end - begin},
                                                 true) != LOCKDB_NO_DIGITS);
    while (!is_whole && end < all.length) {
        name_end = end;
        begin = text_skip(line, end, LINE_GAP);
        end = word_end(line, begin);
    }
    if (!quoted)
        *name = (struct cell){.begin = all.bytes, .end = all.bytes + name_end};
    *target = (struct excerpt){all.bytes + begin, end - begin};
    return end > begin &&
           (end == all.length || is_comment_at(line, text_skip(line, end, LINE_GAP)));
}

static NEVER_INLINE lockdb_status add_odd_pair(struct questions *questions, struct excerpt row)
{
    struct text line = text_over(trimmed(row, LINE_GAP));
    const struct excerpt all = text_rest(&line);
    if (!questions->options->is_strict &&
        (fence_length(&line, 0) == all.length || is_comment_at(&line, 0)))
        return LOCKDB_OK;
    struct cell name;
    struct written_row pair = {.start = NOTHING};
    const bool is_pair = split_pair(&line, &name, &pair.target);
    pair.row = echo_of(row, name.end, pair.target.bytes);
    if (!(pair.name = cell_content(&name, &questions->name)).bytes)
        return FAIL_NO_MEMORY(&questions->cause);
    if (name.begin == all.bytes)
        pair.name = unquoted_id(pair.name);
    if (!is_pair) {
        const struct place place = text_place_in(&questions->text, row.bytes, row.bytes);
        (void)FAIL_AT(&questions->cause, &place,
                      "%s is not a pair; write a set's name or id, then a target",
                      show_quoted(all.bytes, all.length).text);
        return batch_add_bad(questions, &pair, true);
    }
    const bool is_first =
        questions->answer && !questions->has_had_rows && questions->batch.count == 0;
    if (is_first && !questions->options->is_strict &&
        (is_called(pair.target, "target") || is_called(pair.target, "code"))) {
        questions->batch.header = pair.row;
        return LOCKDB_OK;
    }
    TRY(batch_add(questions, &pair));
    return name.escaped ? batch_number_names(questions) : LOCKDB_OK;
}

/* Takes a pair in which nothing has to be trimmed, unquoted or made plain. */
static ALWAYS_INLINE lockdb_status add_pair(struct questions *questions, const struct line *line)
{
    const char *gap = line->first_delimiter;
    const char *target = gap + 1;
    if (line->delimiters != 1) {
        for (target = line->end; target > line->begin && !is_gap(target[-1]);)
            target--;
        for (gap = target; gap > line->begin && is_gap(gap[-1]);)
            gap--;
    }
    const struct excerpt all = between(line->begin, line->end);
    const struct excerpt name = between(line->begin, gap);
    const lockdb_digits digits =
        digits_read(target, (size_t)(line->end - target), questions->options->pad);
    if (digits == LOCKDB_NO_DIGITS || !is_gap(*gap) || !has_plain_ends(name) ||
        (gap != line->first_delimiter &&
         is_id_prefix(line->begin, (size_t)(line->first_delimiter - line->begin))))
        return add_odd_pair(questions, all);
    const struct input_row row = echo_of(all, gap, questions->batch.rows ? target : gap);
    return batch_push(questions, name, &row, LOCKDB_OWN_START, digits);
}

static lockdb_status refuse_long_line(struct questions *questions, const struct line *line)
{
    const struct excerpt beginning = {line->begin, MAX_TOKEN_BYTES};
    const struct place place = text_place_in(&questions->text, line->begin, line->begin);
    (void)FAIL_AT(&questions->cause, &place, "this line is over 4 KiB; write one item a line");
    return batch_add_bad(
        questions, &(struct written_row){NOTHING, beginning, NOTHING, {beginning, 0, '\t', false}},
        true);
}

static lockdb_status add_lines(struct questions *questions, const struct lines *lines)
{
    for (const struct line *line = lines->items, *end = line + lines->count; line < end; line++) {
        const struct excerpt all = between(line->begin, line->end);
        if (line_is_too_long(line))
            TRY(refuse_long_line(questions, line));
        else if (questions->batch.sets)
            TRY(add_pair(questions, line));
        else
            TRY(batch_add(questions,
                          &(struct written_row){NOTHING, all, NOTHING, {all, 0, '\t', false}}));
    }
    return LOCKDB_OK;
}

lockdb_status split_lines(struct questions *questions)
{
    struct pieces *pieces = pieces_new(questions, split_lines);
    struct lines lines;
    lockdb_status status = LOCKDB_OK;
    lines_start(&lines, &questions->text);
    while (status == LOCKDB_OK && lines_read(&lines, SIZE_MAX)) {
        bool has_moved = false;
        status = add_lines(questions, &lines);
        if (status == LOCKDB_OK && !lines.is_in_long_line)
            status = pieces_split(pieces, lines.next, &has_moved);
        if (has_moved)
            lines_start(&lines, &questions->text);
    }
    pieces_free(pieces);
    return status;
}
