#include "cli/output/answers.h"

#include <stdio.h>
#include <stdlib.h>

#define TEN(tens)                                                                             \
    tens "0", tens "1", tens "2", tens "3", tens "4", tens "5", tens "6", tens "7", tens "8", \
        tens "9"

const char short_distances[101][2] = {"-1",     TEN(""),  TEN("1"), TEN("2"), TEN("3"), TEN("4"),
                                      TEN("5"), TEN("6"), TEN("7"), TEN("8"), TEN("9")};

void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between)
{
    enum { GAP_BYTES = 4, CODES_PER_ROOM = OUTPUT_ROOM / (GAP_BYTES + MAX_WHEELS) };
    const size_t gap_length = strlen(between);
    const uint64_t gap = load_short(between, gap_length);
    for (size_t i = 0; i < count;) {
        char *out = output_room();
        for (const size_t end = MIN(i + CODES_PER_ROOM, count); i < end; i++) {
            store_little(out, gap, GAP_BYTES);
            out += i > 0 ? gap_length : 0;
            code_write(lock, codes[i], out);
            out += lock->wheels;
        }
        output_advance(out);
    }
}

void output_route(const struct finding *finding)
{
    output_codes(finding->lock, finding->route, (size_t)finding->answer.distance + 1, " -> ");
}

void row_codes(struct rows *rows, const char *key, const lockdb_lock *lock,
               const lockdb_code *codes, size_t count)
{
    const bool is_json = rows->format == FORMAT_JSON;
    row_key(rows, key);
    output_string(!is_json ? "" : count > 0 ? "[\"" : "[");
    output_codes(lock, codes, count, is_json ? "\",\"" : " ");
    output_string(!is_json ? "" : count > 0 ? "\"]" : "]");
}

void row_count(struct rows *rows, lockdb_count count)
{
    char text[32];
    row_key(rows, "routes");
    if (count.exponent == 0 && count.value < 0x1p53) {
        output_number((int64_t)count.value);
        return;
    }
    snprintf(text, sizeof text, "%.5e", count.value);
    const char *power = strchr(text, 'e') + 1;
    output_format("%.*s%+03ld", (int)(power - text), text,
                  strtol(power, NULL, 10) + (long)count.exponent);
}

void row_route(struct rows *rows, const struct finding *finding)
{
    if (finding->route)
        row_codes(rows, "path", finding->lock, finding->route,
                  (size_t)finding->answer.distance + 1);
    else
        row_skip(rows);
}

void row_finding(struct rows *rows, const struct finding *finding)
{
    row_key(rows, "target");
    output_advance(write_answer(output_room(), rows->format == FORMAT_JSON, finding));
    if (finding->wants_route)
        row_route(rows, finding);
}

struct shown reason_in_words(const struct finding *finding)
{
    static const struct {
        const char *before, *after;
    } sentences[] = {
        [LOCKDB_START_DEAD] = {"the start ", " is a deadend, so no move can be made"},
        [LOCKDB_TARGET_DEAD] = {"the target ", " is itself a deadend"},
        [LOCKDB_ENCLOSED] = {"every neighbour of ", " is a deadend"},
        [LOCKDB_CUT_OFF] = {"a wall of deadends separates ", " from the start"},
    };
    const lockdb_reason reason = finding->answer.reason;
    const lockdb_code subject =
        reason == LOCKDB_START_DEAD ? finding->lock->start : finding->target;
    struct shown words;
    snprintf(words.text, sizeof words.text, "%s: %s%s%s", lockdb_reason_name(reason),
             sentences[reason].before, code_text(finding->lock, subject).text,
             sentences[reason].after);
    return words;
}
