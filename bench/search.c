/* The full-table search on each kernel, and the bidirectional one, against a queue BFS. */
#include "search/search.h"

#include "baseline/queue_bfs.h"
#include "support/measure.h"
#include "support/samples.h"
#include "support/workload.h"

#include <string.h>

enum { ROUNDS = 15, MAX_KERNELS = 8 };

static void compare_kernels(const char *name, struct sample sample, double best_goal,
                            double portable_goal)
{
    struct contender contenders[1 + MAX_KERNELS] = {{.call = search_by_queue, .context = &sample}};
    struct kernel_run runs[MAX_KERNELS];
    const char *names[MAX_KERNELS];
    size_t count = 0;
    for (enum kernel kernel = 0; kernel < KERNEL_QUEUE; kernel++) {
        if (!kernel_runs_here(kernel))
            continue;
        names[count] = kernel_name(kernel);
        runs[count] = (struct kernel_run){&sample, search_new(kernel)};
        contenders[1 + count] =
            (struct contender){.call = search_by_kernel, .context = &runs[count]};
        count++;
    }
    race(contenders, 1 + count, ROUNDS);

    for (size_t i = 0; i < count; i++) {
        for (size_t set = 0; set < SAMPLE_SETS; set++) {
            int16_t distances[CODES];
            queue_bfs(sample_set(&sample, set), sample.size, NO_TARGET, distances);
            check_table(&runs[i], set, distances);
        }
        char what[64];
        snprintf(what, sizeof what, "%s, %s", name, names[i]);
        print_ratio(what, &contenders[1 + i], &contenders[0], SAMPLE_SETS,
                    (struct goal){AT_LEAST, i == 0 ? best_goal : portable_goal});
        search_free(runs[i].search);
    }
    free(sample.codes);
}

struct questions {
    struct sample sample;
    lockdb_code targets[SAMPLE_SETS];
    int32_t *answers;
};

static void answer_by_queue(const void *context)
{
    const struct questions *questions = context;
    int16_t distances[CODES];
    for (size_t i = 0; i < SAMPLE_SETS; i++)
        questions->answers[i] = queue_bfs(sample_set(&questions->sample, i), questions->sample.size,
                                          questions->targets[i], distances);
}

static void answer_by_solve(const void *context)
{
    const struct questions *questions = context;
    for (size_t i = 0; i < SAMPLE_SETS; i++) {
        const lockdb_set set = {LOCKDB_STANDARD_LOCK, sample_set(&questions->sample, i),
                                questions->sample.size};
        lockdb_answer answer;
        CHECK(lockdb_solve(&set, questions->targets[i], &answer, NULL, NULL) == LOCKDB_OK);
        CHECK(answer.distance == questions->answers[i]);
    }
}

static void compare_solve(void)
{
    int32_t answers[SAMPLE_SETS];
    struct questions questions = {.sample = sample_random(500), .answers = answers};
    for (size_t i = 0; i < SAMPLE_SETS; i++)
        questions.targets[i] = random_below(CODES);
    struct contender both[] = {{.call = answer_by_queue, .context = &questions},
                               {.call = answer_by_solve, .context = &questions}};
    race(both, COUNT_OF(both), ROUNDS);
    print_heading("One target, against a queue BFS that stops there");
    print_ratio("500 deadends, random target", &both[1], &both[0], SAMPLE_SETS,
                (struct goal){AT_LEAST, 3});
    free(questions.sample.codes);
}

int main(void)
{
    static const char *const mazes[] = {"corridor-196", "corridor-624", "snake-3392"};
    queue_bfs_init();
    print_heading("A whole table, against a queue BFS");
    compare_kernels("5 deadends", sample_random(5), 0, 0);
    compare_kernels("500 deadends", sample_random(500), 20, 6);
    compare_kernels("3,000 deadends", sample_random(3000), 0, 0);
    for (size_t i = 0; i < COUNT_OF(mazes); i++)
        compare_kernels(mazes[i], sample_maze(mazes[i]), 0, 0);
    compare_solve();
    return 0;
}
