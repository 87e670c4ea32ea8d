/*
 * The scanner follows brackets, labels and statements, and turns lexemes into the parts that
 * grouping.c makes cases of. It keeps a stack of the open brackets, and one of the parts inside
 * them.
 */
#ifndef CLI_INPUT_SOURCE_SCANNER_H
#define CLI_INPUT_SOURCE_SCANNER_H

#include "cli/input/source/conversions.h"
#include "cli/input/source/grouping.h"

enum { PROSE = '/' }; /* the bracket of the whole text, of a block comment, and of a JSON string */

/* An open bracket. Its elements are parted by commas. */
struct frame {
    char bracket;
    struct place place;
    struct label wrapper; /* the word in front of it */
    struct token callee;  /* the same as it is written; its kind is TOKEN_END if there is none */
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

/* stack.c */

void end_element(struct scanner *scanner);
lockdb_status group_parts(struct scanner *scanner, bool is_bracket, lockdb_error *error);
lockdb_status end_statement(struct scanner *scanner, lockdb_error *error);
/* Whether the bracket so far holds codes and nothing else. */
bool holds_only_codes(const struct scanner *scanner, const struct frame *frame);

/* Gives the newest part the label that awaits it. */
lockdb_status bind_label(struct scanner *scanner, lockdb_error *error);

lockdb_status make_room_for_part(struct scanner *scanner, lockdb_error *error);
struct part *push_part(struct scanner *scanner, struct part part, const struct token *word);

/* answers.c */

lockdb_status take_number(struct scanner *scanner, const struct lexeme *lexeme,
                          lockdb_error *error);
void note_negation(struct scanner *scanner, const struct lexeme *lexeme);
void note_call(struct scanner *scanner, uint64_t serial, uint64_t line);
/* A comment that ends a call's line may hold its answer, after nothing but arrows and labels. */
void take_remark(struct scanner *scanner);

/* variables.c */

/* The statement's assignment, if it has one, gives its variable a value made from this one. */
void note_derivation(struct scanner *scanner, const struct part *variable, struct place place);

/* Takes a word for what it may say about the variables that hold cases. */
void follow_variable(struct scanner *scanner, const struct lexeme *lexeme, bool is_first,
                     bool is_lone);

/* words.c */

lockdb_status take_code(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error);
lockdb_status take_word(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error);
lockdb_status take_label(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error);
/* Unbracketed deadends run to the next label or the end; a YAML list runs to any key. */
lockdb_status take_unbracketed(struct scanner *scanner, lockdb_error *error);

/* brackets.c */

lockdb_status open_frame(struct scanner *scanner, const struct lexeme *lexeme, lockdb_error *error);
lockdb_status close_frame(struct scanner *scanner, const struct lexeme *lexeme,
                          lockdb_error *error);

#endif
