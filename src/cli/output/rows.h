/* Records as CSV, JSON Lines or spaced text. Whatever a string holds, it stays a string. */
#ifndef CLI_OUTPUT_ROWS_H
#define CLI_OUTPUT_ROWS_H

#include "cli/cli.h"

struct rows {
    enum format format;
    const char *csv_header; /* printed with the first row, so that a refusal prints nothing */
    bool is_inside_row;
};

/* Each adds a field, and begins a row if none is open. A NULL string is null. */
void row_string(struct rows *rows, const char *key, const char *string);
void row_bytes(struct rows *rows, const char *key, const char *bytes, size_t length);
void row_number(struct rows *rows, const char *key, int64_t number);
void row_null(struct rows *rows, const char *key);
void row_code(struct rows *rows, const char *key, const lockdb_lock *lock, lockdb_code code);

/* An empty cell in CSV; nothing in JSON. */
void row_skip(struct rows *rows);

/* Begins a field whose value the caller writes. */
void row_key(struct rows *rows, const char *key);
void row_end(struct rows *rows);

/* Prints the header of a CSV that had no rows. */
void rows_finish(struct rows *rows);

/* Ends with a line for people, which goes to standard error unless the format is text. */
void rows_sum_up(struct rows *rows, const char *summary);

/* `quote` is how a quotation mark is written: twice over, inside a cell of CSV. */
void output_json_string(const char *bytes, size_t length, const char *quote);
void output_cell(const char *bytes, size_t length, char separator);

#endif
