/*
 * Finding `deadends = ...` and its kin in prose and source code. A label is a whole name outside
 * comments, then only markup, then a sign; so neither `my_target =` nor `target ==` is one.
 */
#ifndef INPUT_FORMS_LABELS_H
#define INPUT_FORMS_LABELS_H

#include "input/fields.h"
#include "input/text/text.h"

struct label {
    enum field field; /* FIELD_NONE at the end of the text */
    struct place place;
    bool is_assertion; /* `) ==`, which labels an answer if it stands on its case's own line */
    bool is_assignment;
};

/* The offset after the `=` or `:` of a label at `offset`, or 0 if none stands there. */
size_t label_at(struct text *text, size_t offset, struct label *label);

/* Consumes text, comments included, up to and with the next label. */
void label_next(struct text *text, struct label *label);

/* Whether a value comes next, rather than words. `offset` is where it begins. */
bool value_follows(struct text *text, size_t *offset);

/* Whether the rest of the line, up to any label, has what looks like a list in source code. */
bool line_has_list(struct text *text);

#endif
