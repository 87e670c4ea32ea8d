#include "cli/input/source/lexer.h"

#include "base/dictionary.h"

enum { MAX_TAG_BYTES = 80 };

size_t skip_tags(struct text *text, size_t offset, const char *set)
{
    for (const size_t limit = offset + MAX_TOKEN_BYTES; offset < limit;) {
        size_t end = offset = text_skip(text, offset, set);
        if (text_byte(text, end) != '<' ||
            !(is_ascii_letter(text_byte(text, end + 1)) || text_byte(text, end + 1) == '/'))
            break;
        while (end - offset < MAX_TAG_BYTES && text_byte(text, end) >= ' ' &&
               !is_one_of(text->at[end], ">()[]{}"))
            end++;
        if (text_byte(text, end) != '>')
            break;
        offset = end + 1;
    }
    return offset;
}

static enum field field_called(const char *name, size_t length)
{
    static const struct {
        char name[16];
        enum field field;
    } names[] = {
        {"deadends", FIELD_DEADENDS},
        {"target", FIELD_TARGET},
        {"start", FIELD_START},
        {"expected", FIELD_EXPECTED},
        {"expect", FIELD_EXPECTED},
        {"exp", FIELD_EXPECTED},
        {"want", FIELD_EXPECTED},
        {"wanted", FIELD_EXPECTED},
        {"expectedresult", FIELD_EXPECTED},
        {"expectedoutput", FIELD_EXPECTED},
        {"output", FIELD_OUTPUT},
        {"out", FIELD_OUTPUT},
        {"answer", FIELD_OUTPUT},
        {"ans", FIELD_OUTPUT},
        {"result", FIELD_OUTPUT},
        {"res", FIELD_OUTPUT},
    };
    for (size_t i = 0; i < COUNT_OF(names) && length < sizeof names->name; i++) {
        if (names[i].name[0] == name[0] && !names[i].name[length] &&
            memcmp(names[i].name, name, length) == 0)
            return names[i].field;
    }
    return FIELD_NONE;
}

size_t name_at(struct text *text, size_t offset, struct label *label)
{
    const struct glyph first = text_glyph(text, offset);
    *label = (struct label){.field = FIELD_NONE};
    if (first.c >= 0x80) {
        const size_t output = text_match(text, offset, "输出") + text_match(text, offset, "輸出");
        label->field = output ? FIELD_OUTPUT : FIELD_NONE;
        return offset + MAX(output, first.width);
    }
    char name[64] = ""; /* in lower case, without underscores */
    size_t length = 0;
    size_t letters = 0;
    uint32_t number = 0;
    size_t end = offset;
    for (struct glyph next = first; end - offset < MAX_TOKEN_BYTES && is_name_part(next.c);
         next = text_glyph(text, end += next.width)) {
        if (next.c == '_' && end > offset)
            continue;
        name[length] = (char)(next.c | 0x20);
        length += length + 1 < sizeof name;
        number = is_digit(next.c) ? number * 10 + (uint32_t)next.c - '0' : 0;
        letters = is_digit(next.c) ? letters : length;
    }
    label->name = end > offset ? hash_of(text_rest(text).bytes + offset, end - offset) : NO_NAME;
    if (strcmp(name, "wheels") == 0 || strcmp(name, "slots") == 0)
        label->size = *name == 'w' ? SIZE_WHEELS : SIZE_SLOTS;
    label->number = number;
    label->field = letters ? field_called(name, letters) : FIELD_NONE;
    label->is_counter = label->field == FIELD_OUTPUT && strncmp(name, "output", 6) != 0;
    return end;
}

static size_t sign_at(struct text *text, size_t offset, struct label *label)
{
    if (!is_one_of(text_glyph(text, offset).c, ":=<"))
        return 0;
    const size_t assignment = text_match(text, offset, ":=") + text_match(text, offset, "<- ");
    label->is_assignment = assignment || text_glyph(text, offset).c == '=';
    if (text_match(text, offset, "==") || text_match(text, offset, "::"))
        return 0;
    const size_t length = assignment + text_match(text, offset, "=>");
    if (length > 0)
        return offset + length;
    return is_one_of(text_glyph(text, offset).c, ":=") ? offset + text_glyph(text, offset).width
                                                       : 0;
}

static size_t sign_after_name(struct text *text, size_t end, struct label *label)
{
    return sign_at(text, skip_markup(text, end, " \"'`*\\"), label);
}

size_t label_at(struct text *text, size_t offset, struct label *label)
{
    const size_t end = name_at(text, offset, label);
    return end == offset || is_digit(text_glyph(text, offset).c)
               ? 0
               : sign_after_name(text, end, label);
}

/* Moves `bytes` of the text into the lexeme. */
static void take(struct lexer *lexer, struct lexeme *lexeme, enum lexeme_kind kind, size_t bytes)
{
    lexeme->kind = kind;
    size_t at = 0;
    for (struct glyph next; at < bytes; at += next.width) {
        next = text_glyph(lexer->text, at);
        token_add(&lexeme->token, lexer->text->at + at, next);
        lexer->last_glyph = next.c;
    }
    text_advance(lexer->text, at);
}

struct word_shape {
    uint32_t glyphs, digits;
};

/* A value ends at punctuation, unless a digit follows: 6. is 6, but 6.5 is not. */
static size_t value_end(struct text *text, size_t offset, const char *joiners,
                        struct word_shape *shape)
{
    const size_t first = offset;
    *shape = (struct word_shape){0};
    for (struct glyph next;
         offset - first < MAX_TOKEN_BYTES &&
         (is_name_part((next = text_glyph(text, offset)).c) ||
          (is_one_of(next.c, joiners) && is_digit(text_glyph(text, offset + next.width).c)));
         offset += next.width, shape->glyphs++)
        shape->digits += is_digit(next.c);
    return offset;
}

static bool is_near_code(const struct lexer *lexer, const struct word_shape *shape)
{
    return shape->digits + 1 >= shape->glyphs && shape->glyphs <= MAX_WHEELS &&
           shape->digits >= MIN(lexer->lock->wheels, 3);
}

/* Where the string that opens here ends, or 0 if it is to be read as text or does not end. */
static size_t string_end(struct lexer *lexer, struct glyph quote)
{
    struct text *text = lexer->text;
    bool has_structure = false;
    uint32_t digits = 0;
    size_t at = quote.width;
    for (struct glyph next; (next = text_glyph(text, at)).c != quote.c; at += next.width) {
        if (next.c == '\n' || next.c == TEXT_END || at > MAX_TOKEN_BYTES)
            return 0;
        if (next.c == '\\' && is_one_of(text_byte(text, at + 1), "\\\"'"))
            next.width++;
        has_structure |= is_one_of(next.c, "[{=");
        digits = digits < lexer->lock->wheels && !is_digit(next.c) ? 0 : digits + 1;
    }
    if (!has_structure || digits < lexer->lock->wheels)
        return at + text_glyph(text, at).width;
    lexer->open_string = quote.c;
    return 0;
}

static lockdb_status lex_quote(struct lexer *lexer, struct glyph quote, bool wants_code,
                               struct lexeme *lexeme, lockdb_error *error)
{
    struct text *text = lexer->text;
    struct word_shape shape;
    const size_t first = text_skip(text, quote.width, " ");
    const size_t end = value_end(text, first, ".-+", &shape);
    const size_t after = text_skip(text, end, " \\");
    const bool is_closed = text_glyph(text, after).c == quote.c;
    if (is_closed && (is_near_code(lexer, &shape) || (wants_code && shape.digits > 0))) {
        text_advance(text, first);
        token_begin(&lexeme->token, TOKEN_WORD, text);
        take(lexer, lexeme, LEX_CODE, end - first);
        text->open_quote = quote.c;
        return LOCKDB_OK;
    }
    if (wants_code && quote.c == '"' && shape.digits > 0 && shape.digits == shape.glyphs)
        return FAIL_AT(error, &text->place,
                       "this quote is not closed after its code; write one code between quotes");

    size_t length = is_closed ? label_at(text, quote.width, &lexeme->label) : 0;
    if (length > 0) {
        take(lexer, lexeme, LEX_LABEL, length);
    } else if (lexer->open_string == quote.c || lexeme->before == '\\' || quote.c == '`' ||
               (quote.c == '\'' && is_name_part(lexeme->before))) {
        lexer->open_string =
            lexer->open_string == quote.c && lexeme->before != '\\' ? 0 : lexer->open_string;
        take(lexer, lexeme, LEX_MARK, quote.width);
    } else {
        length = string_end(lexer, quote);
        take(lexer, lexeme, length ? LEX_STRING : LEX_MARK, MAX(length, quote.width));
    }
    return LOCKDB_OK;
}

static void lex_value(struct lexer *lexer, bool wants_code, struct lexeme *lexeme)
{
    struct text *text = lexer->text;
    struct word_shape shape;
    const int32_t first = text_glyph(text, 0).c;
    if (is_digit(first) || first == '-') {
        const size_t end = value_end(text, 0, ".-/+", &shape);
        /* A number with a leading zero, or with half its quotes, is meant as a code. */
        const bool is_marked = (first == '0' && shape.digits == shape.glyphs) ||
                               is_quote(lexeme->before) || is_quote(text_byte(text, end));
        take(lexer, lexeme,
             wants_code || (is_marked && is_near_code(lexer, &shape)) ? LEX_CODE : LEX_NUMBER, end);
        return;
    }
    const size_t name = name_at(text, 0, &lexeme->label);
    const size_t label = sign_after_name(text, name, &lexeme->label);
    const size_t code =
        wants_code && !label && first < 0x80 ? value_end(text, 0, ".-/+", &shape) : 0;
    if (label)
        take(lexer, lexeme, LEX_LABEL, label);
    else if (code && is_near_code(lexer, &shape))
        take(lexer, lexeme, LEX_CODE, code);
    else
        take(lexer, lexeme, LEX_WORD, name);
}

/* Not the # of "Case #1" or of #[test], nor the // of an address. */
static bool starts_comment(struct lexer *lexer, struct glyph first, int32_t before)
{
    struct text *text = lexer->text;
    if (lexer->open_string || is_name_part(before) || is_one_of(before, ":.") ||
        !is_comment_at(text, 0))
        return false;
    const int32_t second = text_glyph(text, first.width).c;
    return first.c == '/' ||
           ((before == '\n' || !is_digit(second)) &&
            !(second == '[' && is_ascii_letter(text_byte(text, first.width + 1))));
}

static void lex_mark(struct lexer *lexer, struct glyph first, struct lexeme *lexeme)
{
    static const struct {
        const char *text;
        enum lexeme_kind kind;
    } marks[] = {
        {",", LEX_COMMA},     {"[", LEX_OPEN},     {"]", LEX_CLOSE},    {"(", LEX_OPEN},
        {")", LEX_CLOSE},     {"{", LEX_OPEN},     {"}", LEX_CLOSE},    {"\n", LEX_LINE},
        {";", LEX_SEMICOLON}, {"/*", LEX_OPEN},    {"*/", LEX_CLOSE},   {"===", LEX_EQUALS},
        {"==", LEX_EQUALS},   {"=>", LEX_EQUALS},  {"->", LEX_EQUALS},  {"!=", LEX_MARK},
        {"<=", LEX_MARK},     {">=", LEX_MARK},    {"::", LEX_MARK},    {"+=", LEX_OPERATOR},
        {"|=", LEX_OPERATOR}, {"+", LEX_OPERATOR}, {"|", LEX_OPERATOR}, {"? ", LEX_OPERATOR},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const size_t length =
            first.c == marks[i].text[0] && (first.c != '?' || lexeme->before == ' ')
                ? text_match(lexer->text, 0, marks[i].text)
                : 0;
        if (length > 0) {
            take(lexer, lexeme, marks[i].kind, length);
            return;
        }
    }
    const size_t sign = sign_at(lexer->text, 0, &lexeme->label);
    take(lexer, lexeme, sign ? LEX_LABEL : LEX_MARK, MAX(sign, first.width));
}

static void lex_unfolded(struct lexer *lexer, struct lexeme *lexeme)
{
    struct text *text = lexer->text;
    const uint8_t byte = text->at[0];
    take(lexer, lexeme,
         byte == STRING_BEGIN ? LEX_OPEN
         : byte == STRING_END ? LEX_CLOSE
                              : LEX_LINE,
         1);
    lexeme->token.text[0] = (char)byte;
    lexer->last_glyph = '\n';
    text->place.line++;
    text->place.inner_lines++;
}

lockdb_status lexer_next(struct lexer *lexer, bool wants_code, struct lexeme *lexeme,
                         lockdb_error *error)
{
    struct text *text = lexer->text;
    if (text->open_quote) {
        const size_t quote = text_skip(text, 0, " \\");
        text_advance(text, quote + text_glyph(text, quote).width);
        lexer->last_glyph = text->open_quote;
        text->open_quote = 0;
    }
    const size_t gap = skip_markup(text, 0, " ");
    lexeme->before = gap == 0 || lexer->last_glyph == '\n' ? lexer->last_glyph : ' ';
    lexeme->label = (struct label){.field = FIELD_NONE};
    text_advance(text, gap);
    token_begin(&lexeme->token, TOKEN_WORD, text);

    const struct glyph first = text_glyph(text, 0);
    lexer->open_string = first.c == '\n' ? 0 : lexer->open_string;
    if (first.c == TEXT_END)
        lexeme->kind = LEX_END;
    else if (is_string_mark(text, text->at[0]))
        lex_unfolded(lexer, lexeme);
    else if (is_quote(first.c))
        return lex_quote(lexer, first, wants_code, lexeme, error);
    else if (first.c == '\\' && lexer->open_string && is_ascii_letter(text_byte(text, 1)))
        take(lexer, lexeme, text_byte(text, 1) == 'n' ? LEX_COMMA : LEX_MARK, 2);
    else if (is_name_part(first.c) || first.c >= 0x80 ||
             (first.c == '-' && is_digit(text_glyph(text, first.width).c)))
        lex_value(lexer, wants_code, lexeme);
    else if (starts_comment(lexer, first, lexeme->before))
        take(lexer, lexeme, LEX_COMMENT, first.width);
    else
        lex_mark(lexer, first, lexeme);
    return LOCKDB_OK;
}

enum clue line_clue(struct text *line, const lockdb_lock *lock, bool *is_after_open)
{
    struct lexer lexer = {.text = line, .lock = lock, .last_glyph = '\n'};
    enum clue clue = CLUE_NONE;
    for (struct lexeme next; (void)lexer_next(&lexer, false, &next, NULL),
                             next.kind != LEX_END && next.kind != LEX_COMMENT;) {
        const int32_t value = text_glyph(line, skip_markup(line, 0, " *`")).c;
        if (next.kind == LEX_LABEL && next.label.field == FIELD_DEADENDS &&
            (next.label.is_assignment || !(is_ascii_letter(value) || value >= 0x80)))
            return CLUE_LABEL;
        if (next.kind == LEX_CODE && line->open_quote && *is_after_open)
            clue = CLUE_LIST;
        *is_after_open = next.kind == LEX_OPEN ? next.token.text[0] != '/'
                                               : *is_after_open && next.kind == LEX_MARK;
    }
    return clue;
}
