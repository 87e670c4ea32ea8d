/*
 * What `query` is asked: targets, or pairs of a set and a target. They are read in constant memory,
 * and never ahead of a line.
 */
#ifndef INPUT_TARGETS_QUESTIONS_H
#define INPUT_TARGETS_QUESTIONS_H

#include "input/detect.h"
#include "input/text/lines.h"
#include "input/text/plain_rows.h"
#include "input/text/values.h"

struct question {
    enum { QUESTION_NONE, QUESTION_GOOD, QUESTION_BAD, QUESTION_HEADER, QUESTION_STRAY_QUOTE } kind;
    struct token target;        /* still a word, because only its set knows the lock */
    struct excerpt name, value; /* the set and the target as they were written */
    struct place name_place;
    struct input_row row; /* in a list, the line if it has no other target */
};

struct questions {
    struct text text;
    const struct input_options *options;
    struct opening opening; /* FORM_LINES is an item a line: pairs outside a table, or strict */
    struct lines lines;
    bool wants_rows, is_past_header, is_inside_line, is_alone_on_line;
    size_t row_bytes;           /* of the row that was handed out last, and is yet to be consumed */
    struct plain_layout layout; /* of the rows that the fast path may expect */
    char appended_separator;
    bool has_whole_id; /* the last line of a list of pairs did */
    struct nesting nesting;
    struct token id;
    struct byte_array unescaped_name;

    struct byte_array scratch; /* a list's current line, or an unescaped cell */
};

/* Call questions_close even if this fails. */
lockdb_status questions_open(struct questions *questions, const char *path,
                             const struct input_options *options, lockdb_error *error);
void questions_close(struct questions *questions);

/* Reading may go on after a failure, unless the kind is QUESTION_NONE, which is also the end. */
lockdb_status questions_next(struct questions *questions, struct question *question,
                             lockdb_error *error);

/* The fast paths, for after a good question. They may well return 0. */
size_t questions_fast_codes(struct questions *questions, lockdb_code *codes, size_t capacity);

/* Splits the plain rows that follow. Pass those that proved good with plain_rows_pass. */
void questions_peek_rows(struct questions *questions, size_t most, struct plain_rows *rows);

#endif
