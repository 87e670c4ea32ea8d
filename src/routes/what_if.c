/*
 * Every change of one deadend that changes a distance, from two tables: the start's and the
 * target's.
 *
 * Dropping a deadend offers the best way to it plus the best way on from it. Adding one matters
 * only if every shortest route shows that code, that is, if no other code on those routes has its
 * distance. bypass.h finds the way round all such bottlenecks at once. It visits every code,
 * though, which on an open lock costs as much as dozens of searches. So a few bottlenecks get a
 * search each.
 */
#include "base/progress.h"
#include "routes/bypass.h"
#include "search/search.h"

enum { NONE_YET = 0, SEVERAL = MAX_CODES + 1, FEW_SEARCHES = 8 };

struct change {
    uint64_t code;
    int32_t distance;
};

typedef ARRAY_OF(struct change) changes;

struct what_if {
    lockdb_table *from, *to; /* the start's and the target's */
    struct deadends deadends;
    int32_t distance; /* as things are, or NO_WAY */
    const lockdb_options *options;
    lockdb_code *bottlenecks; /* by distance: its one code plus 1, NONE_YET or SEVERAL */
    int32_t *around;          /* by distance: what it becomes without that bottleneck */
    changes drops, additions; /* each in code order */
};

static lockdb_status add_change(changes *found, lockdb_code code, int32_t distance,
                                lockdb_error *error)
{
    if (!ARRAY_RESERVE(found, 1))
        return FAIL_NO_MEMORY(error);
    found->items[found->count++] = (struct change){code, distance == NO_WAY ? -1 : distance};
    return LOCKDB_OK;
}

struct deadend {
    lockdb_code code, live_neighbours[MAX_NEIGHBOURS];
    uint32_t count; /* of those */
};

/* Turns a deadend's free distance into the distance that it would have if it were live. */
static lockdb_status way_to(lockdb_table *table, const struct deadend *dead, int32_t *moves,
                            lockdb_error *error)
{
    const bool is_near = *moves <= table->row.info.max_distance + 1;
    *moves = dead->code == table->lock->start ? 0 : NO_WAY;
    for (uint32_t i = 0; is_near && i < dead->count; i++) {
        int32_t entry;
        TRY(table_entry(table, dead->live_neighbours[i], &entry, error));
        *moves = entry < 0 ? *moves : MIN(*moves, entry + 1);
    }
    return LOCKDB_OK;
}

static lockdb_status try_dropping(struct what_if *all, lockdb_code code, lockdb_error *error)
{
    int32_t there = (int32_t)lock_free_distance(all->from->lock, code);
    int32_t onward = (int32_t)lock_free_distance(all->to->lock, code);
    if (there + onward >= all->distance)
        return LOCKDB_OK;
    struct deadend dead = {.code = code};
    dead.count =
        lock_live_neighbours(all->from->lock, all->deadends.bits, code, dead.live_neighbours);
    TRY(way_to(all->to, &dead, &onward, error));
    if (there + onward < all->distance)
        TRY(way_to(all->from, &dead, &there, error));
    return there + onward < all->distance ? add_change(&all->drops, code, there + onward, error)
                                          : LOCKDB_OK;
}

static lockdb_status find_drops(struct what_if *all, lockdb_error *error)
{
    const size_t words = bits_words(all->from->lock->codes);
    for (uint32_t word = 0; word < words; word++) {
        if (word % 4096 == 0)
            TRY(progress_report(all->options, "dropping", word, words, error));
        for (uint64_t dead = all->deadends.bits[word]; dead; dead &= dead - 1)
            TRY(try_dropping(all, 64 * word + lowest_bit(dead), error));
    }
    return LOCKDB_OK;
}

static NEVER_INLINE lockdb_status note_routes_in(struct what_if *all, uint32_t block,
                                                 lockdb_error *error)
{
    int32_t there[BLOCK_CODES];
    int32_t onward[BLOCK_CODES];
    const uint32_t count = block_codes(all->from->lock->codes, block);
    const int32_t distance = all->distance;
    TRY(lockdb_entries(all->from, block * BLOCK_CODES, count, there, error));
    TRY(lockdb_entries(all->to, block * BLOCK_CODES, count, onward, error));
    for (uint32_t i = 0; i < count; i++) {
        if (there[i] + onward[i] == distance && there[i] >= 0 && onward[i] >= 0) {
            lockdb_code *only = &all->bottlenecks[there[i]];
            *only = *only == NONE_YET ? block * BLOCK_CODES + i + 1 : SEVERAL;
        }
    }
    return LOCKDB_OK;
}

static bool is_in_corridor(const struct what_if *all, lockdb_code code)
{
    lockdb_code neighbours[MAX_NEIGHBOURS];
    return lock_live_neighbours(all->from->lock, all->deadends.bits, code, neighbours) == 2;
}

static bool is_bottleneck(const struct what_if *all, int32_t level)
{
    return level > 0 && all->bottlenecks[level] != SEVERAL;
}

/* Whoever passes one code of a corridor passes them all, so they share their answer. */
static bool continues_corridor(const struct what_if *all, int32_t level)
{
    return is_bottleneck(all, level - 1) && is_in_corridor(all, all->bottlenecks[level] - 1) &&
           is_in_corridor(all, all->bottlenecks[level - 1] - 1);
}

static bool needs_few_searches(const struct what_if *all)
{
    uint32_t searches = 0;
    for (int32_t level = 1; level < all->distance && searches <= FEW_SEARCHES; level++)
        searches += is_bottleneck(all, level) && !continues_corridor(all, level);
    return searches <= FEW_SEARCHES;
}

static lockdb_status search_without(struct what_if *all, int32_t level, lockdb_error *error)
{
    const lockdb_code code = all->bottlenecks[level] - 1;
    lockdb_answer answer = {0};
    TRY(progress_report(all->options, "adding", (uint64_t)level, (uint64_t)all->distance, error));
    bits_add(all->deadends.bits, code);
    const lockdb_status status =
        solve(all->from->lock, all->deadends, all->to->lock->start, &answer, NULL, error);
    bits_remove(all->deadends.bits, code);
    all->around[level] = answer.distance < 0 ? NO_WAY : answer.distance;
    return status;
}

static lockdb_status find_ways_around(struct what_if *all, lockdb_error *error)
{
    if (!needs_few_searches(all))
        return find_bypasses(&(struct bypass_question){all->deadends.bits, all->from, all->to,
                                                       all->distance, all->options},
                             all->around, error);
    for (int32_t level = 1; level < all->distance; level++) {
        if (is_bottleneck(all, level) && continues_corridor(all, level))
            all->around[level] = all->around[level - 1];
        else if (is_bottleneck(all, level))
            TRY(search_without(all, level, error));
    }
    return LOCKDB_OK;
}

static lockdb_status find_additions(struct what_if *all, lockdb_error *error)
{
    const uint32_t blocks = block_count(all->from->lock->codes);
    all->bottlenecks = allocate_zeroed((size_t)all->distance + 1, sizeof *all->bottlenecks);
    all->around = allocate((size_t)all->distance + 1, sizeof *all->around);
    if (!all->bottlenecks || !all->around)
        return FAIL_NO_MEMORY(error);
    for (uint32_t block = 0; block < blocks; block++) {
        TRY(progress_report(all->options, "tracing", block, blocks, error));
        TRY(note_routes_in(all, block, error));
    }
    for (int32_t level = 1; level < all->distance; level++) {
        if (all->bottlenecks[level] == NONE_YET)
            return FAIL_DAMAGED(error, all->from->row.info.id, "its table has a gap in a route");
    }
    TRY(find_ways_around(all, error));
    for (int32_t level = 1; level < all->distance; level++) {
        if (is_bottleneck(all, level))
            TRY(add_change(&all->additions, all->bottlenecks[level] - 1, all->around[level],
                           error));
    }
    sort_by_key(all->additions.items, all->additions.count, sizeof *all->additions.items);
    return LOCKDB_OK;
}

static lockdb_status find_changes(struct what_if *all, lockdb_table *table, lockdb_code start,
                                  lockdb_code target, lockdb_error *error)
{
    TRY(table_read_deadends(table, error));
    TRY(table_at(table, start, all->options, &all->from, error));
    TRY(table_at(table, target, all->options, &all->to, error));
    TRY(table_entry(all->from, target, &all->distance, error));
    all->deadends = table->starts->deadends;
    all->distance = all->distance < 0 ? NO_WAY : all->distance;
    if (all->distance > (int32_t)lock_free_distance(all->from->lock, target))
        TRY(find_drops(all, error));
    return all->distance == NO_WAY ? LOCKDB_OK : find_additions(all, error);
}

static bool visit_in_code_order(const struct what_if *all, lockdb_what_if_fn *visit, void *context)
{
    const changes *drops = &all->drops;
    const changes *additions = &all->additions;
    for (size_t drop = 0, addition = 0; drop < drops->count || addition < additions->count;) {
        const bool is_dropped =
            addition == additions->count ||
            (drop < drops->count && drops->items[drop].code < additions->items[addition].code);
        const struct change next = is_dropped ? drops->items[drop++] : additions->items[addition++];
        if (!visit(context, (lockdb_code)next.code, is_dropped, next.distance))
            return false;
    }
    return true;
}

lockdb_status lockdb_what_if(lockdb_table *table, lockdb_code start, lockdb_code target,
                             const lockdb_options *options, lockdb_what_if_fn *visit, void *context,
                             lockdb_error *error)
{
    struct what_if all = {.options = options};
    lockdb_status status = table_finish(table, find_changes(&all, table, start, target, error));
    if (status == LOCKDB_OK && !visit_in_code_order(&all, visit, context))
        status = FAIL_STOPPED(error);
    free(all.drops.items);
    free(all.additions.items);
    free(all.bottlenecks);
    free(all.around);
    return status;
}
