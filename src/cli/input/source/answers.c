/* Which numbers may be a case's answer. Where that is in doubt, none is. */
#include "cli/input/source/scanner.h"

lockdb_status take_number(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    const enum lexeme_kind last = scanner->last.kind;
    const bool is_compared = last == LEX_EQUALS || peek(scanner, " ") == '=';
    const int32_t next = peek(scanner, " \"'");
    note_other(frame, &lexeme->token);
    /* A number in a sum, a comparison or a sentence is no answer, nor is a counter's start. */
    const bool is_bare =
        last != LEX_OPERATOR && last != LEX_MARK && !frame->has_operator &&
        (is_compared || next == TEXT_END || is_one_of(next, ",;)]}\n#|") ||
         is_comment_at(scanner->lexer.text, text_skip(scanner->lexer.text, 0, " ")));
    if (is_answer(frame->label.field)
            ? frame->label.is_counter && frame->label.is_assignment && is_word(&lexeme->token, "0")
            : !is_bare) {
        frame->label = no_label;
        scanner->call.serial = 0;
        return LOCKDB_OK;
    }
    push_part(scanner,
              (struct part){.kind = PART_NUMBER,
                            .label = no_label,
                            .is_compared = is_compared,
                            .is_alone = last == LEX_LINE},
              &lexeme->token);
    return bind_label(scanner, error);
}

/* As `not` and !(...) do, and assertions such as assertNotEquals, assert_ne! and toBeLessThan. */
static bool negates(struct scanner *scanner, const struct lexeme *lexeme)
{
    static const char *const negations[] = {"not",  "ne", "neq", "refute", "false", "greater",
                                            "less", "gt", "lt",  "ge",     "le",    NULL};
    static const char *const assertions[] = {"assert", "refute", "should", "to", NULL};
    const struct excerpt word = {lexeme->token.text, lexeme->token.length};
    const int32_t next = peek(scanner, " ");
    if (lexeme->kind == LEX_MARK)
        return is_word(&lexeme->token, "!") && next == '(' && !is_name_part(lexeme->before);
    return is_word(&lexeme->token, "not") ||
           ((is_one_of(next, "(!.") || has_part(word, assertions)) && has_part(word, negations));
}

void note_negation(struct scanner *scanner, const struct lexeme *lexeme)
{
    struct frame *frame = top(scanner);
    if (!reads_answers(scanner->pairing.options))
        return;
    if (negates(scanner, lexeme)) {
        frame->is_negated = true;
        scanner->call.serial = 0;
    }
    /* As in assertNotEquals(expected, ...). */
    struct held_case *held = pairing_case(&scanner->pairing, scanner->pairing.begun);
    struct part *answer =
        held && frame->is_negated && frame->bracket == '(' ? &held->of[FIELD_EXPECTED] : NULL;
    if (answer && answer->label.is_assignment && answer->label.name == lexeme->label.name)
        answer->kind = PART_NONE;
}

void note_call(struct scanner *scanner, uint64_t serial, uint64_t line)
{
    const bool is_second = scanner->call.line == line && scanner->call.serial != serial;
    scanner->call.serial = is_second || top(scanner)->is_negated ? 0 : serial;
    scanner->call.line = line;
}

void take_remark(struct scanner *scanner)
{
    struct text *text = scanner->lexer.text;
    struct held_case *held = pairing_case(&scanner->pairing, scanner->call.serial);
    if (!held || scanner->call.line != text->place.line || held->remark.kind != TOKEN_END)
        return;
    size_t at = text_skip(text, 0, "/#*");
    for (size_t before = SIZE_MAX; at != before && at < MAX_TOKEN_BYTES;) {
        struct label label;
        before = at;
        at = text_skip(text, at, " :=>");
        at += text_match(text, at, "->") + text_match(text, at, "→");
        const size_t name = name_at(text, at, &label);
        at = is_answer(label.field) ? name : at;
    }
    const size_t end = text_skip(text, at, "-0123456789");
    const int32_t next = text_glyph(text, text_skip(text, end, " */")).c;
    struct text number = text_slice(text->at + at, end - at, text_place_at(text, at));
    struct token word;
    /* One as long as a code is more likely to be that. */
    if ((next == '\n' || next == TEXT_END) && token_next(&number, &word, NULL) == LOCKDB_OK &&
        word.digits < MAX(scanner->lexer.lock->wheels, 4) &&
        token_answer(&word, &(int32_t){0}, NULL) == LOCKDB_OK)
        held->remark = word;
}
