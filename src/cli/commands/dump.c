/* The two commands that write sets out whole. */
#include "cli/output/rows.h"

enum { MOST_COUNTED_CODES = 1000000 };

static lockdb_status print_entry(struct call *call, struct rows *rows, lockdb_code code,
                                 int32_t entry, const lockdb_count *count)
{
    struct finding finding = {&call->sets->lock, code, .answer.distance = MAX(entry, -1)};
    if (rows->format == FORMAT_TEXT) {
        char *out = output_room();
        code_write(finding.lock, code, out);
        out = WRITE_TEXT(out + finding.lock->wheels, " ");
        output_advance(write_distance(out, finding.answer.distance));
        rows->is_inside_row = true;
    } else {
        if (entry < 0)
            TRY(lockdb_explain(call->sets->table, code, &finding.answer, NULL, &call->error));
        row_finding(rows, &finding);
    }
    if (count)
        row_count(rows, *count);
    row_end(rows);
    return LOCKDB_OK;
}

/* `counts` is room for them, if they are wanted. */
static lockdb_status print_table(struct call *call, lockdb_count *counts)
{
    const struct loaded_set *set = call->sets;
    const lockdb_options options = work_options(call);
    struct rows rows = {.format = call->format,
                        .csv_header = counts ? ANSWER_COLUMNS ",routes" : ANSWER_COLUMNS};
    int32_t entries[10000];
    if (counts)
        TRY(lockdb_count_routes(set->table, set->lock.start, NULL, &options, counts, &call->error));
    for (lockdb_code first = 0; first < set->codes; first += COUNT_OF(entries)) {
        const size_t count = MIN(set->codes - first, COUNT_OF(entries));
        TRY(lockdb_entries(set->table, first, count, entries, &call->error));
        for (uint32_t i = 0; i < count; i++)
            TRY(print_entry(call, &rows, first + i, entries[i],
                            counts ? &counts[first + i] : NULL));
        TRY(output_status(&call->error));
    }
    return LOCKDB_OK;
}

static void row_set(struct rows *rows, const lockdb_set *set)
{
    row_lock(rows, &set->lock);
    row_codes(rows, "deadends", &set->lock, set->deadends, set->count);
}

static lockdb_status print_deadends(struct call *call)
{
    struct rows rows = {.format = call->format, .csv_header = "deadend"};
    lockdb_code *deadends;
    size_t count;
    TRY(load_operand(call));
    TRY(lockdb_deadends(call->sets->table, &deadends, &count, &call->error));
    rows_finish(&rows);
    if (call->format == FORMAT_JSON)
        row_set(&rows, &(lockdb_set){call->sets->lock, deadends, count});
    else if (count > 0)
        output_codes(&call->sets->lock, deadends, count, "\n");
    else
        output_string("[]");
    row_end(&rows);
    lockdb_route_free(deadends);
    return LOCKDB_OK;
}

static lockdb_status dump(struct call *call)
{
    const bool wants_counts = call->given[OPTION_COUNT_ROUTES];
    if (call->given[OPTION_DEADENDS])
        return wants_counts ? FAIL(&call->error, LOCKDB_INVALID,
                                   "a deadend has no routes to count; give --count or --deadends")
                            : print_deadends(call);
    TRY(load_operand(call));
    TRY(search_from_start(call, call->sets));
    if (!wants_counts)
        return print_table(call, NULL);
    if (call->sets->codes > MOST_COUNTED_CODES)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--count is for locks of up to a million codes, and this one has %u; count the "
                    "routes to one target with `lockdb path --count`",
                    call->sets->codes);
    lockdb_count *counts = allocate(call->sets->codes, sizeof *counts);
    const lockdb_status status = counts ? print_table(call, counts) : FAIL_NO_MEMORY(&call->error);
    free(counts);
    return status;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "SET",
    .summary = "print a whole table, or its deadends",
    .details = "Prints every code with its distance, in ascending order; or the deadends, in a\n"
               "form that build reads.\n",
    .example = "  $ lockdb dump 67cf2e8fb930da9d | sed -n 1,2p\n"
               "  0000 0\n"
               "  0001 1\n",
    .options = TAKES(DEADENDS) | TAKES(COUNT_ROUTES) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .min_operands = 1,
    .max_operands = 1,
    .run = dump,
};

static bool export_set(void *context, const char *id, const lockdb_set *set,
                       const char *const *names, size_t count)
{
    struct rows *rows = context;
    row_string(rows, "id", id);
    row_set(rows, set);
    row_key(rows, "lockdb_names");
    output_char('[');
    for (size_t i = 0; i < count; i++) {
        output_string(i > 0 ? "," : "");
        output_json_string(names[i], strlen(names[i]), "\"");
    }
    output_char(']');
    row_end(rows);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status export_sets(struct call *call, const char *const *sets)
{
    return lockdb_export(call->db, sets, call->operand_count, export_set,
                         &(struct rows){.format = FORMAT_JSON}, &call->error);
}

static lockdb_status export(struct call *call)
{
    if (call->given[OPTION_FORMAT] && call->format != FORMAT_JSON)
        return FAIL(&call->error, LOCKDB_INVALID, "export writes only JSON; leave out --format");
    terminal_start_clock();
    return with_sets(call, LOCKDB_READ, call->operand_count, export_sets);
}

const struct command export_command = {
    .name = "export",
    .operands = "[SET...]",
    .summary = "write sets and their names as text that build reads back",
    .details = "Prints each set, by default all in order of id, as a line of JSON with its lock,\n"
               "deadends and names. From that, build makes the same sets and names again.\n",
    .example = "  $ lockdb export | lockdb build --db copy.db\n"
               "  67cf2e8fb930da9d\n",
    .options = TAKES_INPUT | TAKES(DB),
    .idle_options = TAKES(FORMAT),
    .max_operands = ANY_NUMBER,
    .run = export,
};
