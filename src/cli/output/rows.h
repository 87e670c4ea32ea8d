/* Records as CSV, JSON Lines or spaced text. Whatever a string holds, it stays a string. */
#ifndef CLI_OUTPUT_ROWS_H
#define CLI_OUTPUT_ROWS_H

#include "cli/cli.h"
#include "cli/output/output.h"
#include "lock/code.h"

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

/* The fields `wheels`, `slots` and `start`. */
void row_lock(struct rows *rows, const lockdb_lock *lock);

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

/* Printing a target's answer, as `query`, `dump`, `solve`, `path` and `audit` do. */

#define ANSWER_COLUMNS "target,distance,reason"

struct finding {
    const lockdb_lock *lock;
    lockdb_code target;
    lockdb_answer answer;
    bool wants_route;
    lockdb_code *route; /* NULL at -1, or if none is wanted */
};

/* The fields `target`, `distance`, `reason`, and `path` if it is wanted. */
void row_finding(struct rows *rows, const struct finding *finding);
void row_route(struct rows *rows, const struct finding *finding);

/* The field `routes`: exact below 2^53, and else rounded to six digits. */
void row_count(struct rows *rows, lockdb_count count);

/* A field of codes: a JSON array, or spaced in one cell. */
void row_codes(struct rows *rows, const char *key, const lockdb_lock *lock,
               const lockdb_code *codes, size_t count);

/* `between` has 1 to 4 bytes. */
void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between);

/* "0000 -> 1000 -> ...". */
void output_route(const struct finding *finding);

/* The reason's keyword, then what it means. */
struct shown reason_in_words(const struct finding *finding);

/* The distances from -1 to 99, each as two bytes, of which the second may be 0. */
extern const char short_distances[101][2];

/* May scribble on the next byte. No branch could guess whether it has one digit or two. */
static inline char *write_distance(char *out, int32_t distance)
{
    if (distance >= 100)
        return write_number(out, distance);
    memcpy(out, short_distances[distance + 1], 2);
    return out + 1 + ((uint32_t)distance >= 10);
}

#define WRITE_TEXT(out, literal) \
    ((char *)memcpy(out, literal, sizeof(literal)) + sizeof(literal) - 1)

/* The value of `target`, then `distance` and `reason`. */
static inline char *write_answer(char *out, bool is_json, const struct finding *finding)
{
    const lockdb_answer answer = finding->answer;
    out = is_json ? WRITE_TEXT(out, "\"") : out;
    code_write(finding->lock, finding->target, out);
    out += finding->lock->wheels;
    out = is_json ? WRITE_TEXT(out, "\",\"distance\":") : WRITE_TEXT(out, ",");
    out = write_distance(out, answer.distance);
    out = is_json ? out : WRITE_TEXT(out, ",");
    if (answer.distance >= 0)
        return out;
    out = is_json ? WRITE_TEXT(out, ",\"reason\":\"") : out;
    out = stpcpy(out, lockdb_reason_name(answer.reason));
    return is_json ? WRITE_TEXT(out, "\"") : out;
}

#endif
