/* Each form of input: what it reads as, or where and why it is refused. */
#include "support/reading.h"
#include "support/sandbox.h"

#include <fnmatch.h>

struct sample {
    const char *text;
    const char *reading; /* in which * stands for any text */
    struct input_options options;
};

#define PLAIN        \
    {                \
        .pad = false \
    }
#define PAD         \
    {               \
        .pad = true \
    }
#define SOLVE                \
    {                        \
        .needs_target = true \
    }
#define AUDIT                                      \
    {                                              \
        .needs_target = true, .needs_answer = true \
    }
#define BUILD              \
    {                      \
        .wants_sets = true \
    }
#define AS(name)            \
    {                       \
        .form = FORM_##name \
    }
#define TWO "[0101 0201];"

static bool matches(const char *pattern, const char *text)
{
    char escaped[512];
    size_t length = 0;
    for (; *pattern; pattern++) {
        if (*pattern == '[' || *pattern == '\\')
            escaped[length++] = '\\';
        escaped[length++] = *pattern;
    }
    escaped[length] = '\0';
    return fnmatch(escaped, text, 0) == 0;
}

static void check(const struct sample *samples, size_t count)
{
    size_t wrong = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        write_file("f", sample->text, strlen(sample->text));
        char *reading = reading_of("f", sample->options);
        char *whole =
            reading_in_pieces(sample->text, strlen(sample->text), SIZE_MAX, sample->options);
        char *dripped = reading_in_pieces(sample->text, strlen(sample->text), 1, sample->options);
        if (!matches(sample->reading, reading) || strcmp(whole, dripped) != 0) {
            print_error("%s\n  reads as %s\n  and not %s\n", sample->text, reading,
                        sample->reading);
            wrong++;
        }
        free(dripped);
        free(whole);
        free(reading);
    }
    assert_int_equal(wrong, 0);
}

TEST(lists)
{
    static const struct sample samples[] = {
        {"0201\n0101", TWO, PLAIN},
        {"0201, 0101;\t\"0201\" '0101'、0201\n", TWO, PLAIN},
        {"# 7777\n0201 // 8888\n\n,,\n\"\"\n0101#9999\n", TWO, PLAIN},
        {"０２０１，“0101”　「0201」&quot;0101&quot;", TWO, PLAIN},
        {"Caf\xe9 \x93old\x94\n0201 # \xa0\xff\n0101", TWO, PLAIN},
        {"0201\xa0\xa0\x93"
         "0101\x94\xa0\x91"
         "0201\x92",
         TWO, PLAIN},
        {"0201\n0101\xb0", "<f:2:1: \"0101\\xb0\" is not a code*UTF-8>", PLAIN},
        {"0201\n0101\xc3\xa0", "<f:2:1: \"0101à\" is not a code*", PLAIN},
        {"'0201\n=\"0101\"\n", TWO, PLAIN},
        {"Here it is:\n``` text\n0201\n0101\n```\n", TWO, PLAIN},
        {"```0201 0101```", TWO, PLAIN},
        {"Problem 752\n-----\n0201\n0101\n", TWO, PLAIN},
        {"Deadends of 2026\n0201\n0101\n", "<f:1:1: warning: skipped \"Deadends of 2026\"*>" TWO,
         PLAIN},
        {"export_2026-03-01\n0201\n0101\n", "<f:1:1: warning: *>" TWO, PLAIN},
        {"O2O1\n0201\n0101\n", "<f:1:1: warning: *>" TWO, PLAIN},
        {"Top 5;;\n0201;;\n0101;;\n", TWO, PLAIN},
        {"Deadends\n0201, 0101\n", TWO, PLAIN},
        {"0201,0101\n0201,0101\n", "<f:2:1: warning: *--form lines*>" TWO, PLAIN},
        {"0201,0101\n0201,0101\n", TWO, AS(LIST)},
        {"0201 0201 0201 0201 0201 0201 0201 0201\n\n0101\n",
         "<f:3:1: \"0101\" *target*--form list>", PLAIN},
        {"0201 0201\n0101\n", TWO, AS(LIST)},
        {"0201 0101\n0101\n", TWO, PLAIN},
        {"0201 0201\n0101\n0101\n", TWO, PLAIN},
        {"0202 5\n0101 3\n",
         "<f:1:6: \"5\" stands beside a code, as a count would; remove it, or if it is a code, "
         "write all 4 digits>",
         PLAIN},
        {"0201\n  12 4417 # seen\n", "<f:2:3: *as a count would*", PLAIN},
        {"1212 9 2002\n", "<*--pad>", PLAIN},
        {"a,b\n0201,0101\n", TWO, AS(LIST)},
        {"[]", "[];", AS(LIST)},
        {"Sets\n0201 0101\n\n[]\n8888\n", TWO "[];[8888];", AS(LINES)},
        {"201\n101", TWO, PAD},
        {"10 01", "[01 10];", {.lock = {2, 2, 0}}},
        {"0201\n 201\n", "<f:2:2: \"201\" has 3 digits, not 4; *--pad>", PLAIN},
        {"201\n0101\n", "<f:1:1: *--pad>", PLAIN},
        {"０２０１ 01011", "<f:1:6: *--wheels>", PLAIN},
        {"O201\n0101\n", "<f:1:1: \"O201\" is not a code*", PLAIN},
        {"0201x\n0101\n", "<f:1:1: \"0201x\" is not a code*", PLAIN},
        {"- 0201\n- 0101\n", "<f:1:1: \"-\" is not a code*", PLAIN},
        {"0201\r\n\r\nn/a\r\n", "<f:3:1: \"n/a\"*", PLAIN},
        {"0201\n\033[31m", "<f:2:1: \"\\x1b\" is not*", PLAIN},
        {"02\"01", "<f:1:1: *is not a code*", PAD},
        {"\"0201\",\"01", "<f:1:11: a quote is not closed*", PAD},
        {"0007", "<f:1:1: *--slots>", {.lock = {4, 6, 0}}},
        {"0201\n0101]\n", "<f:2:5: *", PLAIN},
        {"2\n0 0 1 0\n", "<f:2:1: *join them*", PLAIN},
        {"0 0 1 0\n", "<f:1:1: warning: *join them>[0000 0001];", PAD},
        {"020101010102", "<*commas between codes*", PLAIN},
        {"", "<f: no set*[]>", PLAIN},
        {"# nothing\nhere\n", "<f: no set*[]>", PLAIN},
    };
    check(samples, COUNT_OF(samples));
}

TEST(brackets)
{
    static const struct sample samples[] = {
        {"[\"0201\",\"0101\"]\n[]\n{'8888',}", TWO "[];[8888];", PLAIN},
        {"[\n  \"0201\", // jams\n  \"0101\"\n]", TWO, PLAIN},
        {"Deadends\n[0201 0101]", TWO, PLAIN},
        {"{\n\"0201\",x\n}\n", "<f:2:2: warning: \"0201\" is in no case*><*read as source*>",
         PLAIN},
        {"[\"8888\"]\n\"0009\"\n1\n\n[\"0000\"] 0001 -1",
         "[8888] to 0009 is 1;[0000] to 0001 is -1;", AUDIT},
        {"[[[\"8888\"],\"0009\",1],[[],\"0001\",1]]", "[8888] to 0009 is 1;[] to 0001 is 1;",
         AUDIT},
        {"[[]]", "[];", PLAIN},
        {"[]\n0001\n", "<f:2:1: \"0001\" follows the list without quotes*--form brackets>", BUILD},
        {"[\"8888\"] 0001\n[8888]", "<f:1:10: *without quotes*>", BUILD},
        {"[8888] 0001\n[7777]", "[8888] to 0001;[7777];", BUILD},
        {"[]\n\"0001\"\n[]\n0001\n1\n", "[];[] to 0001;", BUILD},
        {"deadends = []\n0001\n", "<f:2:1: *without quotes*--form source>", BUILD},
        {"deadends = [], target = 0001\n", "[] to 0001;", BUILD},
        {"[[\"0201\",\"0101\"],[\"0202\"]]", TWO "<f:1:18: *--form source*--form brackets>", BUILD},
        {"[[\"0201\",\"0101\"],[\"0202\"]]", "[0101 0201] to 0202;", SOLVE},
        {"[[\"0201\",\"0101\"],[\"0202\"]]", "[0101 0201] to 0202;", AS(SOURCE)},
        {"[[8888],[7777],[6666]]", "[8888];[7777];[6666];", PLAIN},
        {"[[0,0,1,0]]", "<f:1:3: *join them*", PLAIN},
        {"[8888]\n[\"0201\",\n", "[8888];<f:2:1: *never closed*", PLAIN},
        {"[\"0201\"\n[\"0101\"]", "<f:1:1: *still open*", PLAIN},
        {"[\"0201\"}", "<f:1:8: *closes no bracket*", PLAIN},
        {"[\"0201\",\"\"]", "<f:1:9: a code is missing*", PLAIN},
        {"[8888]\noops\n", "[8888];<f:2:1: \"oops\"*", PLAIN},
        {"[8888]\n02x2\n", "[8888];<f:2:1: \"02x2\"*", PLAIN},
        {"[8888]\n0009\n0010\n", "[8888];<f:3:1: \"0010\" is not an answer*", PLAIN},
        {"[8888] 0009 1 2", "<f:1:15: *belongs to no list*", PLAIN},
        {"[8888]\n[0201] 0202", "<f:1:1: this case has no target*", SOLVE},
        {"[8888] 0009", "<f:1:1: this case has no expected answer*", AUDIT},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "<f:1:33: *over 32*", PLAIN},
    };
    check(samples, COUNT_OF(samples));
}

TEST(statements)
{
    static const struct sample samples[] = {
        {"Example #1:\nInput: deadends = [\"0201\",\"0101\"], target = \"0202\"\nOutput: "
         "6\nExplanation: go by \"1000\".\n"
         "Example 2:\nInput: DEADENDS: [], Target=0009\nOutput: 1.\nConstraints: 1 <= "
         "deadends.length <= 500",
         "[0101 0201] to 0202 is 6;[] to 0009 is 1;", AUDIT},
        {"**Input:** deadends = `[\"8888\"]`, target = `\"0009\"`\n**Output:** 1",
         "[8888] to 0009 is 1;", AUDIT},
        {"<b>Input:</b> deadends = [&quot;8888&quot;], target = &quot;0009&quot;\n<b>Output:</b> 1",
         "[8888] to 0009 is 1;", AUDIT},
        {"输入：deadends = [“8888”]，target = “0009”\n输出：1。", "[8888] to 0009 is 1;", AUDIT},
        {"caf\xe9\xa0"
         "deadends\xa0= [\x93"
         "8888\x94], target = \x91"
         "0009\x92",
         "[8888] to 0009;", SOLVE},
        {"deadends =\n[\"8888\"]\ntarget =\n\"0009\"\nOutput:\n3\nExpected:\n1",
         "[8888] to 0009 is 1;", AUDIT},
        {"deadends=[] target=0001 output=1 output=2", "[] to 0001 is 1;", AUDIT},
        {"target = '0202'\nstart = '1111'\ndeadends = ['8888']\ntarget = '0009'\ndeadends = []",
         "[8888] from 1111 to 0202;[] to 0009;", SOLVE},
        {"Deadends:\n0201\n0101.\n- Target: 0202\n", "[0101 0201] to 0202;", SOLVE},
        {"assert f(deadends=['0000'], target='0009') == -1\nassert g() == 7",
         "[0000] to 0009 is -1;", AUDIT},
        {"f(deadends=[], target='0009')\ng() == 7", "<*no expected answer*", AUDIT},
        {"def f(deadends: List[str], target: str):\n  # deadends = ['1111']\n  deadends = ['8888']",
         "<*line comments*>[8888];", PLAIN},
        {"{'deadends': ['8888'], 'target': '0009', 'expected': 1}", "[8888] to 0009 is 1;", AUDIT},
        {"Input:\n{\"deadends\": [\"8888\"], \"target\": \"0009\"}\nOutput: 1",
         "[8888] to 0009 is 1;", AUDIT},
        {"[LeetCode] 0752\n2024\nString[] deadends = {\"0201\", \"0101\"};", "<*0752*>" TWO, PLAIN},
        {"# deadends = [\"1111\"]\n0201\n0101", TWO, PLAIN},
        {"deadends = []\ntarget = 0001\ntarget = 0002",
         "[] to 0001;<f:3:1: this case has no deadends*", SOLVE},
        {"def f(self, deadends, target):\n  pass\nf(deadends=['8888'], target='0009')",
         "[8888] to 0009;", SOLVE},
        {"deadends = '\ntarget = 0001", "<f:2:1: this case has no deadends*", SOLVE},
        {"deadends: 0201, O101", "<f:1:17: \"O101\"*", PLAIN},
        {"deadends: 0201\nand so on", "<f:2:1: \"and\"*", PLAIN},
        {"deadends = [] target = \"0202", "<*not closed*", SOLVE},
        {"deadends = [] target = 0202 output: "
         "6.000000000000000000000000000000000000000000000000001",
         "<*is not an answer*", AUDIT},
        {"deadends = [] target = 0202 output: 6.5", "<*\"6.5\" is not an answer*", AUDIT},
    };
    check(samples, COUNT_OF(samples));
}

TEST(source)
{
    char *file = read_file(source_path("tests/samples/source.txt").text, NULL);
    static struct sample samples[256];
    size_t count = 0;
    for (char *next = strstr(file, "\n=== "); next; count++) {
        char *const heading = next + strlen("\n=== ");
        char *const text = strchr(heading, '\n');
        next = strstr(text, "\n=== ");
        *text = '\0';
        if (next)
            *next = '\0';
        assert_true(count < COUNT_OF(samples));
        samples[count] =
            (struct sample){text + 1,
                            heading + strlen("audit "),
                            {.needs_target = *heading != 'b', .needs_answer = *heading == 'a'}};
    }
    assert_true(count > 50);
    check(samples, count);
    free(file);
}

TEST(tables)
{
    static const struct sample samples[] = {
        {"row,Deadend,note\n1001,0201,\"a, \"\"b\"\"\nc 2019\"\n,,\n1002, \"0101\" ,\n", TWO,
         PLAIN},
        {"sep=;\nSurvey of 2026;\n;\nnote;CODE \nus\xe9;0201\n5\" nail;0101\n", TWO, PLAIN},
        {"code\tdeadend\n1111\t0201\n2222\t0101\n", TWO, PLAIN},
        {"Deadends,\n#,code\n1,0201\n2,0101\n", TWO, PLAIN},
        {"code\n0201\n0101\n0201\n0101\n0201\n0101\n0201\n0101\n", TWO, PLAIN},
        {"note,code\n坏了，2024,０２０１\n“旧”,0101\n", TWO, PLAIN},
        {"code,note\n0201,one, two\n0101\n", TWO, PLAIN},
        {"code,jam\n2024,0201\n2024,0101\n", TWO, {.column = "Jam"}},
        {"Target,deadends,start,output,expected\n0202,\"[\"\"0201\"\", "
         "\"\"0101\"\"]\",,5,6\n0009,8888 0001,1111,3,\n0001,[],,1,\n",
         "[0101 0201] to 0202 is 6;<*start*>[0001 8888] from 1111 to 0009 is 3;[] to 0001 is 1;",
         AUDIT},
        {"year,jam\n2024,0201\n", "<f:1:1: *--column*", PLAIN},
        {",jam\n0,0201\n", "<f:1:1: *--column*", PAD},
        {"who,jam\nann,0201\nbob,0101\n", "<f:1:1: *--column*", PLAIN},
        {"code\n0201\n", "<f:1:1: *no column \"jam\"*", {.column = "jam"}},
        {"0201\n", "<*no header*", AS(TABLE)},
        {"code,Code\n0201,0101\n", "<f:1:1: *twice*", PLAIN},
        {"note,code\na,0201\nb,\n", "<f:3:3: a code is missing*", PLAIN},
        {"note,code\na,#N/A\n", "<*\"#N/A\" is not a code*", PLAIN},
        {"note,code\nin 1999,2024,0201\n", "<f:2:14: *without a heading*--form table>", PLAIN},
        {"code\n0201,2024\n", "<f:2:6: *without a heading*--form table>", PLAIN},
        {"id,deadend\n1,\"0201,0101\"\n", "<f:2:4: *more than one value*", PLAIN},
        {"id,deadends\n1,8888\n2,\"0201,0101\"\n3,[]\n", "[8888];" TWO "[];", PLAIN},
        {"deadends\n\"0201,0101\"\n8888\n", TWO "[8888];", PLAIN},
        {"id,jams\n1,0201 0101\n2,8888\n", TWO "[8888];", {.column = "jams"}},
        {"year,\"old\nvalue\",deadends\n2021,1999,0201\n2022,1998,0101\n", TWO, PLAIN},
        {"year,\"old\nvalue\",jam\n2021,1999,0201\n", "<f:1:1: *--column*", PLAIN},
        {"n,code (new),code\n1,['1111'],0201\n2,,0101\n", TWO, PLAIN},
        {"n,code\n1,0201//0101\n", "<f:2:3: \"0201//0101\" is not a code*", PLAIN},
        {"n,code\n1,201.0\n2,101.0\n", TWO, PAD},
        {"n,code\n1,4417.0\n", "<f:2:3: *--pad>", PLAIN},
        {"n,code\n1,0 2 0 1\n", "<f:2:3: *join them*", PLAIN},
        {"setName,code\na,0201\nb,0101\n", "<f:3:1: *--name-column*--form table>", PLAIN},
        {"test case,offset,code\na,1,0201\na,2,0101\n", TWO, PLAIN},
        {"deadends,target,start\n[],0009,0000\n[],0009,2024\n[],0009,2025\n",
         "[] to 0009;<f:3:1: *\"start\"*>[] from 2024 to 0009;[] from 2025 to 0009;", PLAIN},
        {"deadends,target,output\n[],0009,6E+00\n[],0009,1.2e1\n[],0009,-1.00\n[],0009,1E-1",
         "[] to 0009 is 6;[] to 0009 is 12;[] to 0009 is -1;<*is not an answer*", AUDIT},
        {"code,note\n0201,\"open\n0101,b\n0102,\"c\"\n", "<f:2:6: this quote is never closed*",
         PLAIN},
        {"deadends,target\n8888,0009\n,0009\n", "[8888] to 0009;<f:3:1: the deadends are missing*",
         PLAIN},
        {"deadends,target\n", "<f: no set*", PLAIN},
        {"note\tcode\n\"big\t1111\nplain\t2222\nsmall\"\t0201\nx\t0101\n",
         "<f:2:1: *take the quote out*--form table>", PLAIN},
        {"note\tcode\n\"a\nb\"\t0201\n\"a\tb\"\t0101\n", TWO, PLAIN},
        {"\"#\",\"code\"\n1001,0201\n1002,0101\n", TWO, PLAIN},
        {"n;code\n&quot;a&quot;;0201\n \"a;\"\"\" ;0101\n", TWO, PLAIN},
    };
    check(samples, COUNT_OF(samples));
}

TEST(json)
{
    static const struct sample samples[] = {
        {"{\"id\": 1234, \"note\": \"deadends = [\\\"1111\\\"] }\", \"deadends\": [\"0201\", "
         "\"0101\"]}\n{\"Deadends\": []}",
         TWO "[];", PLAIN},
        {"[\n {\"input\": {\"deadends\": [8888], \"target\": \"0009\"}, \"output\": \"1\"},\n "
         "{\"deadends\": \"0001 0002\", \"start\": 1111,"
         " \"target\": 2222, \"output\": 9, \"expected\": -1}\n]",
         "[8888] to 0009 is 1;[0001 0002] from 1111 to 2222 is -1;", AUDIT},
        {"Cases\n```json\n{\"deadends\":\xc2\xa0[\"０２０１\", \"\\u0030101\"], \"start\": null, "
         "\"output\": {}}\n```",
         TWO, PLAIN},
        {"{\"old\": {\"deadends\": "
         "[\"1111\",\"2222\",\"3333\",\"4444\",\"5555\",\"6666\",\"7777\"]}, \"deadends\": [201, "
         "101]}",
         TWO, PAD},
        {"{\"deadends\": [\n \"0201\",\n 101]}", "<f:3:2: \"101\" has 3 digits*", PLAIN},
        {"{\"deadends\": [201.0, \"101.00\"]}", TWO, PAD},
        {"{\"deadends\": [201.5]}", "<*is not a code*", PAD},
        {"{\"deadends\": [\"8888\" /* ,\"1111\",\"0009\" */]}", "<*not valid JSON*comments*",
         PLAIN},
        {"{\"deadends\": [], /* \"start\": \"1111\", */ \"a\": 1}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], 'start': '1111'}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [\"0201//0101\"]}", "<*\"0201//0101\" is not a code*", PLAIN},
        {"{\"deadends\": \"0201#0101\"}", "<*\"0201#0101\" is not a code*", PLAIN},
        {"{\"input\": \"deadends = [\\\"8888\\\"], target = \\\"0009\\\"\", \"output\": \"1\"}",
         "[8888] to 0009 is 1;", AUDIT},
        {"{\"input\": [[\"8888\"], \"0009\"], \"output\": 1}", "[8888] to 0009 is 1;", AUDIT},
        {"{\"input\": \"deadends = [1111]\", \"deadends\": [8888]}", "[8888];", PLAIN},
        {"{\"input\": \"deadends = [1111] deadends = []\"}", "[1111];[];", PLAIN},
        {"{\"input\": \"deadends = [1111] deadends = []\"}", "<*several cases*", AS(JSON)},
        {"{\"tests\": [{\"deadends\": [8888]}]}", "<*--form source>", AS(JSON)},
        {"{\"tests\": [{\"deadends\": [8888]}]}", "[8888];", PLAIN},
        {"{\"deadends\": [0201, \"0101\",], \"a\": [-0.5e+3, true, false, null, {}, []]}", TWO,
         PLAIN},
        {"{\"deadends\": [], \"a\": +1}", "<f:1:23: *not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": \"x\ty\"}", "<f:1:25: *not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": \"\\x41\"}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": \"\\u12g4\"}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": [1,]}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": 01}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": 1.}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": nul}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"a\": [1}}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [],}", "<*not valid JSON*", PLAIN},
        {"{\"deadends\": [], \"n\": \"a\\u0000b\"}", "<*control character*", {.name_column = "n"}},
        {"{\"deadends\": [], \"n\": \"\\ud83d\"}", "<*not UTF-8*", {.name_column = "n"}},
        {"{\"deadends\": [null]}", "<*\"null\" is not a code*", PLAIN},
        {"{\"deadends\": [[\"0201\"]]}", "<*another list begins*", PLAIN},
        {"{\"deadends\": [\"0201\\u0000x\"]}", "<*is not a code*", PLAIN},
        {"{\"deadends\": [], \"input\": {\"deadends\": [8888]}}", "<*twice*", PLAIN},
        {"{\"deadends\": []}\n{\"dead\": [8888]}", "[];<f:2:1: this case has no deadends*", PLAIN},
        {"{\"deadends\": []}\n{\"deadends\": [\"0201\" x]}", "[];<f:2:22: *not valid JSON*", PLAIN},
        {"{\"deadends\": []}\n{\"deadends\": [\"0201\"", "[];<f:2:1: *never closed*", PLAIN},
        {"[{\"deadends\": []},", "[];<f:1:1: *never closed*", PLAIN},
        {"{\"deadends\": []} 0202", "[];<f:1:18: *not a JSON object*", PLAIN},
        {"{\"a\": [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "<*over 32*", PLAIN},
    };
    check(samples, COUNT_OF(samples));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(lists),  SANDBOXED(brackets), SANDBOXED(statements),
        SANDBOXED(source), SANDBOXED(tables),   SANDBOXED(json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
