#include "cli/bulk.h"
#include "cli/options.h"
#include "cli/output/messages.h"
#include "cli/replies.h"
#include "cli/session.h"
#include "cli/set_operand.h"

#include "lock/name.h"

#include <unistd.h>

static lockdb_status look_up(struct query *query, struct question *question,
                             struct finding *finding)
{
    struct call *call = query->call;
    lockdb_table *table = query->set ? query->set->table : NULL;
    lockdb_status status = table ? LOCKDB_OK
                                 : lockdb_cache_get(query->cache, question->name.bytes,
                                                    question->name.length, &table, &call->error);
    if (status != LOCKDB_OK) {
        if (status == LOCKDB_INVALID && query->questions.opening.form == FORM_TABLE &&
            name_check(question->name.bytes, question->name.length, &call->error) == LOCKDB_OK)
            status = LOCKDB_NOT_FOUND;
        error_locate(&call->error, &question->name_place);
        return status;
    }
    const lockdb_info *info = lockdb_table_info(table);
    question->name = (struct excerpt){info->id, LOCKDB_ID_SIZE - 1};
    finding->lock = &info->lock;
    query->last_wheels = info->lock.wheels;
    TRY(token_code(&question->target, &info->lock, call->input.pad, &finding->target,
                   &call->error));
    /* A reason can take further blocks to find, and text does not show it. */
    if (call->format == FORMAT_TEXT)
        return lockdb_distance(table, finding->target, &finding->answer.distance, &call->error);
    return lockdb_explain(table, finding->target, &finding->answer, NULL, &call->error);
}

/* `status` is how the question was read. */
static lockdb_status reply(struct query *query, struct question *question, lockdb_status status)
{
    struct call *call = query->call;
    struct finding finding = {0};
    if (question->kind == QUESTION_GOOD &&
        (status = look_up(query, question, &finding)) != LOCKDB_OK)
        question->kind = QUESTION_BAD;
    if (status == LOCKDB_INVALID && query->set && call->operand_count > 1 &&
        access(question->value.bytes, F_OK) == 0)
        error_format(&call->error, "target: %s is a file; to read it, pass --targets before it",
                     show_string(question->value.bytes).text);
    TRY(tolerate_bad_row(call, status));
    if (question->kind == QUESTION_STRAY_QUOTE)
        return LOCKDB_OK;
    if (call->given[OPTION_APPEND])
        append_to_row(&question->row);
    if (question->kind == QUESTION_HEADER) {
        output_string(call->given[OPTION_APPEND] ? "distance\n" : "");
        return LOCKDB_OK;
    }
    if (query->cache && call->format != FORMAT_TEXT)
        row_bytes(&query->rows, "id", question->name.bytes, question->name.length);
    if (question->kind == QUESTION_GOOD)
        print_answer(&query->rows, &finding);
    else
        print_no_answer(&query->rows, question->value, false);
    return LOCKDB_OK;
}

static lockdb_status answer_arguments(struct query *query)
{
    struct call *call = query->call;
    for (size_t i = 1; i < call->operand_count; i++) {
        const struct excerpt written = {call->operands[i], strlen(call->operands[i])};
        struct question question = {.value = written, .row = {written, '\t', 0}};
        const lockdb_status status =
            options_word("target", written.bytes, &question.target, &call->error);
        question.kind = status == LOCKDB_OK ? QUESTION_GOOD : QUESTION_BAD;
        TRY(reply(query, &question, status));
    }
    return LOCKDB_OK;
}

static lockdb_status answer_stream(struct query *query)
{
    struct call *call = query->call;
    struct questions *questions = &query->questions;
    questions->wants_rows = call->given[OPTION_APPEND];
    for (;;) {
        struct question question;
        const lockdb_status status = questions_next(questions, &question, &call->error);
        if (question.kind == QUESTION_NONE)
            return status;
        TRY(reply(query, &question, status));
        if (question.kind == QUESTION_GOOD)
            TRY(bulk_answer(query));
    }
}

static lockdb_status answer_file(struct query *query, const char *path)
{
    struct call *call = query->call;
    struct input_options options = call->input;
    const bool has_set_file = query->set && query->set->came_from_file;
    options.lock = query->set ? query->set->lock : options.lock;
    options.has_pairs = !query->set;
    if (has_set_file) /* --form was meant for that file */
        options.form = FORM_ANY;
    if (options.form != FORM_TABLE && options.form != FORM_ANY)
        options.form = FORM_LIST;
    options.column_is_optional =
        options.has_pairs ? !options.name_column : options.column_is_optional && has_set_file;
    lockdb_status status = questions_open(&query->questions, path, &options, &call->error);
    if (status == LOCKDB_OK)
        status = answer_stream(query);
    questions_close(&query->questions);
    return status;
}

static lockdb_status answer_all(struct call *call, const struct loaded_set *set)
{
    struct query *query = &(struct query){.call = call, .set = set};
    query->rows = (struct rows){.format = call->format,
                                .csv_header = set ? ANSWER_COLUMNS : "id," ANSWER_COLUMNS};
    const char *path = set ? "-" : file_operand(call, 0);
    lockdb_status status =
        set ? LOCKDB_OK : lockdb_cache_open(call->db, &query->cache, &call->error);
    if (status == LOCKDB_OK && set && call->operand_count > 1)
        status = answer_arguments(query);
    else if (status == LOCKDB_OK)
        status =
            answer_file(query, call->given[OPTION_TARGETS] ? call->given[OPTION_TARGETS] : path);
    if (status == LOCKDB_OK)
        rows_finish(&query->rows);
    lockdb_cache_close(query->cache);
    bulk_free(query->bulk);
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
    return with_set(call, answer_all);
}

const struct command query_command = {
    .name = "query",
    .operands = "SET [TARGET...]",
    .summary = "look up the distances of targets",
    .details = "Prints the fewest moves to each target, or -1. The targets are the arguments,\n"
               "else those in --targets FILE, else standard input: a list, or a table with a\n"
               "column called target or code. With --pairs there is no SET, only an optional\n"
               "FILE: lines of SET TARGET, or a table with a column for each.\n",
    .example = "  $ lockdb query 67cf2e8fb930da9d 0202 0201\n"
               "  6\n"
               "  -1\n",
    .options = TAKES(TARGETS) | TAKES(PAIRS) | TAKES(APPEND) | TAKES(KEEP_GOING) | TAKES(FORMAT) |
               TAKES_INPUT | TAKES(STRICT) | TAKES(NAME_COLUMN) | TAKES(DB) | TAKES(JOBS),
    .max_operands = ANY_NUMBER,
    .run = run,
};
