#include "cli/output/rows.h"

#include "base/utf8.h"
#include "cli/input/text/text.h"
#include "cli/output/output.h"
#include "lock/code.h"

#include <stdio.h>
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
