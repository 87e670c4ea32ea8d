#include "routes/reply.h"

#include "base/error.h"

#include <string.h>

/* Not strncasecmp, in which the I of THINK depends on the locale. */
bool begins_with(struct stretch text, const char *word)
{
    for (const char *at = text.begin; *word; at++, word++) {
        if (at == text.end || (is_letter(*at) ? *at | 0x20 : *at) != *word)
            return false;
    }
    return true;
}

/* Copies what stands outside <think> to `room`. A space is left where thinking was. */
static struct stretch without_thinking(struct stretch reply, char *room)
{
    char *end = room;
    for (bool is_thinking = false; reply.begin < reply.end;) {
        if (begins_with(reply, "<think>")) {
            reply.begin += strlen("<think>");
            is_thinking = true;
        } else if (begins_with(reply, "</think>")) {
            reply.begin += strlen("</think>");
            end = is_thinking ? end : room; /* the prompt opened it */
            *end++ = ' ';
            is_thinking = false;
        } else if (is_thinking) {
            reply.begin++;
        } else {
            *end++ = *reply.begin++;
        }
    }
    return (struct stretch){room, end};
}

/* Cuts `text` down to what follows the last `mark`, if there is one. */
static bool pass_last(struct stretch *text, const char *mark)
{
    for (const char *at = text->end; at > text->begin;) {
        if (begins_with((struct stretch){--at, text->end}, mark)) {
            text->begin = at + strlen(mark);
            return true;
        }
    }
    return false;
}

static lockdb_status end_at_tag(struct stretch *answer, lockdb_error *error)
{
    for (struct stretch rest = *answer; rest.begin < rest.end; rest.begin++) {
        if (begins_with(rest, "</answer>")) {
            answer->end = rest.begin;
            return LOCKDB_OK;
        }
    }
    return FAIL(error, LOCKDB_INVALID, "the last <answer> is never closed");
}

static lockdb_status end_at_brace(struct stretch *answer, lockdb_error *error)
{
    size_t depth = 1;
    for (const char *at = answer->begin; at < answer->end; at++) {
        if (*at == '\\' && at + 1 < answer->end) {
            at++; /* an escaped brace is only a sign */
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth == 0) {
            answer->end = at;
            return LOCKDB_OK;
        }
    }
    return FAIL(error, LOCKDB_INVALID, "the last \\boxed{ is never closed");
}

lockdb_status find_final_answer(struct stretch reply, char *room, struct stretch *answer,
                                lockdb_error *error)
{
    *answer = without_thinking(reply, room);
    if (pass_last(answer, "<answer>"))
        return end_at_tag(answer, error);
    if (pass_last(answer, "\\boxed{"))
        return end_at_brace(answer, error);
    pass_last(answer, "answer:");
    return LOCKDB_OK;
}
