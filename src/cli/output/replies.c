#include "cli/output/replies.h"

#include "base/memory.h"
#include "cli/input/text/text.h"
#include "cli/output/messages.h"

enum {
    LINE_BYTES = 4, /* of a prepared answer: a distance below 100, and a line end */
    CSV_BYTES = 32,
    JSON_BYTES = 64,
    SHORT_ROW_BYTES = 8,
    USUAL_ROW_BYTES = 64,
    CACHE_LINE_BYTES = 64,
    GROUP = 8,
    ROWS_PER_ROOM = OUTPUT_ROOM / (TEXT_SLACK + 1 + JSON_BYTES) / GROUP * GROUP,
};

struct replies replies_for(const struct call *call)
{
    const bool has_ids = call->given[OPTION_PAIRS];
    const bool wants_routes = call->given[OPTION_PATH];
    const bool has_starts = call->input.start_column && call->format != FORMAT_TEXT;
    static const char *const columns[] = {"id," ANSWER_COLUMNS, "id," ANSWER_COLUMNS ",path",
                                          "id," ANSWER_COLUMNS ",start",
                                          "id," ANSWER_COLUMNS ",path,start"};
    const char *header = columns[wants_routes + 2 * has_starts] + (has_ids ? 0 : strlen("id,"));
    return (struct replies){.rows = {.format = call->format, .csv_header = header},
                            .appends = call->input.appends,
                            .has_ids = has_ids,
                            .wants_routes = wants_routes,
                            .has_starts = has_starts};
}

/* The row, and a separator for each cell that it lacks and for the new one. */
static void echo(const struct input_row *row)
{
    output_text(row->text.bytes, row->text.length);
    for (size_t i = 0; i <= row->missing_cells; i++)
        output_char(row->separator);
}

/* The same into the room. A short row is copied with its slack, which is quicker than without. */
static ALWAYS_INLINE char *write_echo(char *out, const struct input_row *row, size_t longest)
{
    if (row->text.length >= longest || row->missing_cells > 0) {
        output_advance(out);
        echo(row);
        return output_room();
    }
    const struct input_row own = *row;
    memcpy(out, own.text.bytes, SHORT_ROW_BYTES);
    if (own.text.length > SHORT_ROW_BYTES) {
        memcpy(out, own.text.bytes, USUAL_ROW_BYTES);
        if (own.text.length > USUAL_ROW_BYTES)
            memcpy(out, own.text.bytes, TEXT_SLACK);
    }
    out[own.text.length] = own.separator;
    return out + own.text.length + 1;
}

static size_t longest_plain_row(void)
{
    return output_is_terminal() ? 0 : TEXT_SLACK; /* a terminal needs every row escaped */
}

/* These two write all of an answer but its route, which may come between them. */
static ALWAYS_INLINE char *write_fields(char *out, const struct replies *replies, const char *id,
                                        const struct finding *finding)
{
    const bool is_json = replies->rows.format == FORMAT_JSON;
    if (replies->rows.format == FORMAT_TEXT) {
        out = replies->is_in_json ? WRITE_TEXT(out, "\"distance\":") : out;
        return write_distance(out, finding->answer.distance);
    }
    out = is_json ? WRITE_TEXT(out, "{") : out;
    if (replies->has_ids) {
        out = stpcpy(is_json ? WRITE_TEXT(out, "\"id\":\"") : out, id);
        out = is_json ? WRITE_TEXT(out, "\",") : WRITE_TEXT(out, ",");
    }
    return write_answer(is_json ? WRITE_TEXT(out, "\"target\":") : out, is_json, finding);
}

static ALWAYS_INLINE char *write_end(char *out, const struct replies *replies)
{
    const bool is_json = replies->is_in_json || replies->rows.format == FORMAT_JSON;
    return is_json ? WRITE_TEXT(out, "}\n") : WRITE_TEXT(out, "\n");
}

static void print_route(const struct replies *replies, const struct input_row *row,
                        const struct finding *finding)
{
    struct rows fields = {.format = replies->is_in_json ? FORMAT_JSON : replies->rows.format,
                          .is_inside_row = true};
    if (fields.format != FORMAT_TEXT) {
        row_route(&fields, finding);
        return;
    }
    if (replies->appends || finding->route)
        output_char((char)(replies->appends ? row->separator : '\t'));
    if (finding->route)
        output_route(finding);
}

static void print_start(const struct replies *replies, struct excerpt start)
{
    row_bytes(&(struct rows){.format = replies->rows.format, .is_inside_row = true}, "start",
              start.bytes ? start.bytes : "", start.length);
}

void reply(struct replies *replies, const struct input_row *row, const char *id,
           const struct finding *finding)
{
    rows_finish(&replies->rows);
    if (replies->appends)
        echo(row);
    output_advance(write_fields(output_room(), replies, id, finding));
    if (replies->wants_routes)
        print_route(replies, row, finding);
    if (replies->has_starts)
        print_start(replies, (struct excerpt){code_text(finding->lock, finding->lock->start).text,
                                              finding->lock->wheels});
    output_advance(write_end(output_room(), replies));
}

void reply_to_header(const struct replies *replies, const struct input_row *header)
{
    if (!replies->appends || header->text.length == 0)
        return;
    echo(header);
    output_string("distance");
    if (replies->wants_routes)
        output_format("%cpath", header->separator);
    output_char('\n');
}

static void print_no_answer(struct replies *replies, const struct question *bad)
{
    struct rows *rows = &replies->rows;
    if (replies->appends && bad->row.is_broken) { /* the output stays JSON */
        row_bytes(&(struct rows){.format = FORMAT_JSON}, "line", bad->row.text.bytes,
                  bad->row.text.length);
        output_string(",\"distance\":null");
    } else if (replies->appends) {
        echo(&bad->row);
        output_string(replies->is_in_json ? "\"distance\":null" : "");
    } else if (rows->format != FORMAT_TEXT) {
        if (replies->has_ids)
            row_bytes(rows, "id", bad->name.bytes ? bad->name.bytes : "", bad->name.length);
        row_bytes(rows, "target", bad->target.bytes ? bad->target.bytes : "", bad->target.length);
        row_null(rows, "distance");
        row_skip(rows);
        rows->is_inside_row = false;
    }
    if (replies->wants_routes)
        print_route(replies, &bad->row, &(struct finding){0});
    if (replies->has_starts)
        print_start(replies, bad->start);
    output_advance(write_end(output_room(), replies));
}

lockdb_status reply_to_bad_row(struct call *call, struct replies *replies,
                               const struct question *bad, lockdb_status fault)
{
    const bool is_unknown_set =
        replies->has_ids && (fault == LOCKDB_NOT_FOUND || fault == LOCKDB_AMBIGUOUS);
    if ((fault != LOCKDB_INVALID && !is_unknown_set) || !call->input.keeps_going)
        return fault;
    say(call->error.message);
    call->verdict = MAX(call->verdict, is_unknown_set ? EXIT_TROUBLE : EXIT_BAD_INPUT);
    if (bad)
        print_no_answer(replies, bad);
    return LOCKDB_OK;
}

static ALWAYS_INLINE size_t print_distances(bool is_in_json, const struct input_row *rows,
                                            const int32_t *distances, size_t count)
{
    const struct replies style = {.is_in_json = is_in_json};
    const size_t longest = longest_plain_row();
    size_t done = 0;
    for (size_t end = 0; done == end && done < count;) {
        char *out = output_room();
        for (end = MIN(done + ROWS_PER_ROOM, count);
             done < end && distances[done] != LOCKDB_UNANSWERED; done++) {
            out = rows ? write_echo(out, &rows[done], longest) : out;
            out = write_fields(out, &style, NULL,
                               &(struct finding){.answer.distance = distances[done]});
            out = write_end(out, &style);
        }
        output_advance(out);
    }
    return done;
}

size_t reply_distances(struct replies *replies, const struct input_row *rows,
                       const int32_t *distances, size_t count)
{
    return rows ? print_distances(replies->is_in_json, rows, distances, count)
                : print_distances(false, NULL, distances, count);
}

bool replies_reserve(struct replies *replies, const struct loaded_set *set)
{
    const bool is_short = replies->rows.format == FORMAT_TEXT && !replies->is_in_json &&
                          set->info->max_distance < 100;
    replies->prepared_size = is_short                              ? LINE_BYTES
                             : replies->rows.format == FORMAT_JSON ? JSON_BYTES
                                                                   : CSV_BYTES;
    if (!(replies->room = allocate(set->codes + CACHE_LINE_BYTES, replies->prepared_size)))
        return false;
    replies->prepared = replies->room + -(uintptr_t)replies->room % CACHE_LINE_BYTES;
    return true;
}

void replies_prepare(struct replies *replies, const struct finding *finding)
{
    char answer[2 * JSON_BYTES] = "";
    const size_t size = replies->prepared_size;
    answer[size - 1] =
        (char)(write_end(write_fields(answer, replies, "", finding), replies) - answer);
    memcpy(replies->prepared + finding->target * size, answer, size);
}

static ALWAYS_INLINE void copy_prepared(const char *prepared, size_t size,
                                        const struct input_row *rows, const lockdb_code *targets,
                                        size_t count)
{
    const size_t longest = longest_plain_row();
    for (size_t done = 0; done < count;) {
        const size_t end = MIN(done + ROWS_PER_ROOM, count);
        char *out = output_room();
        /* Where a store goes depends on the loads before it, so load a group before storing any. */
        for (; size == LINE_BYTES && !rows && done + GROUP <= end; done += GROUP) {
            uint32_t lines[GROUP];
            for (size_t i = 0; i < GROUP; i++)
                lines[i] = (uint32_t)load_little(prepared + targets[done + i] * size, LINE_BYTES);
            for (size_t i = 0; i < GROUP; i++) {
                store_little(out, lines[i], LINE_BYTES);
                out += lines[i] >> 24;
            }
        }
        for (; done < end; done++) {
            const char *answer = prepared + targets[done] * size;
            const size_t length = (uint8_t)answer[size - 1];
            out = rows ? write_echo(out, &rows[done], longest) : out;
            out = (char *)memcpy(out, answer, size) + length;
        }
        output_advance(out);
    }
}

void reply_prepared(struct replies *replies, const struct input_row *rows,
                    const lockdb_code *targets, size_t count)
{
    rows_finish(&replies->rows);
    /* A copy of constant size is a few moves. */
    if (replies->prepared_size == LINE_BYTES && !rows)
        copy_prepared(replies->prepared, LINE_BYTES, NULL, targets, count);
    else if (replies->prepared_size == LINE_BYTES)
        copy_prepared(replies->prepared, LINE_BYTES, rows, targets, count);
    else if (replies->prepared_size == CSV_BYTES)
        copy_prepared(replies->prepared, CSV_BYTES, rows, targets, count);
    else
        copy_prepared(replies->prepared, JSON_BYTES, rows, targets, count);
}
