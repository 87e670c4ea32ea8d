/* The examples in the README, the docs and the help do what they say. */
#include "support/sandbox.h"

#define AS_IN_A_CHECKOUT                                                               \
    "ln -s \"$SOURCE/data\" . && mkdir -p build/sqlite && ln -s \"$PLAIN_EXTENSION\" " \
    "build/sqlite/lockdb.so"
#define BLOCKS(language, page) \
    "awk '/^```/ { inside = $0 == \"```" language "\"; next } inside' \"$SOURCE/" page "\""

/* Runs each line that begins with "$ ", and expects the lines below it. Returns how many ran. */
static size_t replay(const char *command_that_prints_transcript)
{
    char command[1024];
    snprintf(command, sizeof command, "{ echo; %s; } > transcript", command_that_prints_transcript);
    run(command);
    char *transcript = read_file("transcript", NULL);
    size_t count = 0;
    for (char *prompt = strstr(transcript, "\n$ "); prompt; count++) {
        const char *typed = prompt + 3;
        const char *shown = strchr(typed, '\n') + 1;
        prompt = strstr(shown - 1, "\n$ ");
        char *due = must(strndup(shown, prompt ? (size_t)(prompt + 1 - shown) : strlen(shown)));
        snprintf(command, sizeof command, "{ %.*s; } 2>&1; true", (int)(shown - 1 - typed), typed);
        expect(command, 0, due, "");
        free(due);
    }
    free(transcript);
    return count;
}

static bool succeeds(const char *command)
{
    struct child child = child_start(command);
    return child_wait(&child) == 0;
}

TEST(the_readme)
{
    run(AS_IN_A_CHECKOUT);
    assert_true(replay(BLOCKS("console", "README.md")) >= 5);
}

TEST(the_commands_page)
{
    run(AS_IN_A_CHECKOUT);
    assert_true(replay(BLOCKS("console", "docs/commands.md")) >= 10);
}

TEST(the_input_page)
{
    assert_true(replay(BLOCKS("console", "docs/input.md")) >= 2);
}

TEST(the_sql_page)
{
    run(AS_IN_A_CHECKOUT);
    assert_true(replay(BLOCKS("console", "docs/sql.md")) >= 2);
    /* Not every Python is built to load extensions. */
    if (!succeeds("for p in python3 /usr/bin/python3; do"
                  " $p -c 'import sqlite3; sqlite3.Connection.load_extension' 2>/dev/null && echo "
                  "$p > python && exit; done; false"))
        skip();
    expect(BLOCKS("python", "docs/sql.md") " | $(cat python)", 0, "0202 6\n0201 -1\n", "");
}

TEST(the_recipe_for_shards_equals_one_build)
{
    if (!succeeds("parallel --version 2>/dev/null | grep -q GNU"))
        skip();
    write_random_sets("sets.jsonl", 2000, 100);
    assert_true(replay(BLOCKS("console", "docs/shards.md")) >= 2);
    expect("lockdb build --db one.db sets.jsonl | cmp - ids && lockdb list --db one.db > one &&"
           " lockdb list --db all.db | cmp - one && lockdb verify --db all.db && test -s "
           "shard-4.db && grep -c . one",
           0, "2000\n", "");
}

TEST(the_decoder_in_the_format_page)
{
    run(BLOCKS(
        "python",
        "docs/format.md") " > decode.py && cp \"$SOURCE/tests/fixtures/format-1.db\" lock.db &&"
                          " lockdb build \"$SOURCE\"/data/mazes/* && echo 1 3 | lockdb build "
                          "--wheels 1 --slots 5");
    expect("lockdb list | while read id rest; do lockdb dump $id | cut -d ' ' -f 2 > due &&"
           " python3 decode.py lock.db $id | cmp - due && echo same; done | grep -c same",
           0, "8\n", "");
}

TEST(every_command_has_a_working_example_and_is_in_the_manuals)
{
    run("lockdb --help | sed -n '/^commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p' > commands");
    char *names = read_file("commands", NULL);
    size_t count = 0;
    for (char *rest, *name = strtok_r(names, "\n", &rest); name;
         name = strtok_r(NULL, "\n", &rest), count++) {
        char command[512];
        run("lockdb build \"$SOURCE/data/deadends.txt\"");
        snprintf(command, sizeof command, "lockdb %s --help | sed -n '/^example:/,/^$/s/^  //p'",
                 name);
        assert_int_equal(replay(command), 1);
        snprintf(command, sizeof command,
                 "for word in %s $(lockdb %s --help | sed -n 's/^  \\(-., "
                 "\\)\\{0,1\\}-\\(-[a-z-]*\\).*/\\2/p'); do"
                 " for page in commands.md lockdb.1; do grep -qe $word \"$SOURCE/docs/$page\" || "
                 "echo $page lacks $word; done; done",
                 name, name);
        expect(command, 0, "", "");
    }
    assert_int_equal(count, 12);
    assert_int_equal(replay("lockdb --help | sed -n '/^example:/,/^$/s/^  //p'"), 2);
    free(names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_readme),
        SANDBOXED(the_commands_page),
        SANDBOXED(the_input_page),
        SANDBOXED(the_sql_page),
        SANDBOXED(the_recipe_for_shards_equals_one_build),
        SANDBOXED(the_decoder_in_the_format_page),
        SANDBOXED(every_command_has_a_working_example_and_is_in_the_manuals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
