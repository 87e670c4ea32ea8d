#include "cli/output/messages.h"
#include "cli/output/terminal.h"
#include "cli/session.h"

static void warn_of_damage(void *source, const char *id, const char *problem)
{
    lockdb_error warning;
    error_format(&warning, "%s", problem);
    if (id)
        error_locate(&warning, source);
    say(warning.message);
}

/* Before the destination exists, this only checks that the source opens. */
static lockdb_status merge_one(struct call *call, const char *path)
{
    lockdb *source;
    TRY(open_database(call, path, LOCKDB_READ, &source));
    struct place place = {.file = path};
    const lockdb_status status =
        call->db ? lockdb_merge(call->db, source, warn_of_damage, &place, &call->error) : LOCKDB_OK;
    lockdb_close(source);
    if (status != LOCKDB_DAMAGED)
        return status;
    say(call->error.message);
    call->verdict = EXIT_TROUBLE;
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    terminal_start_clock();
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(merge_one(call, call->operands[i]));
    call->is_merging = true;
    TRY(open_database(call, call->db_path, LOCKDB_CREATE, &call->db));
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(merge_one(call, call->operands[i]));
    say_summary("merged %zu database%s", call->operand_count, plural(call->operand_count));
    return LOCKDB_OK;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .summary = "copy in the sets of other databases",
    .details =
        "Copies in the sets that this database lacks, proving each one right on the way. The\n"
        "sources stay as they are. Damaged sets are named and left out, with exit status 3.\n",
    .example = "  $ lockdb merge --db all.db lock.db\n",
    .options = TAKES(FORMAT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
