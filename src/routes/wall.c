/*
 * What stands between a start and a target: a wall, and the cheapest way through it.
 *
 * A route out of what one end can reach would have to cross a deadend that borders on it, so those
 * deadends are a wall on their own.
 *
 * A breach is Dijkstra's search in order of deadends passed, and then of moves. It sets out from
 * the end that reaches less, and stops where the other end's table takes over. Entering a code
 * costs the same from every side, so the first way that is found to a code is the best.
 */
#include "base/progress.h"
#include "lookup/table.h"

/* Adds the deadends that border on what `from` reaches. */
static lockdb_status find_border(lockdb_table *from, const uint64_t *dead, struct code_array *wall,
                                 lockdb_error *error)
{
    for (uint32_t word = 0; word < bits_words(from->lock->codes); word++) {
        for (uint64_t left = dead[word]; left; left &= left - 1) {
            const lockdb_code code = 64 * word + lowest_bit(left);
            lockdb_code neighbours[MAX_NEIGHBOURS];
            int32_t entry = code == from->lock->start ? 0 : -1; /* if dead, it is its own wall */
            for (uint32_t i = lock_neighbours(from->lock, code, neighbours); entry < 0 && i-- > 0;)
                TRY(table_entry(from, neighbours[i], &entry, error));
            if (!ARRAY_RESERVE(wall, 1))
                return FAIL_NO_MEMORY(error);
            wall->items[wall->count] = code;
            wall->count += entry >= 0;
        }
    }
    return LOCKDB_OK;
}

static lockdb_status find_borders(lockdb_table *table, lockdb_code target,
                                  struct code_array sides[2], lockdb_error *error)
{
    int32_t distance;
    lockdb_table *to;
    TRY(table_entry(table, target, &distance, error));
    if (distance >= 0)
        return LOCKDB_OK;
    TRY(find_border(table, table->starts->bits, &sides[0], error));
    TRY(table_at(table, target, NULL, &to, error));
    return find_border(to, table->starts->bits, &sides[1], error);
}

lockdb_status lockdb_wall(const lockdb_set *set, lockdb_code target, lockdb_code **wall,
                          size_t *count, lockdb_error *error)
{
    lockdb_table *table;
    struct code_array sides[2] = {{0}};
    *wall = NULL;
    TRY(lockdb_table_of(set, &table, error));
    const lockdb_status status = find_borders(table, target, sides, error);
    lockdb_unload(table);

    const bool fewer = sides[1].count < sides[0].count;
    free(sides[!fewer].items);
    *count = sides[fewer].count;
    if (status == LOCKDB_OK)
        *wall = sides[fewer].items;
    else
        free(sides[fewer].items);
    return status;
}

struct queue {
    struct reached {
        lockdb_code code;
        uint32_t moves;
    } * items;
    size_t count, capacity;
};

struct breach {
    lockdb_table *far; /* the table of the end that the search goes toward */
    lockdb_code near;
    const uint64_t *dead;
    const lockdb_options *options;
    uint8_t *came_by; /* by code: 0, or 1 plus the number of the move that led there */
    struct queue seeds, next_seeds; /* the deadends that begin this round and the next, by moves */
    struct queue level, next_level;
    struct reached best; /* where the table takes over, and the moves of the whole route */
    uint64_t expanded;
};

static void take_over(struct queue *queue, struct queue *next)
{
    const struct queue spent = *queue;
    *queue = *next;
    *next = (struct queue){spent.items, 0, spent.capacity};
}

static lockdb_status expand(struct breach *breach, struct reached at, lockdb_error *error)
{
    const struct lock *lock = breach->far->lock;
    int32_t rest = 0;
    if (breach->expanded++ % 65536 == 0)
        TRY(progress_report(breach->options, "breaching", breach->expanded, lock->codes, error));
    if (at.code != lock->start)
        TRY(table_entry(breach->far, at.code, &rest, error));
    if (rest >= 0 && at.moves + (uint32_t)rest < breach->best.moves)
        breach->best = (struct reached){at.code, at.moves + (uint32_t)rest};
    lockdb_code neighbours[MAX_NEIGHBOURS];
    for (uint32_t i = 0, count = rest < 0 ? lock_neighbours(lock, at.code, neighbours) : 0;
         i < count; i++) {
        struct queue *queue =
            bits_has(breach->dead, neighbours[i]) ? &breach->next_seeds : &breach->next_level;
        if (breach->came_by[neighbours[i]])
            continue;
        if (!ARRAY_RESERVE(queue, 1))
            return FAIL_NO_MEMORY(error);
        breach->came_by[neighbours[i]] = (uint8_t)(1 + i);
        queue->items[queue->count++] = (struct reached){neighbours[i], at.moves + 1};
    }
    return LOCKDB_OK;
}

/* Finds all that lies behind one more deadend, a level of moves at a time. */
static lockdb_status search_round(struct breach *breach, lockdb_error *error)
{
    const struct reached *seed = breach->seeds.items;
    const struct reached *const end = seed + breach->seeds.count;
    while (seed < end || breach->level.count > 0) {
        const uint32_t moves = breach->level.count > 0 ? breach->level.items->moves : seed->moves;
        if (moves >= breach->best.moves)
            break;
        for (size_t i = 0; i < breach->level.count; i++)
            TRY(expand(breach, breach->level.items[i], error));
        for (; seed < end && seed->moves == moves; seed++)
            TRY(expand(breach, *seed, error));
        take_over(&breach->level, &breach->next_level);
    }
    return LOCKDB_OK;
}

/* Writes the route from the far end to the near one, with room for as many codes again. */
static lockdb_status trace(const struct breach *breach, lockdb_code **route, lockdb_error *error)
{
    lockdb_answer answer = {0};
    lockdb_code *known = NULL;
    if (breach->best.code != breach->far->lock->start)
        TRY(lockdb_explain(breach->far, breach->best.code, &answer, &known, error));
    lockdb_code *out = *route = reallocate(known, (size_t)breach->best.moves + 1, 2 * sizeof *out);
    if (!out) {
        free(known);
        return FAIL_NO_MEMORY(error);
    }
    out += answer.distance;
    for (*out = breach->best.code; *out != breach->near; out++) {
        lockdb_code neighbours[MAX_NEIGHBOURS];
        lock_neighbours(breach->far->lock, *out, neighbours);
        out[1] = neighbours[(breach->came_by[*out] - 1) ^ 1];
    }
    return LOCKDB_OK;
}

static lockdb_status find_breach(struct breach *breach, lockdb_table *table, lockdb_code start,
                                 lockdb_code target, lockdb_code **route, lockdb_error *error)
{
    int32_t distance;
    TRY(table_read_deadends(table, error));
    TRY(table_at(table, start, breach->options, &breach->far, error));
    TRY(table_entry(breach->far, target, &distance, error));
    lockdb_table *other = breach->far;
    if (distance < 0)
        TRY(table_at(table, target, breach->options, &other, error));
    if (other->row.info.reachable > breach->far->row.info.reachable)
        breach->far = other;
    breach->near = breach->far->lock->start == start ? target : start;
    breach->dead = table->starts->bits;
    if (!(breach->came_by = allocate_zeroed(table->lock->codes, 1)) ||
        !ARRAY_RESERVE(&breach->seeds, 1))
        return FAIL_NO_MEMORY(error);
    breach->came_by[breach->near] = 1;
    breach->seeds.items[breach->seeds.count++] = (struct reached){breach->near, 0};
    for (; breach->best.moves == UINT32_MAX; take_over(&breach->seeds, &breach->next_seeds))
        TRY(search_round(breach, error));
    return trace(breach, route, error);
}

lockdb_status lockdb_breach(lockdb_table *table, lockdb_code start, lockdb_code target,
                            const lockdb_options *options, lockdb_code **route, size_t *length,
                            size_t *passed, lockdb_error *error)
{
    struct breach breach = {.options = options, .best.moves = UINT32_MAX};
    *route = NULL;
    const lockdb_status status = find_breach(&breach, table, start, target, route, error);
    free(breach.came_by);
    free(breach.seeds.items);
    free(breach.next_seeds.items);
    free(breach.level.items);
    free(breach.next_level.items);
    table_finish(table, status);
    TRY(status);

    lockdb_code *codes = *route;
    const size_t count = *length = (size_t)breach.best.moves + 1;
    for (size_t i = 0; breach.near == start && i < count / 2; i++) {
        const lockdb_code first = codes[i];
        codes[i] = codes[count - 1 - i];
        codes[count - 1 - i] = first;
    }
    *passed = 0;
    for (size_t i = 0; i < count; i++) {
        if (bits_has(breach.dead, codes[i]))
            codes[count + (*passed)++] = codes[i];
    }
    return LOCKDB_OK;
}
