#include "cli/output/rows.h"

#include "base/utf8.h"
#include "cli/input/text/text.h"
#include "cli/output/output.h"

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
        output_char(rows->is_inside_row ? ',' : '{');
    rows->is_inside_row = true;
    if (rows->format == FORMAT_JSON) {
        output_char('"');
        output_string(key);
        output_string("\":");
    }
}

void row_end(struct rows *rows)
{
    output_string(rows->format == FORMAT_JSON ? "}\n" : "\n");
    rows->is_inside_row = false;
}

/* `quote` is how a quotation mark is written: twice over, inside a cell of CSV. */
static void write_json_string(const char *bytes, size_t length, const char *quote)
{
    output_string(quote);
    for (size_t at = 0, width; at < length; at += width ? width : 1) {
        int32_t c;
        width = utf8_decode(bytes + at, length - at, &c);
        if (c == '"' || c == '\\')
            output_char('\\');
        if (c == '"')
            output_string(quote);
        else if (width > 0 && utf8_is_printable(c))
            output_bytes(bytes + at, width);
        else
            output_format("\\u%04x",
                          width > 0 ? (unsigned)c : 0xfffd); /* a stray byte has no escape */
    }
    output_string(quote);
}

static void write_csv_string(const char *bytes, size_t length)
{
    /* A spreadsheet would run it as a formula; the apostrophe is its own mark for text. */
    size_t first = 0;
    while (first + 1 < length && is_one_of(bytes[first], " \n"))
        first++;
    const bool is_formula = length > 1 && is_one_of(bytes[first], "=+-@\t\r");
    bool needs_quotes = false;
    for (size_t at = 0; at < length; at++)
        needs_quotes |= is_one_of(bytes[at], ",\"\n\r");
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
        write_json_string(bytes, length, "\"");
    else
        write_csv_string(bytes, length);
}

void row_string(struct rows *rows, const char *key, const char *string)
{
    row_bytes(rows, key, string, strlen(string));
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

void output_info_heading(void)
{
    output_string("id               wheels slots    start  deadends reachable max_distance    "
                  "bytes\tnames\n");
}

void row_info(struct rows *rows, const lockdb_info *info)
{
    char start[LOCKDB_CODE_SIZE] = "";
    lockdb_code_format(&info->lock, info->lock.start, start, NULL);
    if (rows->format == FORMAT_TEXT) {
        output_format("%s %6u %5u %8s %9u %9u %12d %8u", info->id, info->lock.wheels,
                      info->lock.slots, start, info->deadends, info->reachable, info->max_distance,
                      info->bytes);
        rows->is_inside_row = true;
        return;
    }
    row_string(rows, "id", info->id);
    row_number(rows, "wheels", info->lock.wheels);
    row_number(rows, "slots", info->lock.slots);
    row_string(rows, "start", start);
    row_number(rows, "deadends", info->deadends);
    row_number(rows, "reachable", info->reachable);
    row_number(rows, "max_distance", info->max_distance);
    row_number(rows, "bytes", info->bytes);
}

void row_name(void *context, const char *name)
{
    struct rows *rows = context;
    const bool is_csv = rows->format == FORMAT_CSV;
    if (rows->format == FORMAT_TEXT) {
        output_char('\t');
        output_text(name, strlen(name));
        return;
    }
    if (!rows->is_inside_names)
        row_key(rows, "names");
    output_string(rows->is_inside_names ? "," : is_csv ? "\"[" : "[");
    write_json_string(name, strlen(name), is_csv ? "\"\"" : "\"");
    rows->is_inside_names = true;
}

void row_end_with_names(struct rows *rows)
{
    if (rows->is_inside_names) {
        output_string(rows->format == FORMAT_CSV ? "]\"" : "]");
    } else if (rows->format != FORMAT_TEXT) {
        row_key(rows, "names");
        output_string("[]");
    }
    rows->is_inside_names = false;
    row_end(rows);
}
