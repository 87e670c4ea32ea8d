/* What the headings of a table, and the keys of an object, mean. */
#ifndef CLI_INPUT_HEADINGS_H
#define CLI_INPUT_HEADINGS_H

#include "cli/input/text/csv.h"

/* What a column is for. */
enum role {
    ROLE_DEADENDS,
    ROLE_TARGET,
    ROLE_START,
    ROLE_EXPECTED,
    ROLE_OUTPUT,
    ROLE_DISTANCE,
    ROLE_WHEELS,
    ROLE_SLOTS,
    ROLE_ID,
    ROLE_NAME,
    ROLE_NAMES,
    ROLE_ROUTE,
    ROLE_KIND,
    ROLE_INPUT,
    ROLE_METADATA,
    ROLE_ADDED, /* --append would add another of its name */
    ROLE_COUNT
};

/* A bit for each role. */
typedef uint32_t role_set;

static inline role_set role_if(bool applies, enum role role)
{
    return (role_set)applies << role;
}

static inline role_set only_role(enum role role)
{
    return role_if(true, role);
}

static inline enum role first_role(role_set roles)
{
    return (enum role)lowest_bit(roles);
}

/* Those without which the options could not be obeyed. */
static inline role_set roles_asked_for(const struct input_options *options)
{
    return role_if(options->name_column || options->has_pairs, ROLE_NAME) |
           role_if(options->start_column, ROLE_START) | role_if(options->route_column, ROLE_ROUTE);
}

enum { MAX_HEADINGS = 24 };

/* The headings that have a role, best first. */
struct vocabulary {
    struct heading {
        const char *name;
        enum role role;
        bool is_loose; /* spaces, _ and - inside it do not count */
    } known[MAX_HEADINGS];
    uint32_t count;
    uint32_t initials; /* a bit for each letter that one of them begins with */
};

/* `subject` is ROLE_DEADENDS for cases, and ROLE_TARGET for questions. */
struct vocabulary vocabulary_for(enum role subject, bool is_json,
                                 const struct input_options *options);

/* NULL if it is not known. */
const struct heading *recognise(const struct vocabulary *vocabulary, struct excerpt heading);

struct columns {
    uint32_t of[ROLE_COUNT];     /* counted from 1; 0 where there is none */
    uint8_t heading[ROLE_COUNT]; /* its index in the vocabulary */
    role_set repeated;           /* whose heading stands twice */
};

/* Gives the column its heading's role, unless one with a better heading has that. */
bool assign_column(struct columns *columns, const struct vocabulary *vocabulary,
                   const struct heading *heading, uint32_t column);

/* Whether rows that differ under this heading are likely to be of several sets. */
bool suggests_sets(struct excerpt heading);

/* How many cells a line has: with the empty ones at its end, and without. */
struct shape {
    size_t cells, used;
};

struct shape shape_of(struct excerpt line, char separator);

/* The one of `separators` that makes `line` a header with a column for `subject`; else 0. */
char header_separator(struct excerpt line, const char *separators, enum role subject,
                      const struct input_options *options);

#endif
