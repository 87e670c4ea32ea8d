/*
 * Questions that each bring their own start. They are grouped by start, and a group that is large
 * enough gets a search.
 *
 * A search costs as much as many single questions. So for the rest, a table earns credit with each
 * question, at about what solving it alone costs, and searches from the start in hand whenever it
 * can pay for that. The whole then never costs much more than solving each.
 */
#include "base/progress.h"
#include "lookup/table.h"
#include "search/search.h"

enum {
    /* Credit is counted in codes that the solver expands. */
    CREDIT_PER_QUESTION = 4,
    CODES_PER_CREDIT = 128,
    DENSE_QUESTIONS = 16, /* with so many for each code, every start will come again */
    RUN = 256,
    MOST_QUESTIONS = 1 << 21, /* that are grouped at a time */
};

static uint32_t price_of_search(const lockdb_table *table)
{
    return table->lock->codes / CODES_PER_CREDIT + 4 * CREDIT_PER_QUESTION;
}

/* NULL unless the table from that start is at hand. */
static lockdb_table *kept_for(lockdb_table *table, lockdb_code start)
{
    if (start == table->lock->start || !table->starts)
        return start == table->lock->start ? table : NULL;
    const uint32_t number = dictionary_find(&table->starts->numbers, (char *)&start, sizeof start);
    return number == NO_ENTRY ? NULL : table->starts->kept.items[number];
}

/* Takes the table over, even on failure. */
static lockdb_status keep(struct starts *starts, lockdb_table *table, lockdb_error *error)
{
    starts->last = NULL;
    if (!ARRAY_RESERVE(&starts->kept, 1) ||
        dictionary_add(&starts->numbers, (char *)&table->lock->start, sizeof table->lock->start) ==
            NO_ENTRY) {
        lockdb_unload(table);
        return FAIL_NO_MEMORY(error);
    }
    starts->last = starts->kept.items[starts->kept.count++] = table;
    return LOCKDB_OK;
}

/* Once the cache is full, only the last stays, which may still be in use. */
static lockdb_status make_room(lockdb_table *table, lockdb_error *error)
{
    struct starts *starts = table->starts;
    if (table->cache->bytes + table->cache->table_bytes < table->cache->starts_budget)
        return LOCKDB_OK;
    while (starts->kept.count > 0) {
        lockdb_table *each = starts->kept.items[--starts->kept.count];
        lockdb_unload(each == starts->last ? NULL : each);
    }
    dictionary_clear(&starts->numbers);
    return starts->last ? keep(starts, starts->last, error) : LOCKDB_OK;
}

lockdb_status table_at(lockdb_table *table, lockdb_code start, const lockdb_options *report_to,
                       lockdb_table **from, lockdb_error *error)
{
    TRY(lock_check_codes(table->lock->codes, &start, 1, error));
    if ((*from = kept_for(table, start))) {
        if (*from != table)
            table->starts->last = *from;
        return LOCKDB_OK;
    }
    TRY(table_read_deadends(table, error));
    TRY(make_room(table, error));
    const struct set_row row = {.info.lock = {table->lock->wheels, table->lock->slots, start}};
    TRY(table_new(NULL, &row, table->cache, from, error));
    (*from)->parent = table;
    const lockdb_status status = table_search(*from, 0, report_to, error);
    if (status == LOCKDB_OK)
        return keep(table->starts, *from, error);
    lockdb_unload(*from);
    return status;
}

/* Between live codes, within the credit that a search would take. */
static lockdb_status solve_alone(lockdb_table *table, lockdb_code start, lockdb_code target,
                                 int32_t *entry, bool *is_solved, lockdb_error *error)
{
    struct lock lock;
    TRY(lock_init(&lock, &(lockdb_lock){table->lock->wheels, table->lock->slots, start}, error));
    /* On a large lock, this reads only a few of the stored blocks. */
    TRY(walk_straight((struct table_view){&lock, table_entry, table, NULL}, target, is_solved,
                      error));
    *entry = (int32_t)lock_free_distance(&lock, target);
    table->credit += CREDIT_PER_QUESTION;
    if (*is_solved)
        return LOCKDB_OK;

    lockdb_answer answer;
    size_t budget = price_of_search(table);
    TRY(table_read_deadends(table, error));
    TRY(solve_within(&lock, table->starts->bits, &budget, target, &answer, NULL, error));
    table->credit += price_of_search(table) - (uint32_t)budget;
    *is_solved = budget > 0;
    *entry = answer.distance;
    return LOCKDB_OK;
}

/* Distances between live codes are the same both ways, so either end may be searched from. */
static lockdb_status entry_between(lockdb_table *table, lockdb_code start, lockdb_code target,
                                   int32_t *entry, lockdb_error *error)
{
    const bool is_reversed = target == table->last_target || kept_for(table, target);
    const lockdb_code origin = is_reversed ? target : start;
    table->last_target = target;
    if (!kept_for(table, origin)) {
        bool is_solved = false;
        if (table->credit < price_of_search(table))
            TRY(solve_alone(table, start, target, entry, &is_solved, error));
        if (is_solved)
            return LOCKDB_OK;
        table->credit = 0;
    }
    lockdb_table *from;
    TRY(table_at(table, origin, table->cache->options, &from, error));
    return table_entry(from, is_reversed ? start : target, entry, error);
}

lockdb_status table_entry_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                               int32_t *entry, lockdb_error *error)
{
    lockdb_table *from = kept_for(table, start);
    if (from)
        return table_entry(from, target, entry, error);
    int32_t of_start;
    TRY(table_entry(table, start, &of_start, error));
    TRY(table_entry(table, target, entry, error));
    if (*entry == LOCKDB_DEADEND)
        return LOCKDB_OK;
    /* What the table's own start can reach, it tells apart from all the rest. */
    if (of_start != LOCKDB_DEADEND && (of_start < 0) == (*entry < 0))
        return entry_between(table, start, target, entry, error);
    *entry = LOCKDB_UNREACHED;
    return LOCKDB_OK;
}

struct viewpoint {
    lockdb_table *table;
    lockdb_code start;
};

static lockdb_status entry_in_view(void *context, lockdb_code code, int32_t *entry,
                                   lockdb_error *error)
{
    const struct viewpoint *viewpoint = context;
    return table_entry_from(viewpoint->table, viewpoint->start, code, entry, error);
}

static lockdb_status explain_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                                  lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    lockdb_table *from = kept_for(table, start);
    if (from)
        return table_explain(from, target, answer, route, error);
    /* Explaining needs the start and the neighbours, but not the free distances. */
    struct lock lock = *table->lock;
    lock.start = start;
    const struct table_view view = {&lock, entry_in_view, &(struct viewpoint){table, start}, NULL};
    return explain_target(&view, target, answer, route, error);
}

lockdb_status lockdb_explain_from(lockdb_table *table, lockdb_code start, lockdb_code target,
                                  lockdb_answer *answer, lockdb_code **route, lockdb_error *error)
{
    return table_finish(table, explain_from(table, start, target, answer, route, error));
}

/* For up to RUN questions that have one start. `from` is its table, or NULL. */
static lockdb_status answer_run(lockdb_table *table, lockdb_table *from,
                                const struct question *questions, size_t count,
                                const lockdb_questions *out, lockdb_error *error)
{
    lockdb_code targets[RUN];
    int32_t distances[RUN];
    size_t done = 0;
    for (size_t i = 0; i < count; i++)
        targets[i] = questions[i].target;
    const lockdb_status status =
        from ? lockdb_distances(from, targets, count, distances, &done, error) : LOCKDB_OK;
    for (size_t i = 0; i < (from ? done : count); i++) {
        const uint32_t row = questions[i].row;
        lockdb_answer answer = {from ? distances[i] : 0, LOCKDB_REACHED};
        if (!from)
            TRY(table_entry_from(table, questions->start, targets[i], &answer.distance, error));
        if (answer.distance < 0 ? out->reasons != NULL : out->routes != NULL)
            TRY(explain_from(table, questions->start, targets[i], &answer,
                             out->routes ? &out->routes[row] : NULL, error));
        out->distances[row] = MAX(answer.distance, -1);
        if (out->reasons)
            out->reasons[row] = (uint8_t)answer.reason;
    }
    return status;
}

static lockdb_status answer_groups(lockdb_table *table, const struct question *questions,
                                   size_t count, const lockdb_questions *out, lockdb_error *error)
{
    const bool is_dense = count / DENSE_QUESTIONS >= table->lock->codes;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const lockdb_code start = questions[first].start;
        while (end < count && questions[end].start == start)
            end++;
        lockdb_table *from = kept_for(table, start);
        if (!from && count > RUN)
            TRY(progress_report(table->cache->options, "searching", first, count, error));
        if (!from && (is_dense || (end - first) * CREDIT_PER_QUESTION >= price_of_search(table)))
            TRY(table_at(table, start, table->cache->options, &from, error));
        for (size_t at = first; at < end; at += RUN)
            TRY(answer_run(table, from, questions + at, MIN(end - at, RUN), out, error));
    }
    return LOCKDB_OK;
}

/* Starts that share a bucket stay mixed, which is rare and costs only time. */
static inline size_t bucket_of(lockdb_code start, uint32_t buckets)
{
    return start < buckets ? start : start % buckets;
}

lockdb_status table_answer(lockdb_table *table, const struct question *questions, size_t count,
                           const lockdb_questions *out, lockdb_error *error)
{
    size_t alike = 0;
    while (alike < count && questions[alike].start == questions->start)
        alike++;
    if (alike == count)
        return answer_groups(table, questions, count, out, error);

    const uint32_t buckets = (uint32_t)MIN(table->lock->codes - 1, count) + 1;
    uint32_t *places = allocate_zeroed((size_t)buckets + 1, sizeof *places);
    struct question *grouped = places ? allocate(count, sizeof *grouped) : NULL;
    for (size_t i = 0; grouped && i < count; i++)
        places[bucket_of(questions[i].start, buckets) + 1]++;
    for (size_t bucket = 0; grouped && bucket < buckets; bucket++)
        places[bucket + 1] += places[bucket];
    for (size_t i = 0; grouped && i < count; i++)
        grouped[places[bucket_of(questions[i].start, buckets)]++] = questions[i];
    free(places);
    const lockdb_status status =
        grouped ? answer_groups(table, grouped, count, out, error) : FAIL_NO_MEMORY(error);
    free(grouped);
    return status;
}

/* Leaves LOCKDB_UNANSWERED from a code on that does not fit, and wherever another failure does. */
static lockdb_status answer_some(lockdb_table *table, const lockdb_code *starts,
                                 const lockdb_code *targets, size_t count,
                                 const lockdb_questions *out, lockdb_error *error)
{
    const uint32_t codes = table->lock->codes;
    struct question only;
    struct question *questions = count == 1 ? &only : allocate(count, sizeof *questions);
    for (size_t row = 0; row < count; row++)
        out->distances[row] = LOCKDB_UNANSWERED;
    if (!questions)
        return FAIL_NO_MEMORY(error);
    uint32_t fit = 0;
    for (; fit < count && MAX(starts[fit], targets[fit]) < codes; fit++)
        questions[fit] = (struct question){fit, starts[fit], targets[fit]};
    const lockdb_status status = table_answer(table, questions, fit, out, error);
    free(count == 1 ? NULL : questions);
    TRY(status);
    return fit == count ? LOCKDB_OK : lock_fail_code(codes, MAX(starts[fit], targets[fit]), error);
}

lockdb_status lockdb_distances_from(lockdb_table *table, const lockdb_code *starts,
                                    const lockdb_code *targets, size_t count, int32_t *distances,
                                    size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        const size_t end = MIN(at + MOST_QUESTIONS, count);
        lockdb_questions out = {0};
        out.distances = distances + at;
        status = answer_some(table, starts + at, targets + at, end - at, &out, error);
        while (at < end && (status == LOCKDB_OK || distances[at] != LOCKDB_UNANSWERED))
            at++;
    }
    if (done)
        *done = at;
    return table_finish(table, status);
}
