#include "cli/bulk.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cli/set_operand.h"

enum {
    SMALL_LOCK_CODES = 10000,
    WORTH_PREPARING = 4096, /* so many targets suggest that many more will come */
    CSV_RECORD_BYTES = 32,
    JSON_RECORD_BYTES = 64,
    RUN_ROWS = 512, /* their cells stay in the nearest cache */
    SHORT_ROW_BYTES = 16,
    LONGEST_WAIT_ROWS = 256,
    FEW_PAIRS = 64,
    MANY_PAIRS = 1 << 16,
    MOST_PAIRS = 1 << 20,
    MOST_PAIR_BYTES = 20 << 20,
    SLOW_NS = 2000, /* for a pair: only loading a table for nearly each one takes so long */
};

/* Its arrays are left alone until they are needed, so that a few targets touch few pages. */
struct bulk {
    size_t appetite; /* how many pairs to try at once: few, where they have been failing */
    size_t answered, vain_tries, rows_to_wait;
    size_t capacity; /* of the next three */
    struct plain_rows run;
    int32_t *distances;
    char (*padded)[MAX_WHEELS];
    lockdb_code codes[MAX_LINES_AT_ONCE];

    /* On a small lock, each target's answer is made once: as a line of text, or as a record. */
    bool is_prepared;
    uint32_t lines[SMALL_LOCK_CODES];
    char records[SMALL_LOCK_CODES * JSON_RECORD_BYTES]; /* each ends with its length */
};

static void free_arrays(struct bulk *bulk)
{
    free(bulk->run.cells);
    free(bulk->run.spans);
    free(bulk->distances);
    free(bulk->padded);
}

void bulk_free(struct bulk *bulk)
{
    if (bulk)
        free_arrays(bulk);
    free(bulk);
}

static lockdb_status make_room(struct bulk *bulk, size_t rows, lockdb_error *error)
{
    if (rows <= bulk->capacity)
        return LOCKDB_OK;
    free_arrays(bulk);
    bulk->run.cells = allocate(rows, sizeof *bulk->run.cells);
    bulk->run.spans = allocate(rows, sizeof *bulk->run.spans);
    bulk->distances = allocate(rows, sizeof *bulk->distances);
    bulk->padded = allocate(rows, sizeof *bulk->padded);
    bulk->capacity = rows;
    return bulk->run.cells && bulk->run.spans && bulk->distances && bulk->padded
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}

/* Makes sure of room for a plain row and its answer. `limit` starts as NULL. */
static inline char *keep_room(char *out, const char **limit)
{
    if (*limit && out < *limit)
        return out;
    output_advance(out);
    out = output_room();
    *limit = out + OUTPUT_ROOM - 2L * MAX_TOKEN_BYTES;
    return out;
}

/* Copying `usual` bytes whatever a row's length is quicker than copying just the row. */
static ALWAYS_INLINE void print_appended(const struct query *query, size_t count, bool is_prepared,
                                         size_t usual)
{
    const struct plain_rows run = query->bulk->run;
    const struct bulk *bulk = query->bulk;
    const int32_t *distances = bulk->distances;
    const char separator = query->questions.appended_separator;
    const char *limit = NULL;
    char *out = output_room();
    for (size_t row = 0; row < count; row++) {
        const size_t begin = run.spans[row].begin;
        const size_t length = run.spans[row].length;
        out = keep_room(out, &limit);
        memcpy(out, run.text + begin, usual);
        if (length > usual)
            memcpy(out, run.text + begin, length);
        out += length;
        *out++ = separator;
        for (size_t missing = run.spans[row].missing_cells; missing > 0; missing--)
            *out++ = separator;
        out = is_prepared ? write_ready_line(out, bulk->lines[bulk->codes[row]])
                          : write_distance_line(out, distances[row]);
    }
    output_advance(out);
}

static void print_text(const struct query *query, size_t count)
{
    if (query->questions.wants_rows) {
        print_appended(query, count, false, PLAIN_SLACK);
        return;
    }
    for (size_t done = 0; done < count; done += MAX_LINES_AT_ONCE)
        output_distances(query->bulk->distances + done, MIN(count - done, MAX_LINES_AT_ONCE));
}

static ALWAYS_INLINE void print_prepared_records(const struct bulk *bulk, size_t count, size_t size)
{
    const char *limit = NULL;
    char *out = output_room();
    for (size_t i = 0; i < count; i++) {
        const char *record = bulk->records + bulk->codes[i] * size;
        out = (char *)memcpy(keep_room(out, &limit), record, size) + record[size - 1];
    }
    output_advance(out);
}

static void print_prepared(const struct query *query, size_t count)
{
    if (query->rows.format == FORMAT_JSON)
        print_prepared_records(query->bulk, count, JSON_RECORD_BYTES);
    else if (query->rows.format == FORMAT_CSV)
        print_prepared_records(query->bulk, count, CSV_RECORD_BYTES);
    else if (query->questions.wants_rows && query->questions.layout.cells == 1)
        print_appended(query, count, true, SHORT_ROW_BYTES);
    else if (query->questions.wants_rows)
        print_appended(query, count, true, PLAIN_SLACK);
    else
        output_picked_lines(query->bulk->lines, query->bulk->codes, count);
}

/* Writes the record of a target whose distance is known, and moves `out` past it. */
static lockdb_status make_record(const struct query *query, lockdb_code target, int32_t distance,
                                 char **out)
{
    lockdb_answer answer = {distance, LOCKDB_REACHED};
    if (distance < 0)
        TRY(lockdb_explain(query->set->table, target, &answer, NULL, &query->call->error));
    *out = write_record(*out, query->rows.format == FORMAT_JSON, NULL, &query->set->lock, target,
                        answer);
    return LOCKDB_OK;
}

static lockdb_status prepare_answer(void *context, lockdb_code code, int32_t entry)
{
    const struct query *query = context;
    if (query->rows.format == FORMAT_TEXT) {
        query->bulk->lines[code] = ready_lines[MAX(entry, -1) + 1];
        return LOCKDB_OK;
    }
    const size_t size = query->rows.format == FORMAT_JSON ? JSON_RECORD_BYTES : CSV_RECORD_BYTES;
    char *record = query->bulk->records + code * size;
    char *end = record;
    TRY(make_record(query, code, entry, &end));
    record[size - 1] = (char)(end - record);
    return LOCKDB_OK;
}

static lockdb_status answer_codes(struct query *query, size_t count)
{
    const struct loaded_set *set = query->set;
    struct bulk *bulk = query->bulk;
    bulk->answered += count;
    if (!bulk->is_prepared && bulk->answered >= WORTH_PREPARING && set->codes <= SMALL_LOCK_CODES &&
        set->info->max_distance + 1 < READY_LINES) {
        TRY(each_entry(query->call, set, prepare_answer, query));
        bulk->is_prepared = true;
    }
    if (bulk->is_prepared) {
        print_prepared(query, count);
        return LOCKDB_OK;
    }
    const lockdb_status status = lockdb_distances(set->table, bulk->codes, count, bulk->distances,
                                                  &count, &query->call->error);
    if (query->rows.format == FORMAT_TEXT)
        print_text(query, count);
    for (size_t i = 0; query->rows.format != FORMAT_TEXT && i < count; i++) {
        char *out = output_room();
        TRY(make_record(query, bulk->codes[i], bulk->distances[i], &out));
        output_advance(out);
    }
    return status;
}

static lockdb_status answer_targets(struct query *query)
{
    struct questions *questions = &query->questions;
    struct bulk *bulk = query->bulk;
    TRY(make_room(bulk, MAX_LINES_AT_ONCE, &query->call->error));
    for (size_t count; (count = questions_fast_codes(questions, bulk->codes, MAX_LINES_AT_ONCE));)
        TRY(answer_codes(query, count));
    for (size_t most = 8, count;; most = MIN(4 * most, RUN_ROWS)) {
        questions_peek_rows(questions, most, &bulk->run);
        count = plain_rows_codes(&bulk->run, questions->options, bulk->codes);
        TRY(answer_codes(query, count));
        plain_rows_pass(&questions->text, &bulk->run, count);
        if (count < most)
            return LOCKDB_OK;
    }
}

/* For as many wheels as the last set had. A set with another number then refuses its target. */
static void pad_targets(struct bulk *bulk, uint32_t wheels)
{
    for (size_t row = 0; row < bulk->run.count; row++) {
        lockdb_pair *pair = &bulk->run.cells[row];
        const uint32_t digits = plain_digits(pair);
        if (digits == 0 || digits > wheels)
            continue;
        const uint64_t zeros = UINT64_MAX / 0xff * '0';
        store_little(bulk->padded[row],
                     ((load_little(pair->target, 8) ^ zeros) << 8 * (wheels - digits)) ^ zeros, 8);
        pair->target = bulk->padded[row];
        pair->target_length = wheels;
    }
}

/* Returns how many it printed. The tables are at hand, as the distances were just looked up. */
static size_t print_pair_records(const struct query *query, size_t count)
{
    size_t row = 0;
    for (; row < count; row++) {
        const lockdb_pair *pair = &query->bulk->run.cells[row];
        lockdb_answer answer = {query->bulk->distances[row], LOCKDB_REACHED};
        lockdb_table *table;
        lockdb_code target = 0;
        if (lockdb_cache_get(query->cache, pair->name, pair->name_length, &table, NULL) !=
            LOCKDB_OK)
            break;
        const lockdb_info *set = lockdb_table_info(table);
        if (!code_read(&set->lock, pair->target, pair->target_length, &target) ||
            (answer.distance < 0 &&
             lockdb_explain(table, target, &answer, NULL, NULL) != LOCKDB_OK))
            break;
        output_advance(write_record(output_room(), query->rows.format == FORMAT_JSON, set->id,
                                    &set->lock, target, answer));
    }
    return row;
}

/*
 * A table is loaded at most once for each call of lockdb_cache_distances. So where more sets are in
 * use than the cache holds, which shows in the time, larger helpings mean fewer loads.
 */
static lockdb_status answer_pairs(struct query *query)
{
    struct questions *questions = &query->questions;
    struct bulk *bulk = query->bulk;
    for (size_t count = 1; count > 0;) {
        TRY(make_room(bulk, bulk->appetite, &query->call->error));
        questions_peek_rows(questions, bulk->appetite, &bulk->run);
        if (questions->options->pad)
            pad_targets(bulk, query->last_wheels);
        const uint64_t began = monotonic_ms();
        lockdb_cache_distances(query->cache, bulk->run.cells, bulk->run.count, bulk->distances,
                               &count, NULL);
        const bool is_slow = (monotonic_ms() - began) * 1000000 > SLOW_NS * count + 2000000;
        if (query->rows.format == FORMAT_TEXT)
            print_text(query, count);
        else
            count = print_pair_records(query, count);
        const size_t bytes = plain_rows_pass(&questions->text, &bulk->run, count);
        bulk->answered += count;
        if (count < bulk->run.count) {
            bulk->appetite = FEW_PAIRS;
            break;
        }
        bulk->appetite = MAX(bulk->appetite, MIN(2 * count, is_slow ? MOST_PAIRS : MANY_PAIRS));
        if (is_slow)
            text_gather(&questions->text, MIN(2 * bytes, MOST_PAIR_BYTES));
    }
    return LOCKDB_OK;
}

lockdb_status bulk_answer(struct query *query)
{
    if (query->questions.wants_rows && output_is_terminal()) /* which needs its rows escaped */
        return LOCKDB_OK;
    if (!query->bulk && !(query->bulk = allocate_zeroed(1, sizeof *query->bulk)))
        return FAIL_NO_MEMORY(&query->call->error);
    struct bulk *bulk = query->bulk;
    /* Where try after try comes to nothing, as under a comment on every line, try less often. */
    if (bulk->rows_to_wait > 0) {
        bulk->rows_to_wait--;
        return LOCKDB_OK;
    }
    bulk->appetite = MAX(bulk->appetite, FEW_PAIRS);
    const size_t before = bulk->answered;
    TRY(query->set ? answer_targets(query) : answer_pairs(query));
    bulk->vain_tries = bulk->answered > before ? 0 : bulk->vain_tries + 1;
    bulk->rows_to_wait = MIN(bulk->vain_tries / 4, LONGEST_WAIT_ROWS);
    return LOCKDB_OK;
}
