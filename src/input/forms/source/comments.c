#include "input/forms/source/comments.h"

#include <string.h>

static bool pad(struct byte_array *kept, char filler, uint64_t count)
{
    if (!ARRAY_RESERVE(kept, count + 1))
        return false;
    memset(kept->items + kept->count, filler, count);
    kept->count += count;
    return true;
}

lockdb_status comments_take(struct comments *comments, struct text *text, lockdb_error *error)
{
    text_advance(text, text_skip(text, 0, "/#"));
    const size_t length = text_line_end(text, 0, MAX_RECORD_BYTES / 2);
    struct text line = text_slice(text->at, length, text->place);
    if (!comments->first_case.line &&
        line_clue(&line, &comments->options->lock, &comments->is_after_open))
        comments->first_case = text->place;
    if (comments->are_dropped)
        comments_pass_over(comments);
    else if (!pad(&comments->kept, '\n', text->place.line - 1 - comments->kept_lines) ||
             !pad(&comments->kept, ' ', MIN(text->place.column - 1, MAX_TOKEN_BYTES)) ||
             !byte_array_append(&comments->kept, text->at, length))
        return FAIL_NO_MEMORY(error);
    comments->kept_lines = text->place.line - 1;
    text_advance(text, length);
    text_skip_line(text);
    return LOCKDB_OK;
}

void comments_pass_over(struct comments *comments)
{
    comments->are_dropped = true;
    if (comments->first_case.line && !comments->reread.at)
        warn_once(comments->options, &comments->has_warned, &comments->first_case,
                  "cases in line comments are left out; take away the comment marks to use them");
}

bool comments_reread(struct comments *comments, struct lexer *lexer)
{
    if (comments->are_dropped || !comments->first_case.line)
        return false;
    comments->are_dropped = true;
    comments->reread = text_slice(comments->kept.items, comments->kept.count,
                                  (struct place){comments->first_case.file, 1, 1});
    *lexer = (struct lexer){.text = &comments->reread, .lock = lexer->lock, .last_glyph = '\n'};
    return true;
}
