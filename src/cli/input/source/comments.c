#include "cli/input/source/state.h"

#include <string.h>

enum { PIECE_BYTES = 1 << 16 };

static bool pad(struct byte_array *kept, char filler, uint64_t count)
{
    if (!ARRAY_RESERVE(kept, count + 1))
        return false;
    memset(kept->items + kept->count, filler, count);
    kept->count += count;
    return true;
}

/* Until a comment has a case, only those just above it can matter. */
static void forget_old_comments(struct comments *comments)
{
    struct byte_array *kept = &comments->kept;
    if (comments->first_case.line || kept->count < 4UL * PIECE_BYTES)
        return;
    struct text old = text_slice(kept->items, kept->count, comments->kept_from);
    comments->kept_from = text_place_at(&old, kept->count - PIECE_BYTES);
    memmove(kept->items, kept->items + kept->count - PIECE_BYTES, PIECE_BYTES);
    kept->count = PIECE_BYTES;
}

lockdb_status comments_take(struct comments *comments, struct text *text, lockdb_error *error)
{
    text_advance(text, text_skip(text, 0, "/#"));
    if (comments->kept.count == 0)
        comments->kept_from = text->place;
    else if (!comments->are_dropped &&
             !(pad(&comments->kept, '\n', text->place.line - comments->last_line) &&
               pad(&comments->kept, ' ', MIN(text->place.column - 1, MAX_TOKEN_BYTES))))
        return FAIL_NO_MEMORY(error);
    comments->last_line = text->place.line;
    /* The pieces of a long line overlap, so that no clue is cut in two. */
    for (size_t length = PIECE_BYTES; length == PIECE_BYTES;) {
        length = text_line_end(text, 0, PIECE_BYTES);
        struct text piece = text_slice(text->at, length, text->place);
        const size_t taken = length == PIECE_BYTES ? length - MAX_TOKEN_BYTES : length;
        if (!comments->first_case.line &&
            line_clue(&piece, &comments->options->lock, &comments->is_after_open))
            comments->first_case = text->place;
        if (comments->are_dropped)
            comments_pass_over(comments);
        else if (!byte_array_append(&comments->kept, text->at, taken))
            return FAIL_NO_MEMORY(error);
        forget_old_comments(comments);
        text_advance(text, taken);
    }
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
    comments->reread = text_slice(comments->kept.items, comments->kept.count, comments->kept_from);
    *lexer = (struct lexer){.text = &comments->reread, .lock = lexer->lock, .last_glyph = '\n'};
    return true;
}
