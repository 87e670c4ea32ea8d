/* What every reader of input takes, and how it says where something went wrong. */
#ifndef CLI_INPUT_INPUT_H
#define CLI_INPUT_INPUT_H

#include "base/error.h"

#include <stdbool.h>

enum {
    MAX_RECORD_BYTES = 256 << 20, /* a JSON value or a table's row */
    MAX_TOKEN_BYTES = 4096,
    MAX_NESTING = 32,
    MAX_HEADER_CELLS = 65536,
    DETECT_BYTES = 64 << 10, /* what may be looked at to tell the form */
};

enum form { FORM_ANY, FORM_JSON, FORM_BRACKETS, FORM_SOURCE, FORM_TABLE, FORM_LIST, FORM_LINES };

struct byte_source;

/*
 * Comes before each read of the file, which may mean waiting, so that the caller can flush or
 * commit. A failure ends the input.
 */
typedef lockdb_status before_read_fn(void *context, const struct byte_source *source,
                                     lockdb_error *error);

struct input_options {
    lockdb_lock lock;
    enum form form;
    bool is_sure;             /* --form is given, which ends every doubt */
    const char *column;       /* a table's column, in place of the usual names; or NULL */
    bool column_is_optional;  /* the usual names will do if it is missing */
    const char *name_column;  /* a column or a JSON key that names each set; or NULL */
    const char *start_column; /* one that gives each question its start; or NULL */
    const char *route_column; /* one that holds the route that a case claims; or NULL */
    const char *added[2];     /* the headings that --append adds; or NULL */
    bool has_start;           /* --start is given */
    bool has_name;            /* --name is given, so the input is one set */
    bool has_no_header;       /* --form list is given, though perhaps for another file */
    bool pad;
    bool is_strict;   /* line n is item n */
    bool keeps_going; /* past a bad row, so each row is owed an answer */
    bool appends;     /* to each row, so it is kept as it came */
    bool has_pairs;   /* each target comes with its set */
    bool wants_sets;  /* and nothing else of a case */
    bool needs_target, needs_answer;
    bool takes_answer;                 /* where a case has one */
    uint32_t jobs;                     /* threads that may split a table; 0 for every processor */
    void (*warn)(const char *message); /* may be NULL */
    before_read_fn *before_read;       /* may be NULL */
    void *context;
};

/* For rows that are only looked at, and will be read again. */
extern const struct input_options lenient_options;

static inline bool reads_answers(const struct input_options *options)
{
    return options->needs_answer || options->takes_answer;
}

/* Lines and columns count from 1, columns in characters. A line of 0 means the file as a whole. */
struct place {
    const char *file;
    uint64_t line, column;
    uint64_t inner_lines; /* those of its lines that are inside JSON strings */
};

/* A piece of the input, good until the next read. */
struct excerpt {
    const char *bytes;
    size_t length;
};

static inline struct excerpt between(const char *begin, const char *end)
{
    return (struct excerpt){begin, (size_t)(end - begin)};
}

#define NOTHING ((struct excerpt){"", 0})

/* A row as it came, and how another cell would be added to it. */
struct input_row {
    struct excerpt text;    /* an object's lacks its closing brace */
    uint32_t missing_cells; /* that it has fewer than the header */
    char separator;
    bool is_broken; /* it was to be a JSON object, and is just a line */
};

/* Bad input, as "file:line:column: message". */
#define FAIL_AT(error, place, ...) \
    (error_format(error, __VA_ARGS__), error_locate(error, place), LOCKDB_INVALID)

void error_locate(lockdb_error *error, const struct place *place);

/* Gives a failure that lacks its place this one. */
static inline lockdb_status locate(lockdb_status status, struct place place, lockdb_error *error)
{
    if (status != LOCKDB_OK)
        error_locate(error, &place);
    return status;
}

/*
 * Refuses input that has two likely meanings with different results, unless --form is given. The
 * message says what is in doubt and how to pick the other meaning. This adds to it:
 * "; if PLAIN, pass --form FORM".
 */
lockdb_status doubt(const struct input_options *options, const struct place *place,
                    const char *plain, const char *form, lockdb_error *error, const char *format,
                    ...) PRINTF_LIKE(6, 7);

/* Only for a reading that is right. Warns unless `has_warned` is set, and sets it. */
void warn_once(const struct input_options *options, bool *has_warned, const struct place *place,
               const char *format, ...) PRINTF_LIKE(4, 5);
#define WARN_AT(options, place, ...) warn_once(options, &(bool){false}, place, __VA_ARGS__)

/* The named parts of a case, which JSON keys, labels and columns share. */

enum field { FIELD_DEADENDS, FIELD_TARGET, FIELD_START, FIELD_EXPECTED, FIELD_OUTPUT, FIELD_NONE };

static inline bool is_answer(enum field field)
{
    return field == FIELD_EXPECTED || field == FIELD_OUTPUT;
}

static inline const char *field_name(enum field field)
{
    static const char *const names[] = {"deadends", "target", "start", "expected", "output", ""};
    return names[field];
}

#endif
