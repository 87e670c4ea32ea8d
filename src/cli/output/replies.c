#include "cli/output/replies.h"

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
                            .added = call->input.added,
                            .appends = call->input.appends,
                            .has_prefix = call->given[OPTION_PREFIX],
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

/* Begins the reply to a row, up to the first value that is appended. */
static void begin_appending(const struct replies *replies, const struct input_row *row)
{
    if (row->is_broken) { /* the output stays JSON */
        row_bytes(&(struct rows){.format = FORMAT_JSON}, "line", row->text.bytes, row->text.length);
        output_char(',');
    } else {
        echo(row);
    }
    if (replies->is_in_json) {
        output_json_string(replies->added[0], strlen(replies->added[0]), "\"");
        output_char(':');
    }
}

/* These two write all of an answer but its route, which may come between them. */
static ALWAYS_INLINE char *write_fields(char *out, const struct replies *replies, const char *id,
                                        const struct finding *finding)
{
    const bool is_json = replies->rows.format == FORMAT_JSON;
    if (replies->rows.format == FORMAT_TEXT)
        return write_distance(out, finding->answer.distance);
    out = is_json ? WRITE_TEXT(out, "{") : out;
    if (replies->has_ids) {
        out =
            (char *)memcpy(is_json ? WRITE_TEXT(out, "\"id\":\"") : out, id, ID_DIGITS) + ID_DIGITS;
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
    if (replies->is_in_json && finding->route) {
        row_codes(&fields, replies->added[1], finding->lock, finding->route,
                  (size_t)finding->answer.distance + 1);
    } else if (fields.format != FORMAT_TEXT) {
        row_route(&fields, finding);
    } else if (replies->appends || finding->route) {
        output_char((char)(replies->appends ? row->separator : '\t'));
        if (finding->route)
            output_route(finding);
    }
}

void reply(struct replies *replies, const struct input_row *row, const char *id,
           const struct finding *finding)
{
    rows_finish(&replies->rows);
    if (replies->appends)
        begin_appending(replies, row);
    output_advance(write_fields(output_room(), replies, id, finding));
    if (replies->wants_routes)
        print_route(replies, row, finding);
    if (replies->has_starts)
        row_code(&(struct rows){.format = replies->rows.format, .is_inside_row = true}, "start",
                 finding->lock, finding->lock->start);
    output_advance(write_end(output_room(), replies));
}

void reply_to_header(struct replies *replies, const struct input_row *header)
{
    if (!replies->appends || header->text.length == 0)
        return;
    /* Files that have the same header make one table. */
    const uint64_t before = replies->header_hash;
    if ((replies->header_hash = hash_of(header->text.bytes, header->text.length) | 1) == before)
        return;
    output_text(header->text.bytes, header->text.length);
    for (size_t i = 0; i < 2 && replies->added[i]; i++) {
        output_char(header->separator);
        output_cell(replies->added[i], strlen(replies->added[i]), header->separator);
    }
    output_char('\n');
}

lockdb_status reply_to_cases(struct replies *replies, struct call *call)
{
    if (replies->appends && !call->rows.row.text.bytes)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--append needs a table with a case a row, or JSON objects; leave it out, or "
                    "pass --format csv");
    replies->is_in_json = replies->appends && call->rows.header.text.length == 0;
    reply_to_header(replies, &call->rows.header);
    return output_status(&call->error);
}

void reply_emptily(struct replies *replies, const struct written_row *bad)
{
    struct rows *rows = &replies->rows;
    if (replies->appends) {
        begin_appending(replies, &bad->row);
        output_string(replies->is_in_json ? "null" : "");
    } else if (rows->format != FORMAT_TEXT) {
        if (replies->has_ids)
            row_bytes(rows, "id", bad->name.bytes, bad->name.length);
        row_bytes(rows, "target", bad->target.bytes, bad->target.length);
        row_null(rows, "distance");
        row_skip(rows);
    }
    if (replies->wants_routes)
        print_route(replies, &bad->row, &(struct finding){0});
    if (replies->has_starts)
        row_bytes(rows, "start", bad->start.bytes, bad->start.length);
    rows->is_inside_row = false;
    output_advance(write_end(output_room(), replies));
}

void reply_with_word(const struct replies *replies, const struct input_row *row, const char *word)
{
    begin_appending(replies, row);
    if (word)
        output_format(replies->is_in_json ? "\"%s\"" : "%s", word);
    else
        output_string(replies->is_in_json ? "null" : "");
    output_advance(write_end(output_room(), replies));
}

static ALWAYS_INLINE uint32_t print_distances(const struct input_row *rows,
                                              const int32_t *distances, uint32_t done,
                                              uint32_t count)
{
    const size_t longest = longest_plain_row();
    for (uint32_t end = done; done == end && done < count;) {
        char *out = output_room();
        for (end = MIN(done + ROWS_PER_ROOM, count);
             done < end && distances[done] != LOCKDB_UNANSWERED; done++) {
            out =
                write_distance(rows ? write_echo(out, &rows[done], longest) : out, distances[done]);
            *out++ = '\n';
        }
        output_advance(out);
    }
    return done;
}

/* The finding points to `lock`. */
static ALWAYS_INLINE struct finding finding_at(const lockdb_questions *all, uint32_t row,
                                               const lockdb_key *key, lockdb_lock *lock)
{
    *lock = key->lock;
    if (all->starts && all->starts[row] != LOCKDB_OWN_START)
        lock->start = change_base(all->starts[row] & NUMBER_MASK, 10, lock->slots);
    return (struct finding){
        lock,
        change_base(all->targets[row] & NUMBER_MASK, 10, lock->slots),
        {all->distances[row], all->reasons ? all->reasons[row] : LOCKDB_REACHED},
        .route = all->routes ? all->routes[row] : NULL};
}

uint32_t reply_to_questions(struct replies *replies, const struct input_row *rows,
                            const lockdb_questions *all, uint32_t first)
{
    enum { AHEAD = 16 };
    static const struct input_row no_row;
    if (replies->rows.format == FORMAT_TEXT && !replies->wants_routes && !replies->is_in_json)
        return rows ? print_distances(rows, all->distances, first, all->count)
                    : print_distances(NULL, all->distances, first, all->count);
    uint32_t row = first;
    for (; row < all->count && all->distances[row] != LOCKDB_UNANSWERED; row++) {
        if (all->sets && row + AHEAD < all->count)
            __builtin_prefetch(all->keys[all->sets[row + AHEAD]].id);
        const lockdb_key *key = &all->keys[all->sets ? all->sets[row] : 0];
        lockdb_lock lock;
        const struct finding finding = finding_at(all, row, key, &lock);
        reply(replies, rows ? &rows[row] : &no_row, key->id, &finding);
    }
    return row;
}

bool replies_prepare(struct replies *replies, const lockdb_questions *all)
{
    size_t size = replies->rows.format == FORMAT_JSON ? JSON_BYTES : CSV_BYTES;
    int32_t farthest = 0;
    for (uint32_t row = 0; row < all->count; row++)
        farthest = MAX(farthest, all->distances[row]);
    if (replies->rows.format == FORMAT_TEXT && !replies->is_in_json && farthest < 100)
        size = LINE_BYTES;
    if (!(replies->room = allocate(all->count + CACHE_LINE_BYTES, replies->prepared_size = size)))
        return false;
    replies->prepared = replies->room + -(uintptr_t)replies->room % CACHE_LINE_BYTES;
    for (uint32_t row = 0; row < all->count; row++) {
        char answer[2 * JSON_BYTES] = "";
        char *out = replies->is_in_json ? WRITE_TEXT(answer, "\"distance\":") : answer;
        lockdb_lock lock;
        const struct finding finding = finding_at(all, row, all->keys, &lock);
        answer[size - 1] =
            (char)(write_end(write_fields(out, replies, all->keys->id, &finding), replies) -
                   answer);
        memcpy(replies->prepared + row * size, answer, size);
    }
    return true;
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
