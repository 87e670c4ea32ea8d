/* Making and judging test suites. */
#include "support/measure.h"
#include "support/workload.h"

static bool note_depth(void *deepest, const lockdb_case *each)
{
    *(int32_t *)deepest = MAX(*(int32_t *)deepest, each->expected);
    return true;
}

int main(void)
{
    write_sets("sets", 4, 1000, 500, false);
    write_targets("targets", 4, 1000);
    shell("paste sets targets > random");
    shell("lockdb generate > usual && lockdb solve usual | sed 's/-1/0/' > answers");
    struct contender all[] = {
        {.argv = WORDS("lockdb", "generate"), .output = "suite"},
        {.argv = WORDS("sh", "-c", "lockdb coverage random | tail -n 1 | grep caught")},
        {.argv = WORDS("lockdb", "generate", "--count", "10000")},
        {.argv = WORDS("sh", "-c", "lockdb generate --count 10000 --max-deadends 1 2> /dev/null")},
        {.argv = WORDS("lockdb", "generate", "--count", "1000", "--distance", "12", "--unique"),
         .output = "puzzles"},
        {.argv = WORDS("lockdb", "generate", "--count", "100", "--distance", "12", "--unique",
                       "--wheels", "6"),
         .output = "larger"},
        {.argv = WORDS("sh", "-c", "lockdb coverage usual | grep 'mistakes caught'")},
        {.argv = WORDS("sh", "-c",
                       "lockdb audit usual --expected answers | grep 'fits.*no-route-as-0'")},
    };
    race(all, COUNT_OF(all), 5);
    shell("lockdb audit suite && lockdb coverage suite && lockdb audit puzzles larger");
    print_heading("Suites, as whole processes");
    print_amount("generate", all[0].seconds * 1e3, "ms", (struct goal){AT_MOST, 2000});
    print_amount("coverage of 1,000 random cases", all[1].seconds * 1e3, "ms",
                 (struct goal){AT_MOST, 1000});
    print_ratio("10,000 cases of one deadend, as a multiple of the default limit", &all[3], &all[2],
                1, (struct goal){AT_MOST, 0});

    print_ratio("1,000 puzzles of a unique 12, as a multiple of generate", &all[4], &all[0], 1,
                (struct goal){AT_MOST, 3});
    print_ratio("100 such on six wheels, as a multiple of those 1,000", &all[5], &all[4], 1,
                (struct goal){AT_MOST, 20});
    print_ratio("an audit that names a mistake, as a multiple of coverage", &all[7], &all[6], 1,
                (struct goal){AT_MOST, 1});

    static const uint32_t limits[] = {20, 100, 500};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        int32_t deepest = 0;
        char what[64];
        CHECK(lockdb_generate(60, limits[i], 0, NULL, note_depth, &deepest, NULL) == LOCKDB_OK);
        snprintf(what, sizeof what, "the deepest case with %u deadends", limits[i]);
        print_amount(what, deepest, "moves", (struct goal){AT_LEAST, limits[i] == 500 ? 150 : 0});
    }
    return 0;
}
