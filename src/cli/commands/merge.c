#include "cli/options.h"
#include "cli/output/terminal.h"
#include "cli/session.h"

struct source {
    const char *path;
    lockdb_winner winner;
};

static void warn_of_damage(void *context, const char *id, const char *problem)
{
    const struct source *source = context;
    say("%s%s%s", id ? show_bare(source->path).text : "", id ? ": " : "", problem);
}

static void warn_of_clash(void *context, const char *name, const char *old_id, const char *id)
{
    const struct source *source = context;
    if (source->winner == LOCKDB_THEIRS)
        note_moved_name(NULL, name, old_id, id);
    else
        say("%s: the name %s stays with set %s here; there it names %s",
            show_bare(source->path).text, show_string(name).text, old_id, id);
}

/* Before the destination is open, this only checks that the source is a database. */
static lockdb_status merge_one(struct call *call, struct source source)
{
    lockdb *db;
    lockdb_status status = open_database(call, source.path, LOCKDB_READ, &db);
    if (status == LOCKDB_OK && call->db) {
        lockdb_on_clash(call->db, warn_of_clash, &source);
        status =
            lockdb_merge_names(call->db, db, source.winner, warn_of_damage, &source, &call->error);
    }
    lockdb_close(db);
    if (status != LOCKDB_DAMAGED && status != LOCKDB_CLASH)
        return status;
    if (call->db)
        say("%s%s", call->error.message,
            status == LOCKDB_CLASH ? "; pass --names ours or --names theirs to say which wins"
                                   : "");
    call->verdict = EXIT_TROUBLE;
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    static const char *const sides[] = {[LOCKDB_OURS] = "ours", [LOCKDB_THEIRS] = "theirs"};
    uint32_t winner;
    TRY(options_choice(call, OPTION_NAMES, sides, COUNT_OF(sides), &winner));
    terminal_start_clock();
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(merge_one(call, (struct source){call->operands[i], winner}));
    call->is_merging = true;
    TRY(open_database(call, call->db_path, LOCKDB_CREATE, &call->db));
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(merge_one(call, (struct source){call->operands[i], winner}));
    say_summary("merged %zu database%s", call->operand_count, plural(call->operand_count));
    return LOCKDB_OK;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .summary = "copy in the sets of other databases",
    .details = "Copies in the sets and names that this database lacks, proving each set right\n"
               "on the way. The sources stay as they are. Damaged sets are named and left out,\n"
               "with exit status 3. So is a name that means another set here, unless --names\n"
               "says which side wins.\n",
    .example = "  $ lockdb merge --db all.db lock.db\n",
    .options = TAKES(NAMES) | TAKES(DB) | TAKES(JOBS),
    .idle_options = TAKES(FORMAT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
