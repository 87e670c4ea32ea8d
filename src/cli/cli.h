/* The command line: its options, the shape of a command, and what commands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/input/cases.h"

#include <stdbool.h>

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
    OPTION_AGAINST,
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
    lockdb_cache *cache;            /* owns `table` if that is a stored one */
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

    lockdb *db, *against;
    struct loaded_set sets[2];
    size_t file;            /* the operand that is being read */
    struct case_rows rows;  /* of the case in hand */
    bool heeds_signals;     /* they are caught whenever there is work to save or undo */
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
    bool writes;           /* to the database, which so cannot be a folder */
    bool
        tells_of_storage; /* so its set must be stored, and keeps its start whatever --start says */
    size_t min_operands, max_operands;
    lockdb_status (*run)(struct call *call);
};

extern const struct command build_command, query_command, path_command, whatif_command,
    dump_command, diff_command, export_command, solve_command, audit_command, list_command,
    info_command, map_command, verify_command, name_command, remove_command, merge_command,
    generate_command, coverage_command;

/* From argv to a `struct call`. */

struct option_spec {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* NULL for a flag */
    const char *help;
};

extern const struct option_spec option_specs[OPTION_TOTAL];

/* Fills in `given` and the operands, which it gathers at the front of `argv`. */
lockdb_status options_split(int argc, char **argv, struct call *call);

/* Checks them against the command, and fills in the rest of the settings. */
lockdb_status options_apply(struct call *call);

/* Leaves `number` alone if the option is not given. */
lockdb_status options_number(struct call *call, enum option_id option, uint64_t least,
                             uint64_t most, uint64_t *number);

/* Gives the index of the option's argument among `names`, or 0 if it is not given. */
lockdb_status options_choice(struct call *call, enum option_id option, const char *const *names,
                             size_t count, uint32_t *choice);

/* Reads the `text` that was given on the command line as `what`. */
lockdb_status options_code(struct call *call, const char *what, const char *text,
                           const lockdb_lock *lock, lockdb_code *code);

/* What commands share: how they open the database and read their FILE operands. */

/* With these, long work shows progress and heeds signals. A database is opened with them. */
lockdb_options work_options(struct call *call);
lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db);

/* Tells of a name that has moved. */
lockdb_clash_fn note_moved_name;
void warn_of_unreachable_name(const char *name);

/* Passes a row's failure on. Under --keep-going, a fault of the row alone is only told. */
lockdb_status excuse_bad_row(struct call *call, lockdb_status fault);

/* `each` is NULL for a row that has been excused. */
typedef lockdb_status case_fn(void *context, const struct puzzle_case *each);

/* Visits each case of the operands, or of standard input. */
lockdb_status each_case(struct call *call, case_fn *visit, void *context);

/* That of --target, or else the case's own. */
lockdb_status target_of(struct call *call, const struct puzzle_case *each, lockdb_code *target);

/* The FILE operand of that number, "-" if there are none. */
const char *file_operand(const struct call *call, size_t file);

/* Whoever writes our input may be waiting for our output. */
before_read_fn flush_if_idle;

/* The SET operand: a name, an id, a prefix of one, or a file that holds one set. */

/* Opens the database, and calls `use` with the first `count` operands, each file as its id. */
lockdb_status with_sets(struct call *call, lockdb_mode mode, size_t count,
                        lockdb_status (*use)(struct call *call, const char *const *sets));

/*
 * Loads the set that `word` stands for. It is looked for in `db`, or if that is NULL in the call's
 * own database. A file's set that is not stored is searched.
 */
lockdb_status load_set(struct call *call, lockdb *db, const char *word, struct loaded_set *set);

/* Gives a loaded set the whole table from --start, which may take a search. */
lockdb_status search_from_start(struct call *call, struct loaded_set *set);

/* load_set for the first operand, into the first of `call->sets`. */
lockdb_status load_operand(struct call *call);

/* Fails if --wheels or --slots disagrees with a stored set. */
lockdb_status check_lock(const struct call *call, const char *id, const lockdb_lock *lock,
                         lockdb_error *error);

/* For a command that takes a set as it is stored. */
void warn_of_other_start(const struct call *call, const lockdb_info *set);

/* A closed pipe ends the program quietly, and a file size limit is an error like a full disk. */
void signals_init(void);

/* For commands that write: SIGINT and SIGTERM now only ask to stop. A second one kills. */
void signals_catch(void);
void signals_release(void);
bool signals_caught(void);

/* Whether a signal has been caught, or would be: blocking for good is then no way to end. */
bool signals_are_held(void);

/* Ends the program as the caught signal would have, so that a shell's loop stops too. */
void signals_die_if_caught(void);

#endif
