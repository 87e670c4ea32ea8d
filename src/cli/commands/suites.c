/* The two commands for suites. Both find the case that first catches each known mistake. */
#include "cli/output/rows.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { WAITING_CASES = 512, DEFAULT_CASES = 60, DEFAULT_DEADENDS = 500 };

/* Cases wait here until they are enough to share out among threads. */
struct catches {
    struct call *call;
    size_t *catchers;
    struct place *caught_at; /* by mistake; its `file` is NULL until it is caught */
    uint64_t cases;

    size_t count;
    struct code_array deadends;
    lockdb_set sets[WAITING_CASES];
    lockdb_code targets[WAITING_CASES];
    struct place places[WAITING_CASES];
};

static lockdb_status try_waiting(struct catches *catches)
{
    for (size_t i = 0, at = 0; i < catches->count; at += catches->sets[i++].count)
        catches->sets[i].deadends = catches->deadends.items + at;
    TRY(lockdb_coverage(catches->sets, catches->targets, catches->count,
                        &(lockdb_options){.jobs = catches->call->jobs}, catches->catchers,
                        &catches->call->error));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (!catches->caught_at[i].file && catches->catchers[i] != LOCKDB_UNCAUGHT)
            catches->caught_at[i] = catches->places[catches->catchers[i]];
    }
    catches->count = catches->deadends.count = 0;
    return LOCKDB_OK;
}

static lockdb_status try_later(struct catches *catches, const lockdb_set *set, lockdb_code target,
                               struct place place)
{
    if (!ARRAY_RESERVE(&catches->deadends, set->count + 1))
        return FAIL_NO_MEMORY(&catches->call->error);
    for (size_t i = 0; i < set->count; i++)
        catches->deadends.items[catches->deadends.count++] = set->deadends[i];
    catches->sets[catches->count] = *set;
    catches->targets[catches->count] = target;
    catches->places[catches->count++] = place;
    return catches->count == WAITING_CASES ? try_waiting(catches) : LOCKDB_OK;
}

static lockdb_status with_catches(struct call *call,
                                  lockdb_status (*use)(struct call *call, struct catches *catches))
{
    struct catches catches = {call, allocate(lockdb_mistake_count(), sizeof(size_t)),
                              .caught_at =
                                  allocate_zeroed(lockdb_mistake_count(), sizeof(struct place))};
    for (size_t i = 0; catches.catchers && i < lockdb_mistake_count(); i++)
        catches.catchers[i] = LOCKDB_UNCAUGHT;
    terminal_start_clock();
    const lockdb_status status =
        catches.catchers && catches.caught_at ? use(call, &catches) : FAIL_NO_MEMORY(&call->error);
    free(catches.catchers);
    free(catches.caught_at);
    free(catches.deadends.items);
    return status;
}

static lockdb_status add_case(void *context, const struct puzzle_case *each)
{
    struct catches *catches = context;
    if (!is_same_lock(&each->set.lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK))
        return FAIL_AT(&catches->call->error, &each->place,
                       "this case is on another lock, and the known mistakes are those of 4 wheels "
                       "of 10 slots from 0000; leave it out");
    terminal_show_progress(&(struct progress){"trying", 0, 0, ++catches->cases, "cases"});
    return try_later(catches, &each->set, each->target, each->place);
}

static void print_mistake(struct rows *rows, lockdb_mistake mistake, const struct place *catcher)
{
    if (rows->format == FORMAT_TEXT && catcher->file) {
        output_format("caught  %s: by %s:%" PRIu64, mistake.name, show_bare(catcher->file).text,
                      catcher->line);
    } else if (rows->format == FORMAT_TEXT) {
        output_format("MISSED  %s: %s. Add a \"%s\" case from `lockdb generate`.", mistake.name,
                      mistake.description, mistake.kind);
    } else {
        row_string(rows, "mistake", mistake.name);
        row_string(rows, "description", mistake.description);
        row_key(rows, "caught");
        output_string(catcher->file ? "true" : "false");
        row_string(rows, "file", catcher->file);
        if (catcher->file)
            row_number(rows, "line", (int64_t)catcher->line);
        else
            row_null(rows, "line");
    }
    row_end(rows);
}

static lockdb_status report(struct call *call, struct catches *catches)
{
    call->input.needs_target = true;
    TRY(each_case(call, add_case, catches));
    TRY(try_waiting(catches));

    struct rows rows = {.format = call->format,
                        .csv_header = "mistake,description,caught,file,line"};
    size_t caught = 0;
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        print_mistake(&rows, lockdb_mistake_at(i), &catches->caught_at[i]);
        caught += catches->caught_at[i].file != NULL;
    }
    char summary[64];
    snprintf(summary, sizeof summary, "%zu of %zu mistakes caught\n", caught,
             lockdb_mistake_count());
    rows_sum_up(&rows, summary);
    call->verdict = caught < lockdb_mistake_count() ? EXIT_NO : EXIT_DONE;
    return LOCKDB_OK;
}

static lockdb_status run_coverage(struct call *call)
{
    return with_catches(call, report);
}

const struct command coverage_command = {
    .name = "coverage",
    .operands = "[FILE...]",
    .summary = "show which known mistakes a test suite lets through",
    .details = "Runs small wrong solvers on the cases in the files, or in standard input. Prints\n"
               "the first case that catches each, or the kind of generated case that would.\n"
               "Exits with 1 if any gets through. Expected answers are not read: see audit.\n",
    .example = "  $ echo '[\"0000\"] \"0202\"' | lockdb coverage | sed -n 1p\n"
               "  caught  dead-start-missed: by -:1\n"
               "  [exit 1]\n",
    .options = TAKES(FORMAT) | TAKES(FORM) | TAKES(COLUMN) | TAKES(PAD) | TAKES(JOBS),
    .idle_options = TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .run = run_coverage,
};

struct generation {
    struct catches *catches;
    const char *folder; /* NULL for standard output */
    struct rows rows;
    uint32_t count, done, crowds;
    lockdb_status status;
    lockdb_error error;
};

static lockdb_status check_folder(const char *folder, lockdb_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing && errno == ENOENT && *folder)
        return LOCKDB_OK;
    if (!listing)
        return FAIL(error, LOCKDB_INVALID, "%s: %s; give -o a new or empty folder",
                    show_bare(folder).text, strerror(errno));
    size_t entries = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        entries += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return entries ? FAIL(error, LOCKDB_INVALID, "%s is not empty; give -o a new or empty folder",
                          show_bare(folder).text)
                   : LOCKDB_OK;
}

static lockdb_status write_file(const struct generation *generation, const lockdb_case *each,
                                bool is_answer, lockdb_error *error)
{
    char path[PATH_MAX + 64]; /* a longer one is refused, cut short or not */
    const int digits = MAX(snprintf(NULL, 0, "%u", generation->count), 2);
    snprintf(path, sizeof path, "%s/%0*u-%s.%s", generation->folder, MIN(digits, 10),
             generation->done, each->kind, is_answer ? "ans" : "in");
    FILE *file = fopen(path, "wx");
    for (size_t i = 0; file && !is_answer && i < each->set.count; i++)
        fprintf(file, "%c\"%04u\"", i ? ',' : '[', each->set.deadends[i]);
    if (file && is_answer)
        fprintf(file, "%d\n", each->expected);
    else if (file)
        fprintf(file, "]\n\"%04u\"\n", each->target);
    const bool is_written = file && !ferror(file);
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(error, LOCKDB_IO, "%s: cannot write: %s; check the folder and its free space",
                    show_bare(path).text, strerror(errno));
    return LOCKDB_OK;
}

static lockdb_status write_case(struct generation *generation, const lockdb_case *each,
                                lockdb_error *error)
{
    struct rows *rows = &generation->rows;
    if (generation->done++ == 0 && generation->folder && mkdir(generation->folder, 0777) != 0 &&
        errno != EEXIST)
        return FAIL(error, LOCKDB_IO, "%s: cannot make the folder: %s; check the one above it",
                    show_bare(generation->folder).text, strerror(errno));
    if (generation->folder) {
        TRY(write_file(generation, each, false, error));
        TRY(write_file(generation, each, true, error));
    } else {
        row_codes(rows, "deadends", &each->set.lock, each->set.deadends, each->set.count);
        row_code(rows, "target", &each->set.lock, each->target);
        row_number(rows, "expected", each->expected);
        row_string(rows, "kind", each->kind);
        row_end(rows);
        TRY(output_status(error));
    }
    /* What so many random cases miss, more will too; and puzzles are not there to catch. */
    if (strcmp(each->kind, "puzzle") == 0 ||
        (strcmp(each->kind, "crowd") == 0 && ++generation->crowds > WAITING_CASES))
        return LOCKDB_OK;
    return error_pass_on(
        try_later(generation->catches, &each->set, each->target, (struct place){.file = ""}),
        &generation->catches->call->error, error);
}

static bool take_case(void *context, const lockdb_case *each)
{
    struct generation *generation = context;
    generation->status = write_case(generation, each, &generation->error);
    return generation->status == LOCKDB_OK;
}

static lockdb_status warn_of_misses(struct catches *catches)
{
    TRY(try_waiting(catches));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (!catches->caught_at[i].file)
            say("warning: found no case that catches %s; raise --count or --max-deadends",
                lockdb_mistake_at(i).name);
    }
    return LOCKDB_OK;
}

static lockdb_status generate(struct call *call, struct catches *catches)
{
    uint64_t count = DEFAULT_CASES;
    uint64_t most = DEFAULT_DEADENDS;
    uint64_t seed = 0;
    uint64_t distance = 0;
    TRY(options_number(call, OPTION_COUNT, 1, 100000, &count));
    TRY(options_number(call, OPTION_MAX_DEADENDS, 1, 9998, &most));
    TRY(options_number(call, OPTION_SEED, 0, UINT64_MAX, &seed));
    TRY(options_number(call, OPTION_DISTANCE, 4, 60, &distance));
    if (call->given[OPTION_UNIQUE] && !distance)
        return FAIL(&call->error, LOCKDB_INVALID, "--unique is for puzzles; add --distance D");
    const char *folder = call->given[OPTION_OUTPUT];
    struct generation made = {catches,
                              folder && strcmp(folder, "-") != 0 ? folder : NULL,
                              {.format = call->format == FORMAT_CSV ? FORMAT_CSV : FORMAT_JSON,
                               .csv_header = "deadends,target,expected,kind"},
                              .count = (uint32_t)count};
    if (made.folder)
        TRY(check_folder(made.folder, &call->error));

    const lockdb_options options = work_options(call);
    const lockdb_status status =
        distance ? lockdb_puzzles((uint32_t)distance, call->given[OPTION_UNIQUE], made.count,
                                  (uint32_t)most, seed, &options, take_case, &made, &call->error)
                 : lockdb_generate(made.count, (uint32_t)most, seed, &options, take_case, &made,
                                   &call->error);
    TRY(error_pass_on(made.status, &made.error, &call->error));
    TRY(status);
    if (!distance)
        TRY(warn_of_misses(catches));
    if (made.done < count) {
        say("found only %u such puzzle%s; raise --max-deadends or --distance, or lower --count",
            made.done, plural(made.done));
        call->verdict = EXIT_NO;
    }
    say_summary("%u case%s", made.done, plural(made.done));
    return LOCKDB_OK;
}

static lockdb_status run_generate(struct call *call)
{
    return with_catches(call, generate);
}

const struct command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "write test cases that catch wrong solvers, or puzzles",
    .details = "Searches for cases that tell right solvers from wrong ones, and prints them as\n"
               "JSON, smallest first. With -o, each is an .in and an .ans file in that folder,\n"
               "which must be new or empty. The same options always give the same cases.\n"
               "With --distance it writes puzzles instead, in which every deadend is needed.\n",
    .example = "  $ lockdb generate --seed 7 | lockdb audit\n"
               "  60 cases, 0 wrong\n",
    .options = TAKES(COUNT) | TAKES(MAX_DEADENDS) | TAKES(DISTANCE) | TAKES(UNIQUE) | TAKES(SEED) |
               TAKES(OUTPUT) | TAKES(FORMAT) | TAKES(JOBS),
    .run = run_generate,
};
