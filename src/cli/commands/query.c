#include "cli/answering.h"
#include "cli/output/terminal.h"
#include "cli/session.h"
#include "cli/set_operand.h"

#include <unistd.h>

static lockdb_status read_questions(struct call *call, struct answering *answering)
{
    const struct loaded_set *set = answering->set;
    struct input_options options = call->input;
    const bool has_set_file = set && set->came_from_file;
    options.lock = set ? set->lock : options.lock;
    options.has_pairs = !set;
    if (set && call->operand_count > 1)
        return questions_of_words(call->operands + 1, call->operand_count - 1, &options,
                                  answer_batch, answering, &call->error);
    if (has_set_file) /* --form was meant for that file */
        options.form = FORM_ANY;
    if (options.form != FORM_TABLE && options.form != FORM_ANY && options.form != FORM_JSON)
        options.form = FORM_LIST;
    options.column_is_optional =
        options.has_pairs ? !options.name_column : options.column_is_optional && has_set_file;
    const char *path = call->given[OPTION_TARGETS] ? call->given[OPTION_TARGETS]
                       : set                       ? "-"
                                                   : file_operand(call, 0);
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO)) /* a typo does not end a conversation */
        options.keeps_going = call->input.keeps_going = true;
    return questions_read(path, &options, answer_batch, answering, &call->error);
}

/* `set` is NULL under --pairs. */
static lockdb_status answer_all(struct call *call, const struct loaded_set *set)
{
    struct answering answering = {call, replies_for(call), call->sets->cache, .set = set};
    const lockdb_status status = read_questions(call, &answering);
    if (status == LOCKDB_OK)
        rows_finish(&answering.replies.rows);
    answering_free(&answering);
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
        TRY(lockdb_cache_open(call->db, &call->sets->cache, &call->error));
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
    TRY(load_set(call, 0));
    return answer_all(call, call->sets);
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
    .options = TAKES(TARGETS) | TAKES(PAIRS) | TAKES_APPEND | TAKES(FORMAT) | TAKES_INPUT |
               TAKES(STRICT) | TAKES(START_COLUMN) | TAKES(PATH) | TAKES(NAME_COLUMN) | TAKES(DB) |
               TAKES(JOBS),
    .appends = "distance",
    .max_operands = ANY_NUMBER,
    .run = run,
};
