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

static void warn_of_clash(void *source, const char *name, const char *old_id, const char *id)
{
    lockdb_error warning;
    error_format(&warning, "the name %s stays with set %s here; there it names %s",
                 show_string(name).text, old_id, id);
    error_locate(&warning, source);
    say(warning.message);
}

/* Before the destination exists, this only checks that the source opens. */
static lockdb_status merge_one(struct call *call, const char *path)
{
    lockdb *source;
    TRY(open_database(call, path, LOCKDB_READ, &source));
    struct place place = {.file = path};
    if (call->db)
        lockdb_on_clash(call->db, warn_of_clash, &place);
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
    .details = "Copies in the sets and names that this database lacks, proving each set right\n"
               "on the way. The sources stay as they are. Damaged sets are named and left out,\n"
               "with exit status 3.\n",
    .example = "  $ lockdb merge --db all.db lock.db\n",
    .options = TAKES(DB) | TAKES(JOBS),
    .idle_options = TAKES(FORMAT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
