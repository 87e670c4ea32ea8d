#include "cli/input/headings.h"

/* Any byte but a letter may stand for any letter, once it is made plain. */
static uint32_t initial_of(char byte)
{
    return is_ascii_letter(byte) ? 1U << byte % 32 : UINT32_MAX;
}

/* Does nothing for a heading without a name. */
static void know(struct vocabulary *vocabulary, struct heading heading)
{
    if (!heading.name)
        return;
    vocabulary->known[vocabulary->count++] = heading;
    vocabulary->initials |= initial_of(*heading.name);
}

static void know_exactly(struct vocabulary *vocabulary, enum role role, const char *name)
{
    know(vocabulary, (struct heading){name, role, false});
}

static void know_headings_of_codes(struct vocabulary *vocabulary, enum role subject, bool is_json,
                                   const struct input_options *options)
{
    const bool takes_usual = !options->column || options->column_is_optional;
    if (subject == ROLE_DEADENDS && (takes_usual || is_json))
        know(vocabulary, (struct heading){"deadends", subject, true});
    if (!takes_usual)
        return;
    if (subject == ROLE_DEADENDS)
        know(vocabulary, (struct heading){"deadend", subject, true});
    else
        know_exactly(vocabulary, subject, "target");
    know_exactly(vocabulary, subject, "code");
}

struct vocabulary vocabulary_for(enum role subject, bool is_json,
                                 const struct input_options *options)
{
    static const struct heading of_cases[] = {
        {"target", ROLE_TARGET, false},      {"expected", ROLE_EXPECTED, false},
        {"output", ROLE_OUTPUT, false},      {"distance", ROLE_DISTANCE, false},
        {"wheels", ROLE_WHEELS, false},      {"slots", ROLE_SLOTS, false},
        {"lockdb_names", ROLE_NAMES, false}, {"id", ROLE_ID, false},
        {"kind", ROLE_KIND, false},          {"input", ROLE_INPUT, false},
        {"metadata", ROLE_METADATA, false},
    };
    struct vocabulary all = {0};
    know_exactly(&all, ROLE_ADDED, options->added[0]);
    know_exactly(&all, ROLE_ADDED, options->added[1]);
    know_exactly(&all, subject, options->column);
    know_exactly(&all, ROLE_NAME, options->name_column);
    know_exactly(&all, ROLE_ROUTE, options->route_column);
    know_exactly(&all, ROLE_START, options->start_column);
    know_headings_of_codes(&all, subject, is_json, options);
    know_exactly(&all, ROLE_START, options->start_column ? NULL : "start");
    if (options->has_pairs && !options->name_column) {
        know_exactly(&all, ROLE_NAME, "id");
        know_exactly(&all, ROLE_NAME, "set");
        know_exactly(&all, ROLE_NAME, "name");
    }
    for (size_t i = 0; subject == ROLE_DEADENDS && i < COUNT_OF(of_cases); i++)
        know(&all, of_cases[i]);
    return all;
}

/* As is_called, but "Dead End" and "dead_end" are "deadend" too. `name` is in lower case. */
static bool is_spelled_apart(struct excerpt heading, const char *name)
{
    struct text text = text_over(trimmed(heading, " \n\"'`*"));
    size_t at = 0;
    for (; *name; name++) {
        const struct glyph next = text_glyph(&text, at);
        if ((next.c | 0x20) != *name)
            return false;
        at = text_skip(&text, at + next.width, " \n_-");
    }
    return at == text_rest(&text).length;
}

const struct heading *recognise(const struct vocabulary *vocabulary, struct excerpt heading)
{
    if (heading.length == 0 || !(initial_of(*heading.bytes) & vocabulary->initials))
        return NULL;
    for (const struct heading *each = vocabulary->known;
         each < vocabulary->known + vocabulary->count; each++) {
        const bool may_be_apart =
            each->is_loose && initial_of(*heading.bytes) & initial_of(*each->name);
        if (is_called(heading, each->name) ||
            (may_be_apart && is_spelled_apart(heading, each->name)))
            return each;
    }
    return NULL;
}

bool assign_column(struct columns *columns, const struct vocabulary *vocabulary,
                   const struct heading *heading, uint32_t column)
{
    const enum role role = heading->role;
    const uint8_t rank = (uint8_t)(heading - vocabulary->known);
    if (columns->of[role] && rank > columns->heading[role])
        return false;
    columns->repeated &= ~only_role(role);
    columns->repeated |= role_if(columns->of[role] && rank == columns->heading[role], role);
    columns->of[role] = column;
    columns->heading[role] = rank;
    return true;
}

/* "name" counts only alone, since First Name and reporter_name are people's. */
bool suggests_sets(struct excerpt heading)
{
    static const char *const words[] = {"set",      "sets",      "group", "groups", "case",
                                        "cases",    "site",      "sites", "lock",   "locks",
                                        "location", "locations", NULL};
    return has_part(heading, words) || is_called(heading, "name") || is_called(heading, "names");
}

/* Whether `vocabulary`, unless it is NULL, finds a column for `subject`. */
static bool survey(struct excerpt line, char separator, const struct vocabulary *vocabulary,
                   enum role subject, struct shape *shape)
{
    struct text text = text_over(line);
    struct csv csv = {.options = &lenient_options};
    csv_start(&csv, &text, separator);
    *shape = (struct shape){0};
    bool has_subject = false;
    /* This is only a guess, so a cell that does not split just ends the line. */
    struct cell cell;
    for (bool has_more = true; has_more && shape->cells <= MAX_HEADER_CELLS &&
                               (has_more = csv_next_cell(&csv, &cell), !csv.oddities.unclosed);) {
        const struct excerpt heading = between(cell.begin, cell.end);
        const struct heading *known = vocabulary ? recognise(vocabulary, heading) : NULL;
        shape->cells++;
        shape->used = is_blank(heading, " ") ? shape->used : shape->cells;
        has_subject |= known && known->role == subject;
    }
    return has_subject;
}

struct shape shape_of(struct excerpt line, char separator)
{
    struct shape shape;
    survey(line, separator, NULL, ROLE_COUNT, &shape);
    return shape;
}

char header_separator(struct excerpt line, const char *separators, enum role subject,
                      const struct input_options *options)
{
    /* A heading that other options claim too still shows a header, whose fault can then be told. */
    const struct input_options plain = {.column = options->column,
                                        .column_is_optional = options->column_is_optional};
    const struct vocabulary vocabulary = vocabulary_for(subject, false, &plain);
    char best = 0;
    for (size_t most = 0; *separators; separators++) {
        struct shape shape;
        if (survey(line, *separators, &vocabulary, subject, &shape) && shape.cells > most) {
            best = *separators;
            most = shape.cells;
        }
    }
    return best;
}
