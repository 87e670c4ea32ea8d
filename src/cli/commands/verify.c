#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "cli/output/terminal.h"
#include "cli/set_operand.h"

static void print_damage(void *context, const char *id, const char *problem)
{
    struct rows *rows = context;
    if (rows->format != FORMAT_TEXT)
        row_string(rows, "id", id);
    row_string(rows, "problem", problem);
    row_end(rows);
    output_flush();
}

static lockdb_status verify(struct call *call, const char *const *sets)
{
    struct rows rows = {.format = call->format, .csv_header = "id,problem"};
    const lockdb_status status =
        lockdb_verify(call->db, sets, call->operand_count, print_damage, &rows, &call->error);
    if (status != LOCKDB_DAMAGED)
        TRY(status);
    rows_finish(&rows);
    call->verdict = status == LOCKDB_OK ? EXIT_DONE : EXIT_NO;
    say_summary("%s, checked", status == LOCKDB_OK ? "no damage" : call->error.message);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    terminal_start_clock();
    return with_sets(call, LOCKDB_READ, call->operand_count, verify);
}

const struct command verify_command = {
    .name = "verify",
    .operands = "[SET...]",
    .summary = "check the file and prove its tables right",
    .details = "Checks the database file and its names, and proves every distance of every set\n"
               "right, or only those of the sets given. Prints each damaged set with the cure,\n"
               "and then exits with 1.\n",
    .example = "  $ lockdb verify && echo sound\n"
               "  sound\n",
    .options = TAKES(FORMAT) | TAKES_INPUT | TAKES(DB) | TAKES(JOBS),
    .max_operands = ANY_NUMBER,
    .run = run,
};
