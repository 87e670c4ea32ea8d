/* The commands that keep a database in order: name, remove, merge and verify. */
#include "cli/output/rows.h"

static lockdb_status give_names(struct call *call, const char *const *sets)
{
    const char *const *names = call->operands + 1;
    const size_t count = call->operand_count - 1;
    lockdb_on_clash(call->db, note_moved_name, NULL);
    signals_catch();
    TRY(lockdb_name_many(call->db, sets[0], names, count, &call->error));
    for (size_t i = 0; i < count; i++)
        warn_of_unreachable_name(names[i]);
    return LOCKDB_OK;
}

static lockdb_status name(struct call *call)
{
    if (call->given[OPTION_DELETE]) {
        TRY(open_database(call, call->db_path, LOCKDB_WRITE, &call->db));
        call->heeds_signals = true;
        signals_catch();
        return lockdb_unname(call->db, call->operands, call->operand_count, &call->error);
    }
    if (call->operand_count < 2)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "too few arguments; give a set and then its new name, or see the names that it "
                    "has with `lockdb info`");
    return with_sets(call, LOCKDB_WRITE, 1, give_names);
}

const struct command name_command = {
    .name = "name",
    .operands = "SET NAME... | --delete NAME...",
    .summary = "give names to a set, or take names away",
    .details = "Gives the names to a stored set; a name that another set has moves. With\n"
               "--delete it takes the names away and keeps their sets. If one name fails,\n"
               "nothing is changed.\n",
    .example = "  $ lockdb name 67cf2e8fb930da9d north && lockdb query north 0202\n"
               "  6\n",
    .options = TAKES(DELETE) | TAKES_INPUT | TAKES(DB),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .writes = true,
    .run = name,
};

static void note_name(void *context, const char *id, const char *name)
{
    (void)context;
    if (name)
        say("the name \"%s\" went with set %s", show_bare(name).text, id);
}

static void print_id(void *rows, const char *id, const char *name)
{
    (void)name;
    row_string(rows, "id", id);
    row_end(rows);
}

static lockdb_status remove_sets(struct call *call, const char *const *sets)
{
    call->heeds_signals = true;
    signals_catch();
    if (!call->given[OPTION_UNNAMED]) {
        lockdb_on_removal(call->db, note_name, NULL);
        return lockdb_remove(call->db, sets, call->operand_count, &call->error);
    }
    struct rows rows = {.format = call->format, .csv_header = "id"};
    lockdb_on_removal(call->db, print_id, &rows);
    TRY(lockdb_remove_unnamed(call->db, &call->error));
    rows_finish(&rows);
    return LOCKDB_OK;
}

static lockdb_status remove_some(struct call *call)
{
    if ((call->operand_count > 0) == (call->given[OPTION_UNNAMED] != NULL))
        return FAIL(&call->error, LOCKDB_INVALID, "too %s arguments; usage: lockdb remove %s",
                    call->operand_count > 0 ? "many" : "few", call->command->operands);
    return with_sets(call, LOCKDB_WRITE, call->operand_count, remove_sets);
}

const struct command remove_command = {
    .name = "remove",
    .operands = "SET... | --unnamed",
    .summary = "take names away, and delete sets",
    .details = "Given a name, takes it away, and deletes its set only if no other name is left.\n"
               "Given an id or a file, deletes the set with all its names, even a damaged one.\n"
               "If one of them is unknown, nothing is changed. --unnamed prints what it deleted.\n",
    .example = "  $ lockdb remove 67cf2e8fb930da9d\n",
    .options = TAKES(UNNAMED) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .max_operands = ANY_NUMBER,
    .writes = true,
    .run = remove_some,
};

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

static lockdb_status merge(struct call *call)
{
    static const char *const sides[] = {[LOCKDB_OURS] = "ours", [LOCKDB_THEIRS] = "theirs"};
    uint32_t winner;
    TRY(options_choice(call, OPTION_NAMES, sides, COUNT_OF(sides), &winner));
    terminal_start_clock();
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(merge_one(call, (struct source){call->operands[i], winner}));
    call->heeds_signals = true;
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
    .writes = true,
    .run = merge,
};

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

static lockdb_status verify_all(struct call *call)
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
    .run = verify_all,
};
