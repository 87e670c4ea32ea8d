/*
 * Nothing is misread or dropped in silence. Random cases are written in each layout and must read
 * back. After a slip of the hand, every code must still be used, or there must be a message. Both
 * must hold however the bytes arrive.
 */
#include "support/reading.h"
#include "support/sandbox.h"

#include <ctype.h>

/* In `each`, L is the list's codes, T the target, A the answer and N the case's number. */
static const struct layout {
    const char *head, *each, *between, *tail;
    const char *code, *comma; /* in `code`, C is its digits */
} layouts[] = {
    {"", "[L]\n\"T\"\nA\n", "\n", "", "\"C\"", ","},
    {"[", "[[L], \"T\", A]", ",\r\n", "]", "'C'", ", "},
    {"", "{\"deadends\": [L], \"target\": \"T\", \"expected\": A}\n", "", "", "\"C\"", ", "},
    {"[\n", "{\"input\": {\"target\": \"T\", \"deadends\": [\nL\n]}, \"output\": A}", ",\n", "]",
     "\"C\"", ",\n"},
    {"", "{\"input\": \"deadends = [L], target = \\\"T\\\"\", \"output\": \"A\"}\n", "", "",
     "\\\"C\\\"", ","},
    {"deadends;target;expected\r\n", "L;T;A\r\n", "", "", "C", " "},
    {"n,expected,deadends,target\n", "N,A,\"[L]\",T\n", "", "", "\"\"C\"\"", ","},
    {"Examples\n", "**Input:** deadends = [L], target = \"T\"\n**Output:** A\n", "\n", "", "\"C\"",
     ","},
    {"", "deadends: L\ntarget: T\noutput: A\n", "", "", "C", ", "},
    {"def test():\n", "    assert turns([L], 'T') == A\n", "", "", "'C'", ", "},
    {"class T {\n", "  assertEquals(A, turns(new String[] {L},\n      \"T\"));\n", "", "}\n",
     "\"C\"", ", "},
    {"fn t() {\n", "assert_eq!(turns(vec![L], \"T\".into()), A);\n", "", "}", "String::from(\"C\")",
     ",\n"},
    {"rows := []row{\n", "\t{[]string{L}, \"T\", A},\n", "", "}\n", "\"C\"", ", "},
    {"", "const deadendsN = [L];\nconst targetN = \"T\";\nconst expectedN = A;\n", "\n", "",
     "\"C\"", ", "},
    {"", "jams = [L]\ngoal = \"T\"\nassert turns(jams, goal) == A\n", "\n", "", "\"C\"", ","},
    {"tests:\n", "  - deadends:\nL\n    target: \"T\"\n    out: A\n", "", "", "      - \"C\"",
     "\n"},
    {"", "# turns([L], \"T\") == A\n", "", "", "\"C\"", ", "},
};

static const struct input_options for_audit = {.needs_target = true, .needs_answer = true};

static void write_codes(FILE *text, const struct layout *layout, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        fputs(i > 0 ? layout->comma : "", text);
        for (const char *c = layout->code; *c; c++)
            *c == 'C' ? fprintf(text, "%04u", first + i) : fputc(*c, text);
    }
}

/* No two codes of a file are alike, so each can be looked for in the reading. */
static void write_cases(const struct layout *layout, FILE *text, FILE *due)
{
    fputs(layout->head, text);
    uint32_t next = 1 + random_below(9000);
    for (uint32_t number = 1, cases = 1 + random_below(4); number <= cases; number++) {
        const uint32_t count = 1 + random_below(random_below(4) ? 3 : 40);
        const int answer = (int)random_below(30) - 1;
        fputs(number > 1 ? layout->between : "", text);
        for (const char *c = layout->each; *c; c++) {
            if (*c == 'L')
                write_codes(text, layout, next, count);
            else if (*c == 'T')
                fprintf(text, "%04u", next + count);
            else if (*c == 'A' || *c == 'N')
                fprintf(text, "%d", *c == 'A' ? answer : (int)number);
            else
                fputc(*c, text);
        }
        for (uint32_t i = 0; i < count; i++)
            fprintf(due, "%c%04u", i ? ' ' : '[', next + i);
        fprintf(due, "] to %04u is %d;", next + count, answer);
        next += count + 1;
    }
    fputs(layout->tail, text);
}

static char *read_any_way(const char *text, size_t size)
{
    char *whole = reading_in_pieces(text, size, SIZE_MAX, for_audit);
    char *cut = reading_in_pieces(text, size, 1 + random_below(20), for_audit);
    if (strcmp(whole, cut) != 0)
        fail_msg("%.*s\nreads as %s\nor in pieces as %s", (int)size, text, whole, cut);
    free(cut);
    return whole;
}

/* Cuts the text short, or drops, doubles or mistypes a digit or a mark. Returns its new size. */
static size_t slip(char *text, size_t size)
{
    size_t at = random_below((uint32_t)size);
    const uint32_t kind = random_below(4);
    if (kind == 0)
        return at;
    while (!isdigit(text[at]) && !strchr("[]{}(),;\"'", text[at]))
        at = (at + 1) % size;
    if (kind == 1)
        text[at] = "lO ,]"[random_below(5)];
    else if (kind == 2)
        memmove(text + at, text + at + 1, --size - at);
    else
        memmove(text + at + 1, text + at, size++ - at);
    return size;
}

/* A word with three digits or more is a code, or was meant as one. */
static void assert_all_used(const char *text, size_t size, const char *reading)
{
    for (size_t at = 0, end; at < size && !strchr(reading, '<'); at = end + 1) {
        char word[64] = "";
        size_t digits = 0;
        for (end = at; end < size && isalnum(text[end]); end++) {
            digits += isdigit(text[end]) != 0;
            word[end - at] = text[end];
        }
        if (digits >= 3 && !strstr(reading, word))
            fail_msg("%.*s\n  reads as %s without %s", (int)size, text, reading, word);
    }
}

TEST(every_code_is_used_or_there_is_a_message)
{
    size_t harmless = 0;
    for (size_t round = 0; round < 30 * COUNT_OF(layouts); round++) {
        char *text;
        char *due;
        size_t size;
        size_t due_size;
        FILE *files[] = {open_memstream(&text, &size), open_memstream(&due, &due_size)};
        write_cases(&layouts[round % COUNT_OF(layouts)], files[0], files[1]);
        assert_true(fclose(files[0]) == 0 && fclose(files[1]) == 0);
        char *reading = read_any_way(text, size);
        if (strcmp(reading, due) != 0)
            fail_msg("%s\nreads as %s\nand not %s", text, reading, due);
        free(reading);

        for (int i = 0; i < 12; i++) {
            char *spoiled = memcpy(must(malloc(size + 1)), text, size);
            const size_t spoiled_size = slip(spoiled, size);
            reading = read_any_way(spoiled, spoiled_size);
            assert_all_used(spoiled, spoiled_size, reading);
            harmless += !strchr(reading, '<');
            free(reading);
            free(spoiled);
        }
        free(text);
        free(due);
    }
    assert_true(harmless > 300); /* so the check of the codes has had work to do */
}

TEST(rows_mean_the_same_in_every_layout)
{
    expect("compare-layouts.py", 0, "306\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_code_is_used_or_there_is_a_message),
                                       SANDBOXED(rows_mean_the_same_in_every_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
