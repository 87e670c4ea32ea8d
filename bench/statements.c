/* Pasted problem statements, against release 1.0.0, whose reader knew nothing but statements. */
#include "support/measure.h"
#include "support/workload.h"

static void write_statements(size_t cases, size_t size)
{
    lockdb_code deadends[500];
    FILE *file = fopen("statements", "w");
    CHECK(file != NULL && size <= COUNT_OF(deadends));
    for (size_t i = 0; i < cases; i++) {
        random_deadends(10000, deadends, size);
        fprintf(file, "Example %zu:\n\nInput: deadends = ", i + 1);
        for (size_t j = 0; j < size; j++)
            fprintf(file, "%c\"%04u\"", j ? ',' : '[', deadends[j]);
        fprintf(file,
                "], target = \"%04u\"\nOutput: 6\nExplanation: Turn the wheels one at a time.\n\n",
                random_below(10000));
    }
    CHECK(fclose(file) == 0);
}

static void compare(const char *what, size_t cases, size_t size)
{
    write_statements(cases, size);
    struct contender both[] = {
        {.argv = WORDS("lockdb", "solve", "statements"), .output = "ours"},
        {.argv = WORDS("lockdb-1.0.0", "solve", "statements"), .output = "theirs"},
    };
    race(both, COUNT_OF(both), 11);
    shell("cmp ours theirs");
    print_ratio(what, &both[0], &both[1], (double)cases, (struct goal){AT_MOST, 1.2});
}

int main(void)
{
    print_heading("solve on pasted statements, a case, as a multiple of 1.0.0");
    if (!is_installed("lockdb-1.0.0")) {
        puts("  skipped: that release could not be built from the history");
        return 0;
    }
    compare("5 deadends", 50000, 5);
    compare("500 deadends", 20000, 500);
    return 0;
}
