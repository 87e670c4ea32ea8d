/* Which deadends matter: as a whole process, and against a search for every change. */
#include "baseline/queue_bfs.h"
#include "support/measure.h"
#include "support/workload.h"

#include <string.h>

enum { DEADENDS = 3000, TARGETS = 8, SAME = -2 };

static lockdb_code deadends[DEADENDS], targets[TARGETS];
static int32_t by_queue[TARGETS][CODES], by_lockdb[TARGETS][CODES];

static void search_each_change(const void *context)
{
    (void)context;
    int16_t distances[CODES];
    lockdb_code changed[DEADENDS + 1];
    for (size_t i = 0; i < TARGETS; i++) {
        const int before = queue_bfs(deadends, DEADENDS, targets[i], distances);
        for (lockdb_code code = 0; code < CODES; code++) {
            size_t count = 0;
            for (size_t at = 0; at < DEADENDS; at++) {
                changed[count] = deadends[at];
                count += deadends[at] != code;
            }
            if (count == DEADENDS && code != 0 && code != targets[i])
                changed[count++] = code;
            const int after = queue_bfs(changed, count, targets[i], distances);
            by_queue[i][code] = after == before ? SAME : after;
        }
    }
}

static bool note_change(void *row, lockdb_code code, bool is_dropped, int32_t distance)
{
    (void)is_dropped;
    ((int32_t *)row)[code] = distance;
    return true;
}

/* From the list of deadends, as the baseline does. */
static void ask_lockdb(const void *context)
{
    (void)context;
    for (size_t i = 0; i < TARGETS; i++) {
        lockdb_table *table;
        CHECK(lockdb_table_of(&(lockdb_set){LOCKDB_STANDARD_LOCK, deadends, DEADENDS}, &table,
                              NULL) == LOCKDB_OK);
        CHECK(lockdb_what_if(table, 0, targets[i], NULL, note_change, by_lockdb[i], NULL) ==
              LOCKDB_OK);
        lockdb_unload(table);
    }
}

int main(void)
{
    queue_bfs_init();
    random_deadends(CODES, deadends, DEADENDS);
    for (size_t i = 0; i < TARGETS; i++) {
        targets[i] = random_below(CODES);
        for (lockdb_code code = 0; code < CODES; code++)
            by_lockdb[i][code] = SAME;
    }
    struct contender both[] = {{.call = ask_lockdb}, {.call = search_each_change}};
    race(both, 1, 101);
    race(both + 1, 1, 1);
    CHECK(memcmp(by_queue, by_lockdb, sizeof by_queue) == 0);
    print_heading("What if, with 3,000 deadends, a random target");
    print_ratio("the library, against a queue BFS for each of the 10,000 changes", &both[0],
                &both[1], TARGETS, (struct goal){AT_LEAST, 2000});

    write_sets("set", 4, 1, DEADENDS, false);
    run_once(WORDS("lockdb", "build", "set", "--name", "north"), NULL, NULL);
    struct contender processes[] = {{.argv = WORDS("lockdb", "whatif", "north", "5555")},
                                    {.argv = WORDS("lockdb", "query", "north", "5555")}};
    race(processes, COUNT_OF(processes), 301);
    print_ratio("a whole process, as a multiple of one query", &processes[0], &processes[1], 1,
                (struct goal){AT_MOST, 1.5});
    return 0;
}
