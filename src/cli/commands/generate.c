#include "cli/options.h"
#include "cli/output/answers.h"
#include "cli/output/messages.h"
#include "cli/output/terminal.h"
#include "cli/session.h"
#include "cli/tally.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { DEFAULT_CASES = 60, DEFAULT_DEADENDS = 500 };

struct generation {
    struct call *call;
    const char *folder; /* NULL for standard output */
    struct rows rows;
    struct tally tally;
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
        row_string(rows, "target", code_text(&each->set.lock, each->target).text);
        row_number(rows, "expected", each->expected);
        row_string(rows, "kind", each->kind);
        row_end(rows);
        TRY(output_status(error));
    }
    /* What so many random cases miss, more will too, and each costs a search for every such
     * mistake. */
    if (strcmp(each->kind, "crowd") == 0 && ++generation->crowds > TALLY_CASES)
        return LOCKDB_OK;
    return error_pass_on(
        tally_add(&generation->tally, &each->set, each->target, (struct place){.file = ""}),
        &generation->call->error, error);
}

static bool take_case(void *context, const lockdb_case *each)
{
    struct generation *generation = context;
    generation->status = write_case(generation, each, &generation->error);
    return generation->status == LOCKDB_OK;
}

static lockdb_status generate(struct generation *generation)
{
    struct call *call = generation->call;
    uint64_t numbers[] = {DEFAULT_CASES, DEFAULT_DEADENDS, 0};
    TRY(options_number(call, OPTION_COUNT, 1, 100000, &numbers[0]));
    TRY(options_number(call, OPTION_MAX_DEADENDS, 1, 9998, &numbers[1]));
    TRY(options_number(call, OPTION_SEED, 0, UINT64_MAX, &numbers[2]));
    if (generation->folder)
        TRY(check_folder(generation->folder, &call->error));
    TRY(tally_begin(&generation->tally, call));

    generation->count = (uint32_t)numbers[0];
    const lockdb_options options = work_options(call);
    const lockdb_status status =
        lockdb_generate(generation->count, (uint32_t)numbers[1], numbers[2], &options, take_case,
                        generation, &call->error);
    TRY(error_pass_on(generation->status, &generation->error, &call->error));
    TRY(status);
    TRY(tally_settle(&generation->tally));
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        lockdb_error warning;
        error_format(&warning,
                     "warning: found no case that catches %s; raise --count or --max-deadends",
                     lockdb_mistake_at(i).name);
        if (!generation->tally.caught_at[i].file)
            say(warning.message);
    }
    say_summary("%u case%s", generation->count, plural(generation->count));
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call)
{
    const char *folder = call->given[OPTION_OUTPUT];
    struct generation generation = {
        .call = call,
        .folder = folder && strcmp(folder, "-") != 0 ? folder : NULL,
        .rows = {.format = call->format == FORMAT_CSV ? FORMAT_CSV : FORMAT_JSON,
                 .csv_header = "deadends,target,expected,kind"}};
    terminal_start_clock();
    const lockdb_status status = generate(&generation);
    tally_free(&generation.tally);
    return status;
}

const struct command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "write test cases that catch wrong solvers",
    .details = "Searches for cases that tell right solvers from wrong ones, and prints them as\n"
               "JSON, smallest first. With -o, each is an .in and an .ans file in that folder,\n"
               "which must be new or empty. The same options always give the same cases.\n",
    .example = "  $ lockdb generate --seed 7 | lockdb audit\n"
               "  60 cases, 0 wrong\n",
    .options = TAKES(COUNT) | TAKES(MAX_DEADENDS) | TAKES(SEED) | TAKES(OUTPUT) | TAKES(FORMAT) |
               TAKES(JOBS),
    .run = run,
};
