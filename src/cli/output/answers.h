/* Printing a target's answer, as `query`, `dump`, `solve`, `path` and `audit` do. */
#ifndef CLI_OUTPUT_ANSWERS_H
#define CLI_OUTPUT_ANSWERS_H

#include "base/array.h"
#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "lock/code.h"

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

/* A field of codes: a JSON array, or spaced in one cell. */
void row_codes(struct rows *rows, const char *key, const lockdb_lock *lock,
               const lockdb_code *codes, size_t count);
void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between);

/* "0000 -> 1000 -> ...". */
void output_route(const struct finding *finding);

/* The reason's keyword, then what it means. */
struct shown reason_in_words(const struct finding *finding);

/* Lines for the distances from -1 to 98, each ready as up to three bytes and then their number. */
enum { READY_LINES = 100 };
extern const uint32_t ready_lines[READY_LINES];

/* These write a distance and a line end, may scribble on 4 bytes, and return the line's end. */
static inline char *write_ready_line(char *out, uint32_t line)
{
    store_little(out, line, 4);
    return out + (line >> 24);
}

static inline char *write_distance_line(char *out, int32_t distance)
{
    if (distance + 1 < READY_LINES)
        return write_ready_line(out, ready_lines[distance + 1]);
    out = write_number(out, distance);
    *out = '\n';
    return out + 1;
}

#define WRITE_TEXT(out, literal) \
    ((char *)memcpy(out, literal, sizeof(literal)) + sizeof(literal) - 1)

/* The value of `target`, then `distance` and `reason`. */
static inline char *write_answer(char *out, bool is_json, const lockdb_lock *lock,
                                 lockdb_code target, lockdb_answer answer)
{
    out = is_json ? WRITE_TEXT(out, "\"") : out;
    code_write(lock, target, out);
    out += lock->wheels;
    out = is_json ? WRITE_TEXT(out, "\",\"distance\":") : WRITE_TEXT(out, ",");
    out = write_distance_line(out, answer.distance) - 1;
    out = is_json ? out : WRITE_TEXT(out, ",");
    if (answer.distance >= 0)
        return out;
    out = is_json ? WRITE_TEXT(out, ",\"reason\":\"") : out;
    out = stpcpy(out, lockdb_reason_name(answer.reason));
    return is_json ? WRITE_TEXT(out, "\"") : out;
}

/* A whole line of CSV or JSON, which begins with the set's `id` unless that is NULL. */
static inline char *write_record(char *out, bool is_json, const char *id, const lockdb_lock *lock,
                                 lockdb_code target, lockdb_answer answer)
{
    if (id) {
        out = is_json ? WRITE_TEXT(out, "{\"id\":\"") : out;
        out = stpcpy(out, id);
        out = is_json ? WRITE_TEXT(out, "\",\"target\":") : WRITE_TEXT(out, ",");
    } else if (is_json) {
        out = WRITE_TEXT(out, "{\"target\":");
    }
    out = write_answer(out, is_json, lock, target, answer);
    return is_json ? WRITE_TEXT(out, "}\n") : WRITE_TEXT(out, "\n");
}

/* Both print up to MAX_LINES_AT_ONCE lines: `lines[picks[i]]`, or `distances[i]`. */
void output_picked_lines(const uint32_t *lines, const uint32_t *picks, size_t count);
void output_distances(const int32_t *distances, size_t count);

enum { MAX_LINES_AT_ONCE = OUTPUT_ROOM / 10 }; /* nine digits and a line end */

#endif
