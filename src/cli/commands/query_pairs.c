/* `query --pairs`: a set and a target on each line. */
#include "cli/commands/query_pairs.h"
#include "base/memory.h"
#include "cli/replies.h"
#include "cli/session.h"
#include "input/targets/pair_lines.h"
#include "lock/deadends.h"

#include <string.h>

/* A read brings in enough lines to be worth waking other threads for. */
enum { FEW_LINES = 64, MANY_LINES = 65536, READ_BYTES = 1 << 20 };

struct pairs_query {
    struct call *call;
    lockdb_cache *cache;
    struct pairs pairs;
    struct rows rows;
    size_t appetite; /* how many lines to try at once: few, where they have been failing */
    lockdb_pair lines[MANY_LINES];
    int32_t distances[MANY_LINES];
};

/* Stops at anything unusual, a failure too, and leaves that line to the general path. */
static bool answer_clean_lines(struct pairs_query *query)
{
    const size_t tried = pairs_peek(&query->pairs, query->lines, query->appetite);
    size_t count;
    lockdb_cache_distances(query->cache, query->lines, tried, query->distances, &count, NULL);
    for (size_t done = 0; done < count; done += MAX_LINES_AT_ONCE)
        output_distances(query->distances + done, MIN(count - done, MAX_LINES_AT_ONCE));
    pairs_pass(&query->pairs, count);
    query->appetite = count < tried ? FEW_LINES : MIN(MAX(2 * count, query->appetite), MANY_LINES);
    return count > 0 && count == tried;
}

/* A target that does not fit its set's lock makes the pair a bad one. */
static lockdb_status look_up(struct pairs_query *query, struct pair *pair, struct excerpt *id,
                             struct finding *finding)
{
    struct call *call = query->call;
    lockdb_table *table;
    const lockdb_status status =
        lockdb_cache_get(query->cache, pair->name.text, pair->name.length, &table, &call->error);
    if (status != LOCKDB_OK) {
        error_locate(&call->error, &pair->name.place);
        return status;
    }
    const lockdb_info *info = lockdb_table_info(table);
    *id = (struct excerpt){info->id, ID_DIGITS};
    finding->lock = &info->lock;

    struct input_options options = call->input;
    options.lock = info->lock;
    if (token_code(&pair->target, &options, &finding->target, &call->error) == LOCKDB_OK)
        return find_answer(call, table, finding);
    pair->kind = PAIR_BAD;
    return LOCKDB_OK;
}

static lockdb_status answer(struct pairs_query *query, struct pair *pair)
{
    struct call *call = query->call;
    struct finding finding = {0};
    struct excerpt id = {pair->name.text, pair->name.length};
    if (pair->kind == PAIR_GOOD)
        TRY(look_up(query, pair, &id, &finding));
    if (pair->kind == PAIR_BAD)
        TRY(tolerate_bad_target(call));

    if (call->given[OPTION_APPEND])
        append_to_row(pair->row, memchr(pair->row.bytes, ',', pair->row.length) ? ',' : '\t', 0);
    if (pair->kind == PAIR_HEADER) {
        output_string(call->given[OPTION_APPEND] ? "distance\n" : "");
        return LOCKDB_OK;
    }
    if (call->format != FORMAT_TEXT)
        row_bytes(&query->rows, "id", id.bytes, id.length);
    if (pair->kind == PAIR_GOOD)
        print_answer(&query->rows, &finding);
    else
        print_no_answer(&query->rows, (struct excerpt){pair->target.text, pair->target.length});
    return LOCKDB_OK;
}

static lockdb_status answer_all(struct pairs_query *query)
{
    struct call *call = query->call;
    const bool is_plain = call->format == FORMAT_TEXT && !call->given[OPTION_APPEND];
    for (;;) {
        struct pair pair;
        const lockdb_status status = pairs_next(&query->pairs, &pair, &call->error);
        if (status == INPUT_PAUSED) {
            TRY(heed_pause(call, &query->pairs.text));
            continue;
        }
        if (pair.kind == PAIR_NONE)
            return status;
        TRY(answer(query, &pair));
        while (is_plain && answer_clean_lines(query))
            continue;
    }
}

static lockdb_status answer_file(struct pairs_query *query, const char *path)
{
    struct call *call = query->call;
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    TRY(lockdb_cache_open(call->db, &query->cache, &call->error));
    TRY(text_open(&query->pairs.text, path, &call->error));
    TRY(text_widen(&query->pairs.text, READ_BYTES, &call->error));
    TRY(answer_all(query));
    rows_finish(&query->rows);
    return LOCKDB_OK;
}

lockdb_status query_pairs(struct call *call)
{
    const char *targets = call->given[OPTION_TARGETS];
    if (call->operand_count + (targets != NULL) > 1)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too many arguments; usage: lockdb query --pairs [FILE]");
    struct pairs_query *query = allocate_zeroed(1, sizeof *query);
    if (!query)
        return FAIL_NO_MEMORY(&call->error);
    query->call = call;
    query->rows = (struct rows){call->format, "id," ANSWER_COLUMNS, false};
    query->appetite = FEW_LINES;
    const lockdb_status status = answer_file(query, targets ? targets : file_operand(call, 0));
    text_close(&query->pairs.text);
    lockdb_cache_close(query->cache);
    free(query);
    return status;
}
