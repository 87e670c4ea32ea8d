/* Takes each lexeme to the code that knows it, ends statements, and hands out finished cases. */
#include "cli/input/source/scanner.h"

static lockdb_status take_line_end(struct scanner *scanner, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    const enum lexeme_kind last = scanner->last.kind;
    /* Code never leaves a parenthesis open over a blank line; prose does. */
    if (last == LEX_LINE && frame->bracket == '(' && scanner->count == frame->first &&
        frame->other.kind != TOKEN_END) {
        scanner->depth--;
        return LOCKDB_OK;
    }
    const bool awaits_value =
        (frame->label.name || frame->label.field != FIELD_NONE) && frame->word.kind == TOKEN_END;
    const bool is_in_bracket = frame->bracket != PROSE;
    const bool has_case =
        scanner->count > frame->first && scanner->parts[scanner->count - 1].kind == PART_CASE;
    const bool is_compared = (is_in_bracket || has_case) &&
                             (last == LEX_EQUALS || (has_case && peek(scanner, " \n") == '='));
    if (last == LEX_COMMA || last == LEX_OPERATOR || awaits_value || is_compared ||
        holds_only_codes(scanner, frame) ||
        (is_in_bracket && is_one_of(peek(scanner, " \n"), ",.)]}{")))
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

/* A function's body is what is indented further than its first line. */
static void begin_line(struct scanner *scanner, const struct lexeme *first)
{
    const uint64_t column = first->token.place.column;
    if (top(scanner)->bracket == '(' || is_word(&first->token, "{"))
        return;
    scanner->indent = column;
    scanner->line_start = first->token;
    if (column <= scanner->function_indent)
        scanner->function_indent = 0;
}

static lockdb_status take_lexeme(struct scanner *scanner, struct lexeme *lexeme,
                                 lockdb_error *error)
{
    struct frame *frame = top(scanner);
    if (scanner->last.kind == LEX_LINE && lexeme->kind != LEX_LINE && lexeme->kind != LEX_COMMENT)
        begin_line(scanner, lexeme);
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
        return take_label(scanner, lexeme, error);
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
        take_remark(scanner);
        return comments_take(&scanner->comments, scanner->lexer.text, error);
    case LEX_MARK:
        note_negation(scanner, lexeme);
        return LOCKDB_OK;
    default:
        frame->has_operator |= lexeme->kind == LEX_OPERATOR && scanner->last.kind != LEX_LINE;
        note_other(frame, &lexeme->token);
        return LOCKDB_OK;
    }
}

/* JSON comes as objects, alone or in one array, or as an array of strings that begins a line. */
static bool may_meet_json(struct scanner *scanner)
{
    struct text *text = scanner->lexer.text;
    if (!text->stream || text->open_quote || scanner->depth > (scanner->frames[1].bracket == '['))
        return false;
    const size_t at = text_skip(text, 0, " ");
    return text_byte(text, at) == '{' || (text_byte(text, at) == '[' && scanner->depth == 0 &&
                                          scanner->lexer.last_glyph == '\n' &&
                                          text_byte(text, text_skip(text, at + 1, " \n")) == '"');
}

static void note_first_code(struct scanner *scanner)
{
    struct text *text = scanner->lexer.text;
    const bool saw_end = text->saw_end;
    const size_t length = text_line_end(text, 0, DETECT_BYTES);
    text->saw_end = saw_end; /* looking ahead to the end is not reaching it */
    look_for_first_code(scanner->first_code, text, length, scanner->lexer.lock);
    if (scanner->first_code->place.line > 0 || scanner->pairing.begun > 0)
        scanner->first_code = NULL;
}

static lockdb_status scan(struct scanner *scanner, lockdb_error *error)
{
    const struct frame *frame = top(scanner);
    if (scanner->is_unbracketed)
        return take_unbracketed(scanner, error);
    if (scanner->first_code && scanner->last.kind == LEX_LINE)
        note_first_code(scanner);
    if (may_meet_json(scanner))
        unfold_strings(scanner->lexer.text);
    struct lexeme lexeme;
    const bool wants_code = frame->holds_deadends ||
                            (frame->label.field != FIELD_NONE && frame->word.kind == TOKEN_END) ||
                            (scanner->pairing.options->pad && is_quote(peek(scanner, " ")));
    TRY(make_room_for_part(scanner, error));
    TRY(lexer_next(&scanner->lexer, wants_code, &lexeme, error));
    TRY(take_lexeme(scanner, &lexeme, error));
    /* Comments and emphasis stand between anything. */
    if (lexeme.kind != LEX_COMMENT && !(lexeme.kind == LEX_MARK && lexeme.token.length == 1 &&
                                        is_one_of(lexeme.token.text[0], "*`\\\"'!&@")))
        scanner->last = lexeme;
    return LOCKDB_OK;
}

struct scanner *scanner_new(struct text *text, const struct input_options *options,
                            struct first_code *first_code)
{
    struct scanner *scanner = allocate_zeroed(1, sizeof *scanner);
    if (scanner) {
        scanner->lexer = (struct lexer){.text = text, .lock = &options->lock, .last_glyph = '\n'};
        scanner->pairing.options = scanner->comments.options = options;
        scanner->first_code = first_code;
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
    if (pairing->released == pairing->begun)
        return LOCKDB_OK;
    uint64_t final = pairing->begun - MIN(pairing->begun, HELD_CASES / 2);
    uint64_t in_use = scanner->changed ? scanner->changed : UINT64_MAX;
    for (size_t i = 0; i < scanner->count; i++)
        in_use = scanner->parts[i].serial ? MIN(in_use, scanner->parts[i].serial) : in_use;
    const struct held_case *last = pairing_case(pairing, pairing->begun);
    const bool is_whole = last && last->of[FIELD_DEADENDS].kind &&
                          (last->of[FIELD_TARGET].kind || scanner->count > 0);
    if (scanner->has_ended)
        final = pairing->begun;
    else if (scanner->failure != LOCKDB_OK) /* which may have cut a case short, or spoiled it */
        final = MIN(pairing->begun - (last && !is_whole), in_use - 1);
    return pairing_release(pairing, final, in_use, draft, found, error);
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
        scanner->failure = scan(scanner, &scanner->cause);
    }
}
