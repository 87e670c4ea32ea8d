/* Records as CSV or as JSON Lines. Whatever a string holds, it stays a string. */
#ifndef CLI_OUTPUT_ROWS_H
#define CLI_OUTPUT_ROWS_H

#include "cli/cli.h"

struct rows {
    enum format format;
    const char *csv_header; /* printed with the first row, so that a refusal prints nothing */
    bool is_inside_row, is_inside_names;
};

/* Each adds a field, and begins a row if none is open. */
void row_string(struct rows *rows, const char *key, const char *string);
void row_bytes(struct rows *rows, const char *key, const char *bytes, size_t length);
void row_number(struct rows *rows, const char *key, int64_t number);
void row_null(struct rows *rows, const char *key);

/* An empty cell in CSV; nothing in JSON. */
void row_skip(struct rows *rows);

/* Begins a field whose value the caller writes. */
void row_key(struct rows *rows, const char *key);
void row_end(struct rows *rows);

/* Prints the header of a CSV that had no rows. */
void rows_finish(struct rows *rows);

/* Ends with a line for people, which goes to standard error unless the format is text. */
void rows_sum_up(struct rows *rows, const char *summary);

/* The fields of `list`; in text, columns to go under output_info_heading. */
#define INFO_COLUMNS "id,wheels,slots,start,deadends,reachable,max_distance,bytes"
void row_info(struct rows *rows, const lockdb_info *info);

/* The last field, `names`: a JSON array, in CSV too; in text, each name after a tab. */
lockdb_name_fn row_name;
void row_end_with_names(struct rows *rows);

void output_info_heading(void);

#endif
