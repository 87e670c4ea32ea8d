#include "cli/input/text/values.h"
#include "cli/output/messages.h"
#include "cli/resolve/resolve.h"
#include "cli/session.h"
#include "cli/set_operand.h"

#include <unistd.h>

/* An argument that is no code may have been meant as a file of them. */
static lockdb_status resolve_arguments(void *context, struct batch *batch, lockdb_error *error)
{
    const struct resolver *resolver = context;
    const struct excerpt word = batch->odd->target;
    if (read_code(word, &resolver->set->lock, resolver->call->input.pad, &(lockdb_code){0}, NULL) !=
            LOCKDB_OK &&
        access(word.bytes, F_OK) == 0)
        batch->fault = FAIL(&batch->cause, LOCKDB_INVALID,
                            "target: %s is a file; to read it, pass --targets before it",
                            show_string(word.bytes).text);
    return resolve_batch(context, batch, error);
}

static lockdb_status ask(struct resolver *resolver)
{
    struct call *call = resolver->call;
    const struct loaded_set *set = resolver->set;
    struct input_options options = call->input;
    const bool has_set_file = set && set->came_from_file;
    options.lock = set ? set->lock : options.lock;
    options.has_pairs = !set;
    if (set && call->operand_count > 1)
        return questions_of_words(call->operands + 1, call->operand_count - 1, resolve_arguments,
                                  resolver, &call->error);
    if (has_set_file) /* --form was meant for that file */
        options.form = FORM_ANY;
    if (options.form != FORM_TABLE && options.form != FORM_ANY && options.form != FORM_JSON)
        options.form = FORM_LIST;
    options.column_is_optional =
        options.has_pairs ? !options.name_column : options.column_is_optional && has_set_file;
    if (!set)
        TRY(lockdb_cache_open(call->db, &resolver->cache, &call->error));
    const char *path = set ? "-" : file_operand(call, 0);
    return questions_read(call->given[OPTION_TARGETS] ? call->given[OPTION_TARGETS] : path,
                          &options, resolve_batch, resolver, &call->error);
}

/* `set` is NULL under --pairs. */
static lockdb_status answer_all(struct call *call, const struct loaded_set *set)
{
    struct resolver resolver = {.call = call, .replies = replies_for(call), .set = set};
    const lockdb_status status = ask(&resolver);
    if (status == LOCKDB_OK)
        rows_finish(&resolver.replies.rows);
    resolver_free(&resolver);
    return status;
}

static lockdb_status run(struct call *call)
{
    const char *targets = call->given[OPTION_TARGETS];
    if (call->input.name_column && !call->given[OPTION_PAIRS])
        return FAIL(
            &call->error, LOCKDB_INVALID,
            "--name-column is for rows that each name their set; add --pairs, and leave out SET");
    if (call->input.is_strict && (call->input.name_column || call->input.form == FORM_TABLE))
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--strict reads no header, so it cannot read a table; leave it out");
    if (call->input.start_column && !call->given[OPTION_PAIRS] && call->operand_count > 1)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--start-column is for rows in a file; for targets among the arguments, pass "
                    "--start CODE");
    if (call->given[OPTION_PAIRS]) {
        if (call->operand_count + (targets != NULL) > 1)
            return FAIL(&call->error, LOCKDB_INVALID,
                        "too many arguments; usage: lockdb query --pairs [FILE]");
        TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
        return answer_all(call, NULL);
    }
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
    return with_set(call, false, answer_all);
}

const struct command query_command = {
    .name = "query",
    .operands = "SET [TARGET...]",
    .summary = "look up the distances of targets",
    .details = "Prints the fewest moves to each target, or -1. The targets are the arguments,\n"
               "else those in --targets FILE, else standard input: a list, or a table or JSON\n"
               "Lines with a column called target or code. With --pairs there is no SET, only\n"
               "an optional FILE: lines of SET TARGET, or rows with a column for each.\n"
               "--start and --start-column answer from other codes than the set's own start.\n",
    .example = "  $ lockdb query 67cf2e8fb930da9d 0202 0201\n"
               "  6\n"
               "  -1\n",
    .options = TAKES(TARGETS) | TAKES(PAIRS) | TAKES(APPEND) | TAKES(KEEP_GOING) | TAKES(FORMAT) |
               TAKES_INPUT | TAKES(STRICT) | TAKES(START_COLUMN) | TAKES(PATH) |
               TAKES(NAME_COLUMN) | TAKES(DB) | TAKES(JOBS),
    .max_operands = ANY_NUMBER,
    .run = run,
};
