#include "support/measure.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void run_process(struct contender *contender)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(
        &files, STDIN_FILENO, contender->input ? contender->input : "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO,
                                     contender->output ? contender->output : "/dev/null",
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    /* Not a terminal, so that no progress is drawn. */
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "errors", O_WRONLY | O_CREAT | O_APPEND,
                                     0666);
    char *const *argv;
    memcpy(&argv, &contender->argv, sizeof argv); /* posix_spawn predates const */
    pid_t child;
    int status;
    struct rusage usage;
    CHECK(posix_spawnp(&child, argv[0], &files, NULL, argv, environ) == 0);
    CHECK(wait4(child, &status, 0, &usage) == child);
    if (status != 0)
        fprintf(stderr, "%s failed; see the file `errors` beside the benchmark's data\n", argv[0]);
    CHECK(status == 0);
    posix_spawn_file_actions_destroy(&files);
    if ((double)usage.ru_maxrss / 1024 > contender->peak_mib)
        contender->peak_mib = (double)usage.ru_maxrss / 1024;
}

void run_once(const char *const *argv, const char *input, const char *output)
{
    run_process(&(struct contender){.argv = argv, .input = input, .output = output});
}

void shell(const char *command)
{
    run_once(WORDS("sh", "-c", command), NULL, NULL);
}

bool is_installed(const char *program)
{
    struct stat found;
    run_once(WORDS("sh", "-c", "command -v \"$0\" || :", program), NULL, "found");
    return stat("found", &found) == 0 && found.st_size > 0;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void race(struct contender *contenders, size_t count, size_t rounds)
{
    double *times = must_allocate(count * rounds, sizeof *times);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            struct contender *contender = &contenders[i];
            if (contender->fresh) {
                unlink(contender->fresh);
                sync(); /* or its commit would wait for the writes of whatever ran before */
            }
            const double start = now();
            if (contender->call)
                contender->call(contender->context);
            else
                run_process(contender);
            times[i * rounds + round] = now() - start;
        }
    }
    for (size_t i = 0; i < count; i++) {
        qsort(times + i * rounds, rounds, sizeof *times, compare_times);
        contenders[i].seconds = times[i * rounds + rounds / 2];
    }
    free(times);
}

void print_heading(const char *heading)
{
    printf("\n%-66s %10s %10s %9s  goal\n", heading, "lockdb", "baseline", "ratio");
}

static void print_time(double seconds)
{
    static const char *const units[] = {"s ", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit + 1 < COUNT_OF(units); unit++)
        seconds *= 1000;
    printf(" %7.2f %s", seconds, units[unit]);
}

static void print_goal(double amount, struct goal goal)
{
    const bool is_met = goal.bound == AT_LEAST ? amount >= goal.limit : amount <= goal.limit;
    if (goal.limit > 0)
        printf("  %s %g%s", goal.bound == AT_LEAST ? ">=" : "<=", goal.limit,
               is_met ? "" : "  MISSED");
    printf("\n");
    fflush(stdout);
}

void print_ratio(const char *what, const struct contender *ours, const struct contender *theirs,
                 double units, struct goal goal)
{
    const double ratio =
        goal.bound == AT_MOST ? ours->seconds / theirs->seconds : theirs->seconds / ours->seconds;
    printf("  %-64s", what);
    print_time(ours->seconds / units);
    print_time(theirs->seconds / units);
    printf(" %8.2fx", ratio);
    print_goal(ratio, goal);
}

void print_amount(const char *what, double amount, const char *unit, struct goal goal)
{
    printf("  %-64s %7.1f %-23s", what, amount, unit);
    print_goal(amount, goal);
}
