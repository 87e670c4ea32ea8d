/* The same input reads the same however it was saved and however it arrives. */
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

TEST(ordinary_resavings)
{
    static const char *const ways[] = {
        "crlf",       "cr",        "no-last-line-end", "padded",        "capitals",
        "semicolons", "tabs",      "marked",           "titled",        "fenced",
        "gzip",       "two-gzips", "utf-16le",         "utf-16be-gzip",
    };
    for (size_t sample = 0; sample < COUNT_OF(samples); sample++) {
        write_file("clean", samples[sample], strlen(samples[sample]));
        char *due = reading_of("clean", (struct input_options){0});
        assert_null(strchr(due, '<'));
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            char command[512];
            snprintf(command, sizeof command, "resave %s clean > saved", ways[i]);
            run(command);
            assert_reads_as("saved", due, ways[i]);
        }
        free(due);
    }
}

/* One byte a read splits every character and line end, and never lets a run of codes begin. */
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
        run("printf '\\ndeadends = [' | cat clean - > cut && resave crlf cut > crlf");
        run("resave utf-16be-gzip crlf > packed");
        const struct input_options options = {.needs_target = strstr(samples[sample], "0202")};
        check_dripping("clean", options);
        check_dripping("crlf", options);
        check_dripping("packed", options);
    }
}

/* The first line settles the form, so the rest is not in the window when it drips. */
TEST(runs_of_codes_agree_with_the_tokenizer)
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
    run("{ repeat '' '# a comment\\n' 20000 ''; repeat '' '0201\\r\\n0101\\n' 300000 ''; } > list");
    assert_reads_as("list", "[0101 0201];", "a list");
    run("repeat 'deadends,note,target\\n0201,' 'words ' 100000 ',0202\\n' > table");
    assert_reads_as("table", "[0201] to 0202;", "a row");
    run("repeat '{\"deadends\":[' '\"0201\",' 99999 '1212]}' > json");
    assert_reads_as("json", "[0201 1212];", "an object");
}

TEST(a_row_at_the_limit_is_the_same_from_a_file_and_a_pipe)
{
    if (IS_SANITIZED)
        skip();
    run("{ printf 'code,note\\n0201,'; head -c 268435451 /dev/zero | tr '\\0' x; } > table");
    expect("cat table | lockdb solve --target 0001 && echo x >> table", 0, "1\n", "");
    expect("lockdb solve --target 0001 table", 2, "",
           "table:2:1: this row or object is over 256 MiB");
}

TEST(files_that_are_cut_short)
{
    static const struct example examples[] = {
        {"seq -w 1 4999 | gzip | head -c 3000 | lockdb build", 2, "", "cut short"},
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

TEST(input_past_the_limits_is_refused_under_a_memory_cap)
{
    static const struct example examples[] = {
        {"solve-endless '0201 ' 1", 2, "", "over 4 KiB"},
        {"solve-endless '' '['", 2, "", "over 32"},
        {"solve-endless '' '{\"a\":'", 2, "", "over 32"},
        {"solve-endless '{\"a\":\"' abcdefghijklmnopqrstuvwxyz", 2, "", "over 256 MiB"},
        {"solve-endless '{\"deadends\":[' '\"0201\",\"0101\",'", 2, "", "over 256 MiB"},
        {"solve-endless 'code,note\\n0201,\"' abcdefghijklmnopqrstuvwxyz", 2, "", "over 256 MiB"},
        {"solve-endless 'code,note\\n0201,' abcdefghijklmnopqrstuvwxyz", 2, "", "over 256 MiB"},
        {"yes 0201 2>/dev/null | head -n 50000000 | (ulimit -v 60000; lockdb solve --target 0001)",
         0, "1\n", ""},
        {"{ printf '// '; yes 'word 12,' | tr -d '\\n' | head -c 48000000; printf '\\n// deadends "
         "= [0001]'; } "
         "2>/dev/null | (ulimit -v 40000; lockdb solve --form source --target 0002)",
         0, "4\n", ""},
        {"echo 0201 | lockdb build && cp lock.db before && echo [] | (ulimit -v 100000; lockdb "
         "build --wheels 8)",
         3, NULL, "out of memory"},
        {"cmp lock.db before", 0, "", ""},
    };
    if (IS_SANITIZED)
        skip();
    EXPECT_ALL(examples);
}

/* 127 is the loader's, under a cap that is too low for the program to start. */
TEST(no_memory_cap_crashes_a_deep_stack)
{
    if (IS_SANITIZED)
        skip();
    expect("for cap in $(seq 5000 61 16000); do (ulimit -v $cap; lockdb generate --distance 30 "
           "--jobs 7 --count 8 >/dev/null 2>&1; echo $?); done | grep -vx -e 0 -e 127 | sort -u",
           0, "3\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(ordinary_resavings),
        SANDBOXED(input_that_arrives_a_byte_at_a_time),
        SANDBOXED(runs_of_codes_agree_with_the_tokenizer),
        SANDBOXED(input_longer_than_the_window),
        SANDBOXED(a_row_at_the_limit_is_the_same_from_a_file_and_a_pipe),
        SANDBOXED(files_that_are_cut_short),
        SANDBOXED(input_past_the_limits_is_refused_under_a_memory_cap),
        SANDBOXED(no_memory_cap_crashes_a_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
