/* Following the variables that hold a case's list, target or result, up to their use. */
#include "cli/input/source/scanner.h"

/* Whether what follows a variable, or `del` before it, may change its value where it is. */
static bool is_changed(struct scanner *scanner, const struct part *variable, enum effect effect,
                       bool begins_statement)
{
    struct text *text = scanner->lexer.text;
    const size_t at = text_skip(text, 0, " ");
    const bool is_update =
        is_one_of(text_byte(text, at), "+-|&<") && is_one_of(text_byte(text, at + 1), "=<");
    if (text_byte(text, at) == '[')
        return begins_statement || is_word(&scanner->last.token, "del");
    /* Few languages can change a string, and then only in a statement made for that. */
    const bool can_change = variable->label.field == FIELD_DEADENDS || begins_statement;
    return (effect == EFFECT_UNKNOWN && can_change) || (begins_statement && is_update);
}

/* In `deadends = set(deadends)`, the assignment does not replace what the variable holds. */
static void keep_if_reassigned(struct scanner *scanner, uint64_t name)
{
    for (struct frame *each = scanner->frames; each <= top(scanner); each++) {
        if (each->replaced.name == name)
            each->replaced.serial = 0;
    }
}

void note_derivation(struct scanner *scanner, const struct part *variable, struct place place)
{
    struct frame *frame = top(scanner);
    while (frame > scanner->frames && is_one_of(frame->bracket, "([") && !frame->replaced.name)
        frame--;
    if (!frame->replaced.name)
        return;
    pairing_derive(&scanner->pairing, variable, frame->replaced.name, place);
    if (frame->replaced.serial == variable->serial)
        frame->replaced.serial = 0;
}

/* Notes what becomes of a case's list or target here, and says what the expression gives. */
static enum effect follow_value(struct scanner *scanner, struct part *variable, struct place place,
                                bool begins_statement)
{
    const enum effect effect = effect_of_suffix(scanner->lexer.text, 0, variable->label.field);
    if (scanner->function_indent) /* a parameter hides it */
        return effect == EFFECT_KEEPS ? effect : EFFECT_READS;
    if (is_changed(scanner, variable, effect, begins_statement))
        pairing_derive(&scanner->pairing, variable, variable->label.name, place);
    if (alters(effect) || is_one_of(peek(scanner, " "), "+-|&"))
        note_derivation(scanner, variable, place);
    if (alters(effect))
        variable->change = place;
    return effect;
}

void follow_variable(struct scanner *scanner, const struct lexeme *lexeme, bool is_first,
                     bool is_lone)
{
    struct frame *frame = top(scanner);
    const int32_t next = peek(scanner, " ");
    struct part variable = pairing_variable(&scanner->pairing, lexeme->label.name);
    const bool is_list_name =
        lexeme->label.field == FIELD_DEADENDS || variable.label.field == FIELD_DEADENDS;
    const enum lexeme_kind last = scanner->last.kind;
    const bool begins_statement = !is_one_of(frame->bracket, "([") &&
                                  (last == LEX_LINE || last == LEX_SEMICOLON || last == LEX_OPEN) &&
                                  scanner->count == frame->first;
    if (begins_statement && is_list_name && is_one_of(next, ".+|<[")) {
        frame->is_changing = true;
        scanner->changed = variable.serial;
    }
    if (next == ',' && !frame->tuple_next && frame->tuple_size + 1 < COUNT_OF(frame->tuple) &&
        (begins_statement || (frame->tuple_size && last == LEX_COMMA)))
        frame->tuple[frame->tuple_size++] = lexeme->label;
    if (variable.kind == PART_NONE)
        return;

    frame->names_variable = true;
    keep_if_reassigned(scanner, lexeme->label.name);
    if (variable.label.field == FIELD_NONE) { /* it holds a call's result */
        push_part(scanner, variable, &lexeme->token);
        return;
    }
    const enum effect effect =
        follow_value(scanner, &variable, lexeme->token.place, begins_statement);
    const bool is_converted = effect == EFFECT_KEEPS && is_one_of(next, ".[");
    if (is_first && !begins_statement &&
        (is_lone || is_converted || (alters(effect) && frame->bracket == '(')))
        push_part(scanner, variable, &lexeme->token);
}
