/* Which deadends matter: as a whole process, and against a search for every change. */
#include "baseline/queue_bfs.h"
#include "lock/lock.h"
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

static bool can_be_dug(const struct lock *lock, const bool *is_open, lockdb_code code)
{
    lockdb_code near[MAX_NEIGHBOURS];
    uint32_t open = 0;
    for (uint32_t i = lock_neighbours(lock, code, near); i-- > 0;)
        open += is_open[near[i]];
    return !is_open[code] && open == 1;
}

/* Writes the file "maze", dug depth first, and gives its farthest code. */
static lockdb_code write_branching_maze(const struct lock *lock)
{
    bool *is_open = calloc(lock->codes, sizeof *is_open);
    lockdb_code *stack = calloc(lock->codes, sizeof *stack);
    FILE *file = fopen("maze", "w");
    CHECK(is_open && stack && file);
    lockdb_code farthest = 0;
    is_open[0] = true;
    for (size_t depth = 1, deepest = 0; depth > 0;) {
        lockdb_code near[MAX_NEIGHBOURS];
        uint32_t count = lock_neighbours(lock, stack[depth - 1], near);
        const uint32_t first = random_below(count);
        uint32_t turn = 0;
        while (turn < count && !can_be_dug(lock, is_open, near[(first + turn) % count]))
            turn++;
        if (turn < count)
            is_open[stack[depth++] = near[(first + turn) % count]] = true;
        else
            depth--;
        farthest = depth > deepest ? stack[depth - 1] : farthest;
        deepest = MAX(depth, deepest);
    }
    for (lockdb_code code = 0; code < lock->codes; code++) {
        if (!is_open[code])
            fprintf(file, "%s\n", code_text(&lock->spec, code).text);
    }
    CHECK(fclose(file) == 0);
    free(stack);
    free(is_open);
    return farthest;
}

static void compare_in_maze(const char *wheels, const char *what)
{
    struct lock lock;
    CHECK(lock_init(&lock, &(lockdb_lock){(uint32_t)(*wheels - '0'), 10, 0}, NULL) == LOCKDB_OK);
    const struct code_text target = code_text(&lock.spec, write_branching_maze(&lock));
    struct contender both[] = {
        {.argv = WORDS("lockdb", "build", "maze", "--wheels", wheels, "--name", "m"),
         .fresh = "lock.db"},
        {.argv = WORDS("lockdb", "whatif", "m", target.text), .output = "changes"}};
    race(both, COUNT_OF(both), 9);
    /* With no loop, each inner code of the route cuts the target off. */
    shell("test $(grep -c '^add .* -1$' changes) = $(($(lockdb list --format csv | sed 1d | cut -d "
          ", -f 7) - 1))");
    print_ratio(what, &both[1], &both[0], 1, (struct goal){AT_MOST, 5});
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
    print_heading("whatif for the end of a branching maze, as a multiple of its build");
    compare_in_maze("5", "five wheels");
    compare_in_maze("6", "six wheels");
    return 0;
}
