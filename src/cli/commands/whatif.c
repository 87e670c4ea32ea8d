#include "cli/output/rows.h"

struct changes {
    const lockdb_lock *lock;
    struct rows rows;
};

static bool print_change(void *context, lockdb_code code, bool is_dropped, int32_t distance)
{
    struct changes *changes = context;
    row_string(&changes->rows, "change", is_dropped ? "drop" : "add");
    row_code(&changes->rows, "code", changes->lock, code);
    row_number(&changes->rows, "distance", distance);
    row_end(&changes->rows);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct changes changes = {&call->sets->lock,
                              {.format = call->format, .csv_header = "change,code,distance"}};
    const struct loaded_set *set = call->sets;
    const lockdb_options options = work_options(call);
    lockdb_code target;
    terminal_start_clock();
    TRY(load_operand(call));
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
    .run = run,
};
