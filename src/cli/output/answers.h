/* Printing a target's answer, as `query`, `dump`, `solve`, `path` and `audit` do. */
#ifndef CLI_OUTPUT_ANSWERS_H
#define CLI_OUTPUT_ANSWERS_H

#include "base/array.h"
#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "lock/code.h"

#include <stdlib.h>

#define ANSWER_COLUMNS "target,distance,reason"

struct finding {
    const lockdb_lock *lock;
    lockdb_code target;
    lockdb_answer answer;
    bool wants_route;
    lockdb_code *route;     /* NULL at -1, or if none is wanted */
    struct code_array wall; /* empty unless it is -1, and one is wanted */
};

/* The fields `target`, `distance`, `reason`, and `path` if it is wanted. */
void row_finding(struct rows *rows, const struct finding *finding);
void row_route(struct rows *rows, const struct finding *finding);

/* A field of codes: a JSON array, or spaced in one cell. */
void row_codes(struct rows *rows, const char *key, const lockdb_lock *lock,
               const lockdb_code *codes, size_t count);
void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between);

/* "0000 -> 1000 -> ...". */
void output_route(const struct finding *finding);

/* The reason's keyword, then what it means. */
struct shown reason_in_words(const struct finding *finding);

/* May scribble on the next byte. No branch could guess whether it has one digit or two. */
static inline char *write_distance(char *out, int32_t distance)
{
    if (distance >= 100)
        return write_number(out, distance);
    const size_t is_short = (uint32_t)distance < 10;
    const uint64_t digits = load_little(decimal_pairs + 2L * abs(distance) + is_short, 2);
    store_little(out, digits - (distance < 0) * (uint64_t)('0' - '-'),
                 2); /* -1 is 01 with a sign */
    return out + 2 - is_short;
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
