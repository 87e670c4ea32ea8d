/* The command line: its options, and the shape of a command. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/input/cases.h"

enum exit_code { EXIT_DONE = 0, EXIT_NO = 1, EXIT_BAD_INPUT = 2, EXIT_TROUBLE = 3 };

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };

/* In the order of the help. */
enum option_id {
    OPTION_TARGET,
    OPTION_TARGETS,
    OPTION_PAIRS,
    OPTION_APPEND,
    OPTION_PREFIX,
    OPTION_KEEP_GOING,
    OPTION_STRICT,
    OPTION_NAME,
    OPTION_NAME_COLUMN,
    OPTION_START_COLUMN,
    OPTION_DELETE,
    OPTION_UNNAMED,
    OPTION_NAMES,
    OPTION_PATH,
    OPTION_ALL,
    OPTION_COUNT_ROUTES,
    OPTION_WALL,
    OPTION_BREACH,
    OPTION_EXPECTED,
    OPTION_ROUTE_COLUMN,
    OPTION_DEADENDS,
    OPTION_COUNT,
    OPTION_MAX_DEADENDS,
    OPTION_DISTANCE,
    OPTION_UNIQUE,
    OPTION_SEED,
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_WHEELS,
    OPTION_SLOTS,
    OPTION_START,
    OPTION_FORM,
    OPTION_COLUMN,
    OPTION_PAD,
    OPTION_DB,
    OPTION_JOBS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_TOTAL
};

_Static_assert(OPTION_TOTAL <= 64, "a command's options are a mask");

#define TAKES(option) (UINT64_C(1) << OPTION_##option)
#define TAKES_INPUT \
    (TAKES(WHEELS) | TAKES(SLOTS) | TAKES(START) | TAKES(FORM) | TAKES(COLUMN) | TAKES(PAD))

#define TAKES_APPEND (TAKES(APPEND) | TAKES(PREFIX) | TAKES(KEEP_GOING))

struct loaded_set {
    lockdb_cache *cache;            /* owns `table`, until it is asked anything else */
    lockdb_table *table, *searched; /* the second is there if a search has made the first */
    lockdb_info info;
    lockdb_lock lock; /* with the start that the command is to answer from */
    uint32_t codes;
    bool came_from_file;
};

/* One run of a command. Whatever it holds is freed by main. */
struct call {
    const struct command *command;
    const char *given[OPTION_TOTAL]; /* each option's argument, "" for a flag, NULL if absent */
    const char *const *operands;
    size_t operand_count;

    struct input_options input;
    char added[2][LOCKDB_NAME_SIZE]; /* room for those of `input` */
    enum format format;
    const char *db_path;
    uint32_t jobs;

    lockdb *db;
    struct loaded_set sets[2];
    size_t file;            /* the operand that is being read */
    struct case_rows rows;  /* of the case in hand */
    bool is_merging;        /* so signals are caught whenever there is work to save */
    enum exit_code verdict; /* for a command that ends without a failure */
    lockdb_error error;
};

#define ANY_NUMBER SIZE_MAX

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *details;
    const char *example;
    uint64_t options;      /* that it uses, besides --help */
    uint64_t idle_options; /* that it accepts too, besides --db and --jobs */
    const char *appends;   /* the heading that --append adds */
    bool keeps_start;      /* of the stored set, whatever --start says */
    size_t min_operands, max_operands;
    lockdb_status (*run)(struct call *call);
};

extern const struct command build_command, query_command, path_command, whatif_command,
    dump_command, diff_command, export_command, solve_command, audit_command, list_command,
    info_command, map_command, verify_command, name_command, remove_command, merge_command,
    generate_command, coverage_command;

#endif
