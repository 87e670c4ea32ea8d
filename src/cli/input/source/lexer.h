/*
 * Any program or prose as lexemes. Only what bears on a case is told apart, and no language is
 * known. A string is one lexeme, unless it holds a list or a statement: then it is read as text.
 */
#ifndef CLI_INPUT_SOURCE_LEXER_H
#define CLI_INPUT_SOURCE_LEXER_H

#include "cli/input/text/token.h"

enum lexeme_kind {
    LEX_LINE,
    LEX_END,
    LEX_OPEN, /* a block comment is a bracket too, and so is an unfolded string */
    LEX_CLOSE,
    LEX_COMMA,
    LEX_SEMICOLON,
    LEX_CODE, /* or an attempt at one; its closing quote is still to come */
    LEX_NUMBER,
    LEX_WORD,
    LEX_LABEL, /* with its sign, which may stand alone */
    LEX_EQUALS,
    LEX_OPERATOR,
    LEX_STRING,
    LEX_COMMENT, /* its mark, and not the rest of its line */
    LEX_MARK,
};

struct label {
    enum field field; /* FIELD_NONE for any other name */
    uint64_t name;    /* a hash of it as it is spelled; or one of the two below */
    uint32_t number;  /* the digits that the name ends in */
    bool is_assignment;
    bool is_counter;                                /* a name that solutions start at 0 */
    enum { NO_SIZE, SIZE_WHEELS, SIZE_SLOTS } size; /* of a lock, that it names */
};

/* A key such as "end time" is no name, but its value is not bare either. */
enum { NO_NAME, SOME_KEY };

struct lexeme {
    enum lexeme_kind kind;
    struct token token;
    struct label label; /* of a word too */
    int32_t before;     /* the glyph in front of it */
};

struct lexer {
    struct text *text;
    const lockdb_lock *lock;
    int32_t last_glyph;
    int32_t open_string; /* the quote of a string that is being read as text */
};

/* With `wants_code`, any number or quoted digits are a code. */
lockdb_status lexer_next(struct lexer *lexer, bool wants_code, struct lexeme *lexeme,
                         lockdb_error *error);

/* Passes what is in `set`, and the tags of a web page. */
size_t skip_tags(struct text *text, size_t offset, const char *set);

static ALWAYS_INLINE size_t skip_markup(struct text *text, size_t offset, const char *set)
{
    offset = text_skip(text, offset, set);
    return text_byte(text, offset) == '<' ? skip_tags(text, offset, set) : offset;
}

/* Returns where the name ends. Outside ASCII each character is a word, as it may be in Chinese. */
size_t name_at(struct text *text, size_t offset, struct label *label);

/* The offset after the sign of a label at `offset`, or 0 if none stands there. */
size_t label_at(struct text *text, size_t offset, struct label *label);

/* What shows a text to be source. A `deadends` label outranks a bracket of quoted codes. */
enum clue { CLUE_NONE, CLUE_LIST, CLUE_LABEL };

/* Looks at a line, up to any comment. `is_after_open` carries over from the line before. */
enum clue line_clue(struct text *line, const lockdb_lock *lock, bool *is_after_open);

/* Cases in line comments are left out, with a warning, unless the file has no others. */
struct comments {
    const struct input_options *options;
    struct byte_array kept; /* while there is no other case: the comments, each in its own place */
    struct place kept_from;
    uint64_t last_line;
    struct place first_case; /* its line is 0 if there is none */
    struct text reread;
    bool is_after_open, are_dropped, has_warned;
};

/* Consumes the rest of the line. */
lockdb_status comments_take(struct comments *comments, struct text *text, lockdb_error *error);

/* Call when a case is found. */
void comments_pass_over(struct comments *comments);

/* At the end of a text without cases, sets the lexer on its comments. False if there are none. */
bool comments_reread(struct comments *comments, struct lexer *lexer);

/* Unescapes programs in strings. It does nothing unless a whole JSON value stands at the text's
 * place */
void unfold_strings(struct text *text);

#endif
