/* Brackets. One that closes on codes alone is a list; any other is a call, a row or a block. */
#include "cli/input/source/scanner.h"

lockdb_status open_frame(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    if (scanner->depth == MAX_NESTING)
        return fail_too_deep(&lexeme->token.place, error);
    const struct frame *outer = top(scanner);
    const struct lexeme *last = &scanner->last;
    const bool is_string = lexeme->token.text[0] == STRING_BEGIN;
    const char bracket = (char)(is_string ? PROSE : lexeme->token.text[0]);
    if (is_string)
        note_other(top(scanner), &lexeme->token);
    else if (bracket == PROSE)
        take_remark(scanner);
    scanner->frames[++scanner->depth] = (struct frame){
        .bracket = bracket,
        .place = lexeme->token.place,
        .wrapper = last->kind == LEX_WORD ? last->label : no_label,
        .callee = last->kind == LEX_WORD && lexeme->before != ' ' && bracket == '('
                      ? last->token
                      : (struct token){.kind = TOKEN_END},
        .is_attached = is_name_part(lexeme->before) || is_one_of(lexeme->before, ")]"),
        .is_declared = bracket == '{' && last->kind == LEX_WORD && last->before == ' ' &&
                       outer->bracket != '(' && outer->word.kind != TOKEN_END &&
                       outer->word.place.column < last->token.place.column &&
                       !is_word(&outer->word, "new"),
        .unwraps = bracket == '(' && last->kind == LEX_WORD &&
                   (is_word(&last->token, "string") || is_word(&last->token, "from") ||
                    is_word(&last->token, "str")),
        .holds_deadends = bracket != PROSE && outer->label.field == FIELD_DEADENDS &&
                          outer->word.kind == TOKEN_END && last->kind != LEX_CLOSE &&
                          (is_digit(peek(scanner, " \n")) || is_quote(peek(scanner, " \n"))),
        .is_string = is_string,
        .is_negated = bracket == '(' && outer->is_negated,
        .cases_before = scanner->pairing.begun,
        .first = scanner->count,
        .element = scanner->count,
        .label = no_label,
        .hint = no_label,
    };
    return LOCKDB_OK;
}

/* Whether an operator, or a method that adds codes, follows a list. */
static bool computes_further(struct text *text)
{
    const size_t at = text_skip(text, 0, " ");
    const size_t below = text_skip(text, 0, " \n");
    struct label label;
    if (text_byte(text, below) == '.') {
        const size_t name = name_at(text, below + 1, &label);
        return text_match(text, below, ".concat") ||
               (label.field == FIELD_NONE && text_byte(text, name) == '(' &&
                is_quote(text_glyph(text, text_skip(text, name, "([{ ")).c));
    }
    const size_t sign = text_byte(text, below) == '+' ? below : at;
    const size_t operand = text_skip(text, sign + 1, " +|&");
    const int32_t first =
        is_one_of(text_byte(text, sign), "+|&-^") ? text_glyph(text, operand).c : TEXT_END;
    const bool is_name =
        is_name_part(first) && !is_digit(first) && !label_at(text, operand, &label);
    return text_match(text, at, "if ") || is_one_of(first, "[{") ||
           (is_name && text->at[sign] != '-');
}

/* What the call that a bracket belongs to does to a value in it. target("0202") is a label. */
static enum effect effect_of_bracket(const struct frame *frame, enum field field)
{
    const bool is_call = frame->callee.kind != TOKEN_END && frame->wrapper.field == FIELD_NONE;
    return is_call ? effect_of_call(&frame->callee, field) : EFFECT_KEEPS;
}

/* Notes what may change the codes of a bracket that has just closed. */
static void note_changes(struct scanner *scanner, const struct frame *inner, struct part *part)
{
    const bool is_list = part->bracket && (part->bracket != '(' || part->count > 1);
    const enum field field =
        is_list || inner->bracket != '(' || part->count > 1 ? FIELD_DEADENDS : FIELD_TARGET;
    /* Any call may make a list of codes, but one that takes a whole list may do anything. */
    if (is_list && alters(effect_of_bracket(inner, field)))
        part->change = inner->place;
    if (field == FIELD_TARGET && alters(effect_of_bracket(inner, field)))
        part->is_wrapped_oddly = true;
    if (part->has_real_code && effect_of_suffix(scanner->lexer.text, 0, field) != EFFECT_KEEPS)
        part->change = scanner->lexer.text->place;
}

/* Makes a list of a bracket that held only codes. */
static lockdb_status take_list(struct scanner *scanner, const struct frame *inner,
                               const struct lexeme *closer, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct text *text = scanner->lexer.text;
    if (scanner->count == inner->first) {
        /* Not the brackets of a call, or of a type such as String[] or []string. */
        if (inner->bracket == '(' ||
            (inner->bracket == '[' &&
             (inner->is_attached || is_name_part(text_byte(text, 0)) || peek(scanner, " ") == '{')))
            return LOCKDB_OK;
        push_part(scanner, (struct part){.kind = PART_CODES, .label = no_label}, &closer->token);
    }
    struct part *part = &scanner->parts[scanner->count - 1];
    part->last_line = closer->token.place.line;
    note_changes(scanner, inner, part);
    if (!part->bracket && !(inner->unwraps && part->count == 1)) {
        part->bracket = inner->bracket;
        part->item_wrapper = part->wrapper;
        part->wrapper = inner->wrapper.name;
        part->place = inner->place;
        part->is_prose = frame->bracket == PROSE && frame->word.kind != TOKEN_END &&
                         !inner->is_attached && inner->bracket == '(';
    } else if (part->bracket == '(' && inner->bracket != '(') {
        part->bracket = inner->bracket; /* the inner one only wrapped the code */
        part->item_wrapper = part->wrapper;
    }
    part->is_computed |= frame->has_operator || (part->bracket && computes_further(text));
    if (part->is_computed && part->has_real_code && (part->bracket != '(' || part->count > 1))
        return fail_computed(&part->place, error);
    if (!frame->label.name && frame->label.field == FIELD_NONE &&
        (inner->wrapper.field < FIELD_EXPECTED || inner->is_declared)) {
        frame->label = inner->wrapper; /* as in `string target("0202")` */
        frame->label_place = inner->place;
    }
    return bind_label(scanner, error);
}

/* A list or a target that a call has made no case of comes out of it as whatever that gives. */
static void pass_through_call(struct scanner *scanner, const struct frame *inner, struct part *part)
{
    const bool is_variable =
        part->kind == PART_CASE && part->label.name && part->label.field != FIELD_NONE;
    if (!is_variable && part->kind != PART_CODES)
        return;
    const bool is_list = is_variable ? part->label.field == FIELD_DEADENDS : part->bracket != 0;
    const enum field field = is_list ? FIELD_DEADENDS : FIELD_TARGET;
    enum effect effect = effect_of_bracket(inner, field);
    if (effect == EFFECT_KEEPS && inner->callee.kind != TOKEN_END)
        effect = scanner->count > inner->first + 1 && is_list && part[1].kind == PART_NUMBER
                     ? EFFECT_DERIVES /* as in copyOf(deadends, 2) */
                     : effect_of_suffix(scanner->lexer.text, 0, field);
    if (alters(effect) && (is_variable || is_list))
        part->change = inner->place;
    if (alters(effect) && is_variable && !scanner->function_indent)
        note_derivation(scanner, part, inner->place);
    if (effect == EFFECT_READS && is_variable)
        *part = (struct part){.label = no_label};
}

/* For one that has no label of its own. */
static void pass_number_out(struct scanner *scanner, const struct frame *inner, struct part *part)
{
    const struct label *outer = &top(scanner)->label;
    if (inner->bracket == '[' && outer->field == FIELD_NONE && !outer->is_assignment &&
        scanner->count == inner->first + 1)
        part->label.name = outer->name; /* as in "ids": [7] */
    if (inner->bracket == '{' && !inner->is_attached)
        part->kind = PART_NONE; /* what a block gives, as the body of a stub does */
}

/* What a bracket of mixed things could not use goes on to the one around it. */
static lockdb_status pass_parts_out(struct scanner *scanner, const struct frame *inner,
                                    const struct lexeme *lexeme, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    for (struct part *part = &scanner->parts[inner->first]; part < &scanner->parts[scanner->count];
         part++) {
        struct held_case *held = pairing_case(&scanner->pairing, part->serial);
        if (frame->label.field == FIELD_DEADENDS &&
            (part->has_real_code || (held && held->serial > inner->cases_before)))
            return fail_computed(&frame->label_place, error);
        const bool is_result = held && held->is_called && part->label.field == FIELD_NONE;
        if (is_result && frame->label.is_assignment)
            held->result = frame->label.name;
        if (is_result && inner->bracket == '(' && inner->is_attached)
            note_call(scanner, held->serial, lexeme->token.place.line);
        if (part->kind == PART_NUMBER && !part->label.name)
            pass_number_out(scanner, inner, part);
        pass_through_call(scanner, inner, part);
        if (held && part->label.name && inner->bracket == '{')
            part->label.field = FIELD_NONE; /* a variable's use does not reach out of its block */
        part->is_computed = true;           /* it went into something with other values */
        if (part->kind == PART_NUMBER && inner->bracket == '[' &&
            scanner->count == inner->first + 1 &&
            (inner->is_attached || is_name_part(text_byte(scanner->lexer.text, 0))))
            scanner->count--; /* an index or a size */
    }
    if (scanner->count > inner->first)
        note_other(frame, &lexeme->token);
    return LOCKDB_OK;
}

/* The end of a comment or a string also ends whatever is still open inside it. */
static lockdb_status close_prose(struct scanner *scanner, const struct lexeme *closer,
                                 lockdb_error *error)
{
    const bool is_string = closer->token.text[0] == STRING_END;
    const struct frame *opener = top(scanner);
    while (opener > scanner->frames && (is_string ? !opener->is_string : opener->bracket != PROSE))
        opener--;
    if (opener == scanner->frames || opener->is_string != is_string)
        return LOCKDB_OK;
    for (; top(scanner) >= opener; scanner->depth--)
        TRY(end_statement(scanner, error));
    /* A string with one case may have its answer under another key. */
    if (is_string && scanner->pairing.begun == opener->cases_before + 1)
        push_part(
            scanner,
            (struct part){.kind = PART_CASE, .label = no_label, .serial = scanner->pairing.begun},
            &closer->token);
    return LOCKDB_OK;
}

/* After a closing parenthesis: whether that held the parameters of a function. */
static bool defines_function(struct scanner *scanner)
{
    struct text *text = scanner->lexer.text;
    const size_t end = text_line_end(text, 0, MAX_TOKEN_BYTES);
    const bool opens_block =
        memchr(text->at, '{', end) || text_byte(text, text_skip(text, end, " \n")) == '{';
    return is_word(&scanner->line_start, "def") ||
           (opens_block && !controls_flow(&scanner->line_start));
}

lockdb_status close_frame(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error)
{
    const char closer = lexeme->token.text[0];
    if (closer == '*' || closer == STRING_END)
        return close_prose(scanner, lexeme, error);
    if (top(scanner)->bracket == PROSE)
        return LOCKDB_OK;

    end_element(scanner);
    const struct frame inner = *top(scanner);
    const bool has_only_codes = holds_only_codes(scanner, &inner);
    /* Prose may pair brackets as it likes, as in [0, 10). */
    if ((has_only_codes || inner.holds_deadends) && scanner->count > inner.first &&
        closer != closer_of(inner.bracket))
        return fail_unpaired(&lexeme->token, error);
    if (inner.holds_deadends && inner.other.kind != TOKEN_END)
        return token_code(&inner.other, scanner->lexer.lock, false, &(lockdb_code){0}, error) ==
                       LOCKDB_OK
                   ? fail_computed(&inner.place, error)
                   : LOCKDB_INVALID;
    if (inner.bracket == '(' && inner.names_variable && !scanner->function_indent &&
        defines_function(scanner))
        scanner->function_indent = scanner->indent;
    if (!has_only_codes)
        TRY(group_parts(scanner, true, error));
    scanner->depth--;
    if (has_only_codes)
        return take_list(scanner, &inner, lexeme, error);

    return pass_parts_out(scanner, &inner, lexeme, error);
}
