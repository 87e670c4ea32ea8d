/*
 * Reading the words of a final answer as a route. Each look ahead stops where the next could begin,
 * which keeps the time linear.
 */
#include "base/utf8.h"
#include "lock/lock.h"
#include "routes/reply.h"

#include <string.h>

enum { MINUS_SIGN = 0x2212, FULL_WIDTH_ZERO = 0xff10 };

#define NO_CODE UINT32_MAX

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_tag_part(char c)
{
    return c != '<' && c != '>' && c != '\n';
}

static bool is_entity_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '#';
}

static bool is_fence_part(char c)
{
    return c == '`' || c == '~';
}

static bool is_language_part(char c)
{
    return !is_space(c) && !is_fence_part(c);
}

/* What is left of `text` from its byte `first` on, once all that `belongs` is passed. */
static struct stretch past(struct stretch text, size_t first, bool (*belongs)(char))
{
    for (text.begin += first; text.begin < text.end && belongs(*text.begin);)
        text.begin++;
    return text;
}

/* These four give the end of the markup that begins `text`, or NULL if it is none after all. */

static const char *end_of_tag(struct stretch text)
{
    const struct stretch rest = past(text, 1, is_tag_part);
    const bool has_name =
        rest.begin > text.begin + 1 && (is_letter(text.begin[1]) || text.begin[1] == '/');
    const bool ends_in_arrow = rest.begin[-1] == '-' || rest.begin[-1] == '=';
    return has_name && !ends_in_arrow && begins_with(rest, ">") ? rest.begin + 1 : NULL;
}

static const char *end_of_entity(struct stretch text)
{
    const struct stretch rest = past(text, 1, is_entity_part);
    const bool has_name = rest.begin > text.begin + 1 && !is_digit(text.begin[1]);
    return has_name && begins_with(rest, ";") ? rest.begin + 1 : NULL;
}

/* The name of a LaTeX environment belongs to its \begin or \end. */
static const char *end_of_command(struct stretch text)
{
    if (begins_with(text, "\\\\"))
        return text.begin + 2;
    const struct stretch rest = past(text, 1, is_letter);
    const bool is_named = begins_with(text, "\\begin{") || begins_with(text, "\\end{");
    return is_named ? past(rest, 1, is_letter).begin : rest.begin;
}

/* The name of a language belongs to its fence. */
static const char *end_of_fence(struct stretch text)
{
    const struct stretch rest = past(text, 0, is_fence_part);
    const bool is_named =
        rest.begin - text.begin >= 3 && past(rest, 0, is_letter).begin > rest.begin;
    return is_named ? past(rest, 0, is_language_part).begin : rest.begin;
}

static const char *end_of_markup(struct stretch text)
{
    switch (*text.begin) {
    case '<':
        return end_of_tag(text);
    case '&':
        return end_of_entity(text);
    case '\\':
        return end_of_command(text);
    default:
        return is_fence_part(*text.begin) ? end_of_fence(text) : NULL;
    }
}

struct word {
    struct stretch text;
    char plain[MAX_WHEELS + 1]; /* its digits in ASCII, with an x for any other character */
    size_t count;               /* of those; 0 at the end of the answer */
    bool follows_minus;         /* directly */
    bool follows_empty_list;    /* anywhere since the last word */
};

static bool is_word_part(const struct word *word, utf8proc_category_t kind)
{
    /* A mark that follows no letter is part of a sign, such as an arrow that is drawn as emoji. */
    const bool is_mark = kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME;
    return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NO &&
           (!is_mark || word->count > 0);
}

static char plain_digit(int32_t c)
{
    const int32_t digit = c - (c >= FULL_WIDTH_ZERO ? FULL_WIDTH_ZERO : '0');
    return (char)(digit >= 0 && digit <= 9 ? '0' + digit : 'x');
}

/* Takes the next word from `rest`. */
static struct word next_word(struct stretch *rest)
{
    struct word word = {0};
    while (rest->begin < rest->end) {
        int32_t c;
        const size_t width = utf8_decode(rest->begin, stretch_length(*rest), &c);
        const utf8proc_category_t kind = utf8proc_category(width ? c : ' ');
        if (is_word_part(&word, kind)) {
            word.text =
                (struct stretch){word.count ? word.text.begin : rest->begin, rest->begin + width};
            if (word.count < sizeof word.plain)
                word.plain[word.count++] = plain_digit(c);
            rest->begin += width;
        } else if (word.count > 0) {
            break;
        } else {
            const char *markup = end_of_markup(*rest);
            word.follows_minus = kind == UTF8PROC_CATEGORY_PD || (width && c == MINUS_SIGN);
            word.follows_empty_list |=
                *rest->begin == '[' && begins_with(past(*rest, 1, is_space), "]");
            rest->begin = markup ? markup : rest->begin + MAX(width, 1);
        }
    }
    return word;
}

/* As programs write a whole number: 201.0. */
static void pass_zero_fraction(struct stretch *rest)
{
    struct stretch after = *rest;
    if (begins_with(*rest, ".0") && next_word(&after).count == 1)
        *rest = after;
}

static bool claims_no_route(struct stretch answer)
{
    const struct word first = next_word(&answer);
    if (first.count == 0)
        return first.follows_empty_list;
    pass_zero_fraction(&answer);
    return first.follows_minus && first.count == 1 && *first.plain == '1' &&
           next_word(&answer).count == 0;
}

static struct shown word_shown(const struct word *word)
{
    return show_quoted(word->text.begin, stretch_length(word->text));
}

static lockdb_status check_beginning(struct stretch answer, lockdb_error *error)
{
    const struct word first = next_word(&answer);
    if (first.count == 0)
        return FAIL(error, LOCKDB_INVALID, "the reply has no final answer");
    if (!is_digit(*first.plain))
        return FAIL(error, LOCKDB_INVALID, "the final answer begins with %s, not with a code",
                    word_shown(&first).text);
    return LOCKDB_OK;
}

static lockdb_status add_step(struct code_array *steps, lockdb_code code, lockdb_error *error)
{
    if (!ARRAY_RESERVE(steps, 1))
        return FAIL_NO_MEMORY(error);
    steps->items[steps->count++] = code;
    return LOCKDB_OK;
}

static lockdb_status read_steps(const lockdb_lock *lock, struct stretch answer, bool pad,
                                struct code_array *steps, lockdb_error *error)
{
    const uint32_t codes = code_count(lock);
    lockdb_status status = LOCKDB_OK;
    for (struct word word; (word = next_word(&answer)).count > 0;) {
        lockdb_code code;
        const bool is_code =
            code_from_digits(lock, codes, digits_read(word.plain, word.count, pad), &code);
        TRY(add_step(steps, is_code ? code : NO_CODE, error));
        if (!is_code && status == LOCKDB_OK)
            status = FAIL(error, LOCKDB_INVALID, "%s is not a code", word_shown(&word).text);
        if (pad)
            pass_zero_fraction(&answer);
    }
    return status;
}

static lockdb_status read_reply(const lockdb_lock *lock, struct stretch reply, char *room, bool pad,
                                struct code_array *steps, lockdb_error *error)
{
    struct stretch answer;
    const bool is_whole = find_final_answer(reply, room, &answer, error) == LOCKDB_OK;
    if (is_whole && claims_no_route(answer))
        return LOCKDB_OK;
    if (is_whole && check_beginning(answer, error) == LOCKDB_OK)
        return read_steps(lock, answer, pad, steps, error);
    TRY(add_step(steps, LOCKDB_NO_ANSWER, error));
    return LOCKDB_INVALID;
}

lockdb_status lockdb_route_parse(const lockdb_lock *lock, const char *text, size_t size, bool pad,
                                 lockdb_code **route, size_t *length, lockdb_error *error)
{
    *route = NULL;
    *length = 0;
    TRY(lockdb_lock_check(lock, &(uint32_t){0}, error));
    struct code_array steps = {0};
    char *room = allocate(size + 1, 1);
    const struct stretch reply = {size ? text : room, size ? text + size : room};
    const lockdb_status status =
        room ? read_reply(lock, reply, room, pad, &steps, error) : FAIL_NO_MEMORY(error);
    free(room);
    if (status == LOCKDB_NO_MEMORY) {
        free(steps.items);
        return status;
    }
    *route = steps.items;
    *length = steps.count;
    return status;
}
