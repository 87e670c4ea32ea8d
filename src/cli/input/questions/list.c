/* Targets as a list: any number a line, with brackets and comments. */
#include "cli/input/questions/batch.h"

/* How many of the eight bytes at `at` are digits, before any that is not. */
static inline size_t count_digits(const char *at)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const uint64_t values = load_little(at, 8) ^ ones * '0';
    const uint64_t others = ((values + ones * (0x80 - 10)) | values) & ones * 0x80;
    return others ? lowest_bit(others) / 8 : 8;
}

static inline const char *find_line_end(const char *at, const char *limit)
{
    while (at < limit && *at != '\n' && *at != '\r')
        at++;
    return at < limit ? at : NULL;
}

static inline bool begins_comment(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return (at[0] == '#' && at[1] == ' ') || (at[0] == '/' && at[1] == '/');
}

/*
 * The inner loop for codes that have no pattern, or that are echoed: it takes the lines of one code
 * that lie well inside the window.
 */
static lockdb_status add_lines_of_one(struct questions *questions)
{
    const struct input_options options = *questions->options;
    const bool leaves_runs = !options.pad && !options.appends; /* which are quicker still */
    const struct excerpt rest = text_rest(&questions->text);
    const char *const limit = rest.bytes + rest.length - MIN(rest.length, MAX_WHEELS + 2);
    const char *line = rest.bytes;
    while (line < limit) {
        const bool is_usual = !options.pad && line[options.lock.wheels] == '\n';
        const struct excerpt digits = {line, is_usual ? options.lock.wheels : count_digits(line)};
        const char *end = line + digits.length;
        const bool is_bare = *end == '\n' || *end == '\r';
        const bool has_comment = !is_bare && begins_comment(end);
        if (!has_comment && leaves_runs)
            break;
        if (!is_bare && !(end = find_line_end(end, line + MIN(limit - line, MAX_TOKEN_BYTES))))
            break;
        lockdb_code *target = &questions->batch.targets[questions->batch.count];
        if (is_bare || has_comment
                ? !read_bare_code(digits, &options.lock, options.pad, target)
                : !read_wrapped_code(between(line, end), &options.lock, options.pad, target))
            break;
        if (questions->batch.rows)
            questions->batch.rows[questions->batch.count] =
                (struct input_row){between(line, end), 0, '\t', false};
        TRY(batch_keep(questions, 1));
        line = end + 1;
        if (*end == '\r' && *line == '\n')
            line++;
    }
    text_advance(&questions->text, (size_t)(line - rest.bytes));
    return LOCKDB_OK;
}

/* The line that begins here, if it has just one word. Else its bytes are NULL. */
static struct excerpt line_of_one_word(struct text *text)
{
    const size_t length = text_line_end(text, 0, MAX_TOKEN_BYTES + 1);
    const struct excerpt line = {text_rest(text).bytes, length};
    struct text rest = text_over(line);
    size_t words = 0;
    for (struct token token;
         words < 2 && ((void)token_next(&rest, &token, NULL), token.kind != TOKEN_END);)
        words += token.kind == TOKEN_WORD;
    return words == 1 && length <= MAX_TOKEN_BYTES ? line : (struct excerpt){0};
}

/* A word that has its line to itself is echoed with that line. */
static lockdb_status add_word_of_line(struct questions *questions, const struct token *word,
                                      struct excerpt line)
{
    const struct input_options *options = questions->options;
    char copy[TEXT_SLACK];
    const struct excerpt plain = {memcpy(copy, word->text, sizeof word->text), word->length};
    const struct written_row row = {
        NOTHING, plain, NOTHING, {line.bytes ? line : plain, 0, '\t', false}};
    lockdb_code code;
    const bool is_good =
        token_code(word, &options->lock, options->pad, &code, &questions->cause) == LOCKDB_OK;
    TRY(is_good ? batch_push(questions, NOTHING, &row.row, 0, code)
                : batch_add_bad(questions, &row, true));
    if (options->appends && !line.bytes) /* its text is about to go */
        return batch_hand_over(questions);
    return is_good ? batch_add_run(questions, GAPS_LIST) : LOCKDB_OK;
}

lockdb_status split_list(struct questions *questions)
{
    struct text *text = &questions->text;
    lockdb_error *cause = &questions->cause;
    struct nesting nesting = {0};
    struct excerpt line = {0};
    for (struct token token = {.kind = TOKEN_LINE}; token.kind != TOKEN_END;) {
        if (token.kind == TOKEN_LINE) {
            TRY(add_lines_of_one(questions));
            line = questions->options->appends ? line_of_one_word(text) : line;
            text->saw_end = false; /* looking ahead to the end is not reaching it */
        }
        const lockdb_status status = token_next(text, &token, cause);
        if (status != LOCKDB_OK && token.kind != TOKEN_LINE)
            return status;
        if (status != LOCKDB_OK) { /* a stray quote ends with its line, and is owed no reply */
            TRY(batch_hand_over(questions));
            questions->batch.remark = cause->message;
            TRY(batch_hand_over(questions));
        }
        TRY(nesting_follow(&nesting, &token, cause));
        if (token.kind == TOKEN_WORD)
            TRY(add_word_of_line(questions, &token, line));
    }
    return LOCKDB_OK;
}
