#include "cli/cli.h"

#include "cli/input/text/token.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct option_spec option_specs[OPTION_TOTAL] = {
    [OPTION_TARGET] = {"target", 0, "CODE", "the target, in place of any that the input gives"},
    [OPTION_TARGETS] = {"targets", 0, "FILE", "read the targets from FILE"},
    [OPTION_PAIRS] = {"pairs", 0, NULL, "read a set and a target a row, across many sets"},
    [OPTION_APPEND] = {"append", 0, NULL, "print each input row, then its result"},
    [OPTION_PREFIX] = {"prefix", 0, "TEXT", "put TEXT before the headings that --append adds"},
    [OPTION_KEEP_GOING] = {"keep-going", 0, NULL,
                           "give a bad row an empty answer; fail only at the end"},
    [OPTION_STRICT] = {"strict", 0, NULL, "line n is item n: skip no title, comment or blank line"},
    [OPTION_NAME] = {"name", 0, "NAME", "give the input's one set a name"},
    [OPTION_NAME_COLUMN] = {"name-column", 0, "NAME",
                            "the column or JSON key that holds the sets' names"},
    [OPTION_START_COLUMN] = {"start-column", 0, "NAME",
                             "the column or JSON key that holds each row's start"},
    [OPTION_ROUTE_COLUMN] = {"route-column", 0, "NAME",
                             "check the route in that column or JSON key"},
    [OPTION_ALL] = {"all", 0, NULL, "print every shortest route"},
    [OPTION_COUNT_ROUTES] = {"count", 0, NULL, "give the number of shortest routes"},
    [OPTION_DELETE] = {"delete", 0, NULL, "take the names away, and keep their sets"},
    [OPTION_UNNAMED] = {"unnamed", 0, NULL, "delete every set that has no name"},
    [OPTION_NAMES] = {"names", 0, "SIDE", "let ours or theirs win a clash of names"},
    [OPTION_BREACH] = {"breach", 0, NULL, "print the route through the fewest deadends"},
    [OPTION_WALL] = {"wall", 0, NULL, "with no route, print deadends that cut the target off"},
    [OPTION_PATH] = {"path", 0, NULL, "add a shortest route"},
    [OPTION_EXPECTED] = {"expected", 0, "FILE", "take the answers from FILE, one a line"},
    [OPTION_DEADENDS] = {"deadends", 0, NULL, "print deadends, and not distances"},
    [OPTION_AGAINST] = {"against", 0, "DB", "take the old side from that database or folder"},
    [OPTION_COUNT] = {"count", 0, "N", "how many cases (default: 60)"},
    [OPTION_MAX_DEADENDS] = {"max-deadends", 0, "D", "the most deadends in a case (default: 500)"},
    [OPTION_DISTANCE] = {"distance", 0, "D", "write puzzles whose answer is D, from 4 to 60"},
    [OPTION_UNIQUE] = {"unique", 0, NULL, "give each puzzle just one shortest route"},
    [OPTION_SEED] = {"seed", 0, "S", "another number gives other cases (default: 0)"},
    [OPTION_OUTPUT] = {"output", 'o', "PATH", "write there, and not to standard output"},
    [OPTION_FORMAT] = {"format", 0, "NAME", "print text, csv or json"},
    [OPTION_WHEELS] = {"wheels", 0, "N", "1 to 8 wheels (default: as many as --start has, or 4)"},
    [OPTION_SLOTS] = {"slots", 0, "M", "2 to 10 slots a wheel (default: 10)"},
    [OPTION_START] = {"start", 0, "CODE",
                      "where the lock starts (default: a stored set's, or zeros)"},
    [OPTION_FORM] = {"form", 0, "NAME", "read json, brackets, source, table, list or lines"},
    [OPTION_COLUMN] = {"column", 0, "NAME", "the column of a table that holds the codes"},
    [OPTION_PAD] = {"pad", 0, NULL, "restore leading zeros: read 201 as 0201"},
    [OPTION_DB] = {"db", 0, "FILE", "a database or folder (default: $LOCKDB_PATH, or lock.db)"},
    [OPTION_JOBS] = {"jobs", 0, "N", "threads (default: one for each processor)"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
    [OPTION_VERSION] = {"version", 0, NULL, "show the version and the search kernel"},
};

enum { OPERAND = 1, FIRST_LONG_OPTION = 256, MAX_JOBS = 1000000 };

static bool command_takes(const struct command *command, enum option_id option)
{
    return (command->options | command->idle_options | TAKES(DB) | TAKES(JOBS) | TAKES(HELP)) >>
               option &
           1;
}

static enum option_id option_for(int found)
{
    for (enum option_id option = 0; option < OPTION_TOTAL; option++) {
        if (found == FIRST_LONG_OPTION + (int)option || found == option_specs[option].letter)
            return option;
    }
    return OPTION_TOTAL;
}

static lockdb_status take_option(struct call *call, int found, const char *written)
{
    const enum option_id option = option_for(found);
    if (found == ':')
        return FAIL(&call->error, LOCKDB_INVALID, "%s needs a value; see --help",
                    show_bare(written).text);
    /* No abbreviations: a script that used one would break when a later release adds an option. */
    if (option == OPTION_TOTAL || (found >= FIRST_LONG_OPTION &&
                                   strcspn(written + 2, "=") != strlen(option_specs[option].name)))
        return FAIL(&call->error, LOCKDB_INVALID, "unknown option %s; see --help",
                    show_string(written).text);
    const char *earlier = call->given[option];
    if (earlier && (option == OPTION_NAME || option == OPTION_TARGET || option == OPTION_TARGETS ||
                    option == OPTION_EXPECTED || option == OPTION_START_COLUMN ||
                    option == OPTION_ROUTE_COLUMN))
        return FAIL(&call->error, LOCKDB_INVALID, "--%s is given twice; give it once",
                    option_specs[option].name);
    if (earlier && (option == OPTION_DB || option == OPTION_AGAINST) &&
        strcmp(earlier, optarg) != 0)
        return FAIL(
            &call->error, LOCKDB_INVALID,
            "--%s is given twice, and a command has only one; to compare two databases, run "
            "`lockdb diff --against OLD --db NEW`",
            option_specs[option].name);
    call->given[option] = optarg ? optarg : "";
    return LOCKDB_OK;
}

/* --count takes a number for `generate`, and is a flag elsewhere. */
static void fill_table(struct option table[OPTION_TOTAL], const char *command)
{
    const int hidden = strcmp(command, "generate") == 0 ? OPTION_COUNT_ROUTES : OPTION_COUNT;
    for (int i = 0; i < OPTION_TOTAL; i++) {
        if (i != hidden)
            *table++ = (struct option){option_specs[i].name, option_specs[i].argument != NULL, NULL,
                                       FIRST_LONG_OPTION + i};
    }
}

lockdb_status options_split(int argc, char **argv, struct call *call)
{
    struct option table[OPTION_TOTAL] = {{0}};
    fill_table(table, "generate");

    /* The leading "-" yields operands in place, whatever the environment says. */
    size_t count = 0;
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:ho:", table, NULL)) != -1;
         at = optind) {
        if (found == OPERAND)
            argv[count++] = optarg;
        else
            TRY(take_option(call, found, argv[at]));
        if (count == 1)
            fill_table(table, argv[0]);
    }
    while (optind < argc)
        argv[count++] = argv[optind++];
    call->operands = (const char *const *)argv;
    call->operand_count = count;
    return LOCKDB_OK;
}

lockdb_status options_number(struct call *call, enum option_id option, uint64_t least,
                             uint64_t most, uint64_t *number)
{
    const char *text = call->given[option];
    if (!text)
        return LOCKDB_OK;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!is_digit(text[0]) || *end || errno || *number < least || *number > most)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--%s cannot be %s; give a number from %" PRIu64 " to %" PRIu64,
                    option_specs[option].name, show_string(text).text, least, most);
    return LOCKDB_OK;
}

static lockdb_status read_small_number(struct call *call, enum option_id option, uint32_t least,
                                       uint32_t most, uint32_t *number)
{
    uint64_t wide = *number;
    TRY(options_number(call, option, least, most, &wide));
    *number = (uint32_t)wide;
    return LOCKDB_OK;
}

lockdb_status options_choice(struct call *call, enum option_id option, const char *const *names,
                             size_t count, uint32_t *choice)
{
    const char *text = call->given[option];
    for (*choice = 0; text && *choice < count; ++*choice) {
        if (names[*choice] && strcmp(names[*choice], text) == 0)
            return LOCKDB_OK;
    }
    if (!text)
        return LOCKDB_OK;
    return FAIL(&call->error, LOCKDB_INVALID, "--%s cannot be %s; it can %s",
                option_specs[option].name, show_string(text).text, option_specs[option].help);
}

static lockdb_status read_argument(const char *what, const char *text, struct token *word,
                                   lockdb_error *error)
{
    struct text argument = text_slice(text, strlen(text), (struct place){.file = what});
    argument.is_pinned = true;
    return read_only_word(&argument, word, error);
}

lockdb_status options_code(struct call *call, const char *what, const char *text,
                           const lockdb_lock *lock, lockdb_code *code)
{
    struct token word;
    TRY(read_argument(what, text, &word, &call->error));
    return token_code(&word, lock, call->input.pad, code, &call->error);
}

static lockdb_status read_lock(struct call *call)
{
    lockdb_lock *lock = &call->input.lock;
    const char *start = call->given[OPTION_START];
    *lock = (lockdb_lock)LOCKDB_STANDARD_LOCK;
    if (start && !call->given[OPTION_WHEELS]) {
        struct token word;
        read_argument("--start", start, &word, NULL); /* a fault is reported below */
        if (word.glyphs < 1 || word.glyphs > MAX_WHEELS)
            return FAIL(&call->error, LOCKDB_INVALID,
                        "--start cannot be %s; give a code of 1 to 8 digits",
                        show_string(start).text);
        lock->wheels = word.glyphs;
    }
    TRY(read_small_number(call, OPTION_WHEELS, 1, MAX_WHEELS, &lock->wheels));
    TRY(read_small_number(call, OPTION_SLOTS, MIN_SLOTS, MAX_SLOTS, &lock->slots));
    return start ? options_code(call, "--start", start, lock, &lock->start) : LOCKDB_OK;
}

static lockdb_status check_usage(struct call *call)
{
    const struct command *command = call->command;
    for (enum option_id option = 0; option < OPTION_TOTAL; option++) {
        if (call->given[option] && !command_takes(command, option))
            return FAIL(&call->error, LOCKDB_INVALID,
                        "%s does not take --%s; see `lockdb %s --help`", command->name,
                        option_specs[option].name, command->name);
    }
    if (call->operand_count < command->min_operands || call->operand_count > command->max_operands)
        return FAIL(&call->error, LOCKDB_INVALID, "too %s arguments; usage: lockdb %s %s",
                    call->operand_count < command->min_operands ? "few" : "many", command->name,
                    command->operands);
    return LOCKDB_OK;
}

static lockdb_status name_added_columns(struct call *call)
{
    const char *prefix = call->given[OPTION_PREFIX] ? call->given[OPTION_PREFIX] : "";
    if (!call->input.appends)
        return *prefix ? FAIL(&call->error, LOCKDB_INVALID,
                              "--prefix is for the headings that --append adds; pass both")
                       : LOCKDB_OK;
    if (call->format != FORMAT_TEXT)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "--append keeps the input's own format; leave out --format");
    for (int i = 0; i < (call->given[OPTION_PATH] ? 2 : 1); i++) {
        call->input.added[i] = call->added[i];
        if (snprintf(call->added[i], sizeof call->added[i], "%s%s", prefix,
                     i ? "path" : call->command->appends) >= LOCKDB_NAME_SIZE)
            return FAIL(&call->error, LOCKDB_INVALID, "--prefix is too long; give up to 240 bytes");
    }
    return LOCKDB_OK;
}

lockdb_status options_apply(struct call *call)
{
    static const char *const formats[] = {
        [FORMAT_TEXT] = "text", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json"};
    static const char *const forms[] = {
        [FORM_JSON] = "json",   [FORM_BRACKETS] = "brackets", [FORM_SOURCE] = "source",
        [FORM_TABLE] = "table", [FORM_LIST] = "list",         [FORM_LINES] = "lines",
    };
    uint32_t format;
    uint32_t form;
    TRY(check_usage(call));
    TRY(options_choice(call, OPTION_FORMAT, formats, COUNT_OF(formats), &format));
    if (call->given[OPTION_FORM] && strcmp(call->given[OPTION_FORM], "statement") == 0)
        call->given[OPTION_FORM] = forms[FORM_SOURCE]; /* the same rule, with labels */
    TRY(options_choice(call, OPTION_FORM, forms, COUNT_OF(forms), &form));
    TRY(read_small_number(call, OPTION_JOBS, 1, MAX_JOBS, &call->jobs));
    call->format = (enum format)format;
    call->input.form = (enum form)form;
    call->input.jobs = call->jobs;
    call->input.column = call->given[OPTION_COLUMN];
    call->input.name_column = call->given[OPTION_NAME_COLUMN];
    call->input.start_column = call->given[OPTION_START_COLUMN];
    call->input.route_column = call->given[OPTION_ROUTE_COLUMN];
    call->input.is_strict = call->given[OPTION_STRICT] != NULL;
    call->input.keeps_going = call->given[OPTION_KEEP_GOING] != NULL;
    call->input.appends = call->given[OPTION_APPEND] != NULL;
    TRY(name_added_columns(call));
    call->input.is_sure = call->given[OPTION_FORM] != NULL;
    call->input.has_start = call->given[OPTION_START] != NULL;
    call->input.has_name = call->given[OPTION_NAME] != NULL;
    call->input.has_no_header = call->input.form == FORM_LIST;
    call->input.pad = call->given[OPTION_PAD] != NULL;

    const char *from_environment = getenv("LOCKDB_PATH");
    call->db_path = from_environment && *from_environment ? from_environment : "lock.db";
    if (call->given[OPTION_DB])
        call->db_path = call->given[OPTION_DB];
    return read_lock(call);
}
