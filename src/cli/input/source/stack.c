/* The stack of parts: labelling them, joining codes into lists, and handing groups on. */
#include "cli/input/source/scanner.h"

void end_element(struct scanner *scanner)
{
    struct frame *frame = top(scanner);
    if (scanner->count == frame->element && frame->word.kind != TOKEN_END)
        note_other(frame, &frame->word);
    frame->element = scanner->count;
    frame->word.kind = TOKEN_END;
    frame->has_operator = false;
    frame->label = frame->hint = no_label;
}

lockdb_status group_parts(struct scanner *scanner, bool is_bracket, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct group group = {scanner->parts + frame->first, scanner->count - frame->first, is_bracket};
    for (struct part *part = group.parts; part < group.parts + group.count; part++) {
        if (frame->is_changing && part->has_real_code && !part->is_prose &&
            part->label.field == FIELD_NONE) {
            if (!scanner->changed)
                return fail_computed(&part->place, error);
            /* The change is in doubt, and else these codes are left out. */
            part->is_computed = true;
            part->is_prose = !scanner->pairing.options->is_sure;
        }
        if (frame->is_negated && part->kind == PART_NUMBER && !part->label.name)
            part->kind = PART_NONE;
    }
    TRY(group_into_cases(&scanner->pairing, &group, error));
    frame->element = scanner->count = frame->first + group.count;
    return LOCKDB_OK;
}

lockdb_status end_statement(struct scanner *scanner, lockdb_error *error)
{
    end_element(scanner);
    TRY(group_parts(scanner, false, error));
    struct frame *frame = top(scanner);
    pairing_forget(&scanner->pairing, frame->replaced.serial, frame->replaced.name);
    frame->is_changing = frame->is_negated = false;
    frame->replaced.name = frame->replaced.serial = frame->tuple_size = frame->tuple_next = 0;
    scanner->changed = 0;
    return LOCKDB_OK;
}

bool holds_only_codes(const struct scanner *scanner, const struct frame *frame)
{
    const struct part *only = &scanner->parts[frame->first];
    return frame->bracket != PROSE && frame->other.kind == TOKEN_END &&
           (scanner->count == frame->first ||
            (scanner->count == frame->first + 1 && only->kind == PART_CODES));
}

/* Whether `next` is one more code, wrapped like those of `run`: not at all, or in the same call. */
static bool continues(const struct part *run, const struct part *next)
{
    if (run->kind != PART_CODES || next->kind != PART_CODES || next->count != 1)
        return false;
    const bool is_bare = !next->bracket;
    const bool is_wrapped = next->bracket == '(' && (next->wrapper || run->count > 1);
    const int run_bracket = run->count > 1 ? 0 : next->bracket; /* a run has lost its own */
    return (is_bare || is_wrapped) && run->wrapper == next->wrapper && run->bracket == run_bracket;
}

/* Codes that are written alike, one after the other in a bracket, are one part. */
static lockdb_status merge_last_two(struct scanner *scanner, lockdb_error *error)
{
    const struct input_options *options = scanner->pairing.options;
    const struct frame *frame = top(scanner);
    const bool holds_just_two = frame->bracket != PROSE && frame->other.kind == TOKEN_END &&
                                scanner->count == frame->first + 2;
    struct part *next = &scanner->parts[scanner->count - 1];
    if (!holds_just_two || !continues(next - 1, next))
        return LOCKDB_OK;
    struct part *run = next - 1;
    lockdb_code code;
    if (token_code(&next->word, &options->lock, options->pad, &code, NULL) != LOCKDB_OK) {
        const struct token faulty = next->word;
        next->word = run->word;
        run->word = faulty;
    }
    struct text nothing = text_slice("", 0, next->place);
    const lockdb_status status =
        add_word(&nothing, &next->word, GAPS_LIST, options, &run->codes, error);
    run->word = status == LOCKDB_INVALID ? next->word : run->word; /* the first fault is told */
    run->bracket = 0;
    run->is_wrapped_oddly = false;
    run->count++;
    run->has_real_code |= next->has_real_code;
    run->is_faulty |= next->is_faulty;
    run->change = next->change.line ? next->change : run->change;
    top(scanner)->element = --scanner->count - 1;
    return status == LOCKDB_INVALID ? LOCKDB_OK : status;
}

lockdb_status bind_label(struct scanner *scanner, lockdb_error *error)
{
    struct frame *frame = top(scanner);
    struct part *part = &scanner->parts[scanner->count - 1];
    struct label label = frame->label;
    frame->label = no_label;
    if (label.field == FIELD_DEADENDS && !part->bracket && part->kind == PART_CODES)
        return fail_computed(&frame->label_place, error);
    if (label.field == FIELD_DEADENDS ? !part->bracket
                                      : part->kind == PART_CODES && part->count != 1)
        label.field = FIELD_NONE;
    if (label.field == FIELD_NONE && !label.name)
        return merge_last_two(scanner, error);
    part->label = label;
    part->is_prose &= label.field == FIELD_NONE && !label.is_assignment;
    part->place = label.field == FIELD_NONE ? part->place : frame->label_place;
    return is_answer(label.field) && frame->bracket == PROSE && !frame->tuple_next
               ? end_statement(scanner, error)
               : LOCKDB_OK;
}

lockdb_status make_room_for_part(struct scanner *scanner, lockdb_error *error)
{
    const struct frame *frame = top(scanner);
    if (scanner->count - frame->first >= MAX_GROUP_PARTS)
        TRY(group_parts(scanner, frame->bracket != PROSE, error));
    return scanner->count - frame->first >= MAX_GROUP_PARTS ? group_parts(scanner, false, error)
                                                            : LOCKDB_OK;
}

struct part *push_part(struct scanner *scanner, struct part part, const struct token *word)
{
    part.word = *word;
    part.place = word->place;
    part.last_line = word->place.line;
    scanner->parts[scanner->count] = part;
    return &scanner->parts[scanner->count++];
}
