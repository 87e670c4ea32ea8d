/* Reading the route that someone claims, and judging it. */
#include "base/memory.h"
#include "base/utf8.h"
#include "search/search.h"

#include <strings.h>

const char *lockdb_fault_name(lockdb_fault fault)
{
    static const char *const names[] = {"",          "wrong-start",  "illegal-move", "deadend",
                                        "wrong-end", "not-shortest", "route-exists"};
    return (size_t)fault < COUNT_OF(names) ? names[fault] : "";
}

static bool is_one_move(const struct lock *lock, lockdb_code from, lockdb_code to)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    uint32_t count = lock_neighbours(lock, from, neighbours);
    while (count > 0 && neighbours[count - 1] != to)
        count--;
    return count > 0;
}

/* Judges all but its length. */
static lockdb_fault follow(const struct lock *lock, const uint64_t *dead, lockdb_code target,
                           const lockdb_code *route, size_t length, size_t *step)
{
    for (size_t at = 0; at < length; at++) {
        *step = at;
        if (at == 0 ? route[0] != lock->start : !is_one_move(lock, route[at - 1], route[at]))
            return at == 0 ? LOCKDB_WRONG_START : LOCKDB_ILLEGAL_MOVE;
        if (bits_has(dead, route[at]))
            return LOCKDB_SHOWS_DEADEND;
    }
    return length > 0 && route[length - 1] != target ? LOCKDB_WRONG_END : LOCKDB_NO_FAULT;
}

lockdb_status lockdb_grade(const lockdb_set *set, lockdb_code target, const lockdb_code *route,
                           size_t length, lockdb_fault *fault, size_t *step, lockdb_error *error)
{
    struct lock lock;
    struct deadends deadends;
    TRY(lock_init(&lock, &set->lock, error));
    TRY(lock_check_codes(lock.codes, &target, 1, error));
    TRY(deadends_from(&deadends, set, error));
    size_t at = 0;
    lockdb_answer answer = {(int32_t)length - 1, LOCKDB_REACHED};
    *fault = follow(&lock, deadends.bits, target, route, length, &at);
    const lockdb_status status =
        *fault ? LOCKDB_OK : solve(&lock, deadends, target, &answer, NULL, error);
    free(deadends.bits);
    if (answer.distance != (int32_t)length - 1)
        *fault = length > 0 ? LOCKDB_NOT_SHORTEST : LOCKDB_ROUTE_EXISTS;
    if (step)
        *step = at;
    return status;
}

static bool is_letter(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26;
}

/* The length of the tag or the entity at `text`, such as </answer> or &gt;, or 0. */
static size_t markup_length(const char *text, size_t size)
{
    const bool is_tag = size > 2 && *text == '<' && (is_letter(text[1]) || text[1] == '/');
    if (!is_tag && *text != '&')
        return 0;
    size_t end = 1;
    while (end < size && (is_tag ? !strchr("<>\n", text[end]) : is_letter(text[end])))
        end++;
    return end < size && text[end] == (is_tag ? '>' : ';') && text[end - 1] != '-' ? end + 1 : 0;
}

struct word {
    const char *begin, *end;
    char digits[MAX_WHEELS + 1]; /* in their plain forms, with an x for any other character */
    size_t count;
};

/* Finds the first word from `word->end` on. It is empty if there is none. */
static void next_word(struct word *word, const char *limit)
{
    word->count = 0;
    for (const char *at = word->begin = word->end; at < limit;) {
        int32_t c;
        const size_t width = utf8_decode(at, (size_t)(limit - at), &c);
        const size_t markup = markup_length(at, (size_t)(limit - at));
        const utf8proc_category_t kind = utf8proc_category(width ? c : ' ');
        at += MAX(MAX(width, markup), 1);
        if (kind < UTF8PROC_CATEGORY_LU || kind > UTF8PROC_CATEGORY_NO) {
            if (word->count > 0)
                return;
            word->begin = word->end = at;
            continue;
        }
        c -= c >= 0xff10 && c <= 0xff19 ? 0xff10 - '0' : 0; /* full-width */
        if (word->count < sizeof word->digits)
            word->digits[word->count++] = (char)(c < 0x80 ? c : 'x');
        word->end = at;
    }
}

/* As programs write a whole number: 201.0. */
static void pass_zero_fraction(struct word *word, const char *limit)
{
    struct word next = *word;
    next_word(&next, limit);
    if (next.count == 1 && *next.digits == '0' && next.begin == word->end + 1 && *word->end == '.')
        word->end = next.end;
}

static bool claims_no_route(const char *text, const char *limit)
{
    struct word word = {.end = text};
    next_word(&word, limit);
    const size_t before = (size_t)(word.begin - text);
    const bool has_minus = (before >= 1 && word.begin[-1] == '-') ||
                           (before >= 3 && memcmp(word.begin - 3, "\u2212", 3) == 0);
    const bool is_claim = (word.count == 1 && *word.digits == '1' && has_minus) ||
                          (word.count == 4 && strncasecmp(word.digits, "null", 4) == 0);
    pass_zero_fraction(&word, limit);
    next_word(&word, limit);
    return is_claim && word.count == 0;
}

lockdb_status lockdb_route_parse(const lockdb_lock *lock, const char *text, size_t size, bool pad,
                                 lockdb_code **route, size_t *length, lockdb_error *error)
{
    uint32_t codes;
    struct code_array steps = {0};
    const char *limit = text + size;
    *route = NULL;
    *length = 0;
    TRY(lockdb_lock_check(lock, &codes, error));
    lockdb_status status = LOCKDB_OK;
    struct word word = {.end = claims_no_route(text, limit) ? limit : text};
    for (next_word(&word, limit); word.count > 0; next_word(&word, limit)) {
        if (!ARRAY_RESERVE(&steps, 1)) {
            free(steps.items);
            return FAIL_NO_MEMORY(error);
        }
        lockdb_code *code = &steps.items[steps.count++];
        if (!code_from_digits(lock, codes, digits_read(word.digits, word.count, pad), code)) {
            *code = UINT32_MAX;
            if (status == LOCKDB_OK)
                status = FAIL(error, LOCKDB_INVALID, "%s is not a code",
                              show_quoted(word.begin, (size_t)(word.end - word.begin)).text);
        }
        if (pad)
            pass_zero_fraction(&word, limit);
    }
    *route = steps.items;
    *length = steps.count;
    return status;
}
