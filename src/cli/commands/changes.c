/* The two commands about change: what would make a difference, and what has made one. */
#include "cli/output/rows.h"

struct changes {
    struct call *call;
    struct rows rows;
};

static void row_change(struct changes *changes, lockdb_code code, bool is_dropped)
{
    row_string(&changes->rows, "change", is_dropped ? "drop" : "add");
    row_code(&changes->rows, "code", &changes->call->sets->lock, code);
}

static bool print_change(void *context, lockdb_code code, bool is_dropped, int32_t distance)
{
    struct changes *changes = context;
    row_change(changes, code, is_dropped);
    row_number(&changes->rows, "distance", distance);
    row_end(&changes->rows);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status what_if(struct call *call)
{
    struct changes changes = {call, {.format = call->format, .csv_header = "change,code,distance"}};
    const struct loaded_set *set = call->sets;
    const lockdb_options options = work_options(call);
    lockdb_code target;
    terminal_start_clock();
    TRY(load_set(call, 0));
    TRY(options_code(call, "target", call->operands[1], &set->lock, &target));
    TRY(lockdb_what_if(set->table, set->lock.start, target, &options, print_change, &changes,
                       &call->error));
    rows_finish(&changes.rows);
    return LOCKDB_OK;
}

const struct command whatif_command = {
    .name = "whatif",
    .operands = "SET TARGET",
    .summary = "show which single deadends decide a distance",
    .details = "Prints every code whose adding or dropping as a deadend would change the\n"
               "target's distance, with the distance that it would then have.\n",
    .example = "  $ lockdb whatif 67cf2e8fb930da9d 0202\n"
               "  drop 0102 4\n"
               "  drop 0201 4\n",
    .options = TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .min_operands = 2,
    .max_operands = 2,
    .run = what_if,
};

static bool print_difference(void *context, lockdb_code code, int32_t before, int32_t after)
{
    struct changes *changes = context;
    struct call *call = changes->call;
    if (call->given[OPTION_DEADENDS] ? MIN(before, after) != LOCKDB_DEADEND
                                     : MAX(before, after) < 0)
        return true;
    if (call->given[OPTION_DEADENDS]) {
        row_change(changes, code, before == LOCKDB_DEADEND);
    } else {
        row_code(&changes->rows, "target", &call->sets->lock, code);
        row_number(&changes->rows, "old", MAX(before, -1));
        row_number(&changes->rows, "new", MAX(after, -1));
    }
    row_end(&changes->rows);
    call->verdict = EXIT_NO;
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status diff(struct call *call)
{
    struct changes changes = {
        call,
        {.format = call->format,
         .csv_header = call->given[OPTION_DEADENDS] ? "change,code" : "target,old,new"}};
    const lockdb_options options = work_options(call);
    terminal_start_clock();
    TRY(load_whole_table(call, 0));
    TRY(load_whole_table(call, 1));
    TRY(lockdb_diff(call->sets[0].table, call->sets[1].table, &options, print_difference, &changes,
                    &call->error));
    rows_finish(&changes.rows);
    return LOCKDB_OK;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "show the answers that differ between two sets",
    .details = "Prints each code whose distance differs, with the old and the new one; or each\n"
               "deadend that was added or dropped. Exits with 1 if there are any.\n",
    .example = "  $ lockdb diff 67cf2e8fb930da9d 67cf2e && echo same\n"
               "  same\n",
    .options = TAKES(DEADENDS) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .min_operands = 2,
    .max_operands = 2,
    .run = diff,
};
