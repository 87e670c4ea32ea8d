#include "cli/output/rows.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rows_finish(struct rows *rows)
{
    if (rows->format == FORMAT_CSV && rows->csv_header)
        output_format("%s\n", rows->csv_header);
    rows->csv_header = NULL;
}

void rows_sum_up(struct rows *rows, const char *summary)
{
    rows_finish(rows);
    if (rows->format == FORMAT_TEXT) {
        output_string(summary);
    } else {
        output_flush();
        fputs(summary, stderr);
    }
}

void row_key(struct rows *rows, const char *key)
{
    rows_finish(rows);
    if (rows->is_inside_row || rows->format == FORMAT_JSON)
        output_string(!rows->is_inside_row ? "{" : rows->format == FORMAT_TEXT ? " " : ",");
    rows->is_inside_row = true;
    if (rows->format == FORMAT_JSON) {
        output_json_string(key, strlen(key), "\"");
        output_char(':');
    }
}

void row_end(struct rows *rows)
{
    output_string(rows->format == FORMAT_JSON ? "}\n" : "\n");
    rows->is_inside_row = false;
}

void output_json_string(const char *bytes, size_t length, const char *quote)
{
    size_t written = 0;
    output_string(quote);
    for (size_t at = 0, width; at < length; at += width ? width : 1) {
        int32_t c;
        width = utf8_decode(bytes + at, length - at, &c);
        if (width > 0 && utf8_is_printable(c) && c != '"' && c != '\\')
            continue;
        output_bytes(bytes + written, at - written);
        written = at + (width ? width : 1);
        if (width > 0 && utf8_is_printable(c))
            output_format("\\%s", c == '"' ? quote : "\\");
        else
            output_format("\\u%04x", width > 0 ? (unsigned)c : 0xfffd); /* for a stray byte */
    }
    output_bytes(bytes + written, length - written);
    output_string(quote);
}

void output_cell(const char *bytes, size_t length, char separator)
{
    /* A spreadsheet would run it as a formula; the apostrophe is its own mark for text. */
    size_t first = 0;
    while (first + 1 < length && is_one_of(bytes[first], " \n"))
        first++;
    const bool is_formula = length > 1 && is_one_of(bytes[first], "=+-@\t\r");
    bool needs_quotes = false;
    for (size_t at = 0; at < length; at++)
        needs_quotes |= bytes[at] == separator || is_one_of(bytes[at], "\"\n\r");
    output_string(needs_quotes ? "\"" : "");
    output_string(is_formula ? "'" : "");
    for (const char *quote; (quote = memchr(bytes, '"', length)); bytes = quote + 1) {
        output_text(bytes, (size_t)(quote - bytes));
        output_string("\"\"");
        length -= (size_t)(quote + 1 - bytes);
    }
    output_text(bytes, length);
    output_string(needs_quotes ? "\"" : "");
}

void row_bytes(struct rows *rows, const char *key, const char *bytes, size_t length)
{
    row_key(rows, key);
    if (rows->format == FORMAT_JSON)
        output_json_string(bytes, length, "\"");
    else if (rows->format == FORMAT_CSV)
        output_cell(bytes, length, ',');
    else
        output_text(bytes, length);
}

void row_string(struct rows *rows, const char *key, const char *string)
{
    if (string)
        row_bytes(rows, key, string, strlen(string));
    else
        row_null(rows, key);
}

void row_code(struct rows *rows, const char *key, const lockdb_lock *lock, lockdb_code code)
{
    row_bytes(rows, key, code_text(lock, code).text, lock->wheels);
}

void row_number(struct rows *rows, const char *key, int64_t number)
{
    row_key(rows, key);
    output_number(number);
}

void row_null(struct rows *rows, const char *key)
{
    row_key(rows, key);
    output_string(rows->format == FORMAT_JSON ? "null" : "");
}

void row_skip(struct rows *rows)
{
    if (rows->format == FORMAT_CSV)
        row_key(rows, "");
}

#define TEN(tens)                                                                             \
    tens "0", tens "1", tens "2", tens "3", tens "4", tens "5", tens "6", tens "7", tens "8", \
        tens "9"

const char short_distances[101][2] = {"-1",     TEN(""),  TEN("1"), TEN("2"), TEN("3"), TEN("4"),
                                      TEN("5"), TEN("6"), TEN("7"), TEN("8"), TEN("9")};

void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between)
{
    enum { GAP_BYTES = 4, CODES_PER_ROOM = OUTPUT_ROOM / (GAP_BYTES + MAX_WHEELS) };
    const lockdb_lock own = *lock; /* which no store to the output can change */
    const size_t gap_length = strlen(between);
    const uint64_t gap = load_short(between, gap_length);
    for (size_t i = 0; i < count;) {
        char *out = output_room();
        for (const size_t end = MIN(i + CODES_PER_ROOM, count); i < end; i++) {
            store_little(out, gap, GAP_BYTES);
            out += i > 0 ? gap_length : 0;
            code_write(&own, codes[i], out);
            out += own.wheels;
        }
        output_advance(out);
    }
}

void output_route(const struct finding *finding)
{
    output_codes(finding->lock, finding->route, (size_t)finding->answer.distance + 1, " -> ");
}

void row_lock(struct rows *rows, const lockdb_lock *lock)
{
    row_number(rows, "wheels", lock->wheels);
    row_number(rows, "slots", lock->slots);
    row_code(rows, "start", lock, lock->start);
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
