/* Drives a full-table search: its memory, and the choice between sweep and queue. */
#include "base/memory.h"
#include "base/progress.h"
#include "search/state.h"

#include <string.h>

/* The textbook breadth-first search: what every kernel must agree with. LOCKDB_KERNEL=queue. */

/* The textbook search, into `search->table`. False if out of memory. */
static bool reference_search(struct search *search)
{
    const struct lock *lock = &search->lock;
    struct detours *table = &search->table;
    lockdb_code *queue = allocate(lock->codes, sizeof *queue);
    if (!queue)
        return false;

    uint32_t *distance = table->detour; /* turned into detours at the end */
    uint32_t length = 0;
    if (bits_has(table->unreached, lock->start)) {
        bits_remove(table->unreached, lock->start);
        distance[lock->start] = 0;
        queue[length++] = lock->start;
    }
    for (uint32_t head = 0; head < length; head++) {
        lockdb_code neighbours[MAX_NEIGHBOURS];
        const uint32_t count = lock_neighbours(lock, queue[head], neighbours);
        for (uint32_t i = 0; i < count; i++) {
            if (bits_has(table->unreached, neighbours[i])) {
                bits_remove(table->unreached, neighbours[i]);
                distance[neighbours[i]] = distance[queue[head]] + 1;
                queue[length++] = neighbours[i];
            }
        }
    }

    search->unsettled -= length;
    table->max_distance = length ? (int32_t)distance[queue[length - 1]] : -1;
    memcpy(table->indirect, table->unreached, bits_words(lock->codes) * sizeof(uint64_t));
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t detour = distance[queue[i]] - lock_free_distance(lock, queue[i]);
        set_detour(table, queue[i], detour);
        if (detour > 0)
            bits_add(table->indirect, queue[i]);
    }
    free(queue);
    return true;
}

/* Sweeping a row costs about as much as queueing this many seeds. */
enum { SEEDS_PER_ROW = 8 };

enum { SMALL_LOCK_CODES = 1 << 15 };

struct search *search_new(enum kernel kernel)
{
    static void (*const sweeps[KERNEL_COUNT])(struct search *) = {
#ifdef __x86_64__
        [KERNEL_AVX512] = sweep_avx512,
        [KERNEL_AVX2] = sweep_avx2,
#endif
        [KERNEL_NEON] = sweep_portable,
        [KERNEL_PORTABLE] = sweep_portable,
    };
    struct search *search = allocate_zeroed(1, sizeof *search);
    if (search)
        search->sweep = sweeps[kernel];
    return search;
}

lockdb_status search_prepare(struct search **search, lockdb_error *error)
{
    enum kernel kernel;
    if (*search)
        return LOCKDB_OK;
    TRY(kernel_choose(&kernel, error));
    return (*search = search_new(kernel)) ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

static void release_arrays(struct search *search)
{
    free(search->table.indirect);
    free(search->table.unreached);
    free(search->table.detour);
    free(search->table.short_detour);
    free(search->seed_rows[0]);
    free(search->seed_lists[0]);
}

void search_free(struct search *search)
{
    if (search)
        release_arrays(search);
    free(search);
}

static bool fit_to_lock(struct search *search, const lockdb_lock *spec)
{
    const struct lock *lock = &search->lock;
    if (is_same_lock(&lock->spec, spec))
        return true;
    const bool same_size = lock->wheels == spec->wheels && lock->slots == spec->slots;
    lock_init(&search->lock, spec, NULL);
    if (!same_size)
        plan_for_size(&search->plan, lock);
    plan_for_start(&search->plan, lock);
    if (same_size)
        return true;

    release_arrays(search);
    const size_t rows = search->plan.rows;
    const size_t seeds = 2 * (rows * SEEDS_PER_ROW + MAX_NEIGHBOURS);
    struct detours *table = &search->table;
    table->indirect = allocate(bits_words(lock->codes), sizeof(uint64_t));
    table->unreached = allocate_zeroed(bits_words(lock->codes) + SPARE_WORDS, sizeof(uint64_t));
    /* Large, but the system backs only the pages that a detour is written to. */
    table->detour = allocate_zeroed(lock->codes, sizeof *table->detour);
    const bool is_large = lock->codes > SMALL_LOCK_CODES;
    table->short_detour = is_large ? allocate_zeroed(lock->codes, 1) : NULL;
    search->seed_rows[0] = allocate(MOVE_COSTS * rows, sizeof(struct row));
    search->seed_lists[0] = allocate(MOVE_COSTS * seeds, sizeof(struct seed));
    if (!table->indirect || !table->unreached || !table->detour ||
        (is_large && !table->short_detour) || !search->seed_rows[0] || !search->seed_lists[0]) {
        search->lock = (struct lock){0};
        return false;
    }
    search->seed_capacity = (uint32_t)seeds;
    for (uint32_t bucket = 1; bucket < MOVE_COSTS; bucket++) {
        search->seed_rows[bucket] = search->seed_rows[bucket - 1] + rows;
        search->seed_lists[bucket] = search->seed_lists[bucket - 1] + seeds;
    }
    return true;
}

static void open_live_codes(struct search *search, const uint64_t *restrict dead)
{
    const uint32_t codes = search->lock.codes;
    const size_t words = bits_words(codes);
    uint64_t *restrict live = search->table.unreached;
    for (size_t i = 0; i < words; i++)
        live[i] = ~dead[i];
    live[words - 1] &= UINT64_MAX >> (64 * words - codes);
}

static void sweep_level(struct search *search)
{
    search->sweep(search);
    search->level += search->lock.slots % 2 ? 1 : 2; /* with even slots, every detour is even */
}

static void settle_direct_codes(struct search *search)
{
    const struct plan *plan = &search->plan;
    const lockdb_code start = search->lock.start;
    memset(search->seed_rows[0], 0, sizeof(struct row) * MOVE_COSTS * plan->rows);
    bits_add(search->seed_rows[0][start / plan->row_codes].words, start % plan->row_codes);
    search->level = 0;
    search->table.max_distance = -1;
    sweep_level(search);

    /* Counting the few that are left is cheaper than counting all that the sweep settled. */
    const size_t words = bits_words(search->lock.codes);
    const uint64_t *left = search->table.unreached;
    memcpy(search->table.indirect, left, words * sizeof *left);
    uint32_t count = 0;
    for (size_t i = 0; i < words; i += 4) {
        if (left[i] | left[i + 1] | left[i + 2] | left[i + 3])
            count += count_bits(left[i]) + count_bits(left[i + 1]) + count_bits(left[i + 2]) +
                     count_bits(left[i + 3]);
    }
    search->unsettled = count;
}

static lockdb_status settle_detours(struct search *search, uint32_t live,
                                    const lockdb_options *report_to, lockdb_error *error)
{
    bool queueing = false;
    bool flooded = false;
    while (search->unsettled > 0) {
        TRY(progress_report(report_to, "searching", live - search->unsettled, live, error));
        if (queueing || (!flooded && thin_take_seeds(search))) {
            const enum thin_outcome outcome = thin_settle(search);
            if (outcome == THIN_FINISHED)
                break;
            queueing = outcome == THIN_PAUSED;
            flooded = outcome == THIN_FLOODED;
        } else {
            sweep_level(search);
            flooded = false;
        }
    }
    return LOCKDB_OK;
}

lockdb_status search_table(struct search *search, const lockdb_lock *lock,
                           const struct deadends *deadends, const lockdb_options *report_to,
                           const struct detours **table, lockdb_error *error)
{
    if (!fit_to_lock(search, lock))
        return FAIL_NO_MEMORY(error);
    open_live_codes(search, deadends->bits);
    const uint32_t live = search->lock.codes - deadends->count;
    search->unsettled = live;

    if (search->sweep) {
        settle_direct_codes(search);
        TRY(settle_detours(search, live, report_to, error));
    } else if (!reference_search(search)) {
        return FAIL_NO_MEMORY(error);
    }
    search->table.reachable = live - search->unsettled;
    *table = &search->table;
    return LOCKDB_OK;
}
