/*
 * Questions that each bring their own start.
 *
 * A search answers all later questions from its start, but costs as much as many single ones. So a
 * table earns credit for every question, at about what solving it alone would cost, and searches
 * from the start in hand whenever it can pay for that. Starts that come often are soon searched,
 * one that comes once is only solved, and the whole never costs much more than solving each.
 */
#include "lookup/fresh_table.h"
#include "search/solve.h"

#include <stdlib.h>

/* Credit is counted in codes that the solver expands. */
enum { CREDIT_PER_QUESTION = 8, CODES_PER_CREDIT = 128, MOST_CREDIT = 1 << 30 };

static uint32_t price_of_search(const lockdb_table *table)
{
    return table->lock->codes / CODES_PER_CREDIT + 2 * CREDIT_PER_QUESTION;
}

static void earn(lockdb_table *table, uint64_t credit)
{
    table->credit = (uint32_t)MIN(table->credit + credit, MOST_CREDIT);
}

static uint32_t free_distance(const struct lock *lock, lockdb_code a, lockdb_code b)
{
    if (a == lock->start)
        return lock_free_distance(lock, b);
    uint32_t turns = 0;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++) {
        const lockdb_code rest_of_a = divide_code(a, lock->slot_reciprocal);
        const lockdb_code rest_of_b = divide_code(b, lock->slot_reciprocal);
        const uint32_t apart =
            (uint32_t)abs((int32_t)(a - b - (rest_of_a - rest_of_b) * lock->slots));
        turns += MIN(apart, lock->slots - apart);
        a = rest_of_a;
        b = rest_of_b;
    }
    return turns;
}

/* The same on the standard wheels, whose codes fit in 16 bits, so that compilers take many at once.
 */
static void standard_free_distances(const lockdb_code *starts, const lockdb_code *targets,
                                    size_t count, int16_t *restrict distances)
{
    for (size_t i = 0; i < count; i++) {
        uint16_t a = (uint16_t)starts[i];
        uint16_t b = (uint16_t)targets[i];
        int16_t turns = 0;
        for (uint32_t wheel = 0; wheel < 4; wheel++, a /= 10, b /= 10) {
            const int16_t ahead = (int16_t)(a % 10 - b % 10);
            const int16_t apart = (int16_t)MAX(ahead, (int16_t)-ahead);
            turns = (int16_t)(turns + MIN(apart, (int16_t)(10 - apart)));
        }
        distances[i] = turns;
    }
}

/* The block that has `to` as seen from `from`. Its cells are NULL unless it is in memory. */
static ALWAYS_INLINE const struct cached_block *block_from(const lockdb_table *table,
                                                           lockdb_code from, lockdb_code to)
{
    static const struct cached_block absent;
    const struct cached_block *blocks =
        from == table->lock->start ? table->blocks : starts_blocks(table->starts, from);
    return blocks ? &blocks[to / BLOCK_CODES] : &absent;
}

static bool is_at_hand(const lockdb_table *table, lockdb_code from, lockdb_code to, int32_t *entry)
{
    const struct cached_block *block = block_from(table, from, to);
    if (block->cells)
        *entry = block_entry(block, to % BLOCK_CODES, free_distance(table->lock, from, to));
    return block->cells;
}

/* Between live codes, within the credit that a search would take. */
static lockdb_status solve_alone(lockdb_table *table, lockdb_code start, lockdb_code target,
                                 int32_t *entry, bool *is_solved, lockdb_error *error)
{
    struct lock lock;
    TRY(lock_init(&lock, &(lockdb_lock){table->lock->wheels, table->lock->slots, start}, error));
    /* On a large lock, this reads only a few of the stored blocks. */
    TRY(walk_straight((struct table_view){&lock, table_entry, table}, target, is_solved, error));
    *entry = (int32_t)lock_free_distance(&lock, target);
    if (*is_solved)
        return LOCKDB_OK;

    lockdb_answer answer;
    const size_t allowed = price_of_search(table);
    size_t budget = allowed;
    TRY(table_read_deadends(table, error));
    TRY(solve_within(&lock, table->starts->deadends.bits, &budget, target, &answer, NULL, error));
    earn(table, allowed - budget);
    *is_solved = budget > 0;
    *entry = answer.distance;
    return LOCKDB_OK;
}

/* Distances between live codes are the same both ways, so either end may be searched from. */
static lockdb_status entry_between(lockdb_table *table, lockdb_code start, lockdb_code target,
                                   int32_t *entry, lockdb_error *error)
{
    if (target == table->lock->start)
        return table_entry(table, start, entry, error);
    const bool repeats_target = target == table->last_target;
    table->last_target = target;
    bool is_solved = is_at_hand(table, target, start, entry);
    if (!is_solved && table->credit < price_of_search(table))
        TRY(solve_alone(table, start, target, entry, &is_solved, error));
    if (is_solved)
        return LOCKDB_OK;
    const lockdb_code from = repeats_target ? target : start;
    const lockdb_code to = repeats_target ? start : target;
    table->credit -= MIN(table->credit, price_of_search(table));
    TRY(table_read_deadends(table, error));
    TRY(starts_search(table->starts, from, to / BLOCK_CODES, error));
    is_at_hand(table, from, to, entry);
    return LOCKDB_OK;
}

static lockdb_status entry_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                                int32_t *entry, lockdb_error *error)
{
    const uint32_t codes = table->lock->codes;
    if (start >= codes || target >= codes)
        return lock_fail_code(codes, start >= codes ? start : target, error);
    if (is_at_hand(table, start, target, entry))
        return LOCKDB_OK;
    TRY(table_entry(table, target, entry, error));
    if (*entry == LOCKDB_DEADEND || start == table->lock->start)
        return LOCKDB_OK;
    /* What the table's own start can reach, it tells apart from all the rest. */
    int32_t of_start;
    TRY(table_entry(table, start, &of_start, error));
    if (of_start != LOCKDB_DEADEND && (of_start < 0) == (*entry < 0))
        return entry_between(table, start, target, entry, error);
    *entry = LOCKDB_UNREACHED;
    return LOCKDB_OK;
}

/*
 * Lists the rows of which neither end is known to be dead, and returns their number. Among random
 * codes, each of the others would cost several mispredicted branches later.
 */
static size_t list_live_rows(const lockdb_table *table, const lockdb_code *starts,
                             const lockdb_code *targets, size_t count, uint8_t *restrict rows)
{
    const uint64_t *dead = table->starts ? table->starts->deadends.bits : NULL;
    size_t live = 0;
    for (size_t row = 0; row < count; row++) {
        rows[live] = (uint8_t)row;
        live += !dead || bits_has(dead, starts[row]) + bits_has(dead, targets[row]) == 0;
    }
    return live;
}

/* Gives NOT_AT_HAND where it cannot. All the codes fit the lock. */
static void answer_at_hand(const lockdb_table *table, const lockdb_code *starts,
                           const lockdb_code *targets, size_t count, int32_t *distances)
{
    for (size_t row = 0; row < count; row++)
        distances[row] = -1;
    uint8_t rows[LOOKUP_GROUP] = {0};
    const size_t live = list_live_rows(table, starts, targets, count, rows);
    if (live == 0)
        return;

    struct lookup lookups[LOOKUP_GROUP];
    int16_t turns[LOOKUP_GROUP];
    const bool is_standard = has_standard_wheels(&table->lock->spec);
    if (is_standard)
        standard_free_distances(starts, targets, count, turns);
    for (size_t i = 0; i < live; i++) {
        const lockdb_code start = starts[rows[i]];
        const lockdb_code target = targets[rows[i]];
        lookups[i] = (struct lookup){block_from(table, start, target), target % BLOCK_CODES,
                                     is_standard ? (uint32_t)turns[rows[i]]
                                                 : free_distance(table->lock, start, target)};
    }
    int32_t found[LOOKUP_GROUP];
    look_up_group(lookups, live, found);
    for (size_t i = 0; i < live; i++)
        distances[rows[i]] = found[i];
}

static lockdb_status find_distances(lockdb_table *table, const lockdb_code *starts,
                                    const lockdb_code *targets, size_t count, int32_t *distances,
                                    size_t *done, lockdb_error *error)
{
    earn(table, (uint64_t)count * CREDIT_PER_QUESTION);
    for (*done = 0; *done < count;) {
        const size_t first = *done;
        const size_t end = MIN(first + LOOKUP_GROUP, count);
        size_t fit = first;
        while (fit < end && MAX(starts[fit], targets[fit]) < table->lock->codes)
            fit++;
        answer_at_hand(table, starts + first, targets + first, fit - first, distances + first);
        for (size_t at = first; at < end; *done = ++at) {
            if (at < fit && distances[at] != NOT_AT_HAND)
                continue;
            TRY(entry_from(table, starts[at], targets[at], &distances[at], error));
            distances[at] = MAX(distances[at], -1);
        }
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_distances_from(lockdb_table *table, const lockdb_code *starts,
                                    const lockdb_code *targets, size_t count, int32_t *distances,
                                    size_t *done, lockdb_error *error)
{
    size_t ignored;
    return table_finish(table, find_distances(table, starts, targets, count, distances,
                                              done ? done : &ignored, error));
}

struct viewpoint {
    lockdb_table *table;
    lockdb_code start;
};

static lockdb_status entry_in_view(void *context, lockdb_code code, int32_t *entry,
                                   lockdb_error *error)
{
    const struct viewpoint *viewpoint = context;
    earn(viewpoint->table, CREDIT_PER_QUESTION);
    return entry_from(viewpoint->table, viewpoint->start, code, entry, error);
}

lockdb_status lockdb_explain_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                                  lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    if (start == table->lock->start)
        return lockdb_explain(table, target, answer, route, error);
    /* Explaining needs the start and the neighbours, but not the free distances. */
    struct lock lock = *table->lock;
    lock.start = start;
    const struct table_view view = {&lock, entry_in_view, &(struct viewpoint){table, start}};
    return table_finish(table, explain_target(&view, target, answer, route, error));
}
