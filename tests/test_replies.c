/* Only the final answer of a reply is graded. */
#include "support/sandbox.h"

static const char *fault_of(const char *reply, size_t size, lockdb_code target)
{
    const lockdb_set set = {LOCKDB_STANDARD_LOCK, (const lockdb_code[]){1}, 1};
    lockdb_code *route;
    size_t length;
    lockdb_fault fault;
    lockdb_route_parse(&set.lock, reply, size, false, &route, &length, NULL);
    assert_ok(lockdb_grade(&set, target, route, length, &fault, NULL, NULL));
    lockdb_route_free(route);
    return lockdb_fault_name(fault);
}

static void expect_fault(const char *const *replies, size_t count, lockdb_code target,
                         const char *due)
{
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(replies[i], strlen(replies[i]), target);
        if (strcmp(fault, due) != 0)
            fail_msg("%s: \"%s\", not \"%s\"", replies[i], fault, due);
    }
}

TEST(a_right_route_is_found_however_it_is_dressed)
{
    static const char *const replies[] = {
        "0000 0009",
        "<THINK>1 or 2?</Think>0000<think>and then</think>0009",
        "I wonder: 0000 0001.</think>\n0000 => 0009",
        "0000, 0009 <think> but what if",
        "<answer>-1</answer> No! <Answer>\n- 0000\n- 0009\n</answer> That took 1 move.",
        "\\boxed{7} <answer>\\boxed{0000 \\rightarrow 0009}</answer> Answer: 1",
        "Answer: 1. $$\\boxed{\\{\\texttt{0000},\\ \\text{0009}\\}}$$ in 1 move",
        "\\boxed{\\begin{aligned}&0000 \\\\&\\to0009\\end{aligned}}",
        "First answer: 3.\n**FINAL ANSWER:** `0000` \u2192 `0009`.",
        "```json\n[\"0000\", \"0009\"]\n```",
        "~~~c++\n0000 0009\n~~~",
        "```0000 -> 0009```",
        "<ol><li class=\"step 1\">0000</li> -&gt; &#8594; <li>0009</li></ol>",
        "0000 \u27a1\ufe0f \uff10\uff10\uff10\uff19 \u2705",
    };
    expect_fault(replies, COUNT_OF(replies), 9, "");
}

TEST(no_route_is_claimed_in_just_two_ways)
{
    static const char *const claims[] = {"-1",          "**\u22121**.",       "-1.0",
                                         "[]",          "```json\n[ ]\n```",  "So \\boxed{-1}",
                                         "Answer: -1.", "<answer>[]</answer>"};
    static const char *const junk[] = {
        "",
        " \n",
        "null",
        "None",
        "...",
        "[...]",
        "[\"\"]",
        "[null]",
        "<error>",
        "<error details=[]>",
        "[<timeout>]",
        "```\n```",
        "\xff\xfe",
        "There is no route",
        "Error [] occurred",
        "<think>-1",
        "-1</think>",
        "<answer>-1",
        "<answer>-1</answer> <answer>",
        "\\boxed{\\text{-1}",
        "\\boxed{-1\\}",
        "\\boxed{}",
        "-1 is my answer:",
    };
    static const char *const numbers[] = {"1",     "- 1",  "-> 1",       "-10",
                                          "-1 -1", "-1.5", "504 Gateway"};
    expect_fault(claims, COUNT_OF(claims), 1, "");
    expect_fault(claims, COUNT_OF(claims), 9, "route-exists");
    expect_fault(junk, COUNT_OF(junk), 1, "unreadable");
    expect_fault(junk, COUNT_OF(junk), 9, "unreadable");
    expect_fault(numbers, COUNT_OF(numbers), 1, "wrong-start");
}

/* Were any of these read in quadratic time, the test would take hours. */
TEST(a_megabyte_of_anything_is_a_reply)
{
    static const char *const pieces[] = {
        "<", "<a",       "<a ",     "&a",      "a",        "\\a", "\\boxed{", "{",        "```a",
        "`", "<answer>", "<think>", "answer:", "</think>", "[ ",  " ",        "\\begin{", "\xf0"};
    enum { SIZE = 1 << 20 };
    char *reply = must(malloc(SIZE));
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        for (size_t at = 0, length = strlen(pieces[i]); at < SIZE; at++)
            reply[at] = pieces[i][at % length];
        assert_string_equal(fault_of(reply, SIZE, 1), "unreadable");
        memcpy(reply, (char[]){'0', '0', '0', '0', ' '}, 5);
        assert_string_not_equal(fault_of(reply, SIZE, 1), "");
    }
    free(reply);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_right_route_is_found_however_it_is_dressed),
        cmocka_unit_test(no_route_is_claimed_in_just_two_ways),
        cmocka_unit_test(a_megabyte_of_anything_is_a_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
