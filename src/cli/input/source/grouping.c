#include "cli/input/source/grouping.h"

enum fitness { UNFIT, POSSIBLE, LIKELY, CERTAIN };

/* The part that is fittest as the list, or the target, must be the only one so fit. */
typedef enum fitness fitness_fn(const struct part *part, const struct part *list);

static enum fitness fitness_as_list(const struct part *part, const struct part *list)
{
    (void)list;
    if (part->label.field == FIELD_DEADENDS || (part->bracket && part->count > 1))
        return CERTAIN;
    if (!part->bracket || part->label.field != FIELD_NONE)
        return UNFIT;
    return part->count == 1 ? LIKELY : POSSIBLE;
}

static enum fitness fitness_as_target(const struct part *part, const struct part *list)
{
    if (part->label.field == FIELD_TARGET)
        return CERTAIN;
    /* A list under some other key is no target, though a call may make one there. */
    if (part->label.name && part->bracket && part->bracket != '(')
        return UNFIT;
    /* An empty list needs its code after it: a search's state is often ("0000", []). */
    if (part == list || part->kind != PART_CODES || part->count == 0 || part->is_prose ||
        part->is_computed || part->label.field != FIELD_NONE ||
        (list->kind == PART_CODES && list->count == 0 && part < list))
        return UNFIT;
    return part->word.digits == part->word.glyphs && part->word.digits == list->word.digits
               ? LIKELY
               : POSSIBLE;
}

static struct part *fittest(const struct group *group, fitness_fn *fitness, const struct part *list)
{
    struct part *best = NULL;
    enum fitness most = UNFIT;
    for (struct part *part = group->parts; part < group->parts + group->count; part++) {
        const enum fitness strength = fitness(part, list);
        /* Of two lone codes in brackets, the first is the list. */
        if (strength > most || (strength == most && (list || strength != LIKELY)))
            best = strength > most ? part : NULL;
        most = MAX(most, strength);
    }
    return best;
}

static struct part reference(uint64_t serial, enum field field, const struct part *from)
{
    return (struct part){.kind = serial ? PART_CASE : PART_NONE,
                         .label.field = field,
                         .serial = serial,
                         .place = from->place,
                         .last_line = from->last_line};
}

static lockdb_status join(struct pairing *pairing, const struct group *group, uint64_t *serial,
                          lockdb_error *error)
{
    struct part *list = fittest(group, fitness_as_list, NULL);
    struct part *target = list ? fittest(group, fitness_as_target, list) : NULL;
    *serial = 0;
    /* Labels outside brackets go by their order, wherever the lines break. */
    if (!target || target->count > 1 ||
        (!group->is_bracket && list->kind == PART_CODES && list->label.field == FIELD_DEADENDS &&
         target->label.field == FIELD_TARGET))
        return LOCKDB_OK;
    /* Solutions mention the start everywhere, so by itself only f(["0000"], "0000") counts. */
    if (list->kind == PART_CODES && !list->has_real_code && !target->has_real_code &&
        list->label.field == FIELD_NONE && target->kind == PART_CODES &&
        target->word.digits == pairing->options->lock.wheels &&
        (!group->is_bracket || list->bracket == '(' || list->is_computed || target != list + 1 ||
         target->bracket))
        return LOCKDB_OK;
    const struct part was = *list;
    TRY(pairing_join(pairing, list, target, serial, error));
    if (!*serial)
        return LOCKDB_OK;
    *list = reference(*serial, FIELD_NONE, &was);
    /* C passes an array's length right after it. */
    int32_t length;
    if (target == list + 2 && list[1].kind == PART_NUMBER &&
        token_answer(&list[1].word, &length, NULL) == LOCKDB_OK &&
        (size_t)length == pairing_case(pairing, *serial)->of[FIELD_DEADENDS].codes.count + 1)
        list[1].kind = PART_NONE;
    return LOCKDB_OK;
}

/* What a part can be by its label, or outside brackets by standing alone. */
static enum field role_of(const struct group *group, const struct part *part)
{
    if (part->kind == PART_CASE || part->kind == PART_NONE)
        return FIELD_NONE;
    if (part->label.field != FIELD_NONE || group->is_bracket || part->kind != PART_CODES)
        return part->label.field;
    const bool stands_alone =
        part->label.name || (group->count == 1 && !part->is_prose && !part->is_computed);
    if (part->bracket)
        return stands_alone ? FIELD_DEADENDS : FIELD_NONE;
    return stands_alone && part->count == 1 && part->has_real_code ? FIELD_TARGET : FIELD_NONE;
}

static void place_parts(struct pairing *pairing, const struct group *group, uint64_t joined)
{
    bool has_case = joined != 0;
    for (struct part *part = group->parts; part < group->parts + group->count; part++) {
        const enum field role = role_of(group, part);
        has_case |= part->kind == PART_CASE || role < FIELD_EXPECTED;
        /* An answer that stands before its case in one bracket waits for it. */
        if (role == FIELD_NONE || (group->is_bracket && !has_case))
            continue;
        const struct part was = *part;
        if (part->is_doubtful)
            part->label.field = FIELD_NONE;
        *part = reference(pairing_place(pairing, role, part, joined), FIELD_NONE, &was);
        if (role == FIELD_DEADENDS && !pairing_case(pairing, part->serial)->of[FIELD_TARGET].kind)
            part->label.field = FIELD_DEADENDS; /* a code further out may yet be its target */
    }
}

/* False if the group has several cases, to none of which its numbers then belong. */
static bool guess_answer(struct pairing *pairing, const struct group *group)
{
    uint64_t serial = 0;
    for (const struct part *part = group->parts; part < group->parts + group->count; part++) {
        if (part->kind == PART_CASE && serial && part->serial != serial)
            return false;
        serial = part->kind == PART_CASE ? part->serial : serial;
    }
    /* A number alone on the line below a call is what it printed. */
    const struct held_case *held = pairing_case(pairing, serial ? serial : pairing->begun);
    if (!held || !held->of[FIELD_TARGET].kind)
        return true;
    const struct part *list = &held->of[FIELD_DEADENDS];
    const bool is_stated = !group->is_bracket && list->label.field == FIELD_DEADENDS;
    if (!serial && (group->is_bracket || group->count > 1 || is_stated || !group->parts->is_alone ||
                    group->parts->place.line != held->last_line + 1))
        return true;

    const struct part *number = NULL;
    size_t count = 0;
    for (const struct part *part = group->parts; part < group->parts + group->count; part++) {
        /* Beside a statement, a number is more likely to count the examples. */
        if (part->kind == PART_NUMBER && !part->label.name &&
            (part->is_compared || !is_stated || part->place.line > list->last_line))
            number = count++ ? NULL : part;
    }
    if (count > 0)
        pairing_guess_answer(pairing, held->serial, number);
    return true;
}

lockdb_status group_into_cases(struct pairing *pairing, struct group *group, lockdb_error *error)
{
    uint64_t joined;
    TRY(join(pairing, group, &joined, error));
    place_parts(pairing, group, joined);
    const bool keeps_answers = group->count == 0 || guess_answer(pairing, group);
    size_t kept = 0;
    for (struct part *part = group->parts; part < group->parts + group->count; part++) {
        if (group->is_bracket && (part->kind == PART_CODES || (part->kind && keeps_answers)))
            group->parts[kept++] = *part;
        else
            part_leave_out(pairing->options, part);
    }
    group->count = kept;
    return LOCKDB_OK;
}
