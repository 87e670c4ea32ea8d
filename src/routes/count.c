/*
 * Counts shortest routes a level at a time: a code has as many as its neighbours on the level
 * before have together. For all codes it goes out from the start; for one it goes back from the
 * target, and so meets only the codes on its routes. Only two levels are held.
 *
 * A level of a large lock has millions of codes. So the next is summed a window at a time, the
 * codes that share all but their last four digits, which keeps it in order and the sums in the
 * cache.
 */
#include "base/progress.h"
#include "lookup/table.h"

enum { INNER_WHEELS = 4, WINDOW_CODES = 10000, SCALE_DIGITS = 100 };

#define SCALE 1e100

/* A long maze can have more routes than a double holds, so this is `value` * SCALE^`scale`. */
struct ways {
    lockdb_code code;
    uint32_t scale;
    double value;
};

struct level {
    struct ways *items; /* in order of code */
    size_t count, capacity;
};

struct counter {
    lockdb_table *table;      /* from the start */
    struct lock inner, outer; /* the wheels within a window, and those that choose it */
    struct level level, next;
    struct ways sums[WINDOW_CODES];
    uint64_t has_sum[WINDOW_CODES / 64 + 1], windows[WINDOW_CODES / 64 + 1];
    uint16_t places[WINDOW_CODES + LIST_SLACK];
    lockdb_code codes[WINDOW_CODES];
    int32_t distances[WINDOW_CODES];
};

static void add_ways(struct counter *counter, uint32_t place, struct ways more)
{
    struct ways *sum = &counter->sums[place];
    bits_add(counter->has_sum, place);
    if (more.scale > sum->scale) {
        const struct ways smaller = *sum;
        *sum = more;
        more = smaller;
    }
    sum->value += more.scale == sum->scale       ? more.value
                  : more.scale + 1 == sum->scale ? more.value / SCALE
                                                 : 0;
}

static const struct ways *first_from(const struct level *level, lockdb_code code)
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
    const struct ways *end = first_from(level, (window + 1) * size);
    for (const struct ways *each = first_from(level, window * size); each < end; each++) {
        for (uint32_t i =
                 lock_distinct_neighbours(&counter->inner, each->code - window * size, near);
             i-- > 0;)
            add_ways(counter, near[i], *each);
    }
    for (uint32_t i = lock_distinct_neighbours(&counter->outer, window, near); i-- > 0;) {
        end = first_from(level, (near[i] + 1) * size);
        for (const struct ways *each = first_from(level, near[i] * size); each < end; each++)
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
    TRY(lockdb_distances(counter->table, counter->codes, count, counter->distances, NULL, error));
    if (!ARRAY_RESERVE(&counter->next, count))
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        struct ways *sum = &counter->sums[counter->places[i]];
        const bool is_large = sum->value >= SCALE;
        if (counter->distances[i] == distance)
            counter->next.items[counter->next.count++] =
                (struct ways){counter->codes[i], sum->scale + is_large,
                              is_large ? sum->value / SCALE : sum->value};
        *sum = (struct ways){0};
    }
    return LOCKDB_OK;
}

static void mark_windows(struct counter *counter)
{
    const struct level *level = &counter->level;
    for (const struct ways *each = level->items; each < level->items + level->count;) {
        const uint32_t window = each->code / counter->inner.codes;
        lockdb_code near[MAX_NEIGHBOURS];
        bits_add(counter->windows, window);
        for (uint32_t i = lock_distinct_neighbours(&counter->outer, window, near); i-- > 0;)
            bits_add(counter->windows, near[i]);
        each = first_from(level, (window + 1) * counter->inner.codes);
    }
}

static lockdb_status step_to(struct counter *counter, int32_t distance, lockdb_error *error)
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

static lockdb_count count_of(struct ways ways)
{
    return (lockdb_count){ways.value, SCALE_DIGITS * ways.scale};
}

static lockdb_status count_levels(struct counter *counter, const lockdb_code *target,
                                  const lockdb_options *options, lockdb_count *counts,
                                  lockdb_error *error)
{
    const struct lock *lock = counter->table->lock;
    const struct level *level = &counter->level;
    const uint32_t inner_wheels = MIN(lock->wheels, INNER_WHEELS);
    TRY(lock_init(&counter->inner, &(lockdb_lock){inner_wheels, lock->slots, 0}, error));
    if (lock->wheels > inner_wheels) /* else it has no wheels, and its one window no neighbours */
        TRY(lock_init(&counter->outer, &(lockdb_lock){lock->wheels - inner_wheels, lock->slots, 0},
                      error));
    int32_t levels = counter->table->row.info.max_distance;
    if (target)
        TRY(lockdb_distance(counter->table, *target, &levels, error));
    memset(counts, 0, (target ? 1 : lock->codes) * sizeof *counts);
    if (!ARRAY_RESERVE(&counter->level, 1))
        return FAIL_NO_MEMORY(error);
    level->items[counter->level.count++] = (struct ways){target ? *target : lock->start, 0, 1};
    for (int32_t done = 0; done <= levels; done++) {
        TRY(progress_report(options, "counting", (uint64_t)done, (uint64_t)levels, error));
        if (done > 0)
            TRY(step_to(counter, target ? levels - done : done, error));
        for (size_t i = 0; !target && i < level->count; i++)
            counts[level->items[i].code] = count_of(level->items[i]);
    }
    if (target && levels >= 0 && level->count > 0)
        *counts = count_of(*level->items);
    return LOCKDB_OK;
}

lockdb_status lockdb_count_routes(lockdb_table *table, lockdb_code start, const lockdb_code *target,
                                  const lockdb_options *options, lockdb_count *counts,
                                  lockdb_error *error)
{
    lockdb_table *from;
    TRY(table_finish(table, table_at(table, start, options, &from, error)));
    struct counter *counter = allocate_zeroed(1, sizeof *counter);
    if (!counter)
        return FAIL_NO_MEMORY(error);
    counter->table = from;
    const lockdb_status status = count_levels(counter, target, options, counts, error);
    free(counter->level.items);
    free(counter->next.items);
    free(counter);
    return status;
}
