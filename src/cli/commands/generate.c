#include "cli/commands/mistakes.h"
#include "cli/output/rows.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { CROWDS_TRIED = 512, DEFAULT_CASES = 60, DEFAULT_DEADENDS = 500 };

struct generation {
    struct catches catches;
    const char *folder; /* NULL for standard output */
    struct rows rows;
    uint32_t count, done, crowds;
    bool tells_lock;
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

/* A judge's two lines have no place for a lock, so on another one the question is an object. */
static void print_question(FILE *file, const lockdb_case *each)
{
    const lockdb_lock *lock = &each->set.lock;
    const bool is_standard = is_same_lock(lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK);
    fputs(is_standard ? "[" : "{\"deadends\":[", file);
    for (size_t i = 0; i < each->set.count; i++)
        fprintf(file, "%s\"%s\"", i ? "," : "", code_text(lock, each->set.deadends[i]).text);
    if (is_standard)
        fprintf(file, "]\n\"%s\"\n", code_text(lock, each->target).text);
    else
        fprintf(file, "],\"target\":\"%s\",\"wheels\":%u,\"slots\":%u,\"start\":\"%s\"}\n",
                code_text(lock, each->target).text, lock->wheels, lock->slots,
                code_text(lock, lock->start).text);
}

static lockdb_status write_file(const struct generation *generation, const lockdb_case *each,
                                bool is_answer, lockdb_error *error)
{
    char path[PATH_MAX + 64]; /* a longer one is refused, cut short or not */
    const int digits = MAX(snprintf(NULL, 0, "%u", generation->count), 2);
    snprintf(path, sizeof path, "%s/%0*u-%s.%s", generation->folder, MIN(digits, 10),
             generation->done, each->kind, is_answer ? "ans" : "in");
    FILE *file = fopen(path, "wx");
    if (file && is_answer)
        fprintf(file, "%d\n", each->expected);
    else if (file)
        print_question(file, each);
    const bool is_written = file && !ferror(file);
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(error, LOCKDB_IO, "%s: cannot write: %s; check the folder and its free space",
                    show_bare(path).text, strerror(errno));
    return LOCKDB_OK;
}

static void print_case(struct generation *generation, const lockdb_case *each)
{
    struct rows *rows = &generation->rows;
    const lockdb_lock *lock = &each->set.lock;
    row_codes(rows, "deadends", lock, each->set.deadends, each->set.count);
    row_code(rows, "target", lock, each->target);
    row_number(rows, "expected", each->expected);
    row_string(rows, "kind", each->kind);
    if (generation->tells_lock)
        row_lock(rows, lock);
    if (each->shape)
        row_string(rows, "shape", each->shape);
    row_end(rows);
}

static lockdb_status write_case(struct generation *generation, const lockdb_case *each,
                                lockdb_error *error)
{
    if (generation->done++ == 0 && generation->folder && mkdir(generation->folder, 0777) != 0 &&
        errno != EEXIST)
        return FAIL(error, LOCKDB_IO, "%s: cannot make the folder: %s; check the one above it",
                    show_bare(generation->folder).text, strerror(errno));
    if (generation->folder) {
        TRY(write_file(generation, each, false, error));
        TRY(write_file(generation, each, true, error));
    } else {
        print_case(generation, each);
        TRY(output_status(error));
    }
    /* What so many random cases miss, more will too; and puzzles are not there to catch. */
    if (each->shape || (strcmp(each->kind, "crowd") == 0 && ++generation->crowds > CROWDS_TRIED))
        return LOCKDB_OK;
    return error_pass_on(
        catches_add(&generation->catches, &each->set, each->target, (struct place){.file = ""}),
        &generation->catches.call->error, error);
}

static bool take_case(void *context, const lockdb_case *each)
{
    struct generation *generation = context;
    generation->status = write_case(generation, each, &generation->error);
    return generation->status == LOCKDB_OK;
}

static lockdb_status warn_of_misses(struct catches *catches)
{
    TRY(catches_settle(catches));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        if (!catches->caught_at[i].file)
            say("warning: found no case that catches %s; raise --count or --max-deadends",
                lockdb_mistake_at(i).name);
    }
    return LOCKDB_OK;
}

static const char *csv_header(bool makes_puzzles, bool tells_lock)
{
    if (!makes_puzzles)
        return "deadends,target,expected,kind";
    return tells_lock ? "deadends,target,expected,kind,wheels,slots,start,shape"
                      : "deadends,target,expected,kind,shape";
}

static lockdb_status refuse_options_of_puzzles(struct call *call)
{
    const char *option = call->given[OPTION_UNIQUE]   ? "unique"
                         : call->given[OPTION_WHEELS] ? "wheels"
                         : call->given[OPTION_SLOTS]  ? "slots"
                         : call->given[OPTION_START]  ? "start"
                                                      : NULL;
    return option
               ? FAIL(&call->error, LOCKDB_INVALID, "--%s is for puzzles; add --distance D", option)
               : LOCKDB_OK;
}

static lockdb_status generate(struct call *call, struct generation *made)
{
    uint64_t count = DEFAULT_CASES;
    uint64_t most = DEFAULT_DEADENDS;
    uint64_t seed = 0;
    uint64_t distance = 0;
    TRY(options_number(call, OPTION_COUNT, 1, 100000, &count));
    TRY(options_number(call, OPTION_MAX_DEADENDS, 1, 9998, &most));
    TRY(options_number(call, OPTION_SEED, 0, UINT64_MAX, &seed));
    TRY(options_number(call, OPTION_DISTANCE, 4, 60, &distance));
    if (!distance)
        TRY(refuse_options_of_puzzles(call));
    const char *folder = call->given[OPTION_OUTPUT];
    made->folder = folder && strcmp(folder, "-") != 0 ? folder : NULL;
    made->count = (uint32_t)count;
    made->tells_lock =
        call->given[OPTION_WHEELS] || call->given[OPTION_SLOTS] || call->given[OPTION_START];
    made->rows = (struct rows){.format = call->format == FORMAT_CSV ? FORMAT_CSV : FORMAT_JSON,
                               .csv_header = csv_header(distance, made->tells_lock)};
    if (made->folder)
        TRY(check_folder(made->folder, &call->error));

    const lockdb_options options = work_options(call);
    const lockdb_status status =
        distance ? lockdb_puzzles_on(&call->input.lock, (uint32_t)distance,
                                     call->given[OPTION_UNIQUE], made->count, (uint32_t)most, seed,
                                     &options, take_case, made, &call->error)
                 : lockdb_generate(made->count, (uint32_t)most, seed, &options, take_case, made,
                                   &call->error);
    TRY(error_pass_on(made->status, &made->error, &call->error));
    TRY(status);
    if (!distance)
        TRY(warn_of_misses(&made->catches));
    if (made->done < count) {
        say("found only %u such puzzle%s; try another --distance, a larger lock or more "
            "--max-deadends",
            made->done, plural(made->done));
        call->verdict = EXIT_NO;
    }
    say_summary("%u case%s", made->done, plural(made->done));
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    struct generation made = {0};
    terminal_start_clock();
    lockdb_status status = catches_start(&made.catches, call);
    if (status == LOCKDB_OK)
        status = generate(call, &made);
    catches_free(&made.catches);
    return status;
}

const struct command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "write test cases that catch wrong solvers, or puzzles",
    .details = "Searches for cases that tell right solvers from wrong ones, and prints them as\n"
               "JSON, smallest first. With -o, each is an .in and an .ans file in that folder,\n"
               "which must be new or empty. The same options always give the same cases.\n"
               "With --distance it writes puzzles instead, in which every deadend is needed.\n"
               "Those may be on any lock of up to a million codes, and new shapes come first.\n",
    .example = "  $ lockdb generate --seed 7 | lockdb audit\n"
               "  60 cases, 0 wrong\n",
    .options = TAKES(COUNT) | TAKES(MAX_DEADENDS) | TAKES(DISTANCE) | TAKES(UNIQUE) |
               TAKES(WHEELS) | TAKES(SLOTS) | TAKES(START) | TAKES(SEED) | TAKES(OUTPUT) |
               TAKES(FORMAT) | TAKES(JOBS),
    .run = run,
};
