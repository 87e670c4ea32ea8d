/* Questions as JSON Lines. Each object is read by its own keys, whatever the others have. */
#include "cli/input/questions/pieces.h"
#include "cli/input/text/json.h"

enum { KEYS = 3 };

enum part { PART_NAME, PART_TARGET, PART_START, PART_COUNT };

/* The member that holds one part of a row. */
struct choice {
    const char *keys[KEYS]; /* the best first; NULL for none */
    size_t rank;            /* of the best that was met, or KEYS */
    bool is_twice;
    struct json_item item;
};

struct objects {
    struct questions *questions;
    struct json json;
    struct choice choices[PART_COUNT];
    uint32_t initials; /* of all their keys */
    bool is_piece, has_warned;
};

static inline void offer(struct choice *choice, struct excerpt key, const struct json_item *item)
{
    for (size_t rank = 0; rank < KEYS && rank <= choice->rank; rank++) {
        if (choice->keys[rank] && is_called(key, choice->keys[rank])) {
            choice->is_twice = rank == choice->rank;
            choice->rank = rank;
            choice->item = *item;
        }
    }
}

static lockdb_status take(const struct objects *objects, enum part part, struct byte_array *scratch,
                          struct excerpt *word)
{
    static const char *const options[] = {"--name-column", "--column", "--start-column"};
    const struct json *json = &objects->json;
    const struct choice *choice = &objects->choices[part];
    lockdb_error *cause = &objects->questions->batch.cause;
    if (choice->rank == KEYS)
        return FAIL_AT(cause, &json->text->place,
                       "this object has no key %s; add it, or name another with %s",
                       !choice->keys[1]    ? show_string(choice->keys[0]).text
                       : part == PART_NAME ? "id, set or name"
                                           : "target or code",
                       options[part]);
    if (choice->is_twice)
        return json_fail_twice(json, choice->keys[choice->rank], cause);
    if (part == PART_START && choice->item.type == JSON_NULL)
        return LOCKDB_OK;
    return json_word(json, &choice->item, part == PART_NAME, scratch, word, cause);
}

static lockdb_status walk(struct objects *objects)
{
    struct questions *questions = objects->questions;
    struct json *json = &objects->json;
    lockdb_error *cause = &questions->batch.cause;
    for (enum part part = 0; part < PART_COUNT; part++)
        objects->choices[part].rank = KEYS;
    TRY(json_enter(json, cause));
    for (struct json_item item;;) {
        TRY(json_next_member(json, objects->initials, &item, cause));
        if (item.type == JSON_CLOSE)
            break;
        const struct excerpt key = json_content(json, item.key, &questions->name);
        if (!key.bytes)
            return FAIL_NO_MEMORY(cause);
        for (enum part part = 0; part < PART_COUNT; part++)
            offer(&objects->choices[part], key, &item);
    }
    if (questions->options->is_strict &&
        !ends_line(text_byte(json->text, text_skip(json->text, json->at, " ")))) {
        json->is_broken = true;
        return FAIL_AT(cause, &json->text->place,
                       "more follows the object on this line; write one a line");
    }
    return LOCKDB_OK;
}

/* Under --strict nothing is passed over, so each line is an object or a bad row. */
static bool seek_line(struct json *json, bool is_first)
{
    struct text *text = json->text;
    const size_t end = text_line_end(text, json->at, MAX_RECORD_BYTES);
    text_advance(text, is_first ? 0 : end + text_glyph(text, end).width);
    json->at = 0;
    return text_byte(text, 0) != TEXT_END;
}

/* The warning comes after the replies to the rows before, wherever a batch would have ended. */
static lockdb_status doubt_start(struct objects *objects)
{
    struct questions *questions = objects->questions;
    const struct choice *choices = objects->choices;
    const size_t key = choices[PART_START].item.key.begin;
    for (enum part part = 0; part < PART_START; part++) {
        if (choices[part].rank < KEYS && choices[part].item.key.begin == key)
            return LOCKDB_OK;
    }
    TRY(batch_hand_over(questions));
    warn_of_idle_start(questions->options, &objects->has_warned, &questions->text.place);
    return LOCKDB_OK;
}

static lockdb_status add_object(struct objects *objects)
{
    struct questions *questions = objects->questions;
    const struct input_options *options = questions->options;
    struct question parts = {NOTHING, NOTHING, NOTHING, .row.separator = 0};
    lockdb_status fault = walk(objects);
    parts.row = json_row(&objects->json);
    if (fault == LOCKDB_OK && options->has_pairs)
        fault = take(objects, PART_NAME, &questions->name, &parts.name);
    if (fault == LOCKDB_OK)
        fault = take(objects, PART_TARGET, &questions->target, &parts.target);
    if (fault == LOCKDB_OK && options->start_column)
        fault = take(objects, PART_START, &questions->start, &parts.start);
    if (fault == LOCKDB_OK && !options->start_column && !objects->has_warned &&
        objects->choices[PART_START].rank < KEYS)
        TRY(doubt_start(objects));
    bool is_odd = fault != LOCKDB_OK;
    for (enum part part = 0; part < PART_COUNT; part++)
        is_odd |=
            objects->choices[part].rank < KEYS && objects->choices[part].item.value.has_escapes;
    if (is_odd)
        TRY(batch_hand_over(questions));
    if (questions->batch.count == 0)
        questions->copy = questions->text;
    batch_echo(questions, &parts.row);
    if (options->start_column)
        batch_start(questions, parts.start);
    return is_odd ? batch_end(questions, parts.name, parts.target, fault)
                  : batch_add(questions, parts.name, parts.target);
}

static void choose_keys(struct objects *objects, const struct input_options *options)
{
    struct choice *choices = objects->choices;
    choices[PART_NAME] = options->has_pairs && !options->name_column
                             ? (struct choice){.keys = {"id", "set", "name"}}
                             : (struct choice){.keys = {options->name_column}};
    choices[PART_TARGET] = options->column && !options->column_is_optional
                               ? (struct choice){.keys = {options->column}}
                               : (struct choice){.keys = {options->column, "target", "code"}};
    choices[PART_START].keys[0] = options->start_column ? options->start_column : "start";
    for (enum part part = 0; part < PART_COUNT; part++) {
        for (const char *const *key = choices[part].keys; key < choices[part].keys + KEYS; key++)
            objects->initials |= *key ? json_initial(**key) : 0;
    }
}

static lockdb_status split_all(struct objects *objects, struct pieces *pieces)
{
    struct questions *questions = objects->questions;
    const struct input_options *options = questions->options;
    struct json *json = &objects->json;
    *json = (struct json){.text = &questions->text, .is_question = true};
    for (bool is_first = true, found;;) {
        if (options->is_strict)
            found = seek_line(json, is_first);
        else
            TRY(json_seek(json, &found, &questions->batch.cause));
        if (!found)
            return LOCKDB_OK;
        const bool is_in_array = json->array.depth > 0;
        TRY(pieces_split(is_in_array ? NULL : pieces, text_rest(json->text).bytes, &is_first));
        /*
         * A line that is cut short must not swallow the next, where that is owed a reply or may be
         * in another piece.
         */
        json->is_one_line =
            options->is_strict || objects->is_piece || (options->keeps_going && !is_in_array);
        if (!is_first)
            TRY(add_object(objects));
    }
}

static bool split_piece(struct questions *piece, const void *model)
{
    struct objects objects = *(const struct objects *)model;
    const bool had_warned = objects.has_warned;
    objects.questions = piece;
    objects.is_piece = true;
    return split_all(&objects, NULL) == LOCKDB_OK && objects.has_warned == had_warned;
}

lockdb_status split_objects(struct questions *questions)
{
    struct objects objects = {.questions = questions};
    choose_keys(&objects, questions->options);
    questions->batch.has_column_of_names = questions->batch.is_json = true;
    questions->trail = &questions->copy; /* the walker consumes each object in turn */
    struct pieces *pieces = pieces_new(questions, split_piece, &objects);
    const lockdb_status status = split_all(&objects, pieces);
    pieces_free(pieces);
    return status;
}
