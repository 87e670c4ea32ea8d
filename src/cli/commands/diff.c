#include "cli/output/rows.h"

struct differences {
    struct call *call;
    struct rows rows;
};

static bool end_difference(struct differences *all)
{
    row_end(&all->rows);
    all->call->verdict = EXIT_NO;
    return output_status(NULL) == LOCKDB_OK;
}

static bool print_distance(void *context, lockdb_code code, int32_t before, int32_t after)
{
    struct differences *all = context;
    if (MAX(before, after) < 0)
        return true;
    row_code(&all->rows, "target", &all->call->sets->lock, code);
    row_number(&all->rows, "old", MAX(before, -1));
    row_number(&all->rows, "new", MAX(after, -1));
    return end_difference(all);
}

static bool print_deadend(void *context, lockdb_code code, int32_t before, int32_t after)
{
    struct differences *all = context;
    if (MIN(before, after) != LOCKDB_DEADEND)
        return true;
    row_string(&all->rows, "change", before == LOCKDB_DEADEND ? "drop" : "add");
    row_code(&all->rows, "code", &all->call->sets->lock, code);
    return end_difference(all);
}

static bool print_name(void *context, const lockdb_change *change)
{
    struct differences *all = context;
    struct rows *rows = &all->rows;
    row_string(rows, "change", !change->old_id ? "add" : !change->new_id ? "drop" : "change");
    row_string(rows, "name", change->name);
    if (rows->format == FORMAT_TEXT)
        return end_difference(all);
    row_string(rows, "old", change->old_id);
    row_string(rows, "new", change->new_id);
    if (change->codes >= 0)
        row_number(rows, "codes", change->codes);
    else
        row_null(rows, "codes");
    return end_difference(all);
}

static lockdb_status compare_sets(struct call *call, struct differences *all)
{
    const bool wants_deadends = call->given[OPTION_DEADENDS];
    const lockdb_options options = work_options(call);
    struct loaded_set *old = &call->sets[0];
    struct loaded_set *new = &call->sets[1];
    all->rows.csv_header = wants_deadends ? "change,code" : "target,old,new";
    TRY(load_set(call, call->against, call->operands[0], old));
    TRY(search_from_start(call, old));
    TRY(load_set(call, NULL, call->operands[call->operand_count - 1], new));
    TRY(search_from_start(call, new));
    return lockdb_diff(old->table, new->table, &options,
                       wants_deadends ? print_deadend : print_distance, all, &call->error);
}

static lockdb_status compare_collections(struct call *call, struct differences *all)
{
    all->rows.csv_header = "change,name,old,new,codes";
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    return lockdb_compare(call->against, call->db, call->format != FORMAT_TEXT, print_name, all,
                          &call->error);
}

static lockdb_status run(struct call *call)
{
    const char *against = call->given[OPTION_AGAINST];
    if (!against && call->operand_count < 2)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too few arguments; give two sets, or another database with --against DB");
    if (call->operand_count == 0 && (call->given[OPTION_DEADENDS] || call->given[OPTION_START]))
        return FAIL(&call->error, LOCKDB_INVALID, "--%s is for comparing two sets; name one",
                    call->given[OPTION_DEADENDS] ? "deadends" : "start");
    struct differences all = {call, {.format = call->format}};
    terminal_start_clock();
    if (against)
        TRY(open_database(call, against, LOCKDB_READ, &call->against));
    TRY(call->operand_count > 0 ? compare_sets(call, &all) : compare_collections(call, &all));
    rows_finish(&all.rows);
    return LOCKDB_OK;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "[OLD [NEW]]",
    .summary = "show what differs between two sets, or two databases",
    .details = "Prints each code whose distance differs, with the old and the new one; or each\n"
               "deadend that was added or dropped. Exits with 1 if there are any.\n"
               "With --against, OLD is taken from that database, and NEW is by default the same\n"
               "word. With no set, it prints each name that was added, dropped or changed.\n",
    .example = "  $ lockdb diff 67cf2e8fb930da9d 67cf2e && echo same\n"
               "  same\n",
    .options = TAKES(DEADENDS) | TAKES(AGAINST) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .max_operands = 2,
    .run = run,
};
