#include "cli/input/rows.h"

#include <stdlib.h>

/* For rows that are only looked at, and will be read again. */
static const struct input_options lenient = {.lock = LOCKDB_STANDARD_LOCK, .is_sure = true};

/* Any byte but a letter may stand for any letter, once it is made plain. */
static uint32_t initial_of(char byte)
{
    return is_ascii_letter(byte) ? 1U << byte % 32 : UINT32_MAX;
}

static void know(struct vocabulary *vocabulary, uint32_t role, const char *name)
{
    if (!name)
        return;
    vocabulary->known[vocabulary->count++] = (struct heading){name, role};
    vocabulary->initials |= initial_of(*name);
}

static struct vocabulary vocabulary_for(enum field field, bool is_json,
                                        const struct input_options *options)
{
    static const struct heading of_cases[] = {
        {"target", FIELD_TARGET},     {"expected", FIELD_EXPECTED}, {"output", FIELD_OUTPUT},
        {"distance", ROLE_DISTANCE},  {"wheels", ROLE_WHEELS},      {"slots", ROLE_SLOTS},
        {"lockdb_names", ROLE_NAMES}, {"kind", ROLE_KIND},          {"input", ROLE_INPUT},
    };
    const bool is_for_cases = field == FIELD_DEADENDS;
    const bool takes_usual = !options->column || options->column_is_optional;
    struct vocabulary all = {.wants_groups = is_for_cases && !options->name_column};
    know(&all, ROLE_ADDED, options->added[0]);
    know(&all, ROLE_ADDED, options->added[1]);
    know(&all, field, options->column);
    know(&all, ROLE_NAME, options->name_column);
    know(&all, ROLE_ROUTE, options->route_column);
    know(&all, FIELD_START, options->start_column);
    know(&all, field, takes_usual || (is_json && is_for_cases) ? field_name(field) : NULL);
    know(&all, field, takes_usual && is_for_cases ? "deadend" : NULL);
    know(&all, field, takes_usual ? "code" : NULL);
    know(&all, FIELD_START, options->start_column ? NULL : "start");
    if (options->has_pairs && !options->name_column) {
        know(&all, ROLE_NAME, "id");
        know(&all, ROLE_NAME, "set");
        know(&all, ROLE_NAME, "name");
    }
    for (size_t i = 0; is_for_cases && i < COUNT_OF(of_cases); i++)
        know(&all, of_cases[i].role, of_cases[i].name);
    return all;
}

/* The index of what the heading is known as, or the count. */
static inline uint32_t recognise(const struct vocabulary *vocabulary, struct excerpt heading)
{
    uint32_t index = heading.length > 0 && initial_of(*heading.bytes) & vocabulary->initials
                         ? 0
                         : vocabulary->count;
    while (index < vocabulary->count && !is_called(heading, vocabulary->known[index].name))
        index++;
    return index;
}

/* Gives the column its role, unless one with a better heading has that. */
static bool assign(struct columns *columns, uint32_t role, uint32_t heading, uint32_t column)
{
    if (columns->of[role] && heading > columns->heading[role])
        return false;
    const uint32_t is_repeat = columns->of[role] && heading == columns->heading[role];
    columns->repeated = (columns->repeated & ~(1U << role)) | is_repeat << role;
    columns->of[role] = column;
    columns->heading[role] = (uint8_t)heading;
    return true;
}

static bool note_group(struct splitter *splitter, struct excerpt heading, uint32_t column)
{
    static const char *const words[] = {"set", "group", "case", "site", "lock", "name", NULL};
    if (!splitter->vocabulary.wants_groups || splitter->columns.group_count == MAX_GROUPS ||
        !has_part(heading, words))
        return false;
    heading = trimmed(heading, " ");
    splitter->groups[splitter->columns.group_count++] =
        (struct group_column){column, show_quoted(heading.bytes, heading.length)};
    return true;
}

/* Whether `vocabulary`, unless it is NULL, finds a column for `field`. */
static bool survey(struct excerpt line, char separator, const struct vocabulary *vocabulary,
                   enum field field, struct shape *shape)
{
    struct text text = text_over(line);
    struct csv csv = {.options = &lenient};
    csv_start(&csv, &text, separator);
    *shape = (struct shape){0};
    bool has_field = false;
    /* This is only a guess, so a cell that does not split just ends the line. */
    struct cell cell;
    for (bool has_more = true; has_more && shape->cells <= MAX_HEADER_CELLS &&
                               (has_more = csv_next_cell(&csv, &cell), !csv.oddities.unclosed);) {
        const struct excerpt heading = between(cell.begin, cell.end);
        const uint32_t index = vocabulary ? recognise(vocabulary, heading) : 0;
        shape->cells++;
        shape->used = is_blank(heading, " ") ? shape->used : shape->cells;
        has_field |=
            vocabulary && index < vocabulary->count && vocabulary->known[index].role == field;
    }
    return has_field;
}

struct shape shape_of(struct excerpt line, char separator)
{
    struct shape shape;
    survey(line, separator, NULL, FIELD_NONE, &shape);
    return shape;
}

char header_separator(struct excerpt line, const char *separators, enum field field,
                      const struct input_options *options)
{
    /* A heading that other options claim too still shows a header, whose fault can then be told. */
    const struct input_options plain = {.column = options->column,
                                        .column_is_optional = options->column_is_optional};
    const struct vocabulary vocabulary = vocabulary_for(field, false, &plain);
    char best = 0;
    for (size_t most = 0; *separators; separators++) {
        struct shape shape;
        if (survey(line, *separators, &vocabulary, field, &shape) && shape.cells > most) {
            best = *separators;
            most = shape.cells;
        }
    }
    return best;
}

/* The length of the header's line, with the rule below it if it has one; else 0. */
static size_t ruled_length(struct text *text)
{
    const size_t header = text_line_end(text, 0, DETECT_BYTES);
    const size_t below = text_skip(text, header, "\n");
    const size_t end = text_line_end(text, below, below + DETECT_BYTES);
    const struct excerpt rule = {text_rest(text).bytes + below, end - below};
    return rule.length >= 3 && is_rule_line(rule) ? end : 0;
}

static lockdb_status take_headings(struct splitter *splitter, lockdb_error *error)
{
    const struct vocabulary *vocabulary = &splitter->vocabulary;
    const struct csv *csv = &splitter->csv;
    for (uint32_t column = 1; column <= csv->width; column++) {
        const struct excerpt heading = cell_content(&csv->cells[column - 1], &splitter->scratch);
        if (!heading.bytes || !ARRAY_RESERVE(&splitter->headless, 1))
            return FAIL_NO_MEMORY(error);
        const uint32_t index = recognise(vocabulary, heading);
        if (index < vocabulary->count)
            assign(&splitter->columns, vocabulary->known[index].role, index, column);
        else if (!note_group(splitter, heading, column) && splitter->columns.of[splitter->field] &&
                 is_blank(heading, " "))
            splitter->headless.items[splitter->headless.count++] = column;
    }
    return byte_array_append(&splitter->header, csv->rows->text.bytes, csv->rows->text.length)
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}

static lockdb_status read_header(struct splitter *splitter, char separator, lockdb_error *error)
{
    const struct input_options *options = splitter->options;
    struct text *text = splitter->text;
    struct csv *csv = &splitter->csv;
    size_t length = text_line_end(text, 0, DETECT_BYTES);
    const struct excerpt line = trimmed((struct excerpt){text_rest(text).bytes, length}, " ");
    *csv = (struct csv){.options = &lenient,
                        .takes_surplus = true,
                        .has_outer_bars = separator == '|' && *line.bytes == '|' &&
                                          line.bytes[line.length - 1] == '|'};
    /* Whoever has a header echoed may be waiting for that, so a lone one is not looked below. */
    const bool may_be_ruled =
        separator == '|' || (!options->appends && shape_of(line, separator).cells == 1);
    const size_t ruled = may_be_ruled ? ruled_length(text) : 0;
    text->saw_end = false; /* looking ahead to the end is not reaching it */
    if ((csv->is_ruled = ruled > 0 || csv->has_outer_bars) && options->appends)
        return FAIL_AT(error, &text->place,
                       "--append cannot add to a table with outer bars or rule lines; save it as "
                       "CSV, or pass --format csv instead");

    /* Detection may have seen only its beginning, so it is split once to count its cells. */
    csv_start(csv, text, separator);
    TRY(csv_set_width(csv, 1, error));
    TRY(csv_split(csv, 1, error));
    const size_t cells = csv->count ? shape_of(csv->rows->text, separator).cells : 1;
    if (cells > MAX_HEADER_CELLS)
        return FAIL_AT(
            error, &text->place,
            "this header has over 65,536 cells; leave out the columns that lockdb does not need");
    TRY(csv_set_width(csv, cells, error));
    csv_start(csv, text, separator);
    TRY(csv_split(csv, 1, error));
    TRY(csv->count ? take_headings(splitter, error) : LOCKDB_OK);
    csv->next = ruled ? text_rest(text).bytes + ruled : csv->next;
    csv->options = options;
    csv->keeps_gaps = splitter->field == FIELD_TARGET;
    /* An unquoted separator shifts the cells after it, but cannot reach a lone code in front. */
    csv->takes_surplus = cells > 1 && splitter->columns.of[splitter->field] == 1 &&
                         !splitter->columns.of[ROLE_NAME] && !options->start_column;
    return LOCKDB_OK;
}

lockdb_status splitter_open(struct splitter *splitter, struct text *text, char separator,
                            enum field field, const struct input_options *options,
                            lockdb_error *error)
{
    *splitter = (struct splitter){text,
                                  options,
                                  field,
                                  .is_json = !separator,
                                  .has_judged_start = options->is_sure || options->start_column,
                                  .vocabulary = vocabulary_for(field, !separator, options),
                                  .json = {.text = text, .is_question = field == FIELD_TARGET}};
    if (splitter->is_json)
        return LOCKDB_OK;
    TRY(read_header(splitter, separator, error));
    const uint32_t needed = 1U << field |
                            (uint32_t)(options->name_column || options->has_pairs) << ROLE_NAME |
                            (uint32_t)(options->start_column != NULL) << FIELD_START |
                            (uint32_t)(options->route_column != NULL) << ROLE_ROUTE;
    return splitter_check(splitter, needed | 1U << ROLE_ADDED, needed, error);
}

void splitter_close(struct splitter *splitter)
{
    csv_free(&splitter->csv);
    free(splitter->headless.items);
    free(splitter->header.items);
    free(splitter->scratch.items);
}

lockdb_status splitter_copy(struct splitter *copy, const struct splitter *splitter,
                            struct text *text, lockdb_error *error)
{
    *copy = *splitter;
    copy->text = copy->json.text = text;
    copy->header = copy->scratch = (struct byte_array){0};
    copy->headless = (struct code_array){0};
    copy->csv.rows = NULL;
    copy->csv.cells = NULL;
    splitter_restart(copy);
    return !splitter->csv.width ? LOCKDB_OK : csv_set_width(&copy->csv, splitter->csv.width, error);
}

void splitter_restart(struct splitter *splitter)
{
    splitter->json.at = 0;
    splitter->has_begun = false;
    if (!splitter->is_json)
        csv_start(&splitter->csv, splitter->text, splitter->csv.separator);
}

const char *splitter_end(const struct splitter *splitter)
{
    return splitter->is_json ? text_rest(splitter->text).bytes + splitter->json.at
                             : splitter->csv.next;
}

lockdb_status splitter_check(const struct splitter *splitter, uint32_t used, uint32_t needed,
                             lockdb_error *error)
{
    static const char *const options[ROLE_COUNT] = {[FIELD_DEADENDS] = "--column",
                                                    [FIELD_TARGET] = "--column",
                                                    [FIELD_START] = "--start-column",
                                                    [ROLE_NAME] = "--name-column",
                                                    [ROLE_ROUTE] = "--route-column"};
    const struct columns *columns = &splitter->columns;
    const struct vocabulary *vocabulary = &splitter->vocabulary;
    const struct place *place = &splitter->text->place;
    const char *what = splitter->is_json ? "key" : "column";
    const char *whole = splitter->is_json ? "object" : "header";
    if (used >> ROLE_ADDED & 1 && columns->of[ROLE_ADDED])
        return FAIL_AT(error, place,
                       "this %s has a %s %s already, and --append would add another; pass "
                       "--prefix, as in --prefix new_",
                       whole, what,
                       show_string(vocabulary->known[columns->heading[ROLE_ADDED]].name).text);
    if (columns->repeated & used)
        return FAIL_AT(
            error, place, "this %s has %s twice; keep one", whole,
            show_string(
                vocabulary->known[columns->heading[lowest_bit(columns->repeated & used)]].name)
                .text);
    while (needed && columns->of[lowest_bit(needed)])
        needed &= needed - 1;
    if (!needed)
        return LOCKDB_OK;
    lockdb_error names = {""};
    for (const struct heading *each = vocabulary->known;
         each < vocabulary->known + vocabulary->count; each++) {
        if (each->role == lowest_bit(needed))
            error_format(&names, "%s%s%s", names.message, *names.message ? " or " : "",
                         show_string(each->name).text);
    }
    return FAIL_AT(error, place,
                   "this %s has no %s %s of its own; add one, or name another with %s%s", whole,
                   what, names.message, options[lowest_bit(needed)],
                   splitter->is_json && lowest_bit(needed) == splitter->field && place->line == 1
                       ? "; or " PANDAS_CURE
                       : "");
}

/* Notes a member that has a role, by its offsets for now. */
static lockdb_status take_member(struct splitter *splitter, struct json_item *item,
                                 lockdb_error *error)
{
    struct json *json = &splitter->json;
    const struct vocabulary *vocabulary = &splitter->vocabulary;
    const char *window = text_rest(json->text).bytes;
    const struct cell key = {window + item->key.begin, window + item->key.end, CELL_QUOTED,
                             item->key.has_escapes ? '\\' : 0};
    const struct excerpt heading = cell_content(&key, &splitter->scratch);
    if (!heading.bytes)
        return FAIL_NO_MEMORY(error);
    const uint32_t index = recognise(vocabulary, heading);
    uint32_t slot = index < vocabulary->count ? vocabulary->known[index].role
                                              : ROLE_COUNT + splitter->columns.group_count;
    if (slot == ROLE_INPUT && item->type == JSON_OBJECT && json->depth == 2)
        return LOCKDB_OK; /* its members count as the object's own */
    /* In a case, null is as good as no key; but it is a route, and claims that there is none. */
    const bool is_absent = item->type == JSON_NULL && splitter->field == FIELD_DEADENDS &&
                           slot > FIELD_DEADENDS && slot < ROLE_NAME;
    const bool is_kept = slot < ROLE_COUNT
                             ? !is_absent && assign(&splitter->columns, slot, index, slot + 1)
                             : note_group(splitter, heading, slot + 1);
    /* No other value can be as long as the deadends of eight wheels, which an export may hold. */
    if (slot == ROLE_WHEELS && window[item->value.begin] == '0' + MAX_WHEELS)
        text_allow(json->text, (size_t)MAX_CODES * sizeof "\"12345678\"");
    if (item->type == JSON_ARRAY || item->type == JSON_OBJECT)
        TRY(slot == FIELD_DEADENDS && is_kept && item->type == JSON_ARRAY
                ? json_skip_codes(json, item, error)
                : json_skip(json, item, error));
    if (is_kept)
        splitter->items[slot] = *item;
    return LOCKDB_OK;
}

static void make_cell(struct splitter *splitter, uint32_t slot, const struct json_item *item)
{
    const char *window = text_rest(splitter->text).bytes;
    const struct json_span value = item->value;
    const bool has_escapes = item->type == JSON_ARRAY ? memchr(window + value.begin, '\\',
                                                               value.end - value.begin) != NULL
                                                      : value.has_escapes;
    splitter->members[slot] = (struct cell){window + value.begin, window + value.end,
                                            CELL_QUOTED + item->type, has_escapes ? '\\' : 0};
}

static lockdb_status walk_object(struct splitter *splitter, lockdb_error *error)
{
    struct json *json = &splitter->json;
    splitter->rows = &splitter->object;
    splitter->cells = splitter->members;
    TRY(json_enter(json, error));
    for (struct json_item item; json->depth > 0;) {
        TRY(json_next(json, &item, error));
        if (item.type != JSON_CLOSE)
            TRY(take_member(splitter, &item, error));
    }
    if (splitter->text->is_strict &&
        text_glyph(json->text, text_skip(json->text, json->at, " ")).c > '\n') {
        json->is_broken = true;
        return FAIL_AT(error, &json->text->place,
                       "more follows the object on this line; write one a line");
    }
    for (uint32_t slot = 0; slot < ROLE_COUNT + splitter->columns.group_count; slot++) {
        if (slot >= ROLE_COUNT || splitter->columns.of[slot])
            make_cell(splitter, slot, &splitter->items[slot]);
    }
    return LOCKDB_OK;
}

/* Under --strict nothing is passed over, so each line is an object or a bad row. */
static bool seek_line(struct splitter *splitter)
{
    struct text *text = splitter->text;
    const size_t end = text_line_end(text, splitter->json.at, MAX_RECORD_BYTES);
    text_advance(text, splitter->has_begun ? end + text_glyph(text, end).width : 0);
    splitter->json.at = 0;
    splitter->has_begun = true;
    return text_byte(text, 0) != TEXT_END;
}

static lockdb_status next_object(struct splitter *splitter, lockdb_error *error)
{
    const struct input_options *options = splitter->options;
    struct json *json = &splitter->json;
    struct text *text = splitter->text;
    bool found = text->is_strict && seek_line(splitter);
    splitter->count = 0;
    if (!text->is_strict)
        TRY(json_seek(json, &found, error));
    if (!found)
        return LOCKDB_OK;
    /* A broken line must not swallow one that is owed a reply, or that is in another piece. */
    json->is_one_line = text->is_strict || splitter->is_piece ||
                        (json->is_question && options->keeps_going && json->array.depth == 0);
    splitter->columns = (struct columns){0};
    const lockdb_status status = walk_object(splitter, error);
    if (status == LOCKDB_OK && splitter->columns.of[ROLE_ADDED])
        return splitter_check(splitter, 1U << ROLE_ADDED, 0, error);
    if (status != LOCKDB_OK) {
        splitter->columns = (struct columns){0};
        /* Else only a new object on the next line shows where to go on. */
        json_row(json);
        if (!options->keeps_going ||
            (!json->is_one_line && text_byte(text, text_skip(text, json->at, " \n")) != '{' &&
             text_byte(text, text_skip(text, json->at, " \n")) != TEXT_END))
            return status;
    }
    splitter->object = json_row(json);
    splitter->count = 1;
    return status;
}

static lockdb_status find_headless(struct splitter *splitter, lockdb_error *error)
{
    for (size_t i = 0; i < splitter->headless.count; i++) {
        const struct cell *cell = &splitter->cells[splitter->headless.items[i] - 1];
        if (is_code(between(cell->begin, cell->end), splitter->options))
            return doubt_headless(splitter->options, splitter_place(splitter, 0, cell->begin),
                                  error);
    }
    return LOCKDB_OK;
}

lockdb_status splitter_next(struct splitter *splitter, size_t most, lockdb_error *error)
{
    if (splitter->is_json)
        return next_object(splitter, error);
    struct csv *csv = &splitter->csv;
    const bool is_wary = splitter->headless.count > 0 && !splitter->options->is_sure;
    const lockdb_status status = csv_split(csv, is_wary ? 1 : most, error);
    splitter->count = csv->count;
    splitter->width = csv->width;
    splitter->rows = csv->rows;
    splitter->cells = csv->cells;
    return status == LOCKDB_OK && is_wary && csv->count ? find_headless(splitter, error) : status;
}

void splitter_peek(struct splitter *splitter)
{
    struct text *text = splitter->text;
    if (splitter->is_json) {
        const size_t begin = splitter->json.at = text_skip(text, 0, " [\n");
        splitter->count = walk_object(splitter, NULL) == LOCKDB_OK;
        splitter->object.text =
            (struct excerpt){text_rest(text).bytes + begin, splitter->json.at - begin};
    } else {
        text_arrive(text, splitter->csv.next);
        splitter_next(splitter, 1, NULL);
    }
    text->saw_end = false; /* looking ahead to the end is not reaching it */
}

struct excerpt cell_unescaped(const struct cell *cell, struct byte_array *scratch)
{
    const struct excerpt text = between(cell->begin, cell->end);
    scratch->count = 0;
    if (!ARRAY_RESERVE(scratch, text.length + 1))
        return (struct excerpt){0};
    if (cell->escaped == '\\')
        return (struct excerpt){scratch->items, json_unescape(text, scratch->items)};
    const char lead = cell->escaped == '|' ? '\\' : '"';
    for (const char *at = cell->begin; at < cell->end; at++) {
        at += *at == lead && at + 1 < cell->end && at[1] == cell->escaped;
        scratch->items[scratch->count++] = *at;
    }
    return (struct excerpt){scratch->items, scratch->count};
}

lockdb_status splitter_value(const struct splitter *splitter, size_t row, uint32_t role,
                             struct byte_array *scratch, struct excerpt *value, lockdb_error *error)
{
    static const char *const types[] = {
        [CELL_FRACTION] = "fraction", "boolean", "null", "array", "object"};
    const struct cell *cell = splitter_cell(splitter, row, role);
    *value = NOTHING;
    if (!cell || (role == FIELD_START && cell->type == CELL_NULL))
        return LOCKDB_OK;
    const struct excerpt content = cell_content(cell, scratch);
    if (!content.bytes)
        return FAIL_NO_MEMORY(error);
    *value = role == ROLE_NAME ? name_in(cell, content) : content;
    if (cell->type <= (role == ROLE_NAME ? CELL_INTEGER : CELL_FRACTION))
        return LOCKDB_OK;
    const struct place place = splitter_place(splitter, row, cell->begin);
    return FAIL_AT(error, &place, "a JSON %s stands where %s belongs; write a string%s",
                   types[cell->type], role == ROLE_NAME ? "a name" : "one value",
                   cell->type >= CELL_ARRAY ? ", or " PANDAS_CURE : "");
}

lockdb_status splitter_judge_start(struct splitter *splitter, size_t row, lockdb_error *error)
{
    const struct input_options *options = splitter->options;
    const struct cell *cell = splitter_cell(splitter, row, FIELD_START);
    if (splitter->has_judged_start || !cell || cell->type == CELL_NULL ||
        is_blank(between(cell->begin, cell->end), " \"'"))
        return LOCKDB_OK;
    splitter->has_judged_start = true;
    const struct excerpt start = between(cell->begin, cell->end);
    const struct cell *target = splitter_cell(splitter, row, FIELD_TARGET);
    /* Among pairs the lock is not known yet, but a start would be written as its target is. */
    const lockdb_digits digits = read_digits(start, options->pad);
    const bool is_like_target =
        options->has_pairs && target && digits != LOCKDB_NO_DIGITS &&
        (options->pad || digits_count(digits) ==
                             digits_count(read_digits(between(target->begin, target->end), false)));
    if (!is_like_target && !is_code(start, options))
        return LOCKDB_OK;
    const struct place place = splitter_place(splitter, row, cell->begin);
    return doubt(options, &place, "it means something else", splitter->is_json ? "json" : "table",
                 error, "%s under \"start\" is a code; if the lock starts there, pass %s",
                 show_quoted(start.bytes, start.length).text,
                 splitter->field == FIELD_TARGET ? "--start-column start" : "it with --start");
}
