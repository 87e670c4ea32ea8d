#include "base/dictionary.h"
#include "base/progress.h"
#include "cli/output/rows.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    IDLE_MS = 50,
    LONG_SET_MS = 1000,
    LINE_BITS = 42, /* a set's tag is its file's number, then its line */
};

struct given_name {
    struct place place;
    uint64_t fingerprint; /* of its set */
};

struct build {
    struct call *call;
    lockdb_batch *batch; /* opened with the first set, so that a refused input leaves no database */
    struct rows rows;
    struct dictionary names; /* none may be given to two sets */
    ARRAY_OF(struct given_name) given;
    struct code_array waiting; /* the number of the name that each set's receipt is to show */
    size_t shown;              /* of those */
    struct puzzle_case held;   /* under --name, until it proves to be the only set */
    struct code_array held_deadends;
    const char **held_names;
    uint64_t sets_read, sets_done, sets_new;
    uint64_t last_set_ms;
    bool is_typed;
    uint64_t total_bytes; /* 0 if unknown */
    uint64_t bytes_before, bytes_of_file;
};

static void print_receipts(void *context, const lockdb_receipt *receipts, size_t count)
{
    struct build *build = context;
    for (const lockdb_receipt *receipt = receipts; receipt < receipts + count; receipt++) {
        build->sets_new += receipt->is_new;
        const bool has_name = build->shown < build->waiting.count;
        const uint32_t name = has_name ? build->waiting.items[build->shown++] : 0;
        if (build->rows.format == FORMAT_TEXT) {
            output_string(receipt->id);
        } else {
            row_string(&build->rows, "id", receipt->id);
            row_string(&build->rows, "file",
                       file_operand(build->call, (size_t)(receipt->tag >> LINE_BITS)));
            row_number(&build->rows, "line",
                       (int64_t)(receipt->tag & ((UINT64_C(1) << LINE_BITS) - 1)));
            if (has_name)
                row_string(&build->rows, "name", dictionary_text(&build->names, name));
        }
        row_end(&build->rows);
    }
    if (build->shown == build->waiting.count)
        build->shown = build->waiting.count = 0;
    build->sets_done += count;
    output_flush();
}

static lockdb_status check_may_go_on(lockdb_error *error)
{
    return signals_caught() ? FAIL_STOPPED(error) : output_status(error);
}

/* Committing whenever a pipe runs dry would cost a sync for every few sets. */
static lockdb_status commit_if_idle(void *context, const struct byte_source *source,
                                    lockdb_error *error)
{
    struct build *build = context;
    const uint64_t taken = bytes_taken(source);
    build->bytes_before += taken < build->bytes_of_file ? build->bytes_of_file : 0;
    build->bytes_of_file = taken;
    if (!build->is_typed) /* a bar would get in the way */
        terminal_show_progress(&(struct progress){"building", build->bytes_before + taken,
                                                  build->total_bytes, build->sets_read, "sets"});
    /* Nor does a set that is long in coming hold back those before it. */
    if (build->sets_done < build->sets_read &&
        (monotonic_ms() - build->last_set_ms >= LONG_SET_MS || bytes_are_idle(source, IDLE_MS)))
        TRY(lockdb_batch_flush(build->batch, error));
    if (build->sets_done == build->sets_read) /* a signal would have nothing to save */
        signals_release();
    return check_may_go_on(error);
}

static lockdb_status note_names(struct build *build, const struct puzzle_case *each)
{
    struct call *call = build->call;
    struct given_name now = {.place = each->place};
    TRY(fingerprint_of(&each->set, &now.fingerprint, &call->error));
    for (size_t i = each->name_count; i-- > 0;) {
        const char *name = each->names[i];
        const uint32_t number = dictionary_intern(&build->names, name, strlen(name));
        if (number == NO_ENTRY || !ARRAY_RESERVE(&build->given, 1) ||
            !ARRAY_RESERVE(&build->waiting, 1))
            return FAIL_NO_MEMORY(&call->error);
        if (number == build->given.count) {
            build->given.items[build->given.count++] = now;
            warn_of_unreachable_name(name);
        }
        const struct given_name *given = &build->given.items[number];
        if (given->fingerprint != now.fingerprint)
            return FAIL_AT(&call->error, &each->place,
                           "the name %s is already that of another set, at %s:%" PRIu64
                           "; give each set a name of its own",
                           show_string(name).text, show_bare(given->place.file).text,
                           given->place.line);
        if (i == 0 && (call->given[OPTION_NAME] || call->input.name_column))
            build->waiting.items[build->waiting.count++] = number;
    }
    return LOCKDB_OK;
}

static lockdb_status add_case(void *context, const struct puzzle_case *each)
{
    struct build *build = context;
    struct call *call = build->call;
    signals_catch();
    TRY(check_may_go_on(&call->error));
    if (each->name_count > 0)
        TRY(note_names(build, each));
    if (!build->batch) {
        TRY(open_database(call, call->db_path, LOCKDB_CREATE, &call->db));
        lockdb_on_clash(call->db, note_moved_name, NULL);
        TRY(lockdb_batch_open(call->db, print_receipts, build, &build->batch, &call->error));
    }
    build->sets_read++;
    build->last_set_ms = monotonic_ms();
    return lockdb_batch_add_names(build->batch, &each->set, each->names, each->name_count,
                                  (uint64_t)call->file << LINE_BITS | each->place.line,
                                  &call->error);
}

static lockdb_status hold_case(void *context, const struct puzzle_case *each)
{
    struct build *build = context;
    lockdb_error *error = &build->call->error;
    if (build->held.name_count > 0)
        return FAIL_AT(
            error, &each->place,
            "a second set begins here, and --name is for one; name several with --name-column");
    build->held = *each;
    build->held_deadends = *each->room;
    *each->room = (struct code_array){0};
    build->held.name_count++;
    const char **names = build->held_names =
        allocate(build->held.name_count, sizeof *names + LOCKDB_NAME_SIZE);
    for (size_t i = 0; names && i < build->held.name_count; i++) {
        char *room = (char *)(names + build->held.name_count) + i * LOCKDB_NAME_SIZE;
        const char *name = i == 0 ? build->call->given[OPTION_NAME] : each->names[i - 1];
        TRY(lockdb_name_check(name, strlen(name), room, error));
        names[i] = room;
    }
    build->held.names = names;
    return names ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

static lockdb_status add_all(struct build *build)
{
    struct call *call = build->call;
    const char *name = call->given[OPTION_NAME];
    if (!name) {
        call->input.before_read = commit_if_idle;
        call->input.context = build;
        return each_case(call, add_case, build);
    }
    if (call->input.name_column)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--name is for one set, and --name-column for several; give one of them");
    TRY(lockdb_name_check(name, strlen(name), (char[LOCKDB_NAME_SIZE]){0}, &call->error));
    TRY(each_case(call, hold_case, build));
    call->file = 0;
    return add_case(build, &build->held);
}

static uint64_t size_of_input(const struct call *call)
{
    uint64_t total = 0;
    for (size_t file = 0; file < MAX(call->operand_count, 1); file++) {
        const char *path = file_operand(call, file);
        struct stat facts;
        if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) != 0 ||
            !S_ISREG(facts.st_mode))
            return 0;
        total += (uint64_t)facts.st_size;
    }
    return total;
}

static lockdb_status run(struct call *call)
{
    const bool has_names = call->given[OPTION_NAME] || call->input.name_column;
    struct build build = {.call = call,
                          .rows = {.format = call->format,
                                   .csv_header = has_names ? "id,file,line,name" : "id,file,line"},
                          .is_typed =
                              strcmp(file_operand(call, 0), "-") == 0 && isatty(STDIN_FILENO),
                          .total_bytes = size_of_input(call)};
    call->input.wants_sets = true;
    terminal_start_clock();

    lockdb_status status = add_all(&build);
    free(build.held_deadends.items);
    free(build.held_names);
    /* Whatever ended the input, the sets before it are stored; failing at that matters more. */
    const lockdb_status stored =
        build.batch ? lockdb_batch_flush(build.batch, &call->error) : LOCKDB_OK;
    lockdb_batch_close(build.batch);
    dictionary_clear(&build.names);
    free(build.given.items);
    free(build.waiting.items);
    if (stored != LOCKDB_OK)
        status = stored;
    if (status == LOCKDB_OK || status == LOCKDB_STOPPED)
        say_summary("%s%" PRIu64 " set%s, %" PRIu64 " new,",
                    status == LOCKDB_OK ? "" : "stopped; run it again to resume: ", build.sets_done,
                    plural(build.sets_done), build.sets_new);
    return status;
}

const struct command build_command = {
    .name = "build",
    .operands = "[FILE...]",
    .summary = "compute and store the table of every set of deadends",
    .details = "Computes and stores the table of every set in the files, or in standard input,\n"
               "and prints each set's id once it is committed. No set is stored twice. Input\n"
               "may be a list of codes, [...] lists, JSON, a table, a problem statement or\n"
               "test code. A name serves wherever an id does.\n",
    .example = "  $ echo 0201 0101 0102 1212 2002 | lockdb build\n"
               "  67cf2e8fb930da9d\n",
    .options =
        TAKES(FORMAT) | TAKES_INPUT | TAKES(NAME) | TAKES(NAME_COLUMN) | TAKES(DB) | TAKES(JOBS),
    .max_operands = ANY_NUMBER,
    .writes = true,
    .run = run,
};
