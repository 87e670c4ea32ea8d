/* `query --pairs`: a set and a target on each line. */
#include "cli/commands/query.h"
#include "cli/session.h"
#include "input/pairs.h"
#include "lock/deadends.h"

#include <string.h>

struct pairs_query {
    struct call *call;
    lockdb_cache *cache;
    struct pairs pairs;
    struct rows rows;
    struct lock lock; /* of the last set */
};

/* Stops at anything unusual, a failure too, and leaves that line to the general path. */
static size_t answer_clean_lines(struct pairs_query *query)
{
    enum { LINES = 256 };
    lockdb_pair lines[LINES];
    int32_t distances[LINES];
    size_t count = pairs_peek(&query->pairs, lines, LINES);
    lockdb_cache_distances(query->cache, lines, count, distances, &count, NULL);
    output_distances(distances, count);
    pairs_pass(&query->pairs, count);
    return count;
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
    if (!lock_is(&query->lock, &info->lock))
        TRY(lock_init(&query->lock, &info->lock, &call->error));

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
    struct finding finding = {.lock = &query->lock};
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
        if (pair.kind == PAIR_NONE)
            return status;
        TRY(answer(query, &pair));
        while (is_plain && answer_clean_lines(query) > 0)
            continue;
    }
}

lockdb_status query_pairs(struct call *call)
{
    const char *targets = call->given[OPTION_TARGETS];
    if (call->operand_count + (targets != NULL) > 1)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too many arguments; usage: lockdb query --pairs [FILE]");
    struct pairs_query query = {.call = call, .rows = {call->format, "id," ANSWER_COLUMNS, false}};
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    TRY(lockdb_cache_open(call->db, &query.cache, &call->error));
    lockdb_status status = text_open(&query.pairs.text, targets ? targets : file_operand(call, 0),
                                     &call->input, &call->error);
    if (status == LOCKDB_OK)
        status = answer_all(&query);
    if (status == LOCKDB_OK)
        rows_finish(&query.rows);
    text_close(&query.pairs.text);
    lockdb_cache_close(query.cache);
    return status;
}
