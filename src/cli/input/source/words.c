/* What a code, a word or a label means where it stands. */
#include "cli/input/source/scanner.h"

/* Whether an arrow joins the code just read to another, as in a route that is spelled out. */
static bool is_in_route(struct scanner *scanner)
{
    struct text *text = scanner->lexer.text;
    const size_t arrow = text_skip(text, 0, " \"'`\\");
    const size_t length = text_match(text, arrow, "->") + text_match(text, arrow, "→");
    const size_t next = text_skip(text, arrow + length, " \"'`\\");
    if (length > 0 && text_skip(text, next, "0123456789") - next == scanner->lexer.lock->wheels)
        return true;
    return (is_word(&scanner->last.token, "->") || is_word(&scanner->last.token, "→")) &&
           scanner->count > 1 && scanner->parts[scanner->count - 2].is_prose;
}

/* Whether a method or a subscript follows the quoted code just read, and does not keep it. */
static bool is_altered(struct text *text)
{
    return text->open_quote && text_byte(text, 0) == text->open_quote &&
           is_one_of(text_byte(text, 1), ".[") &&
           effect_of_suffix(text, 1, FIELD_TARGET) != EFFECT_KEEPS;
}

lockdb_status take_code(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    const struct input_options *options = scanner->pairing.options;
    const enum lexeme_kind last = scanner->last.kind;
    struct frame *frame = top(scanner);
    struct part *part = push_part(
        scanner, (struct part){.kind = PART_CODES, .label = no_label, .count = 1}, &lexeme->token);
    lockdb_code code;
    const bool fits =
        token_code(&part->word, &options->lock, options->pad, &code, NULL) == LOCKDB_OK;
    part->has_real_code = fits && code != options->lock.start;
    part->is_prose = frame->bracket == PROSE &&
                     ((frame->word.kind != TOKEN_END && last != LEX_CLOSE) || last == LEX_EQUALS ||
                      last == LEX_MARK || last == LEX_LABEL || last == LEX_OPEN ||
                      (scanner->count > frame->first + 1 && part[-1].is_prose));
    part->is_prose |= is_in_route(scanner);
    part->is_quoted = scanner->lexer.text->open_quote;
    /* A first letter that looks like no digit makes a name, such as that of the test "c100". */
    const bool is_name =
        is_ascii_letter(part->word.text[0]) && !is_one_of(part->word.text[0], "OoIl");
    part->is_faulty =
        !fits && !is_name && part->word.digits >= 3 && part->word.glyphs >= options->lock.wheels;
    if (part->has_real_code && is_altered(scanner->lexer.text))
        part->change = part->place;
    part->is_doubtful = !fits && !scanner->lexer.text->open_quote && part->word.digits < 3;
    if (frame->has_operator && frame->label.field == FIELD_NONE)
        part->is_computed = true;
    TRY(bind_label(scanner, error));
    part = &scanner->parts[scanner->count - 1];
    if (scanner->count == frame->first + 1 && part->count > 1 && fits &&
        scanner->lexer.text->open_quote) {
        const size_t before = part->codes.count;
        TRY(add_fast_codes(scanner->lexer.text, GAPS_JSON, options, &part->codes, error));
        for (size_t i = before; i < part->codes.count && !part->has_real_code; i++)
            part->has_real_code = part->codes.items[i] != options->lock.start;
    }
    return LOCKDB_OK;
}

lockdb_status take_word(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct text *text = scanner->lexer.text;
    const bool is_first = frame->word.kind == TOKEN_END && scanner->count == frame->element;
    const int32_t next = peek(scanner, " ");
    const bool is_lone = is_first && (next == TEXT_END || is_one_of(next, ",;)]}\n"));
    if (is_lone && frame->label.field == FIELD_START && frame->label.is_assignment) {
        TRY(take_code(scanner, lexeme, error)); /* to be refused, if it stands beside a case */
        return LOCKDB_OK;
    }
    if (frame->word.kind == TOKEN_END)
        frame->word = lexeme->token;
    note_negation(scanner, lexeme);
    /* What touches a code or a bracket only wraps it: "0201".to_string(), vec!["0201"]. */
    if (!is_one_of(text_byte(text, skip_markup(text, 0, "")), "([{!.:\"'") &&
        !is_one_of(lexeme->before, ".:\"'") && !is_word(&lexeme->token, "new") &&
        !is_one_of(next, "({"))
        note_other(frame, &lexeme->token);
    if (frame->label.field != FIELD_NONE && !frame->label.is_assignment &&
        scanner->last.kind == LEX_LINE)
        frame->label = no_label; /* that colon began a block */
    if ((lexeme->label.field != FIELD_NONE || next == '[') && frame->hint.field == FIELD_NONE &&
        !frame->label.name)
        frame->hint = lexeme->label;

    follow_variable(scanner, lexeme, is_first, is_lone);
    return LOCKDB_OK;
}

/* A case in source is on the lock of the options, so one that gives its own must not pass. */
static void note_other_lock(struct scanner *scanner, const struct lexeme *label)
{
    struct text *text = scanner->lexer.text;
    const lockdb_lock *lock = scanner->lexer.lock;
    const uint32_t sizes[] = {[SIZE_WHEELS] = lock->wheels, [SIZE_SLOTS] = lock->slots};
    const uint32_t due = sizes[label->label.size];
    const size_t at = due ? text_skip(text, 0, " \"") : 0;
    const size_t length = due ? text_skip(text, at, "0123456789") - at : 0;
    if (length > 0 && (digits_read(text_rest(text).bytes + at, length, true) & NUMBER_MASK) != due)
        scanner->pairing.other_lock = label->token.place;
}

lockdb_status take_label(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct text *text = scanner->lexer.text;
    const int32_t next = peek(scanner, " ");
    if (!lexeme->label.is_assignment && controls_flow(&scanner->line_start) &&
        frame->bracket == PROSE && !is_digit(next) && !is_quote(next) && next != '[')
        return end_statement(scanner, error); /* as in `for code in deadends:` */
    note_other_lock(scanner, lexeme);
    frame->names_variable |=
        pairing_variable(&scanner->pairing, lexeme->label.name).kind != PART_NONE;
    /* In `deadends: Vec<String> = ...` and `string deadends[] = ...`, the name came earlier. */
    const bool is_late = lexeme->label.field == FIELD_NONE && lexeme->label.is_assignment &&
                         (frame->hint.field != FIELD_NONE || !lexeme->label.name) &&
                         scanner->count == frame->element;
    const struct label label = is_late ? frame->hint : lexeme->label;
    note_other(frame, &lexeme->token);
    end_element(scanner);
    frame->label = label;
    if (label.name == NO_NAME && !lexeme->label.is_assignment && scanner->last.kind == LEX_STRING)
        frame->label.name = SOME_KEY;
    frame->label_place = lexeme->token.place;
    if (lexeme->label.is_assignment && frame->bracket != '(') {
        frame->replaced.name = label.name;
        frame->replaced.serial = pairing_variable(&scanner->pairing, label.name).serial;
    }
    frame->hint = lexeme->label.is_assignment ? no_label : label;
    const bool is_tuple = frame->tuple_size && !frame->tuple_next && lexeme->label.is_assignment &&
                          scanner->last.kind == LEX_COMMA;
    if (is_tuple) {
        frame->tuple[frame->tuple_size++] = label;
        frame->label = frame->tuple[frame->tuple_next++];
    } else {
        frame->tuple_size = 0;
    }
    frame->label.is_assignment = lexeme->label.is_assignment;
    if (label.field != FIELD_DEADENDS || is_late || is_tuple)
        return LOCKDB_OK;
    const size_t value = skip_markup(text, 0, " \n*`\"'");
    const size_t item = text_match(text, value, "- ") ? text_skip(text, value + 1, " \"'") : value;
    scanner->is_unbracketed =
        is_digit(text_glyph(text, item).c) ||
        (text_byte(text, item) != TEXT_END && is_digit(text_glyph(text, item + 1).c) &&
         is_digit(text_glyph(text, item + 2).c) && is_ascii_letter(text->at[item]));
    if (scanner->is_unbracketed) {
        text_advance(text, skip_markup(text, 0, " \n*`"));
        push_part(scanner,
                  (struct part){.kind = PART_CODES,
                                .label = label,
                                .bracket = ' ',
                                .is_yaml = item != value,
                                .has_real_code = true},
                  &lexeme->token);
        frame->label = no_label;
    }
    return LOCKDB_OK;
}

lockdb_status take_unbracketed(struct scanner *scanner, lockdb_error *error)
{
    struct text *text = scanner->lexer.text;
    struct part *part = &scanner->parts[scanner->count - 1];
    const bool is_yaml = part->is_yaml;
    struct label label;
    struct token token;
    const size_t next = text_skip(text, 0, " ,;\"'`*->");
    if (text_byte(text, next) == STRING_END ||
        (label_at(text, next, &label) && (is_yaml || label.field != FIELD_NONE))) {
        scanner->is_unbracketed = false;
        text->open_quote = 0;
        return LOCKDB_OK;
    }
    TRY(token_next(text, &token, error));
    scanner->is_unbracketed = token.kind != TOKEN_END;
    if (token.length > 1 && token.glyphs == token.length && token.text[token.length - 1] == '.')
        token.glyphs = --token.length; /* the sentence's full stop */
    if (token.kind == TOKEN_LINE || token.kind == TOKEN_END || (is_yaml && is_word(&token, "-")))
        return LOCKDB_OK;
    part->word = token;
    part->count++;
    TRY(add_word(text, &token, GAPS_LIST, scanner->pairing.options, &part->codes, error));
    part->last_line = text->place.line;
    return LOCKDB_OK;
}
