/* The examples in the README, the docs and the help do what they say. */
#include "support/sandbox.h"

TEST(the_readme)
{
    run("replay-page README.md");
}

TEST(the_commands_page)
{
    run("replay-page docs/commands.md");
}

TEST(the_input_page)
{
    run("replay-page docs/input.md");
}

TEST(the_routes_page)
{
    run("replay-page docs/routes.md");
}

TEST(the_collection_page)
{
    run("replay-page docs/collection.md");
}

TEST(the_testing_page)
{
    run("replay-page docs/testing.md");
}

TEST(the_evaluation_page)
{
    run("replay-page docs/evaluation.md");
}

TEST(the_sql_page)
{
    run("replay-page docs/sql.md");
    expect("blocks python docs/sql.md | python-with-extensions", 0, "0202 6\n0201 -1\n", "");
}

TEST(the_recipe_for_shards_equals_one_build)
{
    write_random_sets("sets.jsonl", 2000, 100);
    expect("check-shards", 0, "2000\n", "");
}

TEST(the_decoder_in_the_format_page)
{
    expect("check-decoder", 0, "8\n", "");
}

TEST(every_command_has_a_working_example_and_is_in_the_manuals)
{
    expect("check-help", 0, "18\n", "");
}

TEST(a_wrong_example_fails)
{
    expect("printf '$ echo a\\na\\n$ exit 2\\n[exit 2]\\n' | replay", 0, "2\n", "");
    expect("printf '$ echo a\\nb\\n' | replay", 1, NULL, "and not");
    expect("printf '$ false | cat\\n' | replay", 1, NULL, "[exit 1]");
    expect("replay", 1, "0\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_readme),
        SANDBOXED(the_commands_page),
        SANDBOXED(the_input_page),
        SANDBOXED(the_routes_page),
        SANDBOXED(the_collection_page),
        SANDBOXED(the_testing_page),
        SANDBOXED(the_evaluation_page),
        SANDBOXED(the_sql_page),
        SANDBOXED(the_recipe_for_shards_equals_one_build),
        SANDBOXED(the_decoder_in_the_format_page),
        SANDBOXED(every_command_has_a_working_example_and_is_in_the_manuals),
        SANDBOXED(a_wrong_example_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
