/* query: takes each batch of rows to the library, and on to their replies. */
#include "cli/input/lock_columns.h"
#include "cli/output/replies.h"

#include <stdio.h>
#include <unistd.h>

struct answering {
    struct call *call;
    struct replies replies;
    const struct loaded_set *set; /* NULL for pairs */

    uint64_t asked;
    bool ignores_unasked_starts; /* that column has shown itself to be the user's own */
    struct byte_array keys, starts, distances, reasons, routes; /* room for those arrays */
};

enum {
    SMALL_LOCK_CODES = 10000,
    MANY_ROWS = 4096,      /* so many suggest that many more will come */
    ROUTE_CODES = 1 << 22, /* that are held at a time */
};

static void answering_free(struct answering *answering)
{
    void *const arrays[] = {answering->replies.room,  answering->keys.items,
                            answering->starts.items,  answering->distances.items,
                            answering->reasons.items, answering->routes.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

/* NULL if out of memory. */
static void *room_for(struct byte_array *room, size_t count, size_t size)
{
    return ARRAY_RESERVE(room, count * size + 1) ? room->items : NULL;
}

static lockdb_digits given_start(const struct call *call)
{
    const char *start = call->given[OPTION_START];
    return start ? read_digits((struct excerpt){start, strlen(start)}, call->input.pad)
                 : LOCKDB_OWN_START;
}

/* Turns a batch into the library's questions, in place where it can. */
static lockdb_status pose(struct answering *answering, struct batch *batch, lockdb_questions *all)
{
    const struct loaded_set *set = answering->set;
    const uint32_t count = batch->count;
    const lockdb_digits start = given_start(answering->call);
    const bool wants_reasons = answering->replies.rows.format != FORMAT_TEXT;
    lockdb_digits *starts = batch->starts || start == LOCKDB_OWN_START
                                ? batch->starts
                                : room_for(&answering->starts, count, sizeof *starts);
    *all = (lockdb_questions){.key_count = set ? 1 : batch->names.count,
                              .count = count,
                              .sets = batch->sets,
                              .starts = starts,
                              .targets = batch->targets};
    all->keys = room_for(&answering->keys, all->key_count, sizeof *all->keys);
    all->distances = room_for(&answering->distances, count, sizeof *all->distances);
    all->reasons = wants_reasons ? room_for(&answering->reasons, count, 1) : NULL;
    if (!all->keys || !all->distances || (wants_reasons && !all->reasons) ||
        (start != LOCKDB_OWN_START && !starts))
        return FAIL_NO_MEMORY(&answering->call->error);

    for (uint32_t key = 0; key < all->key_count; key++) {
        all->keys[key].name = set ? set->info.id : dictionary_text(&batch->names, key);
        all->keys[key].length = set ? ID_DIGITS : (uint32_t)dictionary_length(&batch->names, key);
    }
    for (uint32_t row = 0; start != LOCKDB_OWN_START && row < count; row++)
        starts[row] = batch->starts && starts[row] != LOCKDB_OWN_START ? starts[row] : start;
    for (uint32_t row = 0; set && batch->has_codes && set->lock.slots != 10 && row < count; row++) {
        if (batch->targets[row] != LOCKDB_NO_DIGITS)
            batch->targets[row] = change_base(batch->targets[row], set->lock.slots, 10);
    }
    return LOCKDB_OK;
}

static lockdb_questions slice(const lockdb_questions *all, uint32_t first, uint32_t count)
{
    lockdb_questions part = *all;
    part.count = count;
    part.sets = all->sets ? all->sets + first : NULL;
    part.starts = all->starts ? all->starts + first : NULL;
    part.targets += first;
    part.distances += first;
    part.reasons = all->reasons ? all->reasons + first : NULL;
    part.routes = all->routes ? all->routes + first : NULL;
    return part;
}

static lockdb_status answer(const struct answering *answering, lockdb_questions *all)
{
    struct call *call = answering->call;
    return answering->set ? lockdb_table_answer(answering->set->table, all, &call->error)
                          : lockdb_cache_answer(call->sets->cache, all, &call->error);
}

/* Fails only where the system does. A row that is at fault is left unanswered. */
static lockdb_status ask(struct answering *answering, lockdb_questions *all)
{
    struct call *call = answering->call;
    const lockdb_status status = answer(answering, all);
    bool has_other_lock = false;
    for (const lockdb_key *key = all->keys; key < all->keys + all->key_count; key++)
        has_other_lock |= *key->id && check_lock(call, key->id, &key->lock, NULL) != LOCKDB_OK;
    for (uint32_t row = 0; has_other_lock && all->sets && row < all->count; row++) {
        if (check_lock(call, "", &all->keys[all->sets[row]].lock, NULL) != LOCKDB_OK)
            all->distances[row] = LOCKDB_UNANSWERED;
    }
    return is_system_failure(status) ? status : LOCKDB_OK;
}

/* Why a row's codes do not fit its set. The failure lacks its place. */
static lockdb_status fail_codes(struct call *call, const struct recalled *row,
                                const lockdb_lock *lock)
{
    char path[LOCKDB_NAME_SIZE];
    lockdb_code code;
    snprintf(path, sizeof path, "%.*s", (int)MIN(row->target.length, sizeof path),
             row->target.bytes);
    if (call->operand_count > 1 && access(path, F_OK) == 0)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "%s is a file; to read it, pass --targets before it", show_string(path).text);
    TRY(read_code(row->target, lock, call->input.pad, &code, &call->error));
    const bool is_given = row->start.length == 0 || is_blank(row->start, " \"'");
    if (!is_given)
        TRY(read_code(row->start, lock, call->input.pad, &code, &call->error));
    return FAIL(&call->error, LOCKDB_INVALID,
                "--start does not fit this set's %u wheels of %u slots; give each row its start "
                "with --start-column",
                lock->wheels, lock->slots);
}

/* Finds out why a question has no answer. Where only another had failed, it gets one after all. */
static lockdb_status explain(struct answering *answering, lockdb_questions alone,
                             const struct recalled *row)
{
    struct call *call = answering->call;
    alone.keys += alone.sets ? *alone.sets : 0;
    alone.sets = NULL;
    alone.key_count = 1;
    lockdb_key *key = alone.keys;
    if (key->status == LOCKDB_NOT_FOUND)
        return FAIL(&call->error, key->status,
                    "no stored set has the name or id %s; check it against `lockdb list`",
                    show_quoted(key->name, key->length).text);
    const lockdb_status of_all = key->status;
    if (of_all != LOCKDB_OK) {
        const lockdb_status status = answer(answering, &alone);
        const bool is_bad_code = status == LOCKDB_INVALID && key->status == LOCKDB_OK;
        key->status = of_all; /* so its other rows are asked again too */
        if (!is_bad_code)
            return status;
    }
    TRY(check_lock(call, key->id, &key->lock, &call->error));
    return fail_codes(call, row, &key->lock);
}

/* `alone` is the row's question; or NULL, if it never became one. */
static lockdb_status reply_to_failure(struct answering *answering, struct batch *batch,
                                      uint32_t row, const lockdb_questions *alone)
{
    struct call *call = answering->call;
    const struct input_row *input = batch->rows ? &batch->rows[row] : NULL;
    struct recalled bad;
    batch_recall(batch, row, &bad);
    const lockdb_status status = bad.fault
                                     ? FAIL(&call->error, LOCKDB_INVALID, "%s", bad.fault)
                                     : locate(alone ? explain(answering, *alone, &bad)
                                                    : fail_codes(call, &bad, &answering->set->lock),
                                              bad.place, &call->error);
    if (status == LOCKDB_OK && alone) {
        reply_to_questions(&answering->replies, input, alone, 0);
        return LOCKDB_OK;
    }
    TRY(excuse_bad_row(call, status));
    const char *id = alone && alone->sets ? alone->keys[*alone->sets].id : "";
    reply_emptily(&answering->replies,
                  &(struct written_row){*id ? (struct excerpt){id, ID_DIGITS} : bad.name,
                                        bad.target, bad.start,
                                        input ? *input : (struct input_row){.text = NOTHING}});
    return LOCKDB_OK;
}

/* The first of the part's rows whose unasked start is in doubt, or its count. */
static uint32_t find_doubtful_start(struct answering *answering, const lockdb_digits *starts,
                                    const lockdb_questions *part)
{
    const lockdb_digits given = given_start(answering->call);
    for (uint32_t row = 0; row < part->count && !answering->ignores_unasked_starts; row++) {
        if (starts[row] == LOCKDB_OWN_START)
            continue;
        const lockdb_key *key = &part->keys[part->sets[row]];
        lockdb_lock lock = key->lock;
        if (!*key->id || (given != LOCKDB_OWN_START &&
                          lockdb_code_of(&key->lock, given, &lock.start, NULL) != LOCKDB_OK))
            continue; /* the row fails anyway */
        const enum start_claim claim = judge_start(starts[row], &lock);
        if (claim == START_IS_IN_DOUBT)
            return row;
        answering->ignores_unasked_starts = claim == START_IS_USERS_OWN;
    }
    return part->count;
}

static lockdb_status fail_doubtful_start(struct call *call, struct batch *batch, uint32_t row)
{
    struct recalled doubtful;
    batch_recall(batch, row, &doubtful);
    return doubt_start(&call->input, &doubtful.place, batch->unasked_starts[row], batch->is_json,
                       &call->error);
}

/* `part` has the batch's rows from `first` on. */
static lockdb_status answer_part(struct answering *answering, struct batch *batch,
                                 lockdb_questions *part, uint32_t first)
{
    const struct input_row *rows = batch->rows ? batch->rows + first : NULL;
    const lockdb_status status = ask(answering, part);
    const uint32_t sure_rows =
        batch->unasked_starts ? find_doubtful_start(answering, batch->unasked_starts + first, part)
                              : part->count;
    const lockdb_questions sure = slice(part, 0, sure_rows);
    for (uint32_t row = 0;
         (row = reply_to_questions(&answering->replies, rows, &sure, row)) < sure_rows; row++) {
        const lockdb_questions alone = slice(part, row, 1);
        TRY(status);
        TRY(reply_to_failure(answering, batch, first + row, &alone));
    }
    TRY(status);
    return sure_rows < part->count ? fail_doubtful_start(answering->call, batch, first + sure_rows)
                                   : LOCKDB_OK;
}

/* A route may have millions of codes, so the distances say how many routes to ask for at a time. */
static lockdb_status answer_with_routes(struct answering *answering, struct batch *batch,
                                        lockdb_questions *all)
{
    TRY(ask(answering, all));
    for (uint32_t first = 0, end = 0; first < all->count; first = end) {
        for (size_t codes = 0; end < all->count && codes < ROUTE_CODES; end++)
            codes += (size_t)MAX(all->distances[end], 0) + 8;
        lockdb_questions part = slice(all, first, end - first);
        if (!(part.routes = room_for(&answering->routes, part.count, sizeof *part.routes)))
            return FAIL_NO_MEMORY(&answering->call->error);
        const lockdb_status status = answer_part(answering, batch, &part, first);
        for (uint32_t row = 0; row < part.count; row++)
            lockdb_route_free(part.routes[row]);
        TRY(status);
    }
    return LOCKDB_OK;
}

/* Asks for every code at once. */
static lockdb_status prepare(struct answering *answering)
{
    lockdb_code codes[SMALL_LOCK_CODES];
    struct batch every = {.count = answering->set->codes, .has_codes = true, .targets = codes};
    for (lockdb_code code = 0; code < every.count; code++)
        codes[code] = code;
    lockdb_questions all;
    TRY(pose(answering, &every, &all));
    TRY(answer(answering, &all));
    return replies_prepare(&answering->replies, &all) ? LOCKDB_OK
                                                      : FAIL_NO_MEMORY(&answering->call->error);
}

static lockdb_status answer_prepared(struct answering *answering, struct batch *batch)
{
    if (!answering->replies.prepared)
        TRY(prepare(answering));
    for (uint32_t row = 0; row < batch->count; row++) {
        const uint32_t bad = batch_next_bad(batch, row);
        reply_prepared(&answering->replies, batch->rows ? batch->rows + row : NULL,
                       batch->targets + row, bad - row);
        if ((row = bad) < batch->count)
            TRY(reply_to_failure(answering, batch, row, NULL));
    }
    return LOCKDB_OK;
}

static lockdb_status answer_batch(void *context, struct batch *batch, lockdb_error *error)
{
    struct answering *answering = context;
    struct replies *replies = &answering->replies;
    replies->is_in_json = batch->is_json && replies->appends;
    reply_to_header(replies, &batch->header);
    if (batch->remark)
        TRY(excuse_bad_row(answering->call, FAIL(error, LOCKDB_INVALID, "%s", batch->remark)));
    answering->asked += batch->count;
    if (batch->has_codes && answering->asked >= MANY_ROWS &&
        answering->set->codes <= SMALL_LOCK_CODES && !replies->wants_routes &&
        !(replies->is_in_json && replies->has_prefix))
        return answer_prepared(answering, batch);
    if (batch->count == 0)
        return LOCKDB_OK;
    lockdb_questions all;
    TRY(pose(answering, batch, &all));
    const lockdb_status status = replies->wants_routes ? answer_with_routes(answering, batch, &all)
                                                       : answer_part(answering, batch, &all, 0);
    /* The next batch needs that much room for its names first. */
    free(answering->keys.items);
    answering->keys = (struct byte_array){0};
    return status;
}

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
    struct answering answering = {call, replies_for(call), .set = set};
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
    TRY(load_operand(call));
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
