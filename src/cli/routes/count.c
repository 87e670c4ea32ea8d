/*
 * Counts routes a level at a time, back from the target: the routes on from a code are the sum of
 * those of its neighbours one level further out. Only two levels are held.
 *
 * A level of a large lock has millions of codes. So the next is summed a window at a time, the
 * codes that share all but their last four digits, which keeps it in order and the sums in the
 * cache.
 */
#include "base/memory.h"
#include "cli/routes/routes.h"
#include "lock/lock.h"

#include <stdio.h>

enum { INNER_WHEELS = 4, WINDOW_CODES = 10000, SCALE_DIGITS = 100 };

#define SCALE 1e100
#define FIRST_INEXACT 0x1p53

/* A long maze can have more routes than a double holds, so there are `ways` times SCALE^`scale`. */
struct tally {
    lockdb_code code;
    uint32_t scale;
    double ways;
};

struct level {
    struct tally *items; /* in order of code */
    size_t count, capacity;
};

struct counter {
    lockdb_table *table;
    struct lock inner, outer; /* the wheels within a window, and those that choose it */
    struct level level, next;
    struct tally sums[WINDOW_CODES];
    uint64_t has_sum[WINDOW_CODES / 64 + 1], windows[WINDOW_CODES / 64 + 1];
    uint16_t places[WINDOW_CODES + LIST_SLACK];
    lockdb_code starts[WINDOW_CODES], codes[WINDOW_CODES];
    int32_t distances[WINDOW_CODES];
};

static void add_ways(struct counter *counter, uint32_t place, struct tally more)
{
    struct tally *sum = &counter->sums[place];
    bits_add(counter->has_sum, place);
    if (more.scale > sum->scale) {
        const struct tally smaller = *sum;
        *sum = more;
        more = smaller;
    }
    sum->ways += more.scale == sum->scale       ? more.ways
                 : more.scale + 1 == sum->scale ? more.ways / SCALE
                                                : 0;
}

/* With two slots, both turns of a wheel give the same one. */
static uint32_t distinct_neighbours(const struct lock *lock, lockdb_code code,
                                    lockdb_code neighbours[MAX_NEIGHBOURS])
{
    const uint32_t count = lock_neighbours(lock, code, neighbours);
    for (size_t wheel = 0; lock->slots == 2 && wheel < lock->wheels; wheel++)
        neighbours[wheel] = neighbours[2 * wheel];
    return lock->slots == 2 ? lock->wheels : count;
}

static const struct tally *first_from(const struct level *level, lockdb_code code)
{
    size_t low = 0;
    for (size_t high = level->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (level->items[middle].code < code)
            low = middle + 1;
        else
            high = middle;
    }
    return level->items + low;
}

static void sum_window(struct counter *counter, uint32_t window)
{
    const uint32_t size = counter->inner.codes;
    const struct level *level = &counter->level;
    lockdb_code near[MAX_NEIGHBOURS];
    const struct tally *end = first_from(level, (window + 1) * size);
    for (const struct tally *each = first_from(level, window * size); each < end; each++) {
        for (uint32_t i = distinct_neighbours(&counter->inner, each->code - window * size, near);
             i-- > 0;)
            add_ways(counter, near[i], *each);
    }
    for (uint32_t i = distinct_neighbours(&counter->outer, window, near); i-- > 0;) {
        end = first_from(level, (near[i] + 1) * size);
        for (const struct tally *each = first_from(level, near[i] * size); each < end; each++)
            add_ways(counter, each->code - near[i] * size, *each);
    }
}

/* Moves the sums of the codes at that distance to the next level, and clears them all. */
static lockdb_status keep_window(struct counter *counter, uint32_t window, int32_t distance,
                                 lockdb_error *error)
{
    const uint32_t count = bits_list(counter->has_sum, 0, counter->inner.codes, counter->places);
    memset(counter->has_sum, 0, sizeof counter->has_sum);
    for (uint32_t i = 0; i < count; i++)
        counter->codes[i] = window * counter->inner.codes + counter->places[i];
    TRY(lockdb_distances_from(counter->table, counter->starts, counter->codes, count,
                              counter->distances, NULL, error));
    if (!ARRAY_RESERVE(&counter->next, count))
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        struct tally *sum = &counter->sums[counter->places[i]];
        const bool is_large = sum->ways >= SCALE;
        if (counter->distances[i] == distance)
            counter->next.items[counter->next.count++] = (struct tally){
                counter->codes[i], sum->scale + is_large, is_large ? sum->ways / SCALE : sum->ways};
        *sum = (struct tally){0};
    }
    return LOCKDB_OK;
}

static void mark_windows(struct counter *counter)
{
    const struct level *level = &counter->level;
    for (const struct tally *each = level->items; each < level->items + level->count;) {
        const uint32_t window = each->code / counter->inner.codes;
        lockdb_code near[MAX_NEIGHBOURS];
        bits_add(counter->windows, window);
        for (uint32_t i = distinct_neighbours(&counter->outer, window, near); i-- > 0;)
            bits_add(counter->windows, near[i]);
        each = first_from(level, (window + 1) * counter->inner.codes);
    }
}

static lockdb_status step_back(struct counter *counter, int32_t distance, lockdb_error *error)
{
    mark_windows(counter);
    counter->next.count = 0;
    for (uint32_t word = 0; word < COUNT_OF(counter->windows); word++) {
        for (uint64_t *left = &counter->windows[word]; *left; *left &= *left - 1) {
            const uint32_t window = 64 * word + lowest_bit(*left);
            sum_window(counter, window);
            TRY(keep_window(counter, window, distance, error));
        }
    }
    const struct level spent = counter->level;
    counter->level = counter->next;
    counter->next = spent;
    return LOCKDB_OK;
}

static void write_count(struct tally total, struct route_count *count)
{
    if (total.scale == 0 && total.ways < FIRST_INEXACT) {
        snprintf(count->text, sizeof count->text, "%.0f", total.ways);
        return;
    }
    snprintf(count->text, sizeof count->text, "%.5e", total.ways);
    char *exponent = count->text + strlen("1.23456e+");
    const uint32_t power = (uint32_t)strtoul(exponent, NULL, 10) + SCALE_DIGITS * total.scale;
    *write_number(exponent, power) = '\0';
}

static lockdb_status count_ways(struct counter *counter, const struct finding *finding,
                                struct route_count *count, lockdb_error *error)
{
    const lockdb_lock *lock = finding->lock;
    const uint32_t inner_wheels = MIN(lock->wheels, INNER_WHEELS);
    TRY(lock_init(&counter->inner, &(lockdb_lock){inner_wheels, lock->slots, 0}, error));
    if (lock->wheels > inner_wheels) /* else it has no wheels, and its one window no neighbours */
        TRY(lock_init(&counter->outer, &(lockdb_lock){lock->wheels - inner_wheels, lock->slots, 0},
                      error));
    for (size_t i = 0; i < WINDOW_CODES; i++)
        counter->starts[i] = lock->start;
    if (!ARRAY_RESERVE(&counter->level, 1))
        return FAIL_NO_MEMORY(error);
    counter->level.items[counter->level.count++] = (struct tally){finding->target, 0, 1};
    for (int32_t distance = finding->answer.distance; distance-- > 0;)
        TRY(step_back(counter, distance, error));
    write_count(counter->level.items[0], count);
    return LOCKDB_OK;
}

lockdb_status routes_count(lockdb_table *table, const struct finding *finding,
                           struct route_count *count, lockdb_error *error)
{
    struct counter *counter = allocate_zeroed(1, sizeof *counter);
    if (!counter)
        return FAIL_NO_MEMORY(error);
    counter->table = table;
    const lockdb_status status = count_ways(counter, finding, count, error);
    free(counter->level.items);
    free(counter->next.items);
    free(counter);
    return status;
}
