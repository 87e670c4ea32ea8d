#include "cli/commands/query_pairs.h"
#include "cli/replies.h"

#include "cli/options.h"
#include "cli/output/messages.h"
#include "cli/session.h"
#include "cli/set_operand.h"

#include <string.h>
#include <unistd.h>

enum {
    SMALL_LOCK_CODES = 10000,
    WORTH_PREPARING = 256, /* a run of this many targets suggests that many more will come */
};

struct query {
    struct call *call;
    const struct loaded_set *set;
    struct rows rows;
    struct targets targets;
    bool has_lines;
    uint32_t lines[SMALL_LOCK_CODES]; /* each target's answer, ready to print */
};

static lockdb_status answer(struct query *query, const struct target *target, char separator)
{
    struct call *call = query->call;
    struct finding finding = {.lock = &query->set->lock, .target = target->code};
    TRY(target->kind == TARGET_GOOD ? find_answer(call, query->set->table, &finding)
                                    : tolerate_bad_target(call));
    if (call->given[OPTION_APPEND])
        append_to_row(target->row, separator, target->missing_cells);
    if (target->kind == TARGET_GOOD)
        print_answer(&query->rows, &finding);
    else
        print_no_answer(&query->rows, target->value);
    return LOCKDB_OK;
}

static lockdb_status answer_arguments(struct query *query)
{
    struct call *call = query->call;
    for (size_t i = 1; i < call->operand_count; i++) {
        const struct excerpt written = {call->operands[i], strlen(call->operands[i])};
        struct target target = {.value = written, .row = written};
        const lockdb_status status =
            options_code(call, "target", written.bytes, &query->set->info->lock, &target.code);
        target.kind = status == LOCKDB_OK ? TARGET_GOOD : TARGET_BAD;
        if (status != LOCKDB_OK && access(written.bytes, F_OK) == 0)
            error_format(&call->error, "target: %s is a file; to read it, pass --targets before it",
                         show_string(written.bytes).text);
        TRY(answer(query, &target, '\t'));
    }
    return LOCKDB_OK;
}

static lockdb_status prepare_line(void *query, lockdb_code code, int32_t entry)
{
    ((struct query *)query)->lines[code] = ready_lines[MIN(MAX(entry, -1) + 1, READY_LINES - 1)];
    return LOCKDB_OK;
}

static lockdb_status print_run(struct query *query, const lockdb_code *codes, size_t count)
{
    const struct loaded_set *set = query->set;
    if (!query->has_lines && count >= WORTH_PREPARING && set->codes <= SMALL_LOCK_CODES &&
        set->info->max_distance + 1 < READY_LINES) {
        TRY(each_entry(query->call, set, prepare_line, query));
        query->has_lines = true;
    }
    if (query->has_lines) {
        output_picked_lines(query->lines, codes, count);
        return LOCKDB_OK;
    }
    int32_t distances[MAX_LINES_AT_ONCE];
    const lockdb_status status =
        lockdb_distances(set->table, codes, count, distances, &count, &query->call->error);
    output_distances(distances, count);
    return status;
}

static lockdb_status answer_stream(struct query *query)
{
    struct call *call = query->call;
    struct targets *targets = &query->targets;
    const bool is_table = targets->opening.form == FORM_TABLE;
    const char separator = (char)(is_table ? targets->opening.header.separator : '\t');
    if (is_table && targets->wants_rows) {
        append_to_row(
            (struct excerpt){(const char *)targets->text.at, targets->opening.header_length},
            separator, 0);
        output_string("distance\n");
    }
    for (;;) {
        struct target target;
        const lockdb_status status = targets_next(targets, &target, &call->error);
        if (status == INPUT_PAUSED) {
            TRY(heed_pause(call, &targets->text));
            continue;
        }
        if (target.kind == TARGET_NONE)
            return status;
        TRY(target.kind == TARGET_STRAY_QUOTE ? tolerate_bad_target(call)
                                              : answer(query, &target, separator));

        lockdb_code codes[MAX_LINES_AT_ONCE];
        for (size_t count; call->format == FORMAT_TEXT && !targets->wants_rows &&
                           (count = targets_run(targets, codes, MAX_LINES_AT_ONCE)) > 0;)
            TRY(print_run(query, codes, count));
    }
}

static lockdb_status answer_file(struct query *query)
{
    struct call *call = query->call;
    struct input_options options = call->input;
    options.lock = query->set->info->lock;
    if (query->set->came_from_file) /* --form was meant for that file */
        options.form = FORM_ANY;
    if (options.form != FORM_TABLE && options.form != FORM_ANY)
        options.form = FORM_LIST;
    options.column_is_optional &= query->set->came_from_file;

    const char *path = call->given[OPTION_TARGETS] ? call->given[OPTION_TARGETS] : "-";
    lockdb_status status =
        targets_open(&query->targets, path, &options, call->given[OPTION_APPEND], &call->error);
    if (status == LOCKDB_OK)
        status = answer_stream(query);
    targets_close(&query->targets);
    return status;
}

static lockdb_status query_set(struct call *call, const struct loaded_set *set)
{
    struct query query; /* `lines` is left alone, so that one target touches few pages */
    query.call = call;
    query.set = set;
    query.rows = (struct rows){call->format, ANSWER_COLUMNS, false};
    query.has_lines = false;
    TRY(call->operand_count > 1 ? answer_arguments(&query) : answer_file(&query));
    rows_finish(&query.rows);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    const char *targets = call->given[OPTION_TARGETS];
    if (call->given[OPTION_APPEND] && call->format != FORMAT_TEXT)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--append keeps the input's own format; leave out --format");
    if (call->given[OPTION_PAIRS])
        return query_pairs(call);
    if (call->operand_count == 0)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too few arguments; usage: lockdb query SET [TARGET...]");
    if (call->operand_count == 1 && strcmp(call->operands[0], "-") == 0 &&
        (!targets || strcmp(targets, "-") == 0))
        return FAIL(&call->error, LOCKDB_INVALID,
                    "the set and its targets cannot both be standard input; pass --targets FILE");
    if (call->operand_count > 1 && targets)
        say("warning: --targets is not read, because there are targets among the arguments");
    /* With two tables to read, --column may be meant for either. */
    call->input.column_is_optional = call->operand_count == 1;
    return with_set(call, query_set);
}

const struct command query_command = {
    .name = "query",
    .operands = "SET [TARGET...]",
    .summary = "look up the distances of targets",
    .details =
        "Prints the fewest moves to each target, or -1. The targets are the arguments, else\n"
        "those in --targets FILE, else standard input: a list, or a table with a column\n"
        "called target or code. With --pairs there is no SET, only an optional FILE.\n",
    .example = "  $ lockdb query 67cf2e8fb930da9d 0202 0201\n"
               "  6\n"
               "  -1\n",
    .options = TAKES(TARGETS) | TAKES(PAIRS) | TAKES(APPEND) | TAKES(KEEP_GOING) | TAKES(FORMAT) |
               TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .run = run,
};
