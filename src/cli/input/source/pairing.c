#include "cli/input/source/pairing.h"

#include <stdlib.h>
#include <string.h>

lockdb_status fail_computed(const struct place *place, lockdb_error *error)
{
    return FAIL_AT(error, place,
                   "this list is computed by source code; write all its codes in one bracket");
}

static void part_free(struct part *part)
{
    free(part->codes.items);
    *part = (struct part){.label.field = FIELD_NONE};
}

void part_leave_out(const struct input_options *options, struct part *part)
{
    if ((part->has_real_code || part->is_faulty) && !part->is_prose)
        WARN_AT(options, &part->place,
                "%s is in no case, and is left out; write deadends = [...] and target = \"...\" to "
                "use it",
                token_shown(&part->word).text);
    part_free(part);
}

static void case_free(struct held_case *held)
{
    for (size_t i = 0; i < COUNT_OF(held->of); i++)
        part_free(&held->of[i]);
}

void pairing_free(struct pairing *pairing)
{
    for (size_t i = 0; i < HELD_CASES; i++)
        case_free(&pairing->ring[i]);
}

struct held_case *pairing_case(struct pairing *pairing, uint64_t serial)
{
    struct held_case *held = &pairing->ring[serial % HELD_CASES];
    return serial > 0 && held->serial == serial ? held : NULL;
}

static struct held_case *begin_case(struct pairing *pairing)
{
    struct held_case *held = &pairing->ring[++pairing->begun % HELD_CASES];
    free(held->of[FIELD_DEADENDS].codes.items);
    *held = (struct held_case){.serial = pairing->begun};
    for (size_t i = 0; i < COUNT_OF(held->of); i++)
        held->of[i].label.field = FIELD_NONE;
    return held;
}

static bool has(const struct held_case *held, enum field field)
{
    return held->of[field].kind != PART_NONE;
}

/* Whether only its position says what the part is. */
static bool is_unlabelled(const struct part *part)
{
    return part->label.field == FIELD_NONE;
}

static bool has_stated_answer(const struct held_case *held)
{
    const struct part *answer = &held->of[FIELD_EXPECTED];
    return !is_unlabelled(answer) && !answer->label.is_assignment && !held->has_leading_answer;
}

struct part pairing_variable(struct pairing *pairing, uint64_t name)
{
    struct held_case *held;
    for (uint64_t serial = pairing->begun;
         name && serial > pairing->stated && (held = pairing_case(pairing, serial)); serial--) {
        enum field field = held->of[FIELD_TARGET].label.name == name ? FIELD_TARGET : FIELD_NONE;
        field = held->of[FIELD_DEADENDS].label.name == name ? FIELD_DEADENDS : field;
        if (field != FIELD_NONE && held->is_replaced[field])
            break;
        /* "Output:" marks a problem's statement, whose labels are no variables. */
        if ((field != FIELD_NONE || held->result == name) && !has_stated_answer(held))
            return (struct part){.kind = PART_CASE,
                                 .label = {.field = field, .name = name},
                                 .serial = serial,
                                 .change = field == FIELD_NONE ? (struct place){0}
                                                               : held->of[field].change};
        for (field = FIELD_DEADENDS; field <= FIELD_TARGET; field++) {
            if (held->derived[field].name == name)
                return (struct part){.kind = PART_CASE,
                                     .label = {.field = field, .name = name},
                                     .serial = serial,
                                     .change = held->derived[field].place};
        }
    }
    return (struct part){.label.field = FIELD_NONE};
}

void pairing_forget(struct pairing *pairing, uint64_t serial, uint64_t name)
{
    struct held_case *held = pairing_case(pairing, serial);
    for (enum field field = 0; held && field <= FIELD_TARGET; field++) {
        held->is_replaced[field] |= held->of[field].label.name == name;
        if (held->derived[field].name == name)
            held->derived[field].name = NO_NAME;
    }
    if (held && held->result == name)
        held->result = 0;
}

void pairing_derive(struct pairing *pairing, const struct part *variable, uint64_t name,
                    struct place place)
{
    struct held_case *held = pairing_case(pairing, variable->serial);
    const enum field field = variable->label.field;
    if (held && held->of[field].label.name == name)
        held->of[field].change = place;
    else if (held)
        held->derived[field] = (struct derived){name, place};
}

static void move_in(struct held_case *held, enum field field, struct part *part)
{
    held->last_line = MAX(held->last_line, part->last_line);
    free(held->of[field].codes.items);
    held->of[field] = *part;
    part->codes.items = NULL;
    part_free(part);
}

static bool takes_answer(const struct held_case *held, const struct part *answer, bool is_near)
{
    const bool has_bare = has(held, FIELD_EXPECTED) && is_unlabelled(&held->of[FIELD_EXPECTED]);
    return !held->has_leading_answer && (!answer->label.is_assignment || (is_near && !has_bare));
}

static bool takes(const struct held_case *held, enum field field, const struct part *part)
{
    const uint64_t gap = part->place.line - MIN(held->last_line, part->place.line);
    if (field == FIELD_EXPECTED)
        return takes_answer(held, part, gap <= NEAR_LINES);
    const struct part *own = &held->of[field];
    const struct part *mate = &held->of[field == FIELD_DEADENDS ? FIELD_TARGET : FIELD_DEADENDS];
    if (held->is_called && field != FIELD_START)
        return false;
    /* A label outranks a guess, though no list that could be a case of its own. */
    if (has(held, field) && (is_unlabelled(part) || !is_unlabelled(own) ||
                             (field == FIELD_DEADENDS && own->has_real_code)))
        return false;
    if ((has(held, FIELD_EXPECTED) && !held->has_leading_answer) ||
        (part->label.number && mate->label.number && part->label.number != mate->label.number))
        return false;
    /* Solutions are full of lists that are empty or hold only the start. */
    const struct part *list = field == FIELD_DEADENDS ? part : mate;
    if (list->kind && is_unlabelled(list) && !list->has_real_code)
        return gap <= 1 && (field == FIELD_DEADENDS ? mate : part)->has_real_code;
    const bool is_certain =
        !is_unlabelled(part) && !held->has_leading_answer &&
        !(mate->kind ? is_unlabelled(mate) : is_unlabelled(&held->of[FIELD_START]));
    return is_certain || gap <= NEAR_LINES;
}

/* The newest case with a part that ends in the same digits as `part`, else the newest of all. */
static struct held_case *case_beside(struct pairing *pairing, const struct part *part)
{
    for (uint64_t serial = pairing->begun; part->label.number && serial > pairing->released;
         serial--) {
        struct held_case *held = pairing_case(pairing, serial);
        if (held->of[FIELD_DEADENDS].label.number == part->label.number ||
            held->of[FIELD_TARGET].label.number == part->label.number)
            return held;
    }
    return pairing->begun > pairing->released ? pairing_case(pairing, pairing->begun) : NULL;
}

uint64_t pairing_place(struct pairing *pairing, enum field field, struct part *part,
                       uint64_t chosen)
{
    field = MIN(field, FIELD_EXPECTED);
    chosen = field >= FIELD_START ? chosen : 0;
    struct held_case *held = chosen ? pairing_case(pairing, chosen) : case_beside(pairing, part);
    if (held && part->label.number && !has(held, field) && held->serial < pairing->begun)
        held->last_line = part->place.line;
    if (!held || (!chosen && !takes(held, field, part))) {
        held = begin_case(pairing);
        held->has_leading_answer = field == FIELD_EXPECTED;
    }
    /* `expected` wins, else the first answer. */
    struct part *own = &held->of[field];
    if (field == FIELD_EXPECTED && own->kind && own->label.field <= part->label.field) {
        part_free(part);
        return held->serial;
    }
    part_leave_out(pairing->options, own);
    move_in(held, field, part);
    return held->serial;
}

/* Replaces a variable by a copy of its value. */
static bool borrow(struct held_case *lender, enum field field, struct part *part)
{
    const struct part variable = *part;
    const struct code_array *codes = &lender->of[field].codes;
    lender->is_lent[field] = true;
    *part = lender->of[field];
    part->place = variable.place;
    part->last_line = variable.last_line;
    part->change = variable.change;
    part->codes = (struct code_array){0};
    if (!ARRAY_RESERVE(&part->codes, codes->count))
        return false;
    if (part->codes.items)
        memcpy(part->codes.items, codes->items, codes->count * sizeof *codes->items);
    part->codes.count = codes->count;

    return true;
}

static bool is_same_word(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/* The case that a call adds nothing to, or completes; NULL if it needs a new one. */
static struct held_case *case_of_call(struct pairing *pairing, struct held_case *of_list,
                                      struct held_case *of_target, const struct part *target)
{
    if (of_list &&
        (of_list == of_target || (!of_target && has(of_list, FIELD_TARGET) &&
                                  is_same_word(&of_list->of[FIELD_TARGET].word, &target->word))))
        return of_list;
    if (of_target && !has(of_target, FIELD_DEADENDS) && of_target->serial > pairing->released)
        return of_target;
    if (of_list && !has(of_list, FIELD_TARGET) && of_list->serial > pairing->released)
        return of_list;
    struct held_case *last = pairing_case(pairing, pairing->begun);
    const bool is_prelude = last && last->serial > pairing->released &&
                            !has(last, FIELD_DEADENDS) && !has(last, FIELD_TARGET) &&
                            takes(last, FIELD_TARGET, target);
    return is_prelude ? last : NULL;
}

/* Whether this is a solver passing on its own `deadends`: with the start, or far from any test. */
static bool is_call_in_solver(const struct held_case *of_list, const struct held_case *of_target,
                              const struct part *list, const struct part *target)
{
    if (!of_list)
        return false;
    if (!of_target)
        return !target->has_real_code;
    return list->place.line > MAX(of_list->last_line, of_target->last_line) + NEAR_LINES;
}

lockdb_status pairing_join(struct pairing *pairing, struct part *list, struct part *target,
                           uint64_t *serial, lockdb_error *error)
{
    struct part *const parts[] = {[FIELD_DEADENDS] = list, [FIELD_TARGET] = target};
    struct held_case *const owners[] = {pairing_case(pairing, list->serial),
                                        pairing_case(pairing, target->serial)};
    struct held_case *held = case_of_call(pairing, owners[0], owners[1], target);
    const bool is_in_solver =
        is_call_in_solver(owners[FIELD_DEADENDS], owners[FIELD_TARGET], list, target);
    const bool is_lost = (list->serial && !owners[0]) || (target->serial && !owners[1]);
    *serial = 0;
    /* A solver's call may complete a case with a bare code, but it begins none. */
    const bool may_complete = held && !target->bracket;
    if (is_lost || (is_in_solver && !may_complete))
        return LOCKDB_OK;
    for (enum field field = 0; field <= FIELD_TARGET; field++) {
        if (owners[field] && owners[field] != held && !borrow(owners[field], field, parts[field]))
            return FAIL_NO_MEMORY(error);
    }
    held = held ? held : begin_case(pairing);
    for (enum field field = 0; field <= FIELD_TARGET; field++) {
        if (!is_in_solver)
            held->last_line = MAX(held->last_line, parts[field]->last_line);
        held->change = parts[field]->change.line ? parts[field]->change : held->change;
        if (has(held, field))
            part_free(parts[field]);
        else
            move_in(held, field, parts[field]);
    }
    held->is_called = true;
    *serial = held->serial;
    return LOCKDB_OK;
}

void pairing_guess_answer(struct pairing *pairing, uint64_t serial, const struct part *number)
{
    struct held_case *held = pairing_case(pairing, serial);
    if (!held || !is_unlabelled(&held->of[FIELD_EXPECTED]))
        return;
    held->has_several_answers |= !number;
    if (!number)
        part_free(&held->of[FIELD_EXPECTED]);
    else if (!has(held, FIELD_EXPECTED) && number->place.line <= held->last_line + NEAR_LINES)
        held->of[FIELD_EXPECTED] = *number;
}

/* Whether nothing that comes later could still belong to the case. */
static bool is_final(struct pairing *pairing, const struct held_case *held)
{
    const uint64_t name = held->of[FIELD_DEADENDS].label.name;
    if (has_stated_answer(held) && !reads_answers(pairing->options))
        return true;
    for (uint64_t serial = held->serial + 1; serial <= pairing->begun; serial++) {
        const struct part *list = &pairing_case(pairing, serial)->of[FIELD_DEADENDS];
        if (list->kind && (name ? list->label.name == name : has(held, FIELD_DEADENDS)))
            return true;
    }
    return false;
}

static bool is_a_case(const struct held_case *held)
{
    const struct part *list = &held->of[FIELD_DEADENDS];
    const struct part *target = &held->of[FIELD_TARGET];
    const bool has_own_list = list->kind && !held->is_lent[FIELD_DEADENDS];
    const bool has_own_target = target->kind && !held->is_lent[FIELD_TARGET];
    if (held->is_called || (list->kind && target->kind))
        return held->is_called || has_own_list || has_own_target;
    /* A labelled target without a list is a case, and is refused as one. */
    return (has_own_list && !is_unlabelled(list)) ||
           (has_own_target && !is_unlabelled(target) && target->has_real_code);
}

static lockdb_status fill_draft(struct held_case *held, struct draft *draft, lockdb_error *error)
{
    const struct part *list = &held->of[FIELD_DEADENDS];
    draft->parts.place = list->kind ? list->place : held->of[FIELD_TARGET].place;
    draft->has[FIELD_DEADENDS] = list->kind;
    if (list->is_computed)
        return fail_computed(&list->place, error);
    for (enum field field = 0; !held->is_called && field <= FIELD_TARGET; field++)
        held->change = held->of[field].change.line ? held->of[field].change : held->change;
    if (!held->change.line && held->of[FIELD_TARGET].is_wrapped_oddly &&
        held->of[FIELD_TARGET].wrapper != list->item_wrapper)
        held->change = held->of[FIELD_TARGET].place;
    if (held->change.line)
        TRY(doubt(
            &draft->options, &held->change, "it is to be read as first written", "source", error,
            "this may change a case's list or target, and lockdb runs no code; if the result is "
            "the case, write that out"));
    struct text nothing = text_slice("", 0, list->place);
    if (list->count > 0)
        TRY(add_word(&nothing, &list->word, GAPS_LIST, &draft->options, &draft->deadends, error));
    if (!ARRAY_RESERVE(&draft->deadends, list->codes.count))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < list->codes.count; i++)
        draft->deadends.items[draft->deadends.count + i] = list->codes.items[i];
    draft->deadends.count += list->codes.count;
    for (enum field field = FIELD_TARGET; field <= FIELD_EXPECTED; field++) {
        const struct part *part = &held->of[field];
        if (part->kind && field != FIELD_EXPECTED && part->place.line < draft->parts.place.line)
            draft->parts.place = part->place;
        if (part->kind)
            TRY(draft_set_word(draft, field, &part->word, error));
    }
    const struct part *target = &held->of[FIELD_TARGET];
    if (target->kind && !target->is_quoted && !target->label.name && !has(held, FIELD_EXPECTED) &&
        (list->is_quoted || list->count == 0))
        TRY(draft_doubt_target(draft, &target->word, "source", error));
    draft->parts.place.line -= draft->parts.place.inner_lines;
    draft->parts.place.inner_lines = 0;
    if (has(held, FIELD_EXPECTED) || held->has_several_answers || held->remark.kind == TOKEN_END)
        return LOCKDB_OK;
    return draft_set_word(draft, FIELD_EXPECTED, &held->remark, error);
}

lockdb_status pairing_release(struct pairing *pairing, uint64_t final, uint64_t in_use,
                              struct draft *draft, bool *found, lockdb_error *error)
{
    while (!*found && pairing->released < pairing->begun) {
        struct held_case *held = pairing_case(pairing, pairing->released + 1);
        if (held->serial > final && (held->serial >= in_use || !is_final(pairing, held)))
            break;
        pairing->stated += pairing->stated == pairing->released && has_stated_answer(held);
        pairing->released++;
        *found = is_a_case(held);
        for (enum field field = 0; !*found && field <= FIELD_START; field++) {
            struct part unused = held->of[field]; /* the original stays, for its name's sake */
            unused.codes.items = NULL;
            if (field == FIELD_START || !held->is_lent[field])
                part_leave_out(pairing->options, &unused);
        }
        const uint64_t line = pairing->other_lock.line;
        if (*found && line && line + NEAR_LINES >= held->of[FIELD_DEADENDS].place.line &&
            line <= held->last_line + NEAR_LINES)
            TRY(doubt(pairing->options, &pairing->other_lock, "it means something else", "source",
                      error,
                      "this is not the lock that is in use; if it is that of the case, pass it "
                      "with --wheels or --slots"));
        if (*found)
            TRY(fill_draft(held, draft, error));
    }
    return LOCKDB_OK;
}
