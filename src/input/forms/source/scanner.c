/* Follows brackets, labels and statements, and turns lexemes into parts for grouping.h to settle.
 */
#include "input/forms/source/scanner.h"

#include "base/memory.h"
#include "input/forms/source/comments.h"
#include "input/forms/source/grouping.h"
#include "lock/code.h"

enum { PROSE = '/' }; /* the bracket of the whole text, and of a block comment */

/* An open bracket. Its elements are parted by commas. */
struct frame {
    char bracket;
    struct place place;
    struct label wrapper; /* the word in front of it */
    bool is_attached;     /* to that word, or to a bracket */
    bool is_declared;     /* that word follows another, its type, and so names a variable */
    bool unwraps;         /* the word makes a string, as String::from does */
    bool holds_deadends;
    uint64_t cases_before;

    size_t first, element; /* where the parts of its statement and of its element begin */
    struct token other; /* the first thing in it that is no code; its kind is TOKEN_END if none */
    struct token word;  /* the first word of the element, likewise */
    bool has_operator;
    bool is_changing;      /* the statement begins by doing something to a list's variable */
    struct label tuple[4]; /* the names before the = of `a, b = 1, 2` */
    uint32_t tuple_size, tuple_next;
    struct {
        uint64_t name, serial;
    } replaced;               /* the variable that the statement assigns to */
    struct label label, hint; /* awaiting a value; and a name that a later = may belong to */
    struct place label_place;
};

struct scanner {
    struct lexer lexer;
    struct lexeme last; /* the lexeme before this one */
    struct pairing pairing;
    struct comments comments;
    struct frame frames[MAX_NESTING + 1];
    uint32_t depth;
    struct part parts[(MAX_NESTING + 2) * MAX_GROUP_PARTS];
    size_t count;
    bool is_unbracketed; /* the newest part is deadends that run to the next label */
    bool is_in_table_row, has_ended;
    uint64_t changed;      /* the case whose list the statement may be changing, or 0 */
    lockdb_status failure; /* held back until the cases before it are handed out */
    lockdb_error cause;
};

static const struct label no_label = {.field = FIELD_NONE};

static struct frame *top(struct scanner *scanner)
{
    return &scanner->frames[scanner->depth];
}

static int32_t peek(struct scanner *scanner, const char *passed)
{
    struct text *text = scanner->lexer.text;
    return text_glyph(text, skip_markup(text, 0, passed)).c;
}

static void note_other(struct frame *frame, const struct token *token)
{
    if (frame->other.kind == TOKEN_END)
        frame->other = *token;
}

static void end_element(struct scanner *scanner)
{
    struct frame *frame = top(scanner);
    if (scanner->count == frame->element && frame->word.kind != TOKEN_END)
        note_other(frame, &frame->word);
    frame->element = scanner->count;
    frame->word.kind = TOKEN_END;
    frame->has_operator = false;
    frame->label = frame->hint = no_label;
}

static lockdb_status settle(struct scanner *scanner, bool is_bracket, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct group group = {scanner->parts + frame->first, scanner->count - frame->first, is_bracket};
    for (const struct part *part = group.parts; part < group.parts + group.count; part++) {
        if (frame->is_changing && part->is_telling && !part->is_prose &&
            part->label.field == FIELD_NONE)
            return fail_computed(&part->place, error);
    }
    TRY(group_settle(&scanner->pairing, &group, error));
    frame->element = scanner->count = frame->first + group.count;
    return LOCKDB_OK;
}

static lockdb_status end_statement(struct scanner *scanner, lockdb_error *error)
{
    end_element(scanner);
    TRY(settle(scanner, false, error));
    struct frame *frame = top(scanner);
    pairing_forget(&scanner->pairing, frame->replaced.serial, frame->replaced.name);
    frame->is_changing = false;
    frame->replaced.serial = frame->tuple_size = frame->tuple_next = 0;
    scanner->changed = 0;
    return LOCKDB_OK;
}

/* Whether the bracket so far holds codes and nothing else. */
static bool is_list(const struct scanner *scanner, const struct frame *frame)
{
    const struct part *only = &scanner->parts[frame->first];
    return frame->bracket != PROSE && frame->other.kind == TOKEN_END &&
           (scanner->count == frame->first ||
            (scanner->count == frame->first + 1 && only->kind == PART_CODES));
}

/* Codes that are written alike, one after the other, are one part. */
static lockdb_status merge_last_two(struct scanner *scanner, lockdb_error *error)
{
    const struct input_options *options = scanner->pairing.options;
    struct part *next = &scanner->parts[scanner->count - 1];
    struct part *run = next - 1;
    if (scanner->count != top(scanner)->first + 2 || top(scanner)->bracket == PROSE ||
        top(scanner)->other.kind != TOKEN_END || run->kind != PART_CODES ||
        next->kind != PART_CODES || next->count != 1 || run->wrapper != next->wrapper ||
        (run->bracket && (!run->wrapper || run->count > 1)) ||
        run->bracket != (run->count > 1 ? 0 : next->bracket) ||
        (next->bracket && next->bracket != '('))
        return LOCKDB_OK;
    lockdb_code code;
    if (token_code(&next->word, &options->lock, options->pad, &code, NULL) != LOCKDB_OK) {
        const struct token faulty = next->word;
        next->word = run->word;
        run->word = faulty;
    }
    struct text nothing = text_slice("", 0, next->place);
    const lockdb_status status =
        add_word(&nothing, &next->word, GAPS_LIST, options, &run->codes, error);
    run->word = status == LOCKDB_INVALID ? next->word : run->word; /* the first fault is told */
    run->bracket = 0;
    run->count++;
    run->is_telling |= next->is_telling;
    run->is_faulty |= next->is_faulty;
    top(scanner)->element = --scanner->count - 1;
    return status == LOCKDB_INVALID ? LOCKDB_OK : status;
}

/* Gives the newest part the label that awaits it. */
static lockdb_status bind_label(struct scanner *scanner, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct part *part = &scanner->parts[scanner->count - 1];
    struct label label = frame->label;
    frame->label = no_label;
    if (label.field == FIELD_DEADENDS && !part->bracket && part->kind == PART_CODES)
        return fail_computed(&frame->label_place, error);
    if (label.field == FIELD_DEADENDS ? !part->bracket
                                      : part->kind == PART_CODES && part->count != 1)
        label.field = FIELD_NONE;
    if (label.field == FIELD_NONE && !label.name)
        return merge_last_two(scanner, error);
    part->label = label;
    part->is_prose &= label.field == FIELD_NONE && !label.is_assignment;
    part->place = label.field == FIELD_NONE ? part->place : frame->label_place;
    return is_answer(label.field) && frame->bracket == PROSE && !frame->tuple_next
               ? end_statement(scanner, error)
               : LOCKDB_OK;
}

static lockdb_status make_room(struct scanner *scanner, lockdb_error *error)
{
    const struct frame *frame = top(scanner);
    if (scanner->count - frame->first >= MAX_GROUP_PARTS)
        TRY(settle(scanner, frame->bracket != PROSE, error));
    return scanner->count - frame->first >= MAX_GROUP_PARTS ? settle(scanner, false, error)
                                                            : LOCKDB_OK;
}

static struct part *push(struct scanner *scanner, struct part part, const struct token *word)
{
    part.word = *word;
    part.place = word->place;
    part.last_line = word->place.line;
    scanner->parts[scanner->count] = part;
    return &scanner->parts[scanner->count++];
}

static lockdb_status take_code(struct scanner *scanner, const struct lexeme *lexeme,
                               lockdb_error *error)
{
    const struct input_options *options = scanner->pairing.options;
    const enum lexeme_kind last = scanner->last.kind;
    struct frame *frame = top(scanner);
    struct part *part = push(
        scanner, (struct part){.kind = PART_CODES, .label = no_label, .count = 1}, &lexeme->token);
    lockdb_code code;
    const bool is_code =
        token_code(&part->word, &options->lock, options->pad, &code, NULL) == LOCKDB_OK;
    part->is_telling = is_code && code != options->lock.start;
    part->is_prose = frame->bracket == PROSE &&
                     ((frame->word.kind != TOKEN_END && last != LEX_CLOSE) || last == LEX_EQUALS ||
                      last == LEX_MARK || last == LEX_LABEL || last == LEX_OPEN ||
                      (scanner->count > frame->first + 1 && part[-1].is_prose));
    part->is_faulty =
        !is_code && part->word.digits >= 3 && part->word.glyphs >= options->lock.wheels;
    part->is_doubtful = !is_code && !scanner->lexer.text->open_quote && part->word.digits < 3;
    if (frame->has_operator && frame->label.field == FIELD_NONE)
        part->is_computed = true;
    TRY(bind_label(scanner, error));
    part = &scanner->parts[scanner->count - 1];
    if (scanner->count == frame->first + 1 && part->count > 1 && is_code &&
        scanner->lexer.text->open_quote) {
        const size_t before = part->codes.count;
        TRY(add_fast_codes(scanner->lexer.text, GAPS_JSON, options, &part->codes, error));
        for (size_t i = before; i < part->codes.count && !part->is_telling; i++)
            part->is_telling = part->codes.items[i] != options->lock.start;
    }
    return LOCKDB_OK;
}

static lockdb_status take_number(struct scanner *scanner, const struct lexeme *lexeme,
                                 lockdb_error *error)
{
    struct frame *frame = top(scanner);
    const enum lexeme_kind last = scanner->last.kind;
    const bool is_compared = last == LEX_EQUALS || peek(scanner, " ") == '=';
    const int32_t next = peek(scanner, " \"'");
    note_other(frame, &lexeme->token);
    /* A number in a sum, a comparison or a sentence is no answer, nor is a counter's first value.
     */
    const bool is_bare =
        last != LEX_OPERATOR && last != LEX_MARK && !frame->has_operator &&
        (is_compared || next == TEXT_END || is_one_of(next, ",;)]}\n#|") ||
         is_comment_at(scanner->lexer.text, text_skip(scanner->lexer.text, 0, " ")));
    if (is_answer(frame->label.field)
            ? frame->label.is_counter && frame->label.is_assignment && is_word(&lexeme->token, "0")
            : !is_bare) {
        frame->label = no_label;
        return LOCKDB_OK;
    }
    push(scanner,
         (struct part){.kind = PART_NUMBER,
                       .label = no_label,
                       .is_compared = is_compared,
                       .is_alone = last == LEX_LINE},
         &lexeme->token);
    return bind_label(scanner, error);
}

/* Whether a method that keeps a list's codes, such as .clone or .toArray, stands at `offset`. */
static bool converts_at(struct text *text, size_t offset)
{
    static const char *const methods[] = {".to", ".into",  ".iter", ".map",   ".collect",
                                          ".as", ".clone", ".copy", ".stream"};
    bool converts = false;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        converts |= text_match(text, offset, methods[i]) > 0;
    return converts;
}

static lockdb_status take_word(struct scanner *scanner, const struct lexeme *lexeme,
                               lockdb_error *error)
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

    const struct part variable = pairing_variable(&scanner->pairing, lexeme->label.name);
    for (struct frame *each = scanner->frames; variable.kind && each <= frame; each++) {
        if (each->replaced.name == lexeme->label.name) /* as in `deadends = set(deadends)` */
            each->replaced.serial = 0;
    }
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

    if (frame->is_changing && variable.kind && text_match(text, text_skip(text, 0, " "), "+="))
        return fail_computed(&lexeme->token.place, error);
    if (variable.kind && (variable.label.field == FIELD_NONE ||
                          (is_first && !begins_statement && (is_lone || converts_at(text, 0)))))
        push(scanner, variable, &lexeme->token);
    return LOCKDB_OK;
}

static lockdb_status take_label(struct scanner *scanner, const struct lexeme *lexeme)
{
    struct frame *frame = top(scanner);
    struct text *text = scanner->lexer.text;
    /* In `deadends: Vec<String> = ...` and `string deadends[] = ...`, the name came earlier. */
    const bool is_late = lexeme->label.field == FIELD_NONE && lexeme->label.is_assignment &&
                         (frame->hint.field != FIELD_NONE || !lexeme->label.name) &&
                         scanner->count == frame->element;
    const struct label label = is_late ? frame->hint : lexeme->label;
    note_other(frame, &lexeme->token);
    end_element(scanner);
    frame->label = label;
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
        push(scanner,
             (struct part){.kind = PART_CODES,
                           .label = label,
                           .bracket = ' ',
                           .wrapper = item != value,
                           .is_telling = true},
             &lexeme->token);
        frame->label = no_label;
    }
    return LOCKDB_OK;
}

/* Unbracketed deadends run to the next label or the end; a YAML list runs to any key. */
static lockdb_status take_unbracketed(struct scanner *scanner, lockdb_error *error)
{
    struct text *text = scanner->lexer.text;
    struct part *part = &scanner->parts[scanner->count - 1];
    const bool is_yaml = part->wrapper;
    struct label label;
    struct token token;
    if (label_at(text, text_skip(text, 0, " ,;\"'`*->"), &label) &&
        (is_yaml || label.field != FIELD_NONE)) {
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

static lockdb_status open_frame(struct scanner *scanner, const struct lexeme *lexeme,
                                lockdb_error *error)
{
    if (scanner->depth == MAX_NESTING)
        return fail_too_deep(&lexeme->token.place, error);
    const struct frame *outer = top(scanner);
    const struct lexeme *last = &scanner->last;
    const char bracket = lexeme->token.text[0];
    scanner->frames[++scanner->depth] = (struct frame){
        .bracket = bracket,
        .place = lexeme->token.place,
        .wrapper = last->kind == LEX_WORD ? last->label : no_label,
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
        .cases_before = scanner->pairing.begun,
        .first = scanner->count,
        .element = scanner->count,
        .label = no_label,
        .hint = no_label,
    };
    return LOCKDB_OK;
}

/* Whether an operator, an index or a method that is no mere conversion follows a list. */
static bool computes_further(struct text *text)
{
    const size_t at = text_skip(text, 0, " ");
    const size_t dot = text_skip(text, 0, " \n");
    struct label label;
    if (text_byte(text, dot) == '.' && is_ascii_letter(text_byte(text, dot + 1)))
        return !converts_at(text, dot) &&
               !(label_at(text, dot + 1, &label) && label.field != FIELD_NONE);
    const size_t sign = text_byte(text, dot) == '+' ? dot : at;
    const size_t operand = text_skip(text, sign + 1, " +|&");
    const int32_t first =
        is_one_of(text_byte(text, sign), "+|&-^") ? text_glyph(text, operand).c : TEXT_END;
    const bool is_name =
        is_name_part(first) && !is_digit(first) && !label_at(text, operand, &label);
    return text_byte(text, 0) == '[' || text_match(text, at, "if ") || is_one_of(first, "[{") ||
           (is_name && text->at[sign] != '-');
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
        push(scanner, (struct part){.kind = PART_CODES, .label = no_label}, &closer->token);
    }
    struct part *part = &scanner->parts[scanner->count - 1];
    part->last_line = closer->token.place.line;
    if (!part->bracket && !(inner->unwraps && part->count == 1)) {
        part->bracket = inner->bracket;
        part->wrapper = inner->wrapper.name;
        part->place = inner->place;
        part->is_prose = frame->bracket == PROSE && frame->word.kind != TOKEN_END &&
                         !inner->is_attached && inner->bracket == '(';
    } else if (part->bracket == '(' && inner->bracket != '(') {
        part->bracket = inner->bracket; /* the inner one only wrapped the code */
    }
    part->is_computed |= frame->has_operator ||
                         (part->bracket && !scanner->is_in_table_row && computes_further(text));
    if (part->is_computed && part->is_telling && (part->bracket != '(' || part->count > 1))
        return fail_computed(&part->place, error);
    if (!frame->label.name && frame->label.field == FIELD_NONE &&
        (inner->wrapper.field < FIELD_EXPECTED || inner->is_declared)) {
        frame->label = inner->wrapper; /* as in `string target("0202")` */
        frame->label_place = inner->place;
    }
    return bind_label(scanner, error);
}

static lockdb_status close_frame(struct scanner *scanner, const struct lexeme *lexeme,
                                 lockdb_error *error)
{
    const char closer = lexeme->token.text[0];
    const bool ends_comment = closer == '*';
    uint32_t depth = scanner->depth;
    while (ends_comment && scanner->frames[depth].bracket != PROSE)
        depth--;
    if (depth == 0 || (top(scanner)->bracket == PROSE && !ends_comment))
        return LOCKDB_OK;
    for (; ends_comment && scanner->depth >= depth; scanner->depth--)
        TRY(end_statement(scanner, error));
    if (ends_comment)
        return LOCKDB_OK;

    end_element(scanner);
    const struct frame inner = *top(scanner);
    const bool has_only_codes = is_list(scanner, &inner);
    /* Prose may pair brackets as it likes, as in [0, 10). */
    if ((has_only_codes || inner.holds_deadends) && scanner->count > inner.first &&
        closer != closer_of(inner.bracket))
        return fail_unpaired(&lexeme->token, error);
    if (inner.holds_deadends && inner.other.kind != TOKEN_END)
        return token_code(&inner.other, scanner->lexer.lock, false, &(lockdb_code){0}, error) ==
                       LOCKDB_OK
                   ? fail_computed(&inner.place, error)
                   : LOCKDB_INVALID;
    if (!has_only_codes)
        TRY(settle(scanner, true, error));
    scanner->depth--;
    struct frame *frame = top(scanner);
    if (has_only_codes)
        return take_list(scanner, &inner, lexeme, error);

    for (struct part *part = &scanner->parts[inner.first]; part < &scanner->parts[scanner->count];
         part++) {
        struct held_case *held = pairing_case(&scanner->pairing, part->serial);
        if (frame->label.field == FIELD_DEADENDS &&
            (part->is_telling || (held && held->serial > inner.cases_before)))
            return fail_computed(&frame->label_place, error);
        if (held && frame->label.is_assignment && held->is_called &&
            part->label.field == FIELD_NONE)
            held->result = frame->label.name;
        if (held && part->label.name && inner.bracket == '{')
            part->label.field = FIELD_NONE; /* a variable's use does not reach out of its block */
        part->is_computed = true;           /* it went into something with other values */
        if (part->kind == PART_NUMBER && inner.bracket == '[' &&
            scanner->count == inner.first + 1 &&
            (inner.is_attached || is_name_part(text_byte(scanner->lexer.text, 0))))
            scanner->count--; /* an index or a size */
    }
    if (scanner->count > inner.first)
        note_other(frame, &lexeme->token);
    return LOCKDB_OK;
}

static lockdb_status take_line_end(struct scanner *scanner, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    const enum lexeme_kind last = scanner->last.kind;
    if (scanner->is_in_table_row) {
        scanner->is_in_table_row = false;
        return end_statement(scanner, error);
    }
    /* Code never leaves a parenthesis open over a blank line; prose does. */
    if (last == LEX_LINE && frame->bracket == '(' && scanner->count == frame->first &&
        frame->other.kind != TOKEN_END) {
        scanner->depth--;
        return LOCKDB_OK;
    }
    const bool awaits_value =
        (frame->label.name || frame->label.field != FIELD_NONE) && frame->word.kind == TOKEN_END;
    if (last == LEX_COMMA || last == LEX_OPERATOR || awaits_value || is_list(scanner, frame) ||
        (frame->bracket != PROSE &&
         (last == LEX_EQUALS || is_one_of(peek(scanner, " \n"), ",.)]}{"))))
        return LOCKDB_OK;
    return end_statement(scanner, error);
}

static lockdb_status take_end(struct scanner *scanner, lockdb_error *error)
{
    for (;; scanner->depth--) {
        const struct frame *frame = top(scanner);
        if (frame->bracket != PROSE &&
            (scanner->count > frame->first || frame->holds_deadends ||
             frame[-1].label.field == FIELD_DEADENDS ||
             (frame->bracket != '(' && scanner->pairing.begun > frame->cases_before)))
            return fail_never_closed(&frame->place, error);
        TRY(end_statement(scanner, error));
        if (scanner->depth == 0)
            break;
    }
    scanner->has_ended = true;
    return LOCKDB_OK;
}

static lockdb_status take_lexeme(struct scanner *scanner, struct lexeme *lexeme,
                                 lockdb_error *error)
{
    struct frame *frame = top(scanner);
    if (lexeme->kind == LEX_OPERATOR && lexeme->token.text[0] == '|' &&
        (lexeme->before == '\n' || scanner->is_in_table_row)) {
        scanner->is_in_table_row = true; /* of Markdown */
        lexeme->kind = LEX_COMMA;
    }
    if (frame->word.kind != TOKEN_END && (lexeme->kind == LEX_CODE || lexeme->kind == LEX_NUMBER) &&
        !is_name_part(lexeme->before))
        frame->label = no_label; /* words came first, so this is not its value */
    switch (lexeme->kind) {
    case LEX_CODE:
        return is_answer(frame->label.field) ? take_number(scanner, lexeme, error)
                                             : take_code(scanner, lexeme, error);
    case LEX_NUMBER:
        return take_number(scanner, lexeme, error);
    case LEX_WORD:
        return take_word(scanner, lexeme, error);
    case LEX_LABEL:
        return take_label(scanner, lexeme);
    case LEX_OPEN:
        return open_frame(scanner, lexeme, error);
    case LEX_CLOSE:
        return close_frame(scanner, lexeme, error);
    case LEX_LINE:
        return take_line_end(scanner, error);
    case LEX_END:
        return take_end(scanner, error);
    case LEX_SEMICOLON:
        return frame->holds_deadends ? LOCKDB_OK : end_statement(scanner, error);
    case LEX_COMMA:
        end_element(scanner);
        if (frame->tuple_next && frame->tuple_next < frame->tuple_size) {
            frame->label = frame->tuple[frame->tuple_next++];
            frame->label.is_assignment = true;
        }
        return LOCKDB_OK;
    case LEX_COMMENT:
        /* Python's // may hide the end of a bracket. */
        while (is_one_of(top(scanner)->bracket, "([") && scanner->count == top(scanner)->first &&
               top(scanner)->word.kind != TOKEN_END &&
               top(scanner)->place.line == lexeme->token.place.line)
            scanner->depth--;
        return comments_take(&scanner->comments, scanner->lexer.text, error);
    case LEX_MARK:
        return LOCKDB_OK;
    default:
        frame->has_operator |= lexeme->kind == LEX_OPERATOR && scanner->last.kind != LEX_LINE;
        note_other(frame, &lexeme->token);
        return LOCKDB_OK;
    }
}

static lockdb_status scan(struct scanner *scanner, lockdb_error *error)
{
    const struct frame *frame = top(scanner);
    if (scanner->is_unbracketed)
        return take_unbracketed(scanner, error);
    struct lexeme lexeme;
    const bool wants_code = frame->holds_deadends ||
                            (frame->label.field != FIELD_NONE && frame->word.kind == TOKEN_END) ||
                            (scanner->pairing.options->pad && is_quote(peek(scanner, " ")));
    TRY(make_room(scanner, error));
    TRY(lexer_next(&scanner->lexer, wants_code, &lexeme, error));
    TRY(take_lexeme(scanner, &lexeme, error));
    /* Comments and emphasis stand between anything. */
    if (lexeme.kind != LEX_COMMENT && !(lexeme.kind == LEX_MARK && lexeme.token.length == 1 &&
                                        is_one_of(lexeme.token.text[0], "*`\\\"'!&@")))
        scanner->last = lexeme;
    return LOCKDB_OK;
}

struct scanner *scanner_new(struct text *text, const struct input_options *options)
{
    struct scanner *scanner = allocate_zeroed(1, sizeof *scanner);
    if (scanner) {
        scanner->lexer = (struct lexer){.text = text, .lock = &options->lock, .last_glyph = '\n'};
        scanner->pairing.options = scanner->comments.options = options;
        scanner->frames[0] = (struct frame){.bracket = PROSE, .label = no_label, .hint = no_label};
    }
    return scanner;
}

void scanner_free(struct scanner *scanner)
{
    if (!scanner)
        return;
    for (size_t i = 0; i < scanner->count; i++)
        free(scanner->parts[i].codes.items);
    pairing_free(&scanner->pairing);
    free(scanner->comments.kept.items);
    free(scanner);
}

/* The cases that may go out now, and the first that a part on the stack still refers to. */
static lockdb_status release(struct scanner *scanner, struct draft *draft, bool *found,
                             lockdb_error *error)
{
    struct pairing *pairing = &scanner->pairing;
    uint64_t settled = pairing->begun - MIN(pairing->begun, HELD_CASES / 2);
    uint64_t in_use = scanner->changed ? scanner->changed : UINT64_MAX;
    for (size_t i = 0; i < scanner->count; i++)
        in_use = scanner->parts[i].serial ? MIN(in_use, scanner->parts[i].serial) : in_use;
    const struct held_case *last = pairing_case(pairing, pairing->begun);
    const bool is_whole = last && last->of[FIELD_DEADENDS].kind &&
                          (last->of[FIELD_TARGET].kind || scanner->count > 0);
    if (scanner->has_ended)
        settled = pairing->begun;
    else if (scanner->failure != LOCKDB_OK) /* which may have cut a case short, or spoiled it */
        settled = MIN(pairing->begun - (last && !is_whole), in_use - 1);
    return pairing_release(pairing, settled, in_use, draft, found, error);
}

lockdb_status scanner_next(struct scanner *scanner, struct draft *draft, bool *found,
                           lockdb_error *error)
{
    for (*found = false;;) {
        TRY(release(scanner, draft, found, error));
        if (*found) {
            comments_pass_over(&scanner->comments);
            return LOCKDB_OK;
        }
        TRY(error_pass_on(scanner->failure, &scanner->cause, error));
        if (scanner->has_ended && !comments_reread(&scanner->comments, &scanner->lexer))
            return LOCKDB_OK;
        scanner->has_ended = false;
        TRY(text_pace(scanner->lexer.text));
        scanner->failure = scan(scanner, &scanner->cause);
    }
}
