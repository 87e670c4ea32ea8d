/* Words as codes and answers, and lists of them: the one place that says what a code is. */
#include "base/utf8.h"
#include "cli/input/text/token.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_CODES = 4096 };

lockdb_status fail_spaced_digits(const struct place *place, lockdb_error *error)
{
    return FAIL_AT(error, place,
                   "these digits stand apart; if they are one code, join them, as in 0010");
}

static lockdb_status fail_grouped(const struct token *token, lockdb_error *error)
{
    return FAIL_AT(error, &token->place,
                   "the number that begins %s may have a separator of thousands; save it without "
                   "one, or put a space between two codes",
                   token_shown(token).text);
}

/* What a program has made of a code, such as 201.0 or 2.01e+02, as its digits; else nothing. */
static struct code_text whole_digits(const struct token *token, bool *is_rounded)
{
    struct code_text whole = {""};
    char text[sizeof token->text + 1] = "";
    memcpy(text, token->text, token->length);
    const size_t before = strspn(text, "0123456789");
    const size_t after = text[before] == '.' ? strspn(text + before + 1, "0123456789") : 0;
    const char *rest = text + before + (after ? after + 1 : 0);
    char *end;
    const double number = strtod(text, &end);
    if (before == 0 || (*rest && (*rest | 0x20) != 'e') || (size_t)(end - text) != token->glyphs ||
        !(number < MAX_CODES) || number != (uint32_t)number)
        return whole;
    snprintf(whole.text, sizeof whole.text, "%0*u", *rest ? 1 : (int)MIN(before, MAX_WHEELS),
             (uint32_t)number % MAX_CODES);
    *is_rounded = *rest && after > 0 && rest[-1] != '0' && strtol(rest + 1, NULL, 10) > (long)after;
    return whole;
}

static bool may_be_grouped(const struct token *token, const lockdb_lock *lock)
{
    const char *point = memchr(token->text, '.', token->length);
    if (!point)
        return token->grouped > 0 && token->grouped <= lock->wheels;
    return token->text + token->length - point == 4 && point - token->text <= 3 &&
           token->digits + 1 == token->glyphs;
}

lockdb_status token_code(const struct token *token, const lockdb_lock *lock, bool pad,
                         lockdb_code *code, lockdb_error *error)
{
    const struct place *place = &token->place;
    const bool is_plain = token->digits == token->glyphs;
    if (!error && !is_plain && !pad) /* spares wording the message */
        return LOCKDB_INVALID;
    bool is_rounded = false;
    const struct code_text number =
        is_plain ? (struct code_text){""} : whole_digits(token, &is_rounded);
    const uint32_t whole = (uint32_t)strlen(number.text);
    const uint32_t digits = whole ? whole : token->digits;
    if (may_be_grouped(token, lock))
        return fail_grouped(token, error);
    if (is_rounded)
        return FAIL_AT(error, place, "%s may have been rounded; save it with all its digits",
                       token_shown(token).text);
    if (token->glyphs == 0)
        return FAIL_AT(error, place, "a code is missing here; write its %u digits", lock->wheels);
    if (whole && whole <= lock->wheels && !pad)
        return FAIL_AT(error, place,
                       "%s is not a code; if a spreadsheet made a number of it, pass --pad",
                       token_shown(token).text);
    if (digits != token->glyphs && !whole)
        return FAIL_AT(error, place, "%s is not a code; write %u digits from 0 to %u, or %s",
                       token_shown(token).text, lock->wheels, lock->slots - 1,
                       is_utf8(token->text, token->length) ? "remove it"
                                                           : "save the file as UTF-8");
    if (token->is_spaced && digits < lock->wheels && !pad)
        return fail_spaced_digits(place, error);
    if (token->is_count && digits < lock->wheels && !pad)
        return FAIL_AT(error, place,
                       "%s stands beside a code, as a count would; remove it, or if it is a code, "
                       "write all %u digits",
                       token_shown(token).text, lock->wheels);
    if (digits > lock->wheels)
        return FAIL_AT(error, place, "%s has %u digits, not %u; correct it, or %s",
                       token_shown(token).text, digits, lock->wheels,
                       digits <= MAX_WHEELS ? "choose a larger lock with --wheels"
                                            : "put commas between codes; --wheels is at most 8");
    if (digits < lock->wheels && !pad)
        return FAIL_AT(
            error, place,
            "%s has %u digit%s, not %u; if a spreadsheet dropped the leading zeros, pass --pad",
            token_shown(token).text, digits, digits == 1 ? "" : "s", lock->wheels);
    if (!code_from_word(load_short(whole ? number.text : token->text, digits), digits, lock->slots,
                        code))
        return FAIL_AT(error, place,
                       "%s does not fit wheels that show 0 to %u; correct it, or check --slots",
                       token_shown(token).text, lock->slots - 1);
    return LOCKDB_OK;
}

lockdb_status token_answer(const struct token *token, int32_t *answer, lockdb_error *error)
{
    char text[sizeof token->text + 1] = "";
    memcpy(text, token->text, token->length);
    const char *digits = text + (text[0] == '-');
    char *end;
    const double number = strtod(text, &end);
    /* With a leading zero it is a code out of place. */
    if (!is_digit(digits[0]) ||
        (digits[0] == '0' && is_name_part(digits[1]) && (digits[1] | 0x20) != 'e') ||
        (size_t)(end - text) != token->glyphs || !(number > -1e9 && number < 1e9) ||
        number != (int32_t)number)
        return FAIL_AT(error, &token->place, "%s is not an answer; write a number of moves, or -1",
                       token_shown(token).text);
    *answer = (int32_t)number;
    return LOCKDB_OK;
}

lockdb_status read_only_word(struct text *cell, struct token *word, lockdb_error *error)
{
    const struct text whole = *cell;
    struct token extra;
    cell->is_value = true;
    TRY(token_next_solid(cell, word, error));
    TRY(token_next_solid(cell, &extra, error));
    if (extra.kind == TOKEN_END)
        return LOCKDB_OK;
    if (word->grouped)
        return fail_grouped(word, error);
    if (word->is_spaced)
        return fail_spaced_digits(&whole.place, error);
    return FAIL_AT(error, &whole.place, "%s is more than one value; write one alone",
                   show_quoted((const char *)whole.at, (size_t)(whole.end - whole.at)).text);
}

bool read_only_answer(struct text cell, int32_t *answer)
{
    struct token word;
    return read_only_word(&cell, &word, NULL) == LOCKDB_OK && word.kind == TOKEN_WORD &&
           token_answer(&word, answer, NULL) == LOCKDB_OK;
}

bool read_wrapped_code(struct excerpt cell, const lockdb_lock *lock, bool pad, lockdb_code *code)
{
    const char *begin = cell.bytes;
    const char *end = begin + cell.length;
    while (begin < end && *begin == ' ')
        begin++;
    while (begin < end && end[-1] == ' ')
        end--;
    if (end - begin > 2 && end[-1] == '"' && begin[*begin == '='] == '"') {
        begin += 1 + (*begin == '=');
        end--;
    }
    if (pad && end - begin > 2 && memcmp(end - 2, ".0", 2) == 0)
        end -= 2;
    const size_t digits = (size_t)(end - begin);
    return digits - 1 < lock->wheels && (pad || digits == lock->wheels) &&
           code_from_word(load_short(begin, digits), digits, lock->slots, code);
}

lockdb_status read_odd_code(struct excerpt cell, const lockdb_lock *lock, bool pad,
                            lockdb_code *code, lockdb_error *error)
{
    if (read_wrapped_code(cell, lock, pad, code))
        return LOCKDB_OK;
    struct text text = text_over(cell);
    struct token word;
    TRY(read_only_word(&text, &word, error));
    return token_code(&word, lock, pad, code, error);
}

/* Most cells that are none show it by a count, which spares reading them as words. */
bool is_code(struct excerpt cell, const struct input_options *options)
{
    size_t at = 0;
    size_t digits = 0;
    for (size_t letters = 0; at < cell.length && is_plain_byte(cell.bytes[at]); at++) {
        digits += is_digit(cell.bytes[at]);
        if ((letters += is_ascii_letter(cell.bytes[at])) > options->pad) /* as in 2.01e+02 */
            return false;
    }
    return (at < cell.length || (options->pad ? digits > 0 : digits == options->lock.wheels)) &&
           read_code(cell, &options->lock, options->pad, &(lockdb_code){0}, NULL) == LOCKDB_OK;
}

lockdb_digits read_odd_digits(struct excerpt cell, bool pad)
{
    struct text text = text_over(cell);
    struct token word;
    lockdb_code number;
    if (read_only_word(&text, &word, NULL) != LOCKDB_OK ||
        token_code(&word, &(lockdb_lock){MAX_WHEELS, MAX_SLOTS, 0},
                   pad || word.digits == word.glyphs, &number, NULL) != LOCKDB_OK)
        return LOCKDB_NO_DIGITS;
    return digits_make(number, word.digits == word.glyphs ? word.digits : 0, pad);
}

/* Files have no size limit, so a list may not grow much beyond the codes of its lock. */
lockdb_status make_room_for_deadends(const struct input_options *options,
                                     struct code_array *deadends, size_t more, lockdb_error *error)
{
    if (deadends->capacity - deadends->count >= more)
        return LOCKDB_OK;
    const uint32_t codes = code_count(&options->lock);
    if (deadends->count > (size_t)codes + codes / 4 + RUN_CODES) {
        uint64_t *seen = allocate_zeroed(bits_words(codes), sizeof *seen);
        if (!seen)
            return FAIL_NO_MEMORY(error);
        size_t kept = 0;
        for (size_t i = 0; i < deadends->count; i++) {
            const lockdb_code code = deadends->items[kept] = deadends->items[i];
            kept += !bits_has(seen, code);
            bits_add(seen, code);
        }
        deadends->count = kept;
        free(seen);
    }
    return ARRAY_RESERVE(deadends, MAX(2 * more, MIN(deadends->count, RUN_CODES)))
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}

lockdb_status add_fast_codes(struct text *text, enum gap_rules rules,
                             const struct input_options *options, struct code_array *deadends,
                             lockdb_error *error)
{
    for (size_t count = RUN_CODES; count >= RUN_CODES - 1; deadends->count += count) {
        TRY(make_room_for_deadends(options, deadends, RUN_CODES, error));
        count = read_fast_codes(text, &options->lock, rules, deadends->items + deadends->count,
                                RUN_CODES);
    }
    return LOCKDB_OK;
}

lockdb_status add_word(struct text *text, const struct token *word, enum gap_rules rules,
                       const struct input_options *options, struct code_array *deadends,
                       lockdb_error *error)
{
    TRY(make_room_for_deadends(options, deadends, RUN_CODES, error));
    TRY(token_code(word, &options->lock, options->pad, &deadends->items[deadends->count], error));
    deadends->count++;
    return add_fast_codes(text, rules, options, deadends, error);
}

lockdb_status fail_still_open(const struct place *bracket, lockdb_error *error)
{
    return FAIL_AT(error, bracket,
                   "this bracket is still open where another list begins; close it first");
}

lockdb_status add_list_in_brackets(struct text *text, struct token *token,
                                   const struct input_options *options, struct code_array *deadends,
                                   lockdb_error *error)
{
    struct nesting nesting = {0};
    TRY(nesting_follow(&nesting, token, error));
    for (;;) {
        TRY(token_next_solid(text, token, error));
        if (token->kind == TOKEN_OPEN)
            return fail_still_open(&nesting.open[0].place, error);
        if (token->kind != TOKEN_WORD)
            return nesting_follow(&nesting, token, error);
        TRY(add_word(text, token, GAPS_LIST, options, deadends, error));
    }
}
