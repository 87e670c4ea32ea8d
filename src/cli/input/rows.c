#include "cli/input/rows.h"

#include <stdlib.h>

static bool note_group(struct splitter *splitter, struct excerpt heading, uint32_t column)
{
    if (!splitter->wants_groups || splitter->group_count == MAX_GROUPS || !suggests_sets(heading))
        return false;
    heading = trimmed(heading, " ");
    splitter->groups[splitter->group_count++] =
        (struct group_column){column, show_quoted(heading.bytes, heading.length)};
    return true;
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
        const struct heading *known = recognise(vocabulary, heading);
        if (known)
            assign_column(&splitter->columns, vocabulary, known, column);
        else if (!note_group(splitter, heading, column) &&
                 splitter->columns.of[splitter->subject] && is_blank(heading, " "))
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
    *csv = (struct csv){.options = &lenient_options,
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
    size_t cells = 1;
    if (csv->count)
        cells = csv->is_ruled ? csv_count_between_bars(csv, csv->rows->text)
                              : shape_of(csv->rows->text, separator).cells;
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
    csv->keeps_gaps = splitter->subject == ROLE_TARGET;
    csv->code_column = splitter->columns.of[splitter->subject];
    csv->reply_column = splitter->columns.of[ROLE_ROUTE];
    csv->rows_split = 0;
    /* An unquoted separator shifts the cells after it, but cannot reach a lone code in front. */
    csv->takes_surplus = cells > 1 && csv->code_column == 1 && !csv->is_ruled &&
                         !splitter->columns.of[ROLE_NAME] && !options->start_column;
    return LOCKDB_OK;
}

lockdb_status splitter_open(struct splitter *splitter, struct text *text, char separator,
                            enum role subject, const struct input_options *options,
                            lockdb_error *error)
{
    const role_set of_lock = only_role(ROLE_START) | only_role(ROLE_WHEELS) | only_role(ROLE_SLOTS);
    *splitter = (struct splitter){
        text,
        options,
        subject,
        .is_json = !separator,
        .unjudged = options->is_sure || options->start_column ? 0 : of_lock,
        .wants_groups = subject == ROLE_DEADENDS && !options->name_column && !options->has_name,
        .vocabulary = vocabulary_for(subject, !separator, options),
        .json = {.text = text, .is_question = subject == ROLE_TARGET}};
    if (splitter->is_json)
        return LOCKDB_OK;
    TRY(read_header(splitter, separator, error));
    const role_set needed = only_role(subject) | roles_asked_for(options);
    return splitter_check(splitter, needed | only_role(ROLE_ADDED), needed, error);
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

static lockdb_status fail_missing(const struct splitter *splitter, enum role role,
                                  lockdb_error *error)
{
    static const char *const options[ROLE_COUNT] = {[ROLE_DEADENDS] = "--column",
                                                    [ROLE_TARGET] = "--column",
                                                    [ROLE_START] = "--start-column",
                                                    [ROLE_NAME] = "--name-column",
                                                    [ROLE_ROUTE] = "--route-column"};
    const struct vocabulary *vocabulary = &splitter->vocabulary;
    const struct place *place = &splitter->text->place;
    lockdb_error names = {""};
    for (const struct heading *each = vocabulary->known;
         each < vocabulary->known + vocabulary->count; each++) {
        if (each->role == role)
            error_format(&names, "%s%s%s", names.message, *names.message ? " or " : "",
                         show_string(each->name).text);
    }
    const bool may_be_pandas = splitter->is_json && role == splitter->subject && place->line == 1;
    return FAIL_AT(error, place,
                   "this %s has no %s %s of its own; add one, or name another with %s%s",
                   splitter->is_json ? "object" : "header", splitter->is_json ? "key" : "column",
                   names.message, options[role], may_be_pandas ? "; or " PANDAS_CURE : "");
}

lockdb_status splitter_check(const struct splitter *splitter, role_set used, role_set needed,
                             lockdb_error *error)
{
    const struct columns *columns = &splitter->columns;
    const struct place *place = &splitter->text->place;
    const char *whole = splitter->is_json ? "object" : "header";
    if (used & only_role(ROLE_ADDED) && columns->of[ROLE_ADDED])
        return FAIL_AT(error, place,
                       "this %s has a %s %s already, and --append would add another; pass "
                       "--prefix, as in --prefix new_",
                       whole, splitter->is_json ? "key" : "column",
                       show_string(heading_of(splitter, ROLE_ADDED)).text);
    if (columns->repeated & used)
        return FAIL_AT(
            error, place, "this %s has %s twice; keep one", whole,
            show_string(heading_of(splitter, first_role(columns->repeated & used))).text);
    for (; needed; needed &= ~only_role(first_role(needed))) {
        if (!columns->of[first_role(needed)])
            return fail_missing(splitter, first_role(needed), error);
    }
    return LOCKDB_OK;
}

/* In a case, null is as good as no key, for all that is optional. */
static bool is_absent(const struct splitter *splitter, enum role role, const struct json_item *item)
{
    const role_set needed = only_role(ROLE_DEADENDS) | only_role(ROLE_NAME) |
                            only_role(ROLE_NAMES) | only_role(ROLE_ROUTE) | only_role(ROLE_ADDED);
    return item->type == JSON_NULL && splitter->subject == ROLE_DEADENDS &&
           !(needed & only_role(role));
}

static uint32_t column_of_role(enum role role)
{
    return (uint32_t)role + 1;
}

/* The column that a member gets in the object's row, or 0 if it is ignored. */
static uint32_t place_member(struct splitter *splitter, const struct heading *known,
                             struct excerpt key, const struct json_item *item)
{
    if (!known) {
        const uint32_t column = ROLE_COUNT + splitter->group_count + 1;
        return note_group(splitter, key, column) ? column : 0;
    }
    const uint32_t column = column_of_role(known->role);
    return !is_absent(splitter, known->role, item) &&
                   assign_column(&splitter->columns, &splitter->vocabulary, known, column)
               ? column
               : 0;
}

static bool have_same_value(const struct json *json, const struct json_item *a,
                            const struct json_item *b)
{
    const char *window = text_rest(json->text).bytes;
    const size_t length = a->value.end - a->value.begin;
    return a->type == b->type && length == b->value.end - b->value.begin &&
           memcmp(window + a->value.begin, window + b->value.begin, length) == 0;
}

/* Notes a member that has a role, by its offsets for now. */
static lockdb_status take_member(struct splitter *splitter, struct json_item *item,
                                 lockdb_error *error)
{
    struct json *json = &splitter->json;
    const char *window = text_rest(json->text).bytes;
    const struct cell raw_key = {window + item->key.begin, window + item->key.end, CELL_QUOTED,
                                 item->key.has_escapes ? '\\' : 0};
    const struct excerpt key = cell_content(&raw_key, &splitter->scratch);
    if (!key.bytes)
        return FAIL_NO_MEMORY(error);
    const struct heading *known = recognise(&splitter->vocabulary, key);
    const bool is_wrapper = known && (known->role == ROLE_INPUT || known->role == ROLE_METADATA);
    if (is_wrapper && item->type == JSON_OBJECT && json->depth == 2)
        return LOCKDB_OK; /* its members count as the object's own */
    const role_set repeated = splitter->columns.repeated;
    const uint32_t column = place_member(splitter, known, key, item);
    /* No other value can be as long as the deadends of eight wheels, which an export may hold. */
    if (column == column_of_role(ROLE_WHEELS) && window[item->value.begin] == '0' + MAX_WHEELS)
        text_allow(json->text, (size_t)MAX_CODES * sizeof "\"12345678\"");
    if (column == column_of_role(ROLE_DEADENDS) && item->type == JSON_ARRAY)
        TRY(json_skip_codes(json, item, error));
    else if (item->type == JSON_ARRAY || item->type == JSON_OBJECT)
        TRY(json_skip(json, item, error));
    /* A row may restate what its metadata has. */
    if (splitter->columns.repeated & ~repeated &&
        have_same_value(json, item, &splitter->items[column - 1]))
        splitter->columns.repeated = repeated;
    if (column)
        splitter->items[column - 1] = *item;
    return LOCKDB_OK;
}

static void make_cell(struct splitter *splitter, uint32_t column)
{
    const struct json_item *item = &splitter->items[column - 1];
    const char *window = text_rest(splitter->text).bytes;
    const struct json_span value = item->value;
    const bool has_escapes = item->type == JSON_ARRAY ? memchr(window + value.begin, '\\',
                                                               value.end - value.begin) != NULL
                                                      : value.has_escapes;
    splitter->members[column - 1] = (struct cell){window + value.begin, window + value.end,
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
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (splitter->columns.of[role])
            make_cell(splitter, splitter->columns.of[role]);
    }
    for (uint32_t group = 0; group < splitter->group_count; group++)
        make_cell(splitter, splitter->groups[group].column);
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
    splitter->group_count = 0;
    const lockdb_status status = walk_object(splitter, error);
    if (status == LOCKDB_OK && splitter->columns.of[ROLE_ADDED])
        return splitter_check(splitter, only_role(ROLE_ADDED), 0, error);
    if (status != LOCKDB_OK) {
        splitter->columns = (struct columns){0};
        splitter->group_count = 0;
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
        splitter->csv.rows_split = 0;
        splitter->csv.is_closed = false;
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

lockdb_status splitter_value(const struct splitter *splitter, size_t row, enum role role,
                             struct byte_array *scratch, struct excerpt *value, lockdb_error *error)
{
    static const char *const types[] = {
        [CELL_FRACTION] = "fraction", "boolean", "null", "array", "object"};
    const struct cell *cell = splitter_cell(splitter, row, role);
    *value = NOTHING;
    if (!cell || (role == ROLE_START && cell->type == CELL_NULL))
        return LOCKDB_OK;
    const struct excerpt content = cell_content(cell, scratch);
    if (!content.bytes)
        return FAIL_NO_MEMORY(error);
    *value = role == ROLE_NAME ? name_in(cell, content) : content;
    if (role == ROLE_NAME && splitter->subject == ROLE_TARGET && cell->type == CELL_BARE)
        *value = unquoted_id(*value);
    if (cell->type <= (role == ROLE_NAME ? CELL_INTEGER : CELL_FRACTION))
        return LOCKDB_OK;
    const struct place place = splitter_place(splitter, row, cell->begin);
    return FAIL_AT(error, &place, "a JSON %s stands where %s belongs; write a string%s",
                   types[cell->type], role == ROLE_NAME ? "a name" : "one value",
                   cell->type >= CELL_ARRAY ? ", or " PANDAS_CURE : "");
}
