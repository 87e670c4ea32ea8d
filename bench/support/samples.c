#include "support/samples.h"

#include "baseline/queue_bfs.h"
#include "lock/deadends.h"
#include "search/search.h"
#include "support/check.h"
#include "support/workload.h"

struct sample sample_random(size_t size)
{
    const struct sample sample = {size, must_allocate(SAMPLE_SETS * size, sizeof(lockdb_code)),
                                  size};
    for (size_t set = 0; set < SAMPLE_SETS; set++)
        random_deadends(CODES, sample.codes + set * size, size);
    return sample;
}

struct sample sample_maze(const char *name)
{
    char text[4096];
    snprintf(text, sizeof text, "%s/data/mazes/%s.txt", getenv("LOCKDB_SOURCE"), name);
    FILE *file = fopen(text, "r");
    CHECK(file != NULL);
    struct sample sample = {.codes = must_allocate(CODES, sizeof(lockdb_code))};
    while (sample.size < CODES && fgets(text, sizeof text, file))
        sample.codes[sample.size++] = (lockdb_code)strtoul(text, NULL, 10);
    fclose(file);
    return sample;
}

void search_by_queue(const void *context)
{
    const struct sample *sample = context;
    int16_t distances[CODES];
    for (size_t set = 0; set < SAMPLE_SETS; set++)
        queue_bfs(sample_set(sample, set), sample->size, NO_TARGET, distances);
}

static const struct detours *search_set(const struct kernel_run *run, size_t set,
                                        const struct lock *lock, uint64_t *dead)
{
    const struct detours *table;
    struct deadends deadends = {.count = (uint32_t)run->sample->size};
    deadends.bits = dead;
    deadends_fill(&deadends,
                  &(lockdb_set){lock->spec, sample_set(run->sample, set), run->sample->size});
    CHECK(search_table(run->search, &lock->spec, &deadends, NULL, &table, NULL) == LOCKDB_OK);
    return table;
}

void search_by_kernel(const void *context)
{
    struct lock lock;
    uint64_t dead[CODES / 64 + 1];
    lock_init(&lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK, NULL);
    for (size_t set = 0; set < SAMPLE_SETS; set++)
        search_set(context, set, &lock, dead);
}

void check_table(const struct kernel_run *run, size_t set, const int16_t *distances)
{
    struct lock lock;
    uint64_t dead[CODES / 64 + 1];
    lock_init(&lock, &(lockdb_lock)LOCKDB_STANDARD_LOCK, NULL);
    const struct detours *table = search_set(run, set, &lock, dead);
    for (lockdb_code code = 0; code < CODES; code++) {
        const uint32_t detour = bits_has(table->indirect, code) ? detour_of(table, code) : 0;
        if (bits_has(dead, code) || bits_has(table->unreached, code))
            CHECK(distances[code] < 0);
        else
            CHECK(distances[code] == (int32_t)(lock_free_distance(&lock, code) + detour));
    }
}

void write_mazes(const char *name, size_t sets)
{
    const struct sample maze = sample_maze(name);
    FILE *file = fopen("sets", "w");
    CHECK(file != NULL);
    for (size_t set = 0; set < sets; set++) {
        fputc('[', file);
        for (size_t i = 0; i < maze.size; i++)
            fprintf(file, "\"%04u\",", maze.codes[i]);
        fprintf(file, "\"%04u\",\"%04u\"]\n", 3000 + random_below(4000), 3000 + random_below(4000));
    }
    CHECK(fclose(file) == 0);
    free(maze.codes);
}
