/* Finding the final answer in a reply, which may be all that a language model said. */
#ifndef ROUTES_REPLY_H
#define ROUTES_REPLY_H

#include "base/memory.h"

struct stretch {
    const char *begin, *end;
};

static inline size_t stretch_length(struct stretch text)
{
    return (size_t)(text.end - text.begin);
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* `word` is in lower case, and the text may be in either. */
bool begins_with(struct stretch text, const char *word);

/*
 * `answer` lies in `room`, which needs a byte for each of the reply's. Fails with LOCKDB_INVALID if
 * the reply was cut off in its answer.
 */
lockdb_status find_final_answer(struct stretch reply, char *room, struct stretch *answer,
                                lockdb_error *error);

#endif
