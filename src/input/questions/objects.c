/* Questions as JSON Lines. Each object is read by its own keys, whatever the others have. */
#include "input/questions/batch.h"
#include "input/text/json.h"

enum { KEYS = 3 };

/* The member that holds a row's target, or its name. */
struct choice {
    const char *keys[KEYS]; /* the best first; NULL for none */
    size_t rank;            /* of the best that was met, or KEYS */
    bool is_twice;
    struct json_item item;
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

static lockdb_status take(const struct json *json, const struct choice *choice, bool is_name,
                          struct byte_array *scratch, struct excerpt *word, lockdb_error *error)
{
    if (choice->rank == KEYS)
        return FAIL_AT(error, &json->text->place,
                       "this object has no key %s; add it, or name another with %s",
                       !choice->keys[1] ? show_string(choice->keys[0]).text
                       : is_name        ? "id, set or name"
                                        : "target or code",
                       is_name ? "--name-column" : "--column");
    if (choice->is_twice)
        return json_fail_twice(json, choice->keys[choice->rank], error);
    return json_word(json, &choice->item, is_name, scratch, word, error);
}

static lockdb_status walk(struct questions *questions, struct json *json, uint32_t initials,
                          struct choice *name, struct choice *target)
{
    lockdb_error *cause = &questions->batch.cause;
    name->rank = target->rank = KEYS;
    TRY(json_enter(json, cause));
    for (struct json_item item;;) {
        TRY(json_next_member(json, initials, &item, cause));
        if (item.type == JSON_CLOSE)
            break;
        const struct excerpt key = json_content(json, item.key, &questions->name);
        if (!key.bytes)
            return FAIL_NO_MEMORY(cause);
        if (questions->options->has_pairs)
            offer(name, key, &item);
        offer(target, key, &item);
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

static uint32_t initials_of(const struct choice *choice)
{
    uint32_t initials = 0;
    for (size_t rank = 0; rank < KEYS; rank++)
        initials |= choice->keys[rank] ? json_initial(*choice->keys[rank]) : 0;
    return initials;
}

static lockdb_status add_object(struct questions *questions, struct json *json, uint32_t initials,
                                struct choice *names, struct choice *targets)
{
    lockdb_error *cause = &questions->batch.cause;
    struct excerpt name = NOTHING;
    struct excerpt target = NOTHING;
    lockdb_status fault = walk(questions, json, initials, names, targets);
    const struct input_row row = json_row(json);
    if (fault == LOCKDB_OK && questions->options->has_pairs)
        fault = take(json, names, true, &questions->name, &name, cause);
    if (fault == LOCKDB_OK)
        fault = take(json, targets, false, &questions->target, &target, cause);
    const bool is_odd =
        fault != LOCKDB_OK || names->item.value.has_escapes || targets->item.value.has_escapes;
    if (is_odd)
        TRY(batch_hand_over(questions));
    if (questions->batch.count == 0)
        questions->copy = questions->text;
    batch_echo(questions, &row);
    return is_odd ? batch_end(questions, name, target, fault) : batch_add(questions, name, target);
}

lockdb_status split_objects(struct questions *questions)
{
    const struct input_options *options = questions->options;
    struct json json = {.text = &questions->text, .is_question = true};
    struct choice targets = {.keys = {options->column, "target", "code"}};
    struct choice names = {.keys = {options->name_column}};
    if (options->column && !options->column_is_optional)
        targets.keys[1] = targets.keys[2] = NULL;
    if (options->has_pairs && !options->name_column)
        names = (struct choice){.keys = {"id", "set", "name"}};
    const uint32_t initials = initials_of(&names) | initials_of(&targets);
    questions->batch.has_column_of_names = questions->batch.is_json = true;
    questions->trail = &questions->copy; /* the walker consumes each object in turn */
    for (bool found = false;;) {
        if (options->is_strict)
            found = seek_line(&json, !found);
        else
            TRY(json_seek(&json, &found, &questions->batch.cause));
        if (!found)
            return LOCKDB_OK;
        /* A line that is cut short must not swallow the next, where that is owed a reply. */
        json.is_one_line = options->is_strict || (options->keeps_going && json.array.depth == 0);
        TRY(add_object(questions, &json, initials, &names, &targets));
    }
}
