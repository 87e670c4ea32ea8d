/* The same input reads the same however it was saved, however it arrives, and on either path. */
#include "lock/lock.h"
#include "support/reading.h"
#include "support/sandbox.h"

#include <unistd.h>

static const char *const samples[] = {
    "0201\n0101\n0102\n1212\n2002\n",
    "row,deadend,note\n1001,0201,jams\n1002,0101,\n1003,0102,\"caf\xc3\xa9\"\n",
    "deadends,target\n0201 0101,0202\n[],0009\n",
    "{\"deadends\": [\"0201\"], \"target\": \"0202\"}\n{\"deadends\":[],\"target\":1111}\n",
    "[\"0201\", \"0101\"]\n\"0202\"\n[]\n\"0009\"\n",
    "Input: deadends = [\"0201\", \"0101\"], target = \"0202\"\n\xe8\xbe\x93\xe5\x87\xba: 6\n",
};

static void assert_reads_as(const char *path, const char *due, const char *how)
{
    char *reading = reading_of(path, (struct input_options){0});
    if (strcmp(reading, due) != 0)
        fail_msg("%s: read %.300s and not %.300s", how, reading, due);
    free(reading);
}

#define UTF16(order)                                                  \
    "python3 -c 'import sys; sys.stdout.buffer.write((\"\\ufeff\" + " \
    "sys.stdin.buffer.read().decode()).encode(\"utf-16-" order "\"))'"

TEST(ordinary_resavings)
{
    static const char *const filters[] = {
        "awk '{ printf \"%s\\r\\n\", $0 }'",
        "tr '\\n' '\\r'",
        "awk '{ printf \"%s%s\", end, $0; end = \"\\n\" }'",
        "awk '{ print \"\"; print \"  \" $0 \"\\302\\240\"; print \",,\" }'",
        "tr a-z A-Z",
        "if grep -q '^{' clean; then cat; else tr , ';'; fi",
        "if grep -q '^{' clean; then cat; else tr , '\\t'; fi",
        "{ printf '\\357\\273\\277'; cat; }",
        "{ echo 'Lock survey'; echo; cat; }",
        "{ echo '```text'; cat; echo '```'; }",
        "gzip",
        "{ head -1 clean | gzip; tail -n +2 clean | gzip; }",
        UTF16("le"),
        UTF16("be") " | gzip",
    };
    for (size_t sample = 0; sample < COUNT_OF(samples); sample++) {
        write_file("clean", samples[sample], strlen(samples[sample]));
        char *due = reading_of("clean", (struct input_options){0});
        assert_null(strchr(due, '<'));
        for (size_t i = 0; i < COUNT_OF(filters); i++) {
            char command[512];
            snprintf(command, sizeof command, "cat clean | %s > saved", filters[i]);
            run(command);
            assert_reads_as("saved", due, filters[i]);
        }
        free(due);
    }
}

/* One byte a read splits every character and line end, and never lets the fast path run. */
static void check_dripping(const char *path, struct input_options options)
{
    size_t size;
    char *bytes = read_file(path, &size);
    char *whole = reading_in_pieces(bytes, size, SIZE_MAX, options);
    char *dripped = reading_in_pieces(bytes, size, 1, options);
    assert_string_equal(dripped, whole);
    free(dripped);
    free(whole);
    free(bytes);
}

TEST(input_that_arrives_a_byte_at_a_time)
{
    for (size_t sample = 0; sample < COUNT_OF(samples); sample++) {
        write_file("clean", samples[sample], strlen(samples[sample]));
        run("{ cat clean; echo; echo 'deadends = ['; } | awk '{ printf \"%s\\r\\n\", $0 }' > crlf; "
            "cat crlf | " UTF16("le") " | gzip > packed");
        const struct input_options options = {.needs_target = strstr(samples[sample], "0202")};
        check_dripping("clean", options);
        check_dripping("crlf", options);
        check_dripping("packed", options);
    }
}

/* The first line settles the form, so the rest is not in the window when it drips. */
TEST(the_fast_path_agrees_with_the_general_one)
{
    static const struct {
        const char *before, *gap, *after;
    } styles[] = {
        {"[]\n[", "\n", "]"},
        {"[]\n[", "\r\n", "]"},
        {"[]\n[", ", ", "]"},
        {"[]\n[\"", "\",\"", "\"]"},
        {"[]\n['", "', '", "']"},
        {"[]\n[\"", "\",\r\n        \"", "\"]"},
        {"deadends:\n", " ", ""},
        {"{\"deadends\":\n[\"", "\", \"", "\"]}"},
        {"{\"input\":\n{\"deadends\": [\"", "\",\n\"", "\"]}}"},
    };
    for (size_t round = 0; round < 900; round++) {
        struct lock lock;
        const lockdb_lock spec = round % 2
                                     ? example_set.lock
                                     : (lockdb_lock){1 + random_below(8), 2 + random_below(4), 0};
        assert_ok(lock_init(&lock, &spec, NULL));
        char text[4096];
        const size_t style = round % COUNT_OF(styles);
        char *const first = stpcpy(text, styles[style].before);
        char *end = first;
        for (uint32_t left = 1 + random_below(60); left-- > 0;)
            end = stpcpy(stpcpy(end, code_text(&lock.spec, random_below(lock.codes)).text),
                         left ? styles[style].gap : styles[style].after);
        if (random_below(3) > 0) /* an error must come at the same line and column */
            first[random_below((uint32_t)(end - first))] = "79/:x\"\n ,\xb0"[random_below(10)];
        write_file("f", text, (size_t)(end - text));
        check_dripping("f", (struct input_options){.lock = spec});
    }
}

TEST(input_longer_than_the_window)
{
    run("awk 'BEGIN { for (i = 0; i < 20000; i++) print \"# a comment\"; for (i = 0; i < 300000; "
        "i++) print \"0201\\r\\n0101\" }' > list");
    assert_reads_as("list", "[0101 0201];", "a list");
    run("awk 'BEGIN { printf \"deadends,note,target\\n0201,\"; for (i = 0; i < 100000; i++) printf "
        "\"words \"; print \",0202\" }' > table");
    assert_reads_as("table", "[0201] to 0202;", "a row");
    run("awk 'BEGIN { printf \"{\\\"deadends\\\":[\"; for (i = 0; i < 99999; i++) printf "
        "\"\\\"0201\\\",\"; print \"1212]}\" }' > json");
    assert_reads_as("json", "[0201 1212];", "an object");
}

TEST(files_that_are_cut_short)
{
    static const struct example examples[] = {
        {"awk 'BEGIN { for (i = 1; i < 5000; i++) printf \"%04d\\n\", i }' | gzip | head -c 3000 | "
         "lockdb build",
         2, "", "cut short"},
        {"{ echo 0201 | gzip; echo junk; } | lockdb build", 2, "", "gzip data is damaged"},
        {"printf '\\377\\376%s\\000%s\\000%s\\000%s\\000%s' 0 2 0 1 , | lockdb build", 2, "",
         "cut short"},
        {"printf '\\377\\376%s\\000%s\\000%s\\000%s\\000,\\000,' 0 2 0 2 | lockdb query --db q.db "
         "$(echo [] | lockdb build --db q.db) --append | cut -f 2; rm q.db",
         0, "4\n", "cut short"},
        {"lockdb build .", 2, "", "cannot read"},
        {"ls", 0, "", ""},
    };
    EXPECT_ALL(examples);
}

#define ENDLESS(start, more)          \
    "{ printf '" start "'; yes " more \
    " | tr -d '\\n'; } 2>/dev/null | (ulimit -v 400000; lockdb solve --target 0001)"

TEST(input_past_the_limits_is_refused_under_a_memory_cap)
{
    static const struct example examples[] = {
        {ENDLESS("0201 ", "1"), 2, "", "over 4 KiB"},
        {ENDLESS("", "'['"), 2, "", "over 32"},
        {ENDLESS("{\"a\":", "'{\"a\":'"), 2, "", "over 32"},
        {ENDLESS("{\"a\":\"", "abcdefghijklmnopqrstuvwxyz"), 2, "", "over 256 MiB"},
        {ENDLESS("{\"deadends\":[", "'\"0201\",\"0101\",\"0102\",'"), 2, "", "over 256 MiB"},
        {ENDLESS("code,note\\n0201,\"", "abcdefghijklmnopqrstuvwxyz"), 2, "", "over 256 MiB"},
        {ENDLESS("code,note\\n0201,", "abcdefghijklmnopqrstuvwxyz"), 2, "", "over 256 MiB"},
        {"yes 0201 2>/dev/null | head -n 50000000 | (ulimit -v 60000; lockdb solve --target 0001)",
         0, "1\n", ""},
        {"echo 0201 | lockdb build && cp lock.db before && echo [] | (ulimit -v 100000; lockdb "
         "build --wheels 8)",
         3, NULL, "out of memory"},
        {"cmp lock.db before", 0, "", ""},
    };
    if (IS_SANITIZED)
        skip();
    EXPECT_ALL(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(ordinary_resavings),
        SANDBOXED(input_that_arrives_a_byte_at_a_time),
        SANDBOXED(the_fast_path_agrees_with_the_general_one),
        SANDBOXED(input_longer_than_the_window),
        SANDBOXED(files_that_are_cut_short),
        SANDBOXED(input_past_the_limits_is_refused_under_a_memory_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
