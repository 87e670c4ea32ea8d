/*
 * Follows brackets, labels and statements, and turns lexemes into parts for pairing.c. It keeps a
 * stack of the open brackets, and one of the parts inside them.
 */
#include "cli/input/source/pairing.h"

enum { PROSE = '/' }; /* the bracket of the whole text, of a block comment, and of a JSON string */

/* An open bracket. Its elements are parted by commas. */
struct frame {
    char bracket;
    struct place place;
    struct label wrapper; /* the word in front of it */
    bool is_attached;     /* to that word, or to a bracket */
    bool is_declared;     /* that word follows another, its type, and so names a variable */
    bool unwraps;         /* the word makes a string, as String::from does */
    bool holds_deadends, is_string;
    bool names_variable; /* of a case */
    uint64_t cases_before;

    size_t first, element; /* where the parts of its statement and of its element begin */
    struct token other; /* the first thing in it that is no code; its kind is TOKEN_END if none */
    struct token word;  /* the first word of the element, or TOKEN_END */
    bool has_operator;
    bool is_negated;       /* the statement says what the answer is not */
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
    struct first_code *first_code; /* NULL once it is known, or if it is not wanted */
    struct frame frames[MAX_NESTING + 1];
    uint32_t depth;
    struct part parts[(MAX_NESTING + 2) * MAX_GROUP_PARTS];
    size_t count;
    bool is_unbracketed; /* the newest part is deadends that run to the next label */
    bool has_ended;
    struct token line_start; /* the first thing on this line */
    uint64_t indent;
    uint64_t function_indent; /* inside one whose parameter hides a case's variable; else 0 */
    uint64_t changed;         /* the case whose list the statement may be changing, or 0 */
    struct {
        uint64_t serial, line; /* the serial is 0 if the line leaves it in doubt */
    } call;                    /* the last that was made with a case */
    lockdb_status failure;     /* held back until the cases before it are handed out */
    lockdb_error cause;
};

static const struct label no_label = {.field = FIELD_NONE};

static inline struct frame *top(struct scanner *scanner)
{
    return &scanner->frames[scanner->depth];
}

static ALWAYS_INLINE int32_t peek(struct scanner *scanner, const char *passed)
{
    struct text *text = scanner->lexer.text;
    return text_glyph(text, skip_markup(text, 0, passed)).c;
}

static inline void note_other(struct frame *frame, const struct token *token)
{
    if (frame->other.kind == TOKEN_END)
        frame->other = *token;
}

static inline bool controls_flow(const struct token *word)
{
    static const char *const keywords[] = {"if", "elif", "else", "for", "foreach", "while", "}"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (is_word(word, keywords[i]) && word->text[0] == keywords[i][0])
            return true;
    }
    return false;
}

/* The stack of parts: labelling them, joining codes into lists, and handing groups on. */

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

static lockdb_status group_parts(struct scanner *scanner, bool is_bracket, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct group group = {scanner->parts + frame->first, scanner->count - frame->first, is_bracket};
    for (struct part *part = group.parts; part < group.parts + group.count; part++) {
        if (frame->is_changing && part->has_real_code && !part->is_prose &&
            part->label.field == FIELD_NONE) {
            if (!scanner->changed)
                return fail_computed(&part->place, error);
            /* The change is in doubt, and else these codes are left out. */
            part->is_computed = true;
            part->is_prose = !scanner->pairing.options->is_sure;
        }
        if (frame->is_negated && part->kind == PART_NUMBER && !part->label.name)
            part->kind = PART_NONE;
    }
    TRY(group_into_cases(&scanner->pairing, &group, error));
    frame->element = scanner->count = frame->first + group.count;
    return LOCKDB_OK;
}

static lockdb_status end_statement(struct scanner *scanner, lockdb_error *error)
{
    end_element(scanner);
    TRY(group_parts(scanner, false, error));
    struct frame *frame = top(scanner);
    pairing_forget(&scanner->pairing, frame->replaced.serial, frame->replaced.name);
    frame->is_changing = frame->is_negated = false;
    frame->replaced.serial = frame->tuple_size = frame->tuple_next = 0;
    scanner->changed = 0;
    return LOCKDB_OK;
}

/* Whether the bracket so far holds codes and nothing else. */
static bool holds_only_codes(const struct scanner *scanner, const struct frame *frame)
{
    const struct part *only = &scanner->parts[frame->first];
    return frame->bracket != PROSE && frame->other.kind == TOKEN_END &&
           (scanner->count == frame->first ||
            (scanner->count == frame->first + 1 && only->kind == PART_CODES));
}

/* Whether `next` is one more code, wrapped like those of `run`: not at all, or in the same call. */
static bool continues(const struct part *run, const struct part *next)
{
    if (run->kind != PART_CODES || next->kind != PART_CODES || next->count != 1)
        return false;
    const bool is_bare = !next->bracket;
    const bool is_wrapped = next->bracket == '(' && (next->wrapper || run->count > 1);
    const int run_bracket = run->count > 1 ? 0 : next->bracket; /* a run has lost its own */
    return (is_bare || is_wrapped) && run->wrapper == next->wrapper && run->bracket == run_bracket;
}

/* Codes that are written alike, one after the other in a bracket, are one part. */
static lockdb_status merge_last_two(struct scanner *scanner, lockdb_error *error)
{
    const struct input_options *options = scanner->pairing.options;
    const struct frame *frame = top(scanner);
    const bool holds_just_two = frame->bracket != PROSE && frame->other.kind == TOKEN_END &&
                                scanner->count == frame->first + 2;
    struct part *next = &scanner->parts[scanner->count - 1];
    if (!holds_just_two || !continues(next - 1, next))
        return LOCKDB_OK;
    struct part *run = next - 1;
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
    run->has_real_code |= next->has_real_code;
    run->is_faulty |= next->is_faulty;
    run->change = next->change.line ? next->change : run->change;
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

static lockdb_status make_room_for_part(struct scanner *scanner, lockdb_error *error)
{
    const struct frame *frame = top(scanner);
    if (scanner->count - frame->first >= MAX_GROUP_PARTS)
        TRY(group_parts(scanner, frame->bracket != PROSE, error));
    return scanner->count - frame->first >= MAX_GROUP_PARTS ? group_parts(scanner, false, error)
                                                            : LOCKDB_OK;
}

static struct part *push_part(struct scanner *scanner, struct part part, const struct token *word)
{
    part.word = *word;
    part.place = word->place;
    part.last_line = word->place.line;
    scanner->parts[scanner->count] = part;
    return &scanner->parts[scanner->count++];
}

/* Which numbers may be a case's answer. Where that is in doubt, none is. */

static lockdb_status take_number(struct scanner *scanner, const struct lexeme *lexeme,
                                 lockdb_error *error)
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

static void note_negation(struct scanner *scanner, const struct lexeme *lexeme)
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

static void note_call(struct scanner *scanner, uint64_t serial, uint64_t line)
{
    const bool is_second = scanner->call.line == line && scanner->call.serial != serial;
    scanner->call.serial = is_second || top(scanner)->is_negated ? 0 : serial;
    scanner->call.line = line;
}

/* A comment that ends a call's line may hold its answer, after nothing but arrows and labels. */
static void take_remark(struct scanner *scanner)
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

/* What a code, a word or a label means where it stands. */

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

/* Whether a method stands at `offset` whose name begins with one of these. */
static bool calls_one_of(struct text *text, size_t offset, const char *const *methods)
{
    while (text_byte(text, offset) == '.' && *methods && !text_match(text, offset + 1, *methods))
        methods++;
    return text_byte(text, offset) == '.' && *methods;
}

/* Whether a method such as .clone stands at `offset`, which leaves a list as it is. */
static bool converts_at(struct text *text, size_t offset)
{
    static const char *const keepers[] = {"to", "into",  "iter", "map",    "collect",
                                          "as", "clone", "copy", "stream", NULL};
    return calls_one_of(text, offset, keepers);
}

static bool changes_at(struct text *text, size_t offset)
{
    static const char *const changers[] = {
        "add",    "append", "clear",  "del",      "discard", "drain",   "erase",
        "extend", "insert", "pop",    "push",     "remove",  "replace", "resize",
        "retain", "shift",  "splice", "truncate", "unshift", "update",  NULL};
    return calls_one_of(text, offset, changers);
}

/* Whether a slice, or a method that makes another value, stands at `offset`. */
static bool alters_at(struct text *text, size_t offset)
{
    static const char *const methods[] = {"chars", "slice", "split", "sub", "filter", NULL};
    const size_t colon = text_skip(text, offset + 1, "-0123456789 ");
    const bool is_slice = text_byte(text, offset) == '[' &&
                          is_one_of(text_byte(text, colon), ":.") &&
                          !text_match(text, offset, "[:]");
    return is_slice || changes_at(text, offset) || calls_one_of(text, offset, methods);
}

static bool is_altered(struct text *text)
{
    return text->open_quote && text_byte(text, 0) == text->open_quote &&
           (text_byte(text, 1) == '[' || alters_at(text, 1) || text_match(text, 1, ".reverse"));
}

static lockdb_status take_code(struct scanner *scanner, const struct lexeme *lexeme,
                               lockdb_error *error)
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

/* Whether what follows a variable, or `del` before it, changes its value where it is. */
static bool is_changed(struct scanner *scanner, const struct part *variable, bool begins_statement)
{
    struct text *text = scanner->lexer.text;
    const size_t at = text_skip(text, 0, " ");
    const bool is_update =
        is_one_of(text_byte(text, at), "+-|&<") && is_one_of(text_byte(text, at + 1), "=<");
    if (text_byte(text, at) == '[')
        return begins_statement || is_word(&scanner->last.token, "del");
    return changes_at(text, 0) || (begins_statement && is_update) ||
           (variable->label.field == FIELD_TARGET && text_match(text, 0, ".reverse"));
}

/* In `deadends = set(deadends)`, the assignment does not replace what the variable holds. */
static bool keep_if_reassigned(struct scanner *scanner, const struct label *label)
{
    bool is_reassigned = false;
    for (struct frame *each = scanner->frames; each <= top(scanner); each++) {
        if (each->replaced.name == label->name) {
            each->replaced.serial = 0;
            is_reassigned = true;
        }
    }
    return is_reassigned;
}

/* Takes a word for what it may say about the variables that hold cases. */
static void follow_variable(struct scanner *scanner, const struct lexeme *lexeme, bool is_first,
                            bool is_lone)
{
    struct frame *frame = top(scanner);
    struct text *text = scanner->lexer.text;
    const int32_t next = peek(scanner, " ");
    struct part variable = pairing_variable(&scanner->pairing, lexeme->label.name);
    const bool is_reassigned = variable.kind && keep_if_reassigned(scanner, &lexeme->label);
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
    const bool is_value = variable.label.field != FIELD_NONE && !scanner->function_indent;
    const bool is_sliced = is_value && alters_at(text, 0);
    frame->names_variable |= variable.kind != PART_NONE;
    if (is_value && (is_changed(scanner, &variable, begins_statement) ||
                     (is_reassigned && (is_sliced || is_one_of(next, "+-|&")))))
        pairing_change(&scanner->pairing, &variable, lexeme->token.place);
    variable.change = is_sliced ? lexeme->token.place : variable.change;
    if (next == ',' && !frame->tuple_next && frame->tuple_size + 1 < COUNT_OF(frame->tuple) &&
        (begins_statement || (frame->tuple_size && last == LEX_COMMA)))
        frame->tuple[frame->tuple_size++] = lexeme->label;

    if (variable.kind &&
        (variable.label.field == FIELD_NONE ||
         (is_first && !begins_statement &&
          (is_lone || converts_at(text, 0) || (is_sliced && frame->bracket == '(')))))
        push_part(scanner, variable, &lexeme->token);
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
    const uint32_t due = label->label.name == hash_of("wheels", 6)  ? lock->wheels
                         : label->label.name == hash_of("slots", 5) ? lock->slots
                                                                    : 0;
    const size_t at = due ? text_skip(text, 0, " \"") : 0;
    const size_t length = due ? text_skip(text, at, "0123456789") - at : 0;
    if (length > 0 && (digits_read(text_rest(text).bytes + at, length, true) & NUMBER_MASK) != due)
        scanner->pairing.other_lock = label->token.place;
}

static lockdb_status take_label(struct scanner *scanner, const struct lexeme *lexeme,
                                lockdb_error *error)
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
    /* A key such as "end time" is no name, but its value is not bare either. */
    frame->label.name +=
        !label.name && !lexeme->label.is_assignment && scanner->last.kind == LEX_STRING;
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
                                .wrapper = item != value,
                                .has_real_code = true},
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

/* Brackets. One that closes on codes alone is a list; any other is a call, a row or a block. */

static lockdb_status open_frame(struct scanner *scanner, const struct lexeme *lexeme,
                                lockdb_error *error)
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
        push_part(scanner, (struct part){.kind = PART_CODES, .label = no_label}, &closer->token);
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
        if (held && frame->label.is_assignment && held->is_called &&
            part->label.field == FIELD_NONE)
            held->result = frame->label.name;
        if (held && held->is_called && part->label.field == FIELD_NONE && inner->bracket == '(' &&
            inner->is_attached)
            note_call(scanner, held->serial, lexeme->token.place.line);
        if (part->kind == PART_NUMBER && !part->label.name && inner->bracket == '[' &&
            frame->label.field == FIELD_NONE && !frame->label.is_assignment &&
            scanner->count == inner->first + 1)
            part->label.name = frame->label.name; /* as in "ids": [7] */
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

static lockdb_status close_frame(struct scanner *scanner, const struct lexeme *lexeme,
                                 lockdb_error *error)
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
